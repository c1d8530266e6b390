package inbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// recordVerdict records a decision's verdict, and returns its entry for the history.
func (cards *Cards) recordVerdict(tx *store.Tx, ev engine.Event, c ledger.Card, entry ledger.Entry) ledger.Entry {
	d := ev.Decision
	entry.Account, entry.Overridden, entry.Comment = c.Signature.Account, c.Signature.Overridden, d.Comment
	entry.Step = c.Item.Step
	rejected := slices.Contains(c.Item.Rejects, d.Route) || d.Set[ApprovalStatus] == string(ledger.Rejected)
	effect := Effect{TakeDown: c.Item.TakeDown}
	if rejected {
		entry.Event = ledger.Rejected
	} else {
		effect = cards.Interpret(tx, c, ev.Item, d.Route)
	}
	if effect.Agrees {
		entry.Event = ledger.Approved
	}
	if !rejected && (!effect.Agrees || d.Route != c.Item.Accepts) {
		entry.Comment = strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", c.Item.Step, d.Route, d.Comment), ": ")
	}
	if c.Item.Kind != desk.ReviewItem || c.Revision == 0 {
		return entry
	}
	cards.Notifier.Announce(tx, string(entry.Event), c.Item, d.Actor, d.Comment)
	rev := ledger.GetRevision(tx, c.Revision)
	p, _ := ledger.GetPage(tx, c.Page)
	v := ledger.Verdict{
		Instance: c.Instance, Step: verdictKey(ev), Actor: d.Actor, Time: tx.Now(),
		TakeDown: effect.TakeDown, Rejected: rejected, Comment: d.Comment, Quote: c.Signature.Quote,
		Waited: tx.Now().Sub(c.Item.Opened), Overridden: c.Signature.Overridden, Group: c.Group(),
		ForRegion: !p.IsMaster() && approval.SpeaksForRegion(cards.Setup.Settings(), p.Region, rev.Language, describeDecider(tx, ev)),
	}
	if !rejected && !effect.Suffices {
		if !slices.ContainsFunc(rev.Verdicts, func(was ledger.Verdict) bool { return was.Rejected && was.Step == v.Step }) {
			return entry
		}
		v.Instance = 0 // it lifts its step's rejection, and no instance can publish on it
	}
	if !rejected {
		v.Passed = listPassed(c)
	}
	v.ToTranslator = c.Signature.ToTranslator
	rev.Verdicts = append(rev.Verdicts, v)
	ledger.PutRevision(tx, &rev)
	cards.recordOnMembers(tx, ev, c, rev, v, entry)
	if rejected && !v.TakeDown {
		ledger.AddRejection(tx, rev)
		cards.Publisher.DropRejected(tx, p, rev)
	}
	return entry
}

func describeDecider(tx *store.Tx, ev engine.Event) approval.Decider {
	return approval.Decider{
		Person: ev.Decision.Actor, StandsFor: ledger.Represented(tx, ev.Decision.Actor), Asked: firstAssignees(ev.Item), HandedOn: ev.Item.Asked != nil,
		AtRegionStep: ev.Node.Assign.Chooser == site.RegionApprover,
	}
}

// listPassed returns the findings that were raised on a card, for [ledger.Verdict.Passed].
func listPassed(c ledger.Card) map[string]desk.Level {
	passed := map[string]desk.Level{}
	for _, found := range c.Item.Checks {
		if found.Fingerprint != "" {
			passed[found.Fingerprint] = found.Level
		}
	}
	return passed
}

// verdictKey names a decision's step and, where that asks people one by one, whom it asked.
// Only an approval with the same key lifts a rejection. So one reviewer cannot
// lift another's, and an initiator cannot get past one by naming other reviewers.
func verdictKey(ev engine.Event) string {
	step, a := ev.Instance.Model+"/"+ev.Item.Node, ev.Node.Assign
	if a.Need == engine.NeedSome && ev.Settles || a.Need == "" && a.From == "" {
		return step
	}
	return step + "/" + strings.ToLower(strings.Join(firstAssignees(ev.Item), ","))
}

// Initiator is the chooser that gives an item to whoever started its instance.
const Initiator = "initiator"

// An Effect is what taking a route, other than a rejection, means for a revision.
type Effect struct {
	// Agrees is set if the person says yes to the work, so that its checks apply.
	Agrees bool
	// Suffices is set if the page may go live, or come down, on that alone.
	Suffices bool
	TakeDown bool
}

// Interpret applies a route's meaning to one item. A route that approves is no approval
// when people only finish their own work, or only acknowledge a rejection.
func (cards *Cards) Interpret(tx *store.Tx, c ledger.Card, item engine.Item, route string) Effect {
	in, _ := cards.Engine.Instance(tx, item.Instance)
	m, err := cards.Engine.ModelOf(tx, item.Instance)
	if err != nil || c.Item.Kind != desk.ReviewItem {
		return Effect{}
	}
	node, rev := m.Node(item.Node), ledger.GetRevision(tx, c.Revision)
	var next nextSteps
	meaning := node.Meanings[route]
	for _, r := range m.Routes(node) {
		if r.Name == route {
			next = cards.findNextSteps(tx, in, m, r.To)
		}
	}
	explicit, ownStep := engine.ImpliedMeaning(route) == engine.Approves, node.Assign.Chooser == Initiator
	releasesNext := next.has(publishes|unpublishes) && !next.has(timesOut)
	_, rejected := rev.Rejection()
	rejected = rejected || in.Metadata[ApprovalStatus] == string(ledger.Rejected)
	approves := meaning == engine.Approves || meaning == engine.Depends && releasesNext
	acknowledges := rejected && len(item.Rejects) == 0 && (ownStep || !explicit)
	finishesOwnWork := route == engine.RouteDone && (ownStep || cards.asksAuthor(tx, item, rev))
	if !approves || acknowledges || finishesOwnWork {
		return Effect{TakeDown: c.Item.TakeDown}
	}
	return Effect{
		Agrees:   true,
		Suffices: !ownStep || releasesNext,
		TakeDown: c.Item.TakeDown || next.has(unpublishes) && !next.has(publishes|asks),
	}
}

func (cards *Cards) asksAuthor(tx *store.Tx, item engine.Item, rev ledger.Revision) bool {
	author := cards.Notifier.Author(tx, rev)
	return author != site.Admins && slices.Equal(firstAssignees(item), []string{author})
}

// firstAssignees returns who had an item before any delegation or escalation.
func firstAssignees(item engine.Item) []string {
	if item.Asked != nil {
		return item.Asked
	}
	return item.Assignees
}
