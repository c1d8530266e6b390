package local

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// A refusal is why nothing is done to one item.
type refusal desk.End

func (r *refusal) Error() string { return r.Message }

func refuse(kind desk.Refusal, format string, args ...any) *refusal {
	return &refusal{Refusal: kind, Message: fmt.Sprintf(format, args...)}
}

// itemID returns the id that a ref is, and false for a ref that is a path.
func itemID(ref desk.Ref) (engine.ItemID, bool) {
	id, err := strconv.ParseUint(strings.TrimSpace(string(ref)), 10, 64)
	return engine.ItemID(id), err == nil
}

// card returns the card that a ref names, ended or not.
func (d *Desk) card(tx *store.Tx, ref desk.Ref) (ledger.Card, *refusal) {
	id, isID := itemID(ref)
	if !isID {
		return d.cardOn(tx, string(ref))
	}
	c, ok := ledger.GetCard(tx, id)
	if !ok {
		return c, refuse(desk.Invalid, `there is no item %d; "signoff inbox" lists yours`, id)
	}
	if !d.seesAll() && !d.has(tx, c) {
		if p, _ := ledger.GetPage(tx, c.Page); !d.sees(tx, p) {
			return ledger.Card{}, refuse(desk.Forbidden, "item %d is not yours", id)
		}
	}
	return c, nil
}

// cardOn returns the caller's open item on a page or, for an admin who has none, its only one.
func (d *Desk) cardOn(tx *store.Tx, name string) (ledger.Card, *refusal) {
	p, err := d.page(tx, name)
	if err != nil {
		return ledger.Card{}, refuse(desk.Invalid, "%v", err)
	}
	open := slices.Collect(ledger.OpenCards(tx, p.ID))
	choice := slices.DeleteFunc(slices.Clone(open), func(c ledger.Card) bool { return !d.has(tx, c) })
	// A deputy means their own item before one that they stand in for.
	mine := d.settings().Names(d.Person)
	if own := slices.DeleteFunc(slices.Clone(choice), func(c ledger.Card) bool { return !overlap(c.Assignees, mine) }); len(own) > 0 {
		choice = own
	}
	if len(choice) == 0 && (d.isAdmin() || len(open) == 1) {
		choice = open
	}
	about := ledger.Card{Page: p.ID, Item: d.Cards.Describe(p, ledger.GetRevision(tx, p.Head))}
	switch {
	case len(choice) == 1:
		return choice[0], nil
	case len(open) == 0:
		return about, d.nothingOpen(tx, p)
	case len(choice) == 0:
		return about, refuse(desk.Forbidden, "no item on it is %s's; it waits for %s", d.Person, list(open))
	}
	return about, refuse(desk.Invalid, "it has %d open items, for %s; name one by its id", len(choice), list(choice))
}

func list(cards []ledger.Card) string {
	var parts []string
	for _, c := range cards {
		parts = append(parts, fmt.Sprintf("%s (item %d, %s)", c.Item.Assignee, c.ID, c.Item.Step))
	}
	return strings.Join(parts, " and ")
}

func (d *Desk) nothingOpen(tx *store.Tx, p ledger.Page) *refusal {
	view := d.view(tx)
	c := view.Of(p)
	if verdicts := c.Head.Verdicts; len(verdicts) > 0 && len(ledger.GetFaults(tx, p.ID)) == 0 {
		v, verb := verdicts[len(verdicts)-1], ledger.Approved
		if v.Rejected {
			verb = ledger.Rejected
		}
		return refuse(desk.Decided, "it has no open item: %s has already %s it", v.Actor, verb)
	}
	if p.IsMaster() {
		return refuse(desk.Invalid, "it is a master, and has no open item; name one of its copies")
	}
	page := view.Page(c)
	return refuse(desk.Invalid, "%s", strings.TrimSuffix(fmt.Sprintf("it has no open item, and is %s: %s", page.Status, page.Detail), ": "))
}

// ended says why a card can no longer be decided, or is nil.
func (d *Desk) ended(tx *store.Tx, c ledger.Card) *refusal {
	if c.Listed() {
		return nil
	}
	end := refuse(desk.OutOfDate, "out of date: %s", c.Withdrawn)
	if s := c.Signature; c.Withdrawn == "" {
		verb := fmt.Sprintf("decided it (%s)", s.Route)
		if slices.Contains(c.Item.Rejects, s.Route) {
			verb = "rejected it"
		} else if s.Route == c.Item.Accepts {
			verb = "approved it"
		}
		end = refuse(desk.Decided, "%s has already %s", s.Actor, verb)
	} else if c.Withdrawn == "reopened" {
		end.Message = "out of date: the page was edited, or has other reviewers"
	}
	for next := range ledger.OpenCards(tx, c.Page) {
		if c.Page != 0 && next.ID > c.ID && next.Listed() && (end.Next == "" && d.isAdmin() || d.has(tx, next)) {
			end.Next = next.Item.ID
		}
	}
	if end.Next != "" && end.Refusal == desk.OutOfDate {
		end.Message += fmt.Sprintf("; review item %s instead", end.Next)
	}
	return end
}

// mayTouch refuses a card that has ended or is somebody else's.
func (d *Desk) mayTouch(tx *store.Tx, c ledger.Card) *refusal {
	if err := d.mayAct(); err != nil {
		return refuse(desk.Forbidden, "%v", err)
	}
	if !d.has(tx, c) && !d.isAdmin() {
		return refuse(desk.Forbidden, "it is assigned to %s, and %s is not among them", c.Item.Assignee, d.Person)
	}
	return d.ended(tx, c)
}

// A target is a ref, resolved before the look at the disk, so that it means
// the item which the caller had before them.
type target struct {
	ref     desk.Ref
	card    ledger.Card
	refusal *refusal
	topic   string // of its instance's tasks
}

func (d *Desk) resolve(refs []desk.Ref) ([]target, error) {
	return read(d, func(tx *store.Tx) ([]target, error) {
		targets := make([]target, len(refs))
		for i, ref := range refs {
			targets[i].ref = ref
			targets[i].card, targets[i].refusal = d.card(tx, ref)
			targets[i].topic = targets[i].card.Page.Key()
			if targets[i].card.Page == 0 {
				in, _ := d.Engine.Instance(tx, targets[i].card.Instance)
				targets[i].topic = in.Subject
			}
		}
		return targets, nil
	})
}
