package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// State is where a checkout stands.
type State struct {
	Branch string // "" when HEAD is detached, as it is during a rebase
	// Busy is why the files may not be the branch's, or "" if they are. It is
	// one of the constants below.
	Busy string
}

// What a checkout can be busy with.
const (
	Rebase     = "rebase"
	Merge      = "merge"
	CherryPick = "cherry-pick"
	Revert     = "revert"
	Detached   = "detached"
	// Checkout is any git command that holds the index. It passes by itself,
	// often with no further change to the files, so look again shortly.
	Checkout = "checkout"
)

// markers are the files that git keeps while an operation is unfinished.
var markers = []struct{ file, busy string }{
	{"rebase-merge", Rebase},
	{"rebase-apply", Rebase},
	{"MERGE_HEAD", Merge},
	{"CHERRY_PICK_HEAD", CherryPick},
	{"REVERT_HEAD", Revert},
	{"sequencer/todo", CherryPick},
}

// staleLock is the age at which a lock is taken for what a crashed git left,
// which would otherwise hold the site for ever.
const staleLock = 10 * time.Minute

// State reads a few small files and runs nothing, except in a repository that
// keeps its refs in a reftable, where only git can name the branch.
//
// Git writes a checkout's files, releases the index, and then moves HEAD. So ask
// after the changes have been read, as well as before.
func (r *Repo) State() (State, error) {
	// The lock comes first: read after HEAD, it could miss a whole checkout.
	locked := r.locked("index.lock") || r.locked("HEAD.lock")
	head, err := os.ReadFile(filepath.Join(r.gitDir, "HEAD"))
	if err != nil {
		return State{}, fmt.Errorf("read git's HEAD: %w", err)
	}
	var s State
	if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); ok {
		s.Branch = branch
	}
	if s.Branch == ".invalid" { // what a reftable leaves in HEAD
		out, err := r.output(context.Background(), "branch", "--show-current")
		if err != nil {
			return State{}, err
		}
		s.Branch = strings.TrimSpace(out)
	}
	for _, m := range markers {
		if exists(r.gitDir, m.file) {
			s.Busy = m.busy
			return s, nil
		}
	}
	switch {
	case s.Branch == "":
		s.Busy = Detached
	case locked:
		s.Busy = Checkout
	}
	return s, nil
}

func (r *Repo) locked(name string) bool {
	info, err := os.Lstat(filepath.Join(r.gitDir, name))
	return err == nil && time.Since(info.ModTime()) < staleLock
}

// How long to wait for a git command that holds the index, and how often to look.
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
