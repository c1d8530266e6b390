package desk

import "context"

type requestKey struct{}

// WithRequest names a request that may be sent again because its answer was
// lost. It takes effect once. Names must sort by the time they were made.
func WithRequest(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, requestKey{}, name)
}

// Request returns the name that WithRequest gave, or "".
func Request(ctx context.Context) string {
	name, _ := ctx.Value(requestKey{}).(string)
	return name
}
