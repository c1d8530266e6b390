package intake

import (
	"context"
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/pull"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/git"
)

// whyCheckoutIsHeld says why the working files are not those of the settings' branch, or is "".
func (in *Intake) whyCheckoutIsHeld(ctx context.Context) string {
	if why := pull.WhyUnfinished(in.DB); why != "" {
		return "held: " + why
	}
	branch := in.Setup.Settings().Branch
	if branch == "" {
		return ""
	}
	repo := git.Open(in.Root)
	if repo == nil {
		return ""
	}
	state, err := repo.SettledState(ctx)
	switch {
	case err != nil:
		return fmt.Sprintf("held: the checkout cannot be read: %v", err)
	case state.Busy == git.Detached:
		return fmt.Sprintf("held: the checkout is on no branch; switch back to %s to go on", branch)
	case state.Busy == git.Checkout:
		return "held: git is at work on the checkout; if it is not, remove .git/index.lock"
	case state.Busy != "":
		return fmt.Sprintf("held: the checkout is in a %s; finish or abort it to go on", state.Busy)
	case state.Branch != branch:
		return fmt.Sprintf("held: the checkout is on the branch %s; switch back to %s to go on", state.Branch, branch)
	}
	return ""
}

// askGit finds the commits of the files with news, and what adopted copies were made from.
// A repository that cannot be read stops nothing.
func (ps *pass) askGit() {
	repo := git.Open(ps.in.Root)
	if repo == nil {
		return
	}
	var paths []string
	var translations []translation
	_ = ps.in.DB.View(func(tx *store.Tx) error {
		for name, f := range ps.disk.pages {
			if !f.IsRead() {
				continue
			}
			if p, _ := ledger.PageAt(tx, name); !p.Expects(f.Hash) || ps.adopt != nil || ps.catchUp != nil {
				paths = append(paths, name)
			}
		}
		if ps.adopt != nil || ps.catchUp != nil {
			translations = ps.listTranslations(tx)
		}
		return nil
	})
	var historyErr error
	if len(translations) > 0 {
		stopParsing := ps.parseMeanwhile()
		ps.history, historyErr = repo.History(ps.ctx, namesOf(repo, translations))
		stopParsing()
	}
	commits, err := repo.LastCommits(ps.ctx, paths, ps.history)
	for _, name := range paths {
		ps.disk.pages[name].Commit = commits[name]
	}
	if len(paths) > 0 && ps.ctx.Err() == nil {
		ps.noteGitFault(err)
	}
	if err == nil {
		err = ps.startDating(repo, translations, historyErr)
	}
	if err != nil && len(translations) > 0 {
		ps.report.Skipped = append(ps.report.Skipped, describeUndated(err))
	}
}

// gitFaults has, under gitFaultKey, why git last failed to name the authors of saves.
const gitFaults store.Bucket = "intake.gitFaults"

var gitFaultKey = store.Name("authors")

// noteGitFault reports git's error, which may be nil, and tells the admins when it is a new one.
func (ps *pass) noteGitFault(err error) {
	var cause, told string
	if err != nil {
		cause = fmt.Sprintf("the authors of saves are not known: %v", err)
		ps.report.Skipped = append(ps.report.Skipped, cause)
	}
	_ = ps.in.DB.View(func(tx *store.Tx) error {
		told = string(gitFaults.Get(tx, gitFaultKey))
		return nil
	})
	if cause == told || ps.DryRun {
		return
	}
	_ = ps.in.DB.Update(func(tx *store.Tx) error { // a store that refuses this fails the pass later
		gitFaults.Put(tx, gitFaultKey, []byte(cause))
		if cause != "" {
			ps.in.Notifier.Failure(tx, ledger.Page{}, cause)
		}
		return nil
	})
}
