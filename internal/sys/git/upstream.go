package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// An Upstream is the remote branch that a checkout's branch follows.
type Upstream struct {
	Branch string // the checkout's own
	Name   string // as people write it: origin/main

	remote, remoteRef, trackingRef string
}

// Upstream returns what the checkout can pull from. Its error says what to do if that is nothing.
func (r *Repo) Upstream(ctx context.Context) (Upstream, error) {
	state, err := r.SettledState(ctx)
	if err != nil {
		return Upstream{}, err
	}
	if err := state.refusal(); err != nil {
		return Upstream{}, err
	}
	out, err := r.output(ctx, "for-each-ref", "--format=%(upstream:short) %(upstream:remotename) %(upstream:remoteref) %(upstream)", "refs/heads/"+state.Branch)
	if err != nil {
		return Upstream{}, err
	}
	words := strings.Fields(out)
	if len(words) != 4 {
		return Upstream{}, fmt.Errorf(`the branch %s follows no remote branch; name one, as in "git branch --set-upstream-to origin/%s"`, state.Branch, state.Branch)
	}
	return Upstream{Branch: state.Branch, Name: words[0], remote: words[1], remoteRef: words[2], trackingRef: words[3]}, nil
}

// refusal says why the checkout cannot be moved, or is nil.
func (s State) refusal() error {
	switch s.Busy {
	case "":
		return nil
	case Detached:
		return errors.New(`the checkout is on no branch; switch to the authors' branch, as in "git switch main"`)
	case Checkout:
		return errors.New("git is at work on the checkout; if it is not, remove .git/index.lock")
	}
	return fmt.Errorf("the checkout is in a %s; finish or abort it", s.Busy)
}

// remotePatience is how long a remote may take to hand over its commits.
const remotePatience = 5 * time.Minute

// FetchUpstream brings in the remote branch's commits, and changes no working file.
func (r *Repo) FetchUpstream(ctx context.Context, u Upstream) error {
	if u.remote == "." { // it follows a branch of this very repository
		return nil
	}
	ctx, stop := context.WithTimeout(ctx, remotePatience)
	defer stop()
	fetch := func() error {
		_, err := r.unattended(ctx, nil, "", "-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=60", "-c", "core.logAllRefUpdates=true",
			"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", u.remote, "+"+u.remoteRef+":"+u.trackingRef)
		return err
	}
	err := fetch()
	if err != nil && strings.Contains(err.Error(), u.trackingRef) { // another fetch was moving it
		err = fetch()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s did not answer within %.0f minutes; check the network, and pull again", u.remote, remotePatience.Minutes())
	case err != nil:
		return fmt.Errorf(`%s cannot be fetched: %w; see that "git fetch %s" works for this account with no question asked`, u.Name, err, u.remote)
	}
	return nil
}

// A Move takes a checkout's branch from one commit to another, which has the remote's.
type Move struct {
	Branch   string `json:"branch"`
	Upstream string `json:"upstream"`
	From     string `json:"from"`
	To       string `json:"to"`     // Theirs or, if the checkout has commits of its own, their merge
	Base     string `json:"base"`   // the remote's last commit that the checkout has
	Theirs   string `json:"theirs"` // the remote's newest
	Commits  int    `json:"commits"`
	// Rewritten is set if the remote no longer has Base, as after a forced push.
	Rewritten bool `json:"rewritten,omitempty"`
}

// IsNeeded reports whether the remote has anything for the checkout.
func (m Move) IsNeeded() bool { return m.From != m.To }

// FindMove compares the checkout with what was last fetched. If both have changed a
// file for which isMergedElsewhere is true, the merge of their commits has the remote's version.
func (r *Repo) FindMove(ctx context.Context, u Upstream, isMergedElsewhere func(name string) bool) (Move, error) {
	m := Move{Branch: u.Branch, Upstream: u.Name}
	tips, err := r.output(ctx, "rev-parse", "refs/heads/"+u.Branch, u.trackingRef)
	if err != nil {
		return m, err
	}
	m.From, m.Theirs, _ = strings.Cut(strings.TrimSpace(tips), "\n")
	m.Base, m.To = m.From, m.From
	if m.From == m.Theirs {
		return m, nil
	}
	// Each of these fails if it has no answer. The reflog tells the checkout's
	// own commits from those that the remote once had.
	common, _ := r.unattended(ctx, nil, "", "merge-base", m.From, m.Theirs)
	m.Base = common
	if common != m.From {
		fork, _ := r.unattended(ctx, nil, "", "merge-base", "--fork-point", u.trackingRef, m.From)
		m.Base = cmp.Or(fork, common)
	}
	m.Rewritten = m.Base != common
	switch {
	case m.Base == "":
		return m, fmt.Errorf(`%s has no commit in common with %s; in a shallow clone run "git fetch --unshallow", and else correct what the branch follows`, u.Branch, u.Name)
	case m.Base == m.Theirs:
		return m, nil
	case m.Base == m.From:
		m.To = m.Theirs
	case m.Rewritten:
		return m, fmt.Errorf(`%s was rewritten, and %s has commits of its own; "git reset --soft %.12s" makes them uncommitted changes, and then pull again`, u.Name, u.Branch, m.Base)
	default:
		if m.To, err = r.mergeCommits(ctx, m, isMergedElsewhere); err != nil {
			return m, err
		}
	}
	count, err := r.unattended(ctx, nil, "", "rev-list", "--count", m.From+".."+m.Theirs)
	m.Commits, _ = strconv.Atoi(count)
	return m, err
}
