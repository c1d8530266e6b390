package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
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
	name := cmp.Or(p.Region, rev.SharedRegion())
	region, _ := settings.Region(name)
	it := desk.Item{
		Page: p.Path, Title: cmp.Or(rev.Title, p.Path), Region: name, Campaign: p.Campaign, Revision: string(rev.Hash),
		Language: cmp.Or(rev.Language, region.Language, settings.Language), Routes: []string{}, Checks: []desk.Check{},
	}
	for _, m := range rev.Members {
		it.Members = append(it.Members, m.Path)
	}
	if name == "" && slices.ContainsFunc(rev.Members, func(m ledger.Member) bool { return m.Region != "" }) {
		it.Language = "" // it has several
	}
	return it
}

func (cards *Cards) newCard(tx *store.Tx, ev engine.Event, p ledger.Page, head ledger.Revision) (ledger.Card, error) {
	c := ledger.Card{ID: ev.Item.ID, Instance: ev.Instance.Root, Page: p.ID, Revision: head.ID, Item: cards.Describe(p, head)}
	it, item := &c.Item, ev.Item
	it.Title, it.Instance = cmp.Or(it.Title, ev.Instance.Model), strconv.FormatUint(uint64(ev.Instance.ID), 10)
	it.Step, it.Opened, it.Routes, it.Rejects, it.CanBack = item.Title, item.Opened, item.Routes, rejectRoutes(item), item.CanBack
	it.Paused, it.Form = ev.Instance.Paused, describe.Fields(item.Form)
	for i := range it.Form {
		it.Form[i].Value = ev.Instance.Metadata[it.Form[i].Name]
	}
	cards.indexWords(tx, c)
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
	it.Accepts, it.TakeDown = approveRoute(ev.Node, item), cards.TakesDown(tx, ev.Instance)
	if c.Page != 0 {
		it.Returned = cards.whyReturned(tx, c, head)
		cards.findDifference(tx, &c, verdictKey(ev))
	}
	return c, cmp.Or(cards.RunChecks(tx, &c), cards.recheckLinksTo(tx, p))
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
		if err := cards.Recheck(tx, c); err != nil {
			return err
		}
		cards.Opinions.Ask(tx, c)
	}
	return nil
}

// Recheck runs an open card's checks again, and stores it if they have changed.
func (cards *Cards) Recheck(tx *store.Tx, c ledger.Card) error {
	before := c.Item
	if err := cards.RunChecks(tx, &c); err != nil {
		return err
	}
	if !slices.Equal(before.Checks, c.Item.Checks) || !slices.Equal(before.Accepted, c.Item.Accepted) {
		ledger.PutCard(tx, c)
	}
	return nil
}

// RunChecks gives a card the checks of its revision, under the settings in force.
func (cards *Cards) RunChecks(tx *store.Tx, c *ledger.Card) error {
	if len(c.Item.Members) > 0 && c.Item.Kind != desk.FailureItem {
		return cards.checkMembers(tx, c)
	}
	if c.Item.Region == "" || c.Item.Kind == desk.FailureItem {
		return nil
	}
	if c.Item.TakeDown {
		c.Item.Checks = cards.takeDownChecks(tx, c.Page, nil)
		return nil
	}
	rev := ledger.GetRevision(tx, c.Revision)
	loaded, err := cards.Copies.Load(tx, rev)
	if err != nil {
		return err
	}
	background, err := cards.background(tx, rev)
	if err != nil {
		return err
	}
	settings := cards.Setup.Settings()
	inspection, ok := cards.inspections.Take(loaded.Page)
	if !ok || !inspection.IsOf(loaded, settings, c.Item.Region) {
		inspection = review.Inspect(loaded, settings, c.Item.Region)
	}
	ledger.SetChecks(tx, &c.Item, inspection.Finish(background))
	return nil
}

// Foresee does for a region's copy that is about to get a card what needs no store.
func (cards *Cards) Foresee(region string, c merge.Copy) {
	wordsOf(c.Page)
	cards.inspections.Put(c.Page, review.Inspect(c, cards.Setup.Settings(), region))
}

