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
	"github.com/signoff/signoff/internal/text/lists"
)

// A refusal is why nothing is done to one item.
type refusal desk.End

func (r *refusal) Error() string { return r.Message }

func refuse(kind desk.Refusal, format string, args ...any) *refusal {
	return &refusal{Refusal: kind, Message: fmt.Sprintf(format, args...)}
}

// parseItemID returns the id that a ref is, and false for a ref that is a path.
func parseItemID(ref desk.Ref) (engine.ItemID, bool) {
	id, err := strconv.ParseUint(strings.TrimSpace(string(ref)), 10, 64)
	return engine.ItemID(id), err == nil
}

// findCard returns the card that a ref names, ended or not.
func (d *Desk) findCard(tx *store.Tx, ref desk.Ref) (ledger.Card, *refusal) {
	id, isID := parseItemID(ref)
	if !isID {
		return d.findCardByPath(tx, string(ref))
	}
	c, ok := ledger.GetCard(tx, id)
	if !ok {
		return c, refuse(desk.Invalid, `there is no item %d; "signoff inbox" lists yours`, id)
	}
	if !d.canReadAll() && !d.isAssigned(tx, c) {
		p, _ := ledger.GetPage(tx, c.Page)
		if !d.canRead(tx, p) {
			return ledger.Card{}, refuse(desk.Forbidden, "item %d is not yours", id)
		}
	}
	return c, nil
}

// findCardByPath returns the caller's open item on a page or, if they have none, the page's only one.
// With a refusal, the card has no ID and only describes the page, if the caller may read that.
func (d *Desk) findCardByPath(tx *store.Tx, name string) (ledger.Card, *refusal) {
	p, err := d.findPage(tx, name)
	if err != nil {
		return ledger.Card{}, refuse(desk.Invalid, "%v", err)
	}
	open := slices.Collect(ledger.OpenCards(tx, p.ID))
	choice := slices.DeleteFunc(slices.Clone(open), func(c ledger.Card) bool { return !d.isAssigned(tx, c) })
	// A deputy means their own item before one that they stand in for.
	ownNames := d.settings().Names(d.Person)
	own := slices.DeleteFunc(slices.Clone(choice), func(c ledger.Card) bool { return !overlap(c.Assignees, ownNames) })
	if len(own) > 0 {
		choice = own
	}
	if len(choice) == 0 && (d.isAdmin() || len(open) == 1) {
		choice = open
	}
	about := ledger.Card{Page: p.ID, Item: d.Cards.Describe(p, ledger.GetRevision(tx, p.Head))}
	if !slices.ContainsFunc(open, func(c ledger.Card) bool { return d.isAssigned(tx, c) }) {
		for _, set := range ledger.SetsOf(tx, p.ID) {
			for c := range ledger.OpenCards(tx, set) {
				if c.Listed() && (d.isAssigned(tx, c) || d.isAdmin() && len(open) == 0) { // one member's name must not decide the others unseen
					return about, refuse(desk.Invalid, "it is one of %s, which are decided together; read them with %s, and name that item", c.Item.Title, d.showCommand(c.ID))
				}
			}
		}
	}
	switch {
	case len(choice) == 1:
		return choice[0], nil
	case len(open) == 0:
		return about, d.explainNoOpenItem(tx, p)
	case len(choice) == 0:
		return about, refuse(desk.Forbidden, "no item on it is %s's; it waits for %s", d.Person, describeCards(open))
	}
	return about, refuse(desk.Invalid, "it has %d open items, for %s; name one by its id", len(choice), describeCards(choice))
}

func describeCards(cards []ledger.Card) string {
	parts := lists.Map(cards, func(c ledger.Card) string { return fmt.Sprintf("%s (item %d, %s)", c.Item.Assignee, c.ID, c.Item.Step) })
	return strings.Join(parts, " and ")
}

func (d *Desk) explainNoOpenItem(tx *store.Tx, p ledger.Page) *refusal {
	view := d.view(tx)
	c := view.Of(p)
	if verdicts := c.Head.Verdicts; len(verdicts) > 0 && len(ledger.GetFaults(tx, p.ID)) == 0 {
		v, verb := verdicts[len(verdicts)-1], ledger.Approved
		if v.Rejected {
			verb = ledger.Rejected
		}
		return refuse(desk.Decided, "it has no open item: %s has already %s it", v.Actor, verb)
	}
	if p.IsMaster() && !p.IsSet() && !p.IsAsset() {
		return refuse(desk.Invalid, "it is a master, and has no open item; name one of its copies")
	}
	page := view.Page(c)
	return refuse(desk.Invalid, "%s", strings.TrimSuffix(fmt.Sprintf("it has no open item, and is %s: %s", page.Status, page.Detail), ": "))
}

// explainEnded says why a card can no longer be decided, or is nil.
func (d *Desk) explainEnded(tx *store.Tx, c ledger.Card) *refusal {
	if c.Listed() {
		return nil
	}
	end := refuse(desk.OutOfDate, "out of date: %s", c.Withdrawn)
	switch c.Withdrawn {
	case "":
		s := c.Signature
		verb := fmt.Sprintf("decided it (%s)", s.Route)
		if slices.Contains(c.Item.Rejects, s.Route) {
			verb = "rejected it"
		} else if s.Route == c.Item.Accepts {
			verb = "approved it"
		}
		end = refuse(desk.Decided, "%s has already %s", s.Actor, verb)
	case "reopened":
		end.Message = "out of date: the page was edited, or has other reviewers"
	}
	for next := range ledger.OpenCards(tx, c.Page) {
		if c.Page != 0 && next.ID > c.ID && next.Listed() && (end.Next == "" && d.isAdmin() || d.isAssigned(tx, next)) {
			end.Next = next.Item.ID
		}
	}
	if end.Next != "" && end.Refusal == desk.OutOfDate {
		end.Message += fmt.Sprintf("; review item %s instead", end.Next)
	}
	return end
}

// mayActOn refuses a card that has ended or is somebody else's.
func (d *Desk) mayActOn(tx *store.Tx, c ledger.Card) *refusal {
	if err := d.mayAct(); err != nil {
		return refuse(desk.Forbidden, "%v", err)
	}
	if !d.isAssigned(tx, c) && !d.isAdmin() {
		return refuse(desk.Forbidden, "it is assigned to %s, and %s is not among them", c.Item.Assignee, d.Person)
	}
	if len(c.Item.Members) > 0 && c.Listed() { // a task ends the item, and may not have run yet
		set, _ := ledger.GetPage(tx, c.Page)
		if change := ledger.ChangeToSet(tx, set); change != "" {
			return refuse(desk.OutOfDate, "out of date: %s", change)
		}
	}
	return d.explainEnded(tx, c)
}

// A target is a ref with its card. It is resolved before changes on disk are
// taken in, so that a path never means an item that the caller cannot have seen.
type target struct {
	ref     desk.Ref
	card    ledger.Card
	refusal *refusal
	topic   string // of its instance's tasks
}

func (d *Desk) resolveRefs(refs []desk.Ref) ([]target, error) {
	return read(d, func(tx *store.Tx) ([]target, error) {
		targets := make([]target, len(refs))
		for i, ref := range refs {
			targets[i].ref = ref
			targets[i].card, targets[i].refusal = d.findCard(tx, ref)
			targets[i].topic = targets[i].card.Page.Key()
			if targets[i].card.Page == 0 {
				in, _ := d.Engine.Instance(tx, targets[i].card.Instance)
				targets[i].topic = in.Subject
			}
		}
		return targets, nil
	})
}
