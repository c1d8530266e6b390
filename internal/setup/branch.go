package setup

import (
	"context"
	"maps"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/git"
)

// sourceBranch keeps the branch that the files in force were read from.
const sourceBranch store.Table[string] = "setup.branch"

var sourceBranchKey = store.Name("branch")

// A branchRule says which checkouts may change the setup.
type branchRule struct {
	named string // by the settings in force; "" for any
	// source is where those settings were read. It may change them too, so that a wrong name can be corrected.
	source string
}

func (b branchRule) allows(state git.State) bool {
	return b.named == "" || state.Busy == "" && (state.Branch == b.named || state.Branch == b.source)
}

// wasRenamed reports whether the checkout's branch has taken the place of the
// named one: that is gone, and the settings on disk name this one.
func (b branchRule) wasRenamed(repo *git.Repo, root string, state git.State) bool {
	if state.Busy != "" {
		return false
	}
	onDisk, err := site.Load(root)
	return err == nil && onDisk.Branch == state.Branch && repo.Lacks(context.Background(), b.named)
}

// readOwnBranch reads the files unless git has those of another branch there. It also returns their branch.
func (l *Loader) readOwnBranch(prior *Setup, good files) (next *Setup, source string, err error) {
	repo := git.Open(l.root)
	if repo == nil {
		next, err = read(l.root, l.bound, prior, good)
		return next, "", err
	}
	rule := branchRule{source: l.source}
	if prior != nil {
		rule.named = prior.Settings.Branch
	} else if kept, err := site.Parse(good[site.File]); err == nil {
		rule.named = kept.Branch
	}
	before, stateErr := repo.State()
	next, err = read(l.root, l.bound, prior, good)
	after := before
	// A checkout writes its files before it moves HEAD, so git is asked again.
	if stateErr == nil && rule.named != "" && (next == nil || next != prior) {
		after, stateErr = repo.SettledState(context.Background())
	}
	steady := stateErr == nil && after.Branch == before.Branch
	if rule.named == "" || steady && (rule.allows(after) || rule.wasRenamed(repo, l.root, after)) {
		return next, after.Branch, err
	}
	if prior != nil {
		return prior, l.source, nil
	}
	next, err = restore(l.root, l.bound, good)
	return next, l.source, err
}

// restore returns the setup that files make, and reads nothing.
func restore(root string, bound Binder, good files) (*Setup, error) {
	r := newReader(root, bound, good)
	var err error
	if r.Settings, err = site.Parse(good[site.File]); err != nil {
		return nil, err
	}
	r.found, r.good[site.File] = maps.Clone(good), good[site.File]
	r.takeFingerprint()
	r.parseAll()
	return r.Setup, nil
}
