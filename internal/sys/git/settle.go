package git

import (
	"context"
	"time"
)

// A git command that holds the index is waited for so long.
const (
	checkoutPatience = 2 * time.Second
	checkoutPoll     = 25 * time.Millisecond
)

// SettledState is State, after a short wait for a command that holds the index.
func (r *Repo) SettledState(ctx context.Context) (State, error) {
	state, err := r.State()
	for waited := time.Duration(0); err == nil && state.Busy == Checkout && waited < checkoutPatience && ctx.Err() == nil; waited += checkoutPoll {
		time.Sleep(checkoutPoll)
		state, err = r.State()
	}
	return state, err
}

// Lacks reports whether the repository is known to have no local branch of this name.
func (r *Repo) Lacks(ctx context.Context, branch string) bool {
	out, err := r.output(ctx, "for-each-ref", "--count=1", "refs/heads/"+branch)
	return err == nil && out == ""
}
