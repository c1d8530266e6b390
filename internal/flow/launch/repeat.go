package launch

import (
	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// A Repetition has a page reviewed again, although it has not changed.
type Repetition struct {
	Cause string              // which the first reviewers read
	Ended []engine.InstanceID // those of these that ran to their end are started anew too
	// MustReview has the launchers answer as for a new page, if no review is left to repeat.
	MustReview bool
}

// Repeat ends a page's live instances, and its sets', and starts them anew.
func (l *Launcher) Repeat(tx *store.Tx, p ledger.Page, r Repetition) error {
	if err := l.Interrupt(tx, p.ID, r.Cause); err != nil {
		return err
	}
	for _, set := range ledger.SetsOf(tx, p.ID) {
		if err := l.repeatSet(tx, set, r.Cause); err != nil {
			return err
		}
	}
	owed := ledger.GetOwed(tx, p.ID)
	for _, id := range r.Ended {
		switch in, kept := l.Engine.Instance(tx, id); {
		case !kept || in.State != engine.Completed:
		case in.Subject == p.ID.Key():
			owed.Restarts = append(owed.Restarts, l.successors(tx, 0, in)...)
		default:
			if err := l.repeatSet(tx, ledger.PageOf(in.Subject), r.Cause, in); err != nil {
				return err
			}
		}
	}
	reviewed := false
	for i, restart := range owed.Restarts {
		if restart.After != p.Head && !restart.TakeDown {
			owed.Restarts[i].Note, reviewed = r.Cause, true
		}
	}
	if r.MustReview && !reviewed {
		owed.Events |= watcher.Added | watcher.Changed
	}
	ledger.PutOwed(tx, p.ID, owed)
	if p.Family == "" || ledger.Unreadable(tx, p.ID) != "" { // they start once it is mended
		return nil
	}
	_, err := l.Start(tx, p, Change{})
	return err
}
