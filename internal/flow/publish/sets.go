package publish

import (
	"cmp"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// The releases of a set go live together: each waits until all the others are due or live.

// setPages returns the due releases of a set's other members, or else a member that they wait for.
func setPages(tx *store.Tx, set ledger.SetRef) (due []livePage, wait *Wait) {
	for _, m := range ledger.GetRevision(tx, set.Revision).Going() {
		other := livePage{live: ledger.GetLive(tx, m.Page)}
		if m.IsMetBy(tx, other.live.Current) {
			continue
		}
		other.page, _ = ledger.GetPage(tx, m.Page)
		if !m.IsMetBy(tx, other.live.Due) {
			return nil, &Wait{Other: other.page, Set: set.Page}
		}
		due = append(due, other)
	}
	return due, nil
}

// waitingSet returns the set that a page's waiting release goes with. A later release takes its place there.
func waitingSet(l ledger.Live) ledger.SetRef {
	if waiting := cmp.Or(l.Next, l.Due); waiting != nil {
		return waiting.Set
	}
	return ledger.SetRef{}
}

// withSets returns a batch's payloads, and the pages that its agent lacks of the sets in it. So no batch's end divides a set.
func (d *delivery) withSets(tx *store.Tx, batch []queue.Task) []string {
	payloads := lists.Map(batch, func(t queue.Task) string { return t.Payload })
	seen := map[ledger.SetRef]bool{{}: true}
	for _, t := range batch {
		r, _ := ledger.GetLive(tx, ledger.PageOf(t.Payload)).ReleaseFor(d.agent.Name)
		if seen[r.Set] {
			continue
		}
		seen[r.Set] = true
		for _, m := range ledger.GetRevision(tx, r.Set.Revision).Going() {
			if !hasRelease(d.agent, ledger.GetLive(tx, m.Page)) {
				payloads = append(payloads, m.Page.Key())
			}
		}
	}
	return payloads
}
