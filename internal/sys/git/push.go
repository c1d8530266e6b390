package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/termsafe"
)

// Tips is what a remote has.
type Tips struct {
	Commits map[string]string // by branch, for those that were asked for and are there
	Default string            // the branch that a clone gets, if the remote says
}

// answerPatience is how long a remote may take to list its branches.
const answerPatience = 30 * time.Second

// stalls end a transfer over HTTP that has stopped moving.
var stalls = []string{"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=60"}

// ListTips asks a remote for some of its branches.
func (r *Repo) ListTips(ctx context.Context, remote string, branches ...string) (Tips, error) {
	limited, stop := context.WithTimeout(ctx, answerPatience)
	defer stop()
	out, err := r.atTop().unattended(limited, nil, "", slices.Concat([]string{"ls-remote", "--symref", "--", remote, "HEAD"}, refsOf(branches))...)
	if errors.Is(err, context.DeadlineExceeded) {
		return Tips{}, errors.New("it does not answer")
	}
	tips := Tips{Commits: map[string]string{}}
	for line := range strings.Lines(out) {
		value, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if target, isLink := strings.CutPrefix(value, "ref: refs/heads/"); isLink && ref == "HEAD" {
			tips.Default = target
		} else if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok && !isLink {
			tips.Commits[branch] = value
		}
	}
	return tips, err
}

func refsOf(branches []string) (refs []string) {
	for _, branch := range branches {
		refs = append(refs, "refs/heads/"+branch)
	}
	return refs
}

// FetchCommits brings in what a remote has on some branches. It writes no ref, and so takes no lock that a crash could leave.
func (r *Repo) FetchCommits(ctx context.Context, remote string, branches ...string) error {
	_, err := r.atTop().unattended(ctx, nil, "", slices.Concat(stalls, []string{
		"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "fetch.writeCommitGraph=false",
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap=", "--", remote,
	}, refsOf(branches))...)
	return err
}

// HasCommit reports whether the repository has a commit.
func (r *Repo) HasCommit(ctx context.Context, id string) bool {
	_, err := r.unattended(ctx, []string{noLazyFetch}, "", "cat-file", "-e", id+"^{commit}")
	return err == nil
}

var (
	// ErrMoved matches the failure of a push to a branch that is no longer where it was seen.
	ErrMoved = errors.New("the branch has moved meanwhile")
	// ErrRefused matches the failure of a push that the remote has seen, and declined.
	ErrRefused = errors.New("the remote refuses it")
)

// Push puts a remote branch at a commit, only if it is still at from or, for "", absent.
func (r *Repo) Push(ctx context.Context, remote, branch, commit, from string) error {
	ref := "refs/heads/" + branch
	cmd := r.atTop().command(ctx, slices.Concat(stalls, []string{
		"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--force-with-lease=" + ref + ":" + from, "--", remote, commit + ":" + ref,
	})...)
	cmd.Env = append(cmd.Env, withoutQuestions...)
	leaveTerminal(cmd)
	out, err := cmd.Output()
	complaint := summarise(strings.ReplaceAll(fmt.Sprint(cmd.Stderr), "remote: ", ""))
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t") // a flag, the refs and what became of them
		switch {
		case len(fields) < 2 || !strings.Contains(line, ":"+ref+"\t"):
		case fields[0] != "!":
			return nil
		case strings.Contains(line, "(stale info)"):
			return ErrMoved
		default:
			return fmt.Errorf("%w: git says %q", ErrRefused, strings.TrimSpace(complaint+" "+termsafe.Line(fields[len(fields)-1])))
		}
	}
	if err != nil && complaint != "" && ctx.Err() == nil {
		return fmt.Errorf("git says %q", complaint)
	}
	return runError(ctx, cmd, err)
}

// Follows returns the remote and the branch there that a local branch follows. Each is "" if it is not set.
func (r *Repo) Follows(ctx context.Context, branch string) (remote, upstream string) {
	remote, _ = r.unattended(ctx, nil, "", "config", "--get", "branch."+branch+".remote")
	upstream, _ = r.unattended(ctx, nil, "", "config", "--get", "branch."+branch+".merge")
	if remote == "." {
		return "", ""
	}
	return remote, strings.TrimPrefix(upstream, "refs/heads/")
}
