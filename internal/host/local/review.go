package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// Inbox implements [desk.Reviews].
func (d *Desk) Inbox(_ context.Context, q desk.InboxQuery) (desk.Inbox, error) {
	if q.All && !d.canReadAll() {
		return desk.Inbox{}, d.mustBeAdmin("see everyone's items")
	}
	if err := desk.CheckFilter(q.Filter); err != nil {
		return desk.Inbox{}, err
	}
	return read(d, func(tx *store.Tx) (desk.Inbox, error) {
		if q.Decided {
			return d.listDecided(tx, q), nil
		}
		viewer := d.viewer(tx)
		viewer.Searches = &d.searches
		if q.All {
			viewer.Names = nil
		}
		inbox := ledger.Inbox(tx, viewer, q)
		markDiscussion := d.discussionMarker(tx)
		for i := range inbox.Items {
			markDiscussion(&inbox.Items[i])
			d.offerPeople(inbox.Items[i].Form)
			d.withholdFromItem(&inbox.Items[i])
		}
		return inbox, nil
	})
}

func (d *Desk) viewer(tx *store.Tx) ledger.Viewer {
	return ledger.Viewer{Names: d.assigneeNames(tx), Snoozed: ledger.GetSnoozed(tx, d.Person), Regions: d.settings().RegionNames()}
}

// offerPeople gives a form's fields of people their choices.
func (d *Desk) offerPeople(form []desk.FormField) {
	s := d.settings()
	for i := range form {
		if form[i].Kind == desk.PeopleField {
			form[i].Options = append(slices.Sorted(maps.Keys(s.People)), slices.Sorted(maps.Keys(s.Groups))...)
		}
	}
}

// Review implements [desk.Reviews].
func (d *Desk) Review(_ context.Context, ref desk.Ref) (desk.Review, error) {
	return read(d, func(tx *store.Tx) (desk.Review, error) {
		c, refused := d.findCard(tx, ref)
		if refused == nil {
			refused = d.explainEnded(tx, c)
		} else if c.Page == 0 {
			return desk.Review{}, refused
		}
		out, err := d.Cards.LayOut(tx, c)
		if err != nil {
			return desk.Review{}, err
		}
		if refused != nil {
			refused.Message = d.withholdFaults(tx, out.Item.Page, refused.Message)
			out.Ended = (*desk.End)(refused)
		}
		d.addDiscussion(tx, c, &out)
		out.Translator = d.Translator.Recipient(tx, c)
		d.discussionMarker(tx)(&out.Item)
		if until := c.Snoozes[d.Person]; c.Listed() && until.After(tx.Now()) {
			out.Item.Snoozed = &until
		}
		out.Item.Decision = d.findOwnDecision(tx, c)
		d.offerPeople(out.Item.Form)
		d.withholdFromItem(&out.Item)
		return out, nil
	})
}

// Edit implements [desk.Reviews].
func (d *Desk) Edit(ctx context.Context, edit desk.Edit) (_ desk.Item, err error) {
	defer d.withholdError(&err)
	var first *lead
	if len(edit.Same) > 0 {
		if first, err = d.findLead(desk.Ref(edit.Item)); err != nil {
			return desk.Item{}, err
		}
	}
	var reached []desk.ItemID
	err = d.Intake.Edit(ctx, d.Caller, func(editor intake.Editor) error {
		outcomes, err := d.applyToItems(ctx, []desk.Ref{desk.Ref(edit.Item)}, func(tx *store.Tx, c ledger.Card) error {
			return d.editCard(tx, editor, c, edit)
		})
		switch {
		case err != nil:
		case outcomes[0].Refusal != "":
			err = errors.New(outcomes[0].Message)
		case first != nil:
			reached, err = d.carryEdit(ctx, editor, first, edit)
		}
		return err
	})
	if err != nil {
		return desk.Item{}, err
	}
	return read(d, func(tx *store.Tx) (desk.Item, error) {
		next := d.findSuccessor(tx, edit.Item)
		for _, id := range reached {
			next.Same = append(next.Same, cmp.Or(d.findSuccessor(tx, id).ID, id))
		}
		d.withholdFromItem(&next)
		return next, nil
	})
}

func (d *Desk) editCard(tx *store.Tx, editor intake.Editor, c ledger.Card, edit desk.Edit) error {
	// An edit lets held decisions take effect first, and those may end this item.
	if !c.Held {
		if _, err := d.Launcher.ConfirmHeld(tx, c.Page); err != nil {
			return err
		}
	}
	c, _ = ledger.GetCard(tx, c.ID)
	if r := d.mayActOn(tx, c); r != nil {
		return r
	}
	if len(c.Item.Members) > 0 {
		return errors.New("a set's pages are edited one by one, and the set is then asked about again; open the page itself")
	}
	if c.Item.TakeDown || c.Item.Kind == desk.FailureItem || c.Item.Paused || c.Page == 0 {
		return errors.New("this item does not ask about the page's words just now, so it cannot change them")
	}
	if d.onlyPassesOn(tx, c) || c.Item.CanBack {
		c.Instance = 0 // the editor is not made a reviewer at a step that is not theirs
	}
	return editor.Change(tx, c, edit)
}

// findSuccessor returns the open item of an edited item's instance, or the zero one.
func (d *Desk) findSuccessor(tx *store.Tx, edited desk.ItemID) (next desk.Item) {
	old, _ := d.findCard(tx, desk.Ref(edited))
	for c := range ledger.OpenCards(tx, old.Page) {
		if c.Instance == old.Instance && (next.ID == "" || d.isAssigned(tx, c)) {
			next = c.Item
		}
	}
	return next
}

// onlyPassesOn reports whether a card is of a human step that cannot approve its page.
func (d *Desk) onlyPassesOn(tx *store.Tx, c ledger.Card) bool {
	item, _ := d.Engine.Item(tx, c.ID)
	return c.Item.Kind == desk.ReviewItem && !slices.ContainsFunc(item.Routes, func(route string) bool {
		return !slices.Contains(item.Rejects, route) && d.Cards.Interpret(tx, c, item, route).Suffices
	})
}

// Picture implements [desk.Pictures].
func (d *Desk) Picture(_ context.Context, hash string) ([]byte, error) {
	if !d.canReadAll() {
		return nil, d.mustBeAdmin("fetch pictures")
	}
	return read(d, func(tx *store.Tx) ([]byte, error) {
		size := ledger.SizeOf(tx, disk.Hash(hash))
		if size > desk.MaxPicture {
			return nil, fmt.Errorf("the file %.8s has %d bytes, and a review shows pictures of up to %d", hash, size, desk.MaxPicture)
		}
		return ledger.GetBytes(tx, disk.Hash(hash))
	})
}
