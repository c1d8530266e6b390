// Package git works a checkout: where it stands, who committed what, and what
// its remote has. It knows nothing of pages or settings.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Repo is the checkout that a site lies in. It is safe for concurrent use.
type Repo struct {
	site   string
	prefix string // the site's folder in the checkout, with a final slash; "" at the top
	gitDir string // this worktree's own
}

// Open returns the checkout that holds dir, or nil if there is none.
func Open(dir string) *Repo {
	site, err := filepath.Abs(dir)
	if err == nil {
		site, err = filepath.EvalSymlinks(site)
	}
	if err != nil {
		return nil
	}
	for top, prefix := site, ""; ; top, prefix = filepath.Dir(top), filepath.Base(top)+"/"+prefix {
		if gitDir := gitDirOf(top); exists(gitDir, "HEAD") {
			return &Repo{site: site, prefix: prefix, gitDir: gitDir}
		}
		if top == filepath.Dir(top) {
			return nil
		}
	}
}

// gitDirOf follows the .git file of a worktree or a submodule.
func gitDirOf(top string) string {
	dotGit := filepath.Join(top, ".git")
	if info, err := os.Stat(dotGit); err != nil || !info.Mode().IsRegular() {
		return dotGit
	}
	link, _ := os.ReadFile(dotGit)
	target, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	switch {
	case !ok:
		return dotGit
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(top, target)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// redirects are set inside a git hook, and would point git at another
// repository or change how it reads paths.
var redirects = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// command takes no lock, which State would report and a person's git could trip on.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"}, args)...)
	cmd.Dir, cmd.Stderr = r.site, new(strings.Builder)
	cmd.WaitDelay = time.Second // where git is a launcher, its child outlives it and keeps the pipes open
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(redirects, name)
	})
	return cmd
}

func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	out, err := cmd.Output()
	return string(out), runError(ctx, cmd, err)
}

func runError(ctx context.Context, cmd *exec.Cmd, err error) error {
	if err == nil {
		return nil
	}
	message, _, _ := strings.Cut(fmt.Sprint(cmd.Stderr), "\n")
	if ctx.Err() != nil {
		err = ctx.Err()
	} else if strings.Contains(fmt.Sprint(cmd.Stderr), "safe.directory") {
		err = fmt.Errorf(`%s; give the checkout to signoff's account, or add it with "git config --global --add safe.directory"`, message)
	} else if message != "" {
		err = errors.New(message)
	}
	return fmt.Errorf("run git: %w", err)
}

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
