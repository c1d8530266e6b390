package publish

import (
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/ledger"
)

// maxWithdrawals is how many of a page's withdrawals are kept for the repository's record.
const maxWithdrawals = 20

// Withdraw drops every release that rests on a withdrawn approval. If one is in force, what was live
// before it returns. If nothing was, or that has to wait for other pages, the page comes down.
func (pub *Publisher) Withdraw(tx *store.Tx, p ledger.Page, w ledger.Withdrawal) error {
	l := ledger.GetLive(tx, p.ID)
	l.Withdrawn = append(l.Withdrawn[max(len(l.Withdrawn)+1-maxWithdrawals, 0):], w)
	if w.Voids(tx, l.Next) {
		l.Next = nil
	}
	if w.Voids(tx, l.Due) {
		l.Due = nil
	}
	pub.saveLive(tx, p, l)
	pub.applyDue(tx, p) // a later revision whose time has come takes its place anyway

	l = ledger.GetLive(tx, p.ID)
	except := maps.Clone(l.Except)
	if w.Voids(tx, l.Current) {
		if err := pub.replaceCurrent(tx, p, l, w); err != nil {
			return err
		}
		l = ledger.GetLive(tx, p.ID)
	}
	l.Except = except
	for agent, r := range except {
		if !w.Voids(tx, &r) {
			continue
		}
		delete(l.Except, agent)
		if l.Current == nil { // with no order at all, the agent would keep what it has
			l.Except[agent] = ledger.Release{Basis: ledger.Reviewed, By: []string{w.By}, Time: tx.Now()}
		}
		pub.queueDelivery(tx, agent, p.ID.Key())
	}
	dropEarlier(tx, &l, w)
	if w.Voids(tx, l.LastApproval()) {
		l.Approved, l.Basis, l.By, l.Reviews = 0, "", nil, nil
		for _, r := range l.Releases() {
			l.Approved, l.Basis, l.By = r.Revision, r.Basis, r.By
		}
	}
	pub.saveLive(tx, p, l)
	if !p.IsMaster() {
		pub.queueRecord(tx, p.Region, w.Path)
		pub.redeliverIfIncluded(tx, p, ledger.Asset{Path: w.Path, Hash: w.Hash})
	}
	pub.applyDue(tx, p)
	pub.Recount(tx, CampaignOf(tx, p))
	return nil
}

// replaceCurrent ends the release in force at once. A later one that waits for other pages goes on waiting.
func (pub *Publisher) replaceCurrent(tx *store.Tx, p ledger.Page, l ledger.Live, w ledger.Withdrawal) error {
	later := l.Due
	l.Due = nil
	pub.saveLive(tx, p, l)
	if earlier := Predecessor(tx, p, l, w); earlier != nil {
		when := Timing{Ordered: true, Until: earlier.Until, back: true}
		if err := pub.Release(tx, p.ID, earlier.Revision, approval.Earlier(*earlier), when); err != nil {
			return err
		}
	}
	l = ledger.GetLive(tx, p.ID)
	if later != nil {
		l.Due = later
	}
	if !w.Voids(tx, l.Current) {
		pub.saveLive(tx, p, l)
		return nil
	}
	pub.releaseWaiting(tx, pub.makeCurrent(tx, p, l, ledger.Release{Basis: ledger.Reviewed, By: []string{w.By}}))
	return nil
}

// Predecessor returns the release that takes the place of the one in force when that is withdrawn, or nil.
// Nothing returns that had been taken down, or whose time is over.
func Predecessor(tx *store.Tx, p ledger.Page, l ledger.Live, w ledger.Withdrawal) *ledger.Release {
	follower := *l.Current
	for _, r := range slices.Backward(l.Before) {
		if follower.WasDown || hasEnded(tx, &r) || isTaken(tx, p, r.Path) {
			return nil
		}
		if !w.Voids(tx, &r) && approval.Earlier(r).Admits(p, ledger.GetRevision(tx, r.Revision)) == nil {
			return &r
		}
		follower = r
	}
	return nil
}

// dropEarlier takes the void releases out of a rollback's reach.
func dropEarlier(tx *store.Tx, l *ledger.Live, w ledger.Withdrawal) {
	var kept []ledger.Release
	wasDown := false
	for _, r := range l.Before {
		wasDown = wasDown || r.WasDown
		if !w.Voids(tx, &r) {
			r.WasDown, wasDown = wasDown, false
			kept = append(kept, r)
		}
	}
	l.Before = kept
	if wasDown && l.IsLive() {
		l.Current.WasDown = true
	}
}
