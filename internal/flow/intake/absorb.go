package intake

import (
	"cmp"
	"fmt"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// absorb takes in what the file holds, and returns it if a person saved a page there.
func (t *turn) absorb() (*page.Page, error) {
	f := t.file
	ledger.SetFault(t.tx, t.p.ID, ledger.Rolling, ledger.Fault{})
	mayBeMended := ledger.Unreadable(t.tx, t.p.ID) != "" && f.data != nil && t.reconfigured() // by other settings
	if t.p.Ours(f.hash) && !mayBeMended {
		return nil, nil
	}
	t.report.Changed = append(t.report.Changed, t.p.Path)
	if f.hash == "" {
		return nil, t.deleted()
	}
	parsed, err := t.parse(f)
	if err != nil {
		t.fail(ledger.Reading, err, t.authorOf(parsed))
		t.p.Disk, t.p.Unwritten, t.p.Gone = f.hash, nil, false
		return nil, nil
	}
	if err := t.interrupt("the page changed"); err != nil {
		return nil, err
	}
	wasGone := t.p.Gone
	ledger.SetFault(t.tx, t.p.ID, ledger.Reading, ledger.Fault{})
	t.p.Disk, t.p.Unwritten, t.p.Gone = f.hash, nil, false
	if wasGone {
		t.comeBack()
	}
	if t.head().Hash == f.hash {
		t.p.Base = t.p.Head
		return nil, nil
	}
	t.saved = true
	return parsed, nil
}

func (t *turn) parse(f *file) (*page.Page, error) {
	if f.fault != nil {
		return nil, f.fault
	}
	if err := t.refuseEmptied(f.data); err != nil {
		return nil, err
	}
	parsed, err := t.Copies.Parse(f.path, f.data)
	if err == nil {
		_, _, err = t.Copies.Dates(t.p.Region, parsed)
	}
	if err == nil {
		err = t.refuseUnknownExceptions(parsed)
	}
	return parsed, err
}

// authorOf returns who can mend a file that was refused. parsed is nil if it is no page at all.
func (t *turn) authorOf(parsed *page.Page) string {
	if t.file.fault != nil { // of the machine, and not of what was written
		return site.Admins
	}
	head, rev := t.head(), t.save()
	rev.Master, rev.Author = head.Master, head.Author
	if parsed != nil {
		rev.Author = parsed.Author()
	}
	return t.Notifier.Author(t.tx, rev)
}

func (t *turn) deleted() error {
	if err := t.interrupt("the page was deleted"); err != nil {
		return err
	}
	t.p.Disk, t.p.Unwritten, t.p.Gone = "", nil, true
	ledger.SetFault(t.tx, t.p.ID, ledger.Reading, ledger.Fault{})
	ledger.SetFault(t.tx, t.p.ID, ledger.Writing, ledger.Fault{})
	t.log(ledger.Removed, "")
	if t.p.Head != 0 && t.p.Retired == "" {
		t.p.Owed.Events |= watcher.Removed
	}
	return nil
}

// save returns the revision that the file's bytes become.
func (t *turn) save() ledger.Revision {
	rev := ledger.Revision{Cause: ledger.Saved, Actor: cmp.Or(t.file.account(), "someone")}
	if c := t.commits[t.file.path]; c.Hash != "" {
		rev.Commit.Author = fmt.Sprintf("%s <%s>", c.Author, c.Email)
		if !c.Dirty {
			person, _ := t.settings.FindPerson(rev.Commit.Author)
			rev.Commit.Hash, rev.Actor = c.Hash, cmp.Or(person, c.Author)
		}
	}
	return rev
}

// difference returns the events of a save.
func (t *turn) difference(now *page.Page) watcher.EventMask {
	if t.p.Head == 0 {
		return watcher.Added
	}
	events := watcher.Changed
	if was, err := t.Copies.Page(t.tx, t.head()); err == nil {
		before, after := was.All(), now.All()
		for key := range after {
			if _, had := before[key]; !had {
				events |= watcher.PropertyAdded
			}
		}
		for key := range before {
			if _, has := after[key]; !has {
				events |= watcher.PropertyRemoved
			}
		}
	}
	return events
}
