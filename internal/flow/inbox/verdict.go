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

// decided records a decision's verdict, and returns its entry for the history.
func (cards *Cards) decided(tx *store.Tx, ev engine.Event, c ledger.Card, entry ledger.Entry) ledger.Entry {
	d := ev.Decision
	entry.Account, entry.Overridden, entry.Comment = c.Signature.Account, c.Signature.Overridden, d.Comment
	rejected := slices.Contains(c.Item.Rejects, d.Route) || d.Set[ApprovalStatus] == string(ledger.Rejected)
	w := Effect{TakeDown: c.Item.TakeDown}
	if rejected {
		entry.Event = ledger.Rejected
	} else if w = cards.Interpret(tx, c, ev.Item, d.Route); w.Agrees {
		entry.Event = ledger.Approved
	}
	if !rejected && (!w.Agrees || d.Route != c.Item.Accepts) {
		entry.Comment = strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", c.Item.Step, d.Route, d.Comment), ": ")
	}
	if c.Item.Kind != desk.ReviewItem || c.Revision == 0 {
		return entry
	}
	cards.Notifier.Announce(tx, string(entry.Event), c.Item, d.Actor, d.Comment)
	rev := ledger.GetRevision(tx, c.Revision)
	p, _ := ledger.GetPage(tx, c.Page)
	v := ledger.Verdict{
		Instance: c.Instance, Step: say(ev), Actor: d.Actor, Time: tx.Now(),
		TakeDown: w.TakeDown, Rejected: rejected, Comment: d.Comment, Quote: c.Signature.Quote,
		Waited: tx.Now().Sub(c.Item.Opened), Overridden: c.Signature.Overridden,
		ForRegion: !p.IsMaster() && approval.SpeaksForRegion(cards.Setup.Settings(), p.Region, rev.Language, approval.Decider{
			Person: d.Actor, StandsFor: ledger.Represented(tx, d.Actor), Asked: asked(ev.Item), HandedOn: ev.Item.Asked != nil,
			AtRegionStep: ev.Node.Assign.Chooser == site.RegionApprover,
		}),
	}
	if !rejected && !w.Suffices {
		if !slices.ContainsFunc(rev.Verdicts, func(was ledger.Verdict) bool { return was.Rejected && was.Step == v.Step }) {
			return entry
		}
		v.Instance = 0 // it lifts its step's rejection, and no instance can publish on it
	}
	rev.Verdicts = append(rev.Verdicts, v)
	ledger.PutRevision(tx, &rev)
	if rejected && !v.TakeDown {
		ledger.AddRejection(tx, rev)
		cards.Publisher.DropRejected(tx, p, rev)
	}
	return entry
}

// say names the place that a decision was made from. A rejection is lifted from
// the same place, so one reviewer's approval does not answer for another's, and
// an initiator cannot get past a rejection by naming other reviewers.
func say(ev engine.Event) string {
	step, a := ev.Instance.Model+"/"+ev.Item.Node, ev.Node.Assign
	if a.Need == engine.NeedSome && ev.Settles || a.Need == "" && a.From == "" {
		return step
	}
	return step + "/" + strings.ToLower(strings.Join(asked(ev.Item), ","))
}
