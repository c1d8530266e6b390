package intake

import (
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// revise makes next the head, with its assets as they are now, and owes the launchers the events.
func (t *turn) revise(next merge.Copy, rev ledger.Revision, events watcher.EventMask) error {
	shown, err := t.pin(next.Page)
	if err != nil {
		return err
	}
	rev.Withheld = t.withheld(next.Page)
	if t.p.IsMaster() { // a copy's reviewer has them as findings
		for _, cause := range rev.Withheld {
			t.report.Skipped = append(t.report.Skipped, t.p.Path[1:]+": "+cause)
		}
	}
	rev.Assets, rev.Absent, t.p.Wants = shown.assets, shown.absent, shown.wants
	entry := ledger.Entry{}
	if rev.Cause == ledger.Moved {
		entry.Comment = "from " + t.movedFrom
	} else if rev.Actor != "" && rev.Actor == t.By.Person {
		entry.Account = t.By.Account
	}
	t.Copies.Revise(t.tx, &t.p, next, rev, entry)
	t.p.Owed.Events |= events
	return nil
}

// restate makes a revision of the same words where the page's address or assets have changed.
func (t *turn) restate() error {
	if t.p.Gone || t.p.Head == 0 || ledger.Unreadable(t.tx, t.p.ID) != "" {
		return nil
	}
	head := t.head()
	current, err := t.Copies.Base(t.tx, t.p, head)
	if err != nil {
		return err
	}
	shown, err := t.pin(current.Page)
	if err != nil {
		return err
	}
	if t.movedFrom != "" {
		t.p.Owed.Events |= watcher.Moved | watcher.Added
	}
	rev := ledger.Revision{Master: head.Master, Commit: head.Commit, Cause: ledger.Moved}
	t.p.Wants = shown.wants
	switch {
	case head.Path != t.p.Path:
		t.movedFrom = head.Path
		err = t.interrupt("the page moved")
	case !slices.Equal(shown.assets, head.Assets):
		rev.Cause = ledger.AssetChanged
		t.p.Owed.Events |= watcher.Changed
		err = t.interrupt("a file that the page shows changed")
	default:
		return nil
	}
	if err != nil {
		return err
	}
	t.report.Changed = append(slices.DeleteFunc(t.report.Changed, func(path string) bool { return path == t.p.Path }), t.p.Path)
	return t.revise(current, rev, 0)
}
