package intake

import (
	"bytes"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// followMaster is a copy's turn.
func (t *turn) followMaster() error {
	isNew := t.p.Head == 0
	// A rollout that failed, or found something unreadable in the copy's place, is still owed.
	unfinished := ledger.GetFaults(t.tx, t.p.ID)[ledger.Rolling].Cause != "" || isNew && ledger.Unreadable(t.tx, t.p.ID) != "" && !t.p.Awaited
	saved, err := t.absorb()
	if err == nil && saved != nil {
		err = t.takeSave(saved)
	}
	if err != nil || ledger.Unreadable(t.tx, t.p.ID) != "" {
		return err
	}
	if t.carryTo != "" {
		t.carry()
	}
	switch refusal := t.refusal(); {
	case t.waitsForMaster():
		err = t.interrupt("its master cannot be read")
	case refusal != "":
		err = t.retire(refusal, isNew)
	default:
		err = t.reinstate()
		if err == nil {
			err = t.roll(unfinished)
		}
	}
	if err != nil {
		return err
	}
	return t.restate()
}

func (t *turn) waitsForMaster() bool {
	return !t.p.IsMaster() && !t.p.Detached && ledger.Unreadable(t.tx, t.master.ID) != ""
}

// refusal says why the master does not want this copy, or is "".
func (t *turn) refusal() string {
	switch {
	case t.p.Detached:
		return ""
	case t.master.Gone && t.master.Head != 0, t.master.Head == 0 && t.head().Master != 0:
		return "its master was deleted"
	}
	return ledger.Refusal(t.masterHead, t.p.Region)
}

// remembered is how many revisions back a save's wording is looked for.
const remembered = 20

// takeSave records a person's bytes as they are, with what can be known of their lineage.
func (t *turn) takeSave(saved *page.Page) error {
	rev, events := t.save(), t.difference(saved)
	var history []merge.Copy
	var masters []ledger.RevisionID
	// The file was made from Base, or from a later revision whose writing was never confirmed.
	base, likeness := -1, 0.5
	for r := t.head(); r.ID != 0 && len(history) < remembered; r = ledger.GetRevision(t.tx, r.Previous) {
		c, err := t.Copies.Base(t.tx, t.p, r)
		if err != nil {
			return err
		}
		if r.ID >= t.p.Base {
			if s := merge.Similarity(c.Page, saved); s > likeness || r.ID == t.p.Base && (s == likeness || base < 0) {
				base, likeness = len(history), s
			}
		}
		history, masters = append(history, c), append(masters, r.Master)
	}
	if base >= 0 {
		rev.Master = masters[base]
		first := history[base]
		return t.revise(merge.Saved(saved, rev.Actor, append([]merge.Copy{first}, slices.Delete(history, base, base+1)...)), rev, events)
	}
	var master *page.Page
	if t.masterHead.ID != 0 && t.refusal() == "" {
		var err error
		if master, err = t.Copies.Page(t.tx, t.masterHead); err != nil {
			return err
		}
		rev.Master = t.masterHead.ID
	}
	return t.revise(merge.Unaligned(master, saved), rev, events)
}

// retire asks for the take-down of a copy that its master no longer wants. Its file stays.
func (t *turn) retire(reason string, isNew bool) error {
	if t.p.ID == 0 {
		return nil
	}
	if t.p.Retired != "" || isNew || t.p.Gone { // there is nothing more to take down
		t.p.Retired = reason
		return nil
	}
	if err := t.interrupt(reason); err != nil {
		return err
	}
	t.p.Retired, t.saved = reason, false
	t.log(ledger.Retired, reason)
	t.p.Owed.Events |= watcher.Removed
	return nil
}

func (t *turn) reinstate() error {
	if t.p.Retired == "" {
		return nil
	}
	t.p.Retired = ""
	if t.p.Gone {
		t.returned = true
		return nil
	}
	if err := t.interrupt("its master wants the page again"); err != nil {
		return err
	}
	t.comeBack()
	return nil
}

// wanted reports whether a copy with no file is to be made. One that was
// deleted, or missing at adoption, stays so until somebody asks for it.
func (t *turn) wanted() bool {
	switch {
	case t.fill != nil && t.fill(t.p.Path, t.master.Path, t.p.Region):
		return true
	case t.p.Head != 0:
		return t.returned
	}
	return t.changed && (t.returned || !t.p.Awaited)
}

// roll merges the master's changes into the copy, or makes it.
func (t *turn) roll(unfinished bool) error {
	head := t.head()
	upToDate := head.ID != 0 && ledger.GetRevision(t.tx, head.Master).Hash == t.masterHead.Hash
	if t.masterHead.ID == 0 || t.p.Detached || t.p.Gone && !t.wanted() && !unfinished || !t.p.Gone && upToDate {
		return nil
	}
	if err := t.confirm(); err != nil {
		return err
	}
	head = t.head()
	donor := t.donor()
	base := head
	if donor.ID != 0 {
		base = donor
	}
	next, news, err := t.merged(base)
	if err != nil {
		return err
	}
	rev, events := ledger.Revision{Master: t.masterHead.ID, Cause: ledger.RolledOut, Donor: donor.ID}, watcher.Changed
	if t.p.Gone {
		if err := t.interrupt("the page is back"); err != nil {
			return err
		}
		t.comeBack()
		events = watcher.Added
	} else if !news && donor.ID == 0 && t.atRest(head, next.Page) {
		rev.SameAs = head.Standing()
		return t.revise(next, rev, 0)
	}
	if err := t.interrupt("its master changed"); err != nil {
		return err
	}
	t.report.Copies = append(t.report.Copies, t.p.Path)
	t.report.Pages++
	if t.counted() {
		t.Translator.Quote(t.tx, &t.quote, t.p.Region, next)
	}
	t.p.Awaited = false
	return t.revise(t.Translator.Suggest(t.tx, t.p, next), rev, events)
}

// merged returns the copy as the master now has it, and whether a reviewer has anything new to see.
func (t *turn) merged(head ledger.Revision) (next merge.Copy, news bool, err error) {
	master, err := t.Copies.Page(t.tx, t.masterHead)
	if err != nil {
		return next, false, err
	}
	if head.ID == 0 {
		next, err = merge.New(master, t.Copies.Target(t.p))
		return next, true, err
	}
	base, err := t.Copies.Base(t.tx, t.p, head)
	if err != nil || base.Master == nil {
		return merge.Unaligned(master, base.Page), true, err
	}
	next, flagged, err := merge.Roll(base, master, t.Copies.Target(t.p))
	return next, err == nil && (flagged || !bytes.Equal(next.Page.Source, base.Page.Source)), err
}

// atRest reports whether head is released, with nobody at work on it, and would go live as it did.
func (t *turn) atRest(head ledger.Revision, next *page.Page) bool {
	shown, err := t.pin(next)
	live := ledger.GetLive(t.tx, t.p.ID)
	redated := slices.ContainsFunc(live.Releases(), func(r *ledger.Release) bool {
		return r != live.Current && t.Publisher.DatesOf(t.tx, t.p, *r) != t.Publisher.DatesNow(t.tx, t.p)
	})
	return err == nil && slices.Equal(shown.assets, head.Assets) && head.Path == t.p.Path && !redated &&
		live.Released(head.Standing()) && len(t.Engine.Live(t.tx, t.p.ID.Key())) == 0
}
