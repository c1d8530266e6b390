package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup/describe"
	"github.com/signoff/signoff/internal/site"
)

// The metadata that a decision sets.
const (
	ApprovalStatus  = "approvalStatus"
	RejectionReason = "rejectionReason"
)

// Describe returns what an inbox shows of a revision, whatever the step.
func (cards *Cards) Describe(p ledger.Page, rev ledger.Revision) desk.Item {
	settings := cards.Setup.Settings()
	region, _ := settings.Region(p.Region)
	return desk.Item{
		Page: p.Path, Title: cmp.Or(rev.Title, p.Path), Region: p.Region, Campaign: p.Campaign, Revision: string(rev.Hash),
		Language: cmp.Or(rev.Language, region.Language, settings.Language), Routes: []string{}, Checks: []desk.Check{},
	}
}

func (cards *Cards) newCard(tx *store.Tx, ev engine.Event, p ledger.Page, head ledger.Revision) (ledger.Card, error) {
	c := ledger.Card{ID: ev.Item.ID, Instance: ev.Instance.Root, Page: p.ID, Revision: head.ID, Item: cards.Describe(p, head)}
	it, item := &c.Item, ev.Item
	it.Title, it.Instance = cmp.Or(it.Title, ev.Instance.Model), strconv.FormatUint(uint64(ev.Instance.ID), 10)
	it.Step, it.Opened, it.Routes, it.Rejects, it.CanBack = item.Title, item.Opened, item.Routes, rejecting(item), item.CanBack
	it.Paused, it.Form = ev.Instance.Paused, describe.Fields(item.Form)
	for i := range it.Form {
		it.Form[i].Value = ev.Instance.Metadata[it.Form[i].Name]
	}
	switch {
	case item.Failure:
		it.Kind = desk.FailureItem
		return c, nil
	case item.Handed:
		it.Kind = desk.WorkItem
	default:
		it.Kind = desk.ReviewItem
		c.Routed = ev.Node.Assign.Chooser == site.RegionApprover && slices.Equal(item.Assignees, cards.Setup.Settings().Approvers(p.Region, head.Language))
	}
	it.Accepts, it.TakeDown = accepting(ev.Node, item), cards.TakesDown(tx, ev.Instance)
	return c, cards.RunChecks(tx, &c)
}

// TakesDown reports whether an instance's decisions are on taking its page down.
func (cards *Cards) TakesDown(tx *store.Tx, in engine.Instance) bool {
	if in.Root != in.ID {
		if root, stored := cards.Engine.Instance(tx, in.Root); stored {
			in = root
		}
	}
	m, err := cards.Engine.ModelOf(tx, in.ID)
	if err != nil { // it is starting, so its version is the one in force
		m = cards.Setup.Current().Models[in.Model]
	}
	return m != nil && cards.Setup.Current().TakesDown(m)
}

// FollowSettings applies changed settings to a page's open items: their checks, and who has them.
func (cards *Cards) FollowSettings(tx *store.Tx, id ledger.PageID) error {
	for _, c := range slices.Collect(ledger.OpenCards(tx, id)) {
		if c.Item.Opened.Equal(tx.Now()) {
			continue
		}
		p, _ := ledger.GetPage(tx, id)
		head := ledger.GetRevision(tx, p.Head)
		rerouted := c.Routed && !slices.Equal(c.Assignees, cards.Setup.Settings().Approvers(p.Region, head.Language))
		if rerouted && !c.Held && len(head.Approvers(c.Instance, c.Item.TakeDown)) == 0 {
			return cards.Engine.Reopen(tx, c.Instance, nil, nil)
		}
		before := c.Item.Checks
		if err := cards.RunChecks(tx, &c); err != nil {
			return err
		}
		if !slices.Equal(before, c.Item.Checks) {
			ledger.PutCard(tx, c)
		}
	}
	return nil
}

// RunChecks gives a card the checks of its revision, under the settings in force.
func (cards *Cards) RunChecks(tx *store.Tx, c *ledger.Card) error {
	if c.Item.Region == "" || c.Item.TakeDown || c.Item.Kind == desk.FailureItem {
		return nil
	}
	rev := ledger.GetRevision(tx, c.Revision)
	loaded, err := cards.Copies.Load(tx, rev)
	if err != nil {
		return err
	}
	background, err := cards.background(tx, rev)
	if err == nil {
		c.Item.Checks = review.Checks(loaded, background, cards.Setup.Settings(), c.Item.Region)
	}
	return err
}

// accepting returns the route that approving takes: the one that is named so,
// or else the only one that approves, or else a lone done.
func accepting(n *engine.Node, item engine.Item) string {
	var approving []string
	for _, route := range item.Routes {
		if n.Meanings[route] != engine.Approves {
			continue
		}
		if engine.ImpliedMeaning(route) == engine.Approves {
			return route
		}
		approving = append(approving, route)
	}
	switch {
	case len(approving) == 1:
		return approving[0]
	case len(item.Routes) == len(item.Rejects)+1 && slices.Contains(item.Routes, engine.RouteDone):
		return engine.RouteDone
	}
	return ""
}

// rejecting returns an item's rejections, led by the one that rejecting takes:
// an outright one before a request for changes.
func rejecting(item engine.Item) []string {
	routes := slices.Clone(item.Rejects)
	if i := slices.IndexFunc(routes, func(r string) bool { return strings.Contains(strings.ToLower(r), desk.RouteReject) }); i > 0 {
		routes[0], routes[i] = routes[i], routes[0]
	}
	return routes
}

// follow copies to a card what can change while its item is open.
func follow(c *ledger.Card, item engine.Item) {
	c.Assignees, c.Item.Assignee = item.Assignees, strings.Join(item.Assignees, ", ")
	c.Item.Escalated, c.Item.Note = item.Escalated, item.Note
	if !item.Due.IsZero() {
		c.Item.Due = &item.Due
	}
}

// tell gives notice of what people would not otherwise look for.
func (cards *Cards) tell(tx *store.Tx, ev engine.Event, c ledger.Card) {
	it := c.Item
	notice := func(names []string, kind desk.NoticeKind, format string, args ...any) {
		cards.Notifier.Tell(tx, names, desk.Notice{Kind: kind, Page: it.Page, Text: fmt.Sprintf(format, args...)})
	}
	switch ev.Kind {
	case engine.ItemOpened:
		cards.Notifier.Assign(tx, c.Assignees, c)
		if ev.Item.Personal {
			notice(c.Assignees, desk.NoticeAssigned, "%q waits for you at %s", it.Title, it.Step)
		} else if it.Note != "" && it.Kind == desk.ReviewItem {
			notice(c.Assignees, desk.NoticeAssigned, "%q waits for you at %s: %s", it.Title, it.Step, it.Note)
		}
	case engine.ItemDelegated:
		cards.Notifier.Assign(tx, ev.Added, c)
		notice(ev.Added, desk.NoticeAssigned, "%s gave you %q at %s", ev.Actor, it.Title, it.Step)
	case engine.ItemEscalated:
		cards.Notifier.Escalate(tx, ev.Added, c)
		notice(ev.Added, desk.NoticeEscalated, "%q is overdue at %s, and is now in your inbox too", it.Title, it.Step)
	case engine.ItemReminded:
		notice(c.Assignees, desk.NoticeReminder, "%q still waits for you at %s", it.Title, it.Step)
	}
}