// approveRoute returns the route that the command "approve" takes: the one whose name says
// so, or else the only one that approves, or else "done" if all the others reject.
func approveRoute(n *engine.Node, item engine.Item) string {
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

// rejectRoutes returns the routes that reject. The first is the one that the command
// "reject" takes: an outright rejection comes before a request for changes.
func rejectRoutes(item engine.Item) []string {
	routes := slices.Clone(item.Rejects)
	i := slices.IndexFunc(routes, func(r string) bool { return strings.Contains(strings.ToLower(r), desk.RouteReject) })
	if i > 0 {
		routes[0], routes[i] = routes[i], routes[0]
	}
	return routes
}

// copyItemState copies to a card what can change while its item is open.
func copyItemState(c *ledger.Card, item engine.Item) {
	c.Assignees, c.Item.Assignee = item.Assignees, strings.Join(item.Assignees, ", ")
	c.Item.Escalated, c.Item.Note = item.Escalated, item.Note
	if !item.Due.IsZero() {
		c.Item.Due = &item.Due
	}
}

// tellPeople sends the mail and the notices for an event of a work item.
func (cards *Cards) tellPeople(tx *store.Tx, ev engine.Event, c ledger.Card) {
	it := c.Item
	notice := func(kind desk.NoticeKind, format string, args ...any) {
		cards.Notifier.TellOfGroup(tx, c.Assignees, notify.Topic{Group: c.Group(), Says: ev.Actor}, desk.Notice{Kind: kind, Page: it.Page, Text: fmt.Sprintf(format, args...)})
	}
	arrival := func(kind desk.NoticeKind, format string, args ...any) {
		cards.Notifier.TellOfArrival(tx, ev.Added, ev.Actor, desk.Notice{Kind: kind, Page: it.Page, Text: fmt.Sprintf(format, args...)})
	}
	switch ev.Kind {
	case engine.ItemOpened:
		cards.Notifier.TellOfItem(tx, c.Assignees, c, site.EventAssigned)
		if ev.Item.Personal {
			notice(desk.NoticeAssigned, `"%s" waits for you at %s`, it.Title, it.Step)
		} else if it.Note != "" && it.Kind == desk.ReviewItem {
			notice(desk.NoticeAssigned, `"%s" waits for you at %s: %s`, it.Title, it.Step, it.Note)
		}
	case engine.ItemDelegated:
		cards.Notifier.TellOfItem(tx, ev.Added, c, site.EventAssigned)
		arrival(desk.NoticeAssigned, `%s gave you "%s" at %s`, ev.Actor, it.Title, it.Step)
	case engine.ItemEscalated:
		cards.Notifier.TellOfItem(tx, ev.Added, c, site.EventEscalated)
		arrival(desk.NoticeEscalated, `"%s" is overdue at %s, and is now in your inbox too`, it.Title, it.Step)
	case engine.ItemReminded:
		notice(desk.NoticeReminder, `"%s" still waits for you at %s`, it.Title, it.Step)
	}
}

// background returns what the review of a revision needs from the page's history.
func (cards *Cards) background(tx *store.Tx, rev ledger.Revision) (review.Background, error) {
	b := review.Background{Withheld: rev.Withheld, SharedProse: cards.sharedProse(tx, rev), Made: rev.Time, Opinion: cards.Opinions.Findings(tx, rev)}
	if parsed, err := cards.Copies.Page(tx, rev); err == nil { // the caller has loaded it
		b.Clashes = cards.Copies.Clashes(tx, rev.Page, parsed)
	}

	b.Links = cards.outlook(tx, rev).Findings
	from := ledger.Predecessor(tx, rev, ledger.GetLive(tx, rev.Page).Approved)
	if from.ID == 0 {
		return b, nil
	}
	var err error
	b.MovedFrom = from.Path
	b.MasterChanged = ledger.GetRevision(tx, from.Master).Hash != ledger.GetRevision(tx, rev.Master).Hash
	b.Predecessor, err = cards.Copies.Page(tx, from)
	return b, err
}
