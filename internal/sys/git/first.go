package git

import (
	"context"
	"strings"
)

// An Origin is the commit that added a file, with those that came before it.
type Origin struct {
	Hash      string // "" for a file that was never committed, or whose history is cut off
	Ancestors map[string]bool
}

// OriginOf returns the origin of a path from the site's root.
func (r *Repo) OriginOf(ctx context.Context, path string) (Origin, error) {
	specs := pathspecs([]string{path})
	shallow, err := r.output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil || strings.TrimSpace(shallow) == "true" {
		return Origin{}, err
	}
	changes, err := r.output(ctx, "rev-list", "--reverse", "--ignore-missing", "HEAD", "--", specs[0])
	first, _, _ := strings.Cut(changes, "\n")
	if err != nil || first == "" {
		return Origin{}, err
	}
	earlier, err := r.output(ctx, "rev-list", first+"^@")
	origin := Origin{first, map[string]bool{}}
	for hash := range strings.FieldsSeq(earlier) {
		origin.Ancestors[hash] = true
	}
	return origin, err
}
