package publish

import (
	"errors"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
)

// EndHold lets a page's release stop waiting for a campaign.
func (pub *Publisher) EndHold(tx *store.Tx, p ledger.Page, campaign string) {
	l := ledger.GetLive(tx, p.ID)
	if l.Next == nil || l.Next.Hold != campaign {
		return
	}
	l.Next.Hold = ""
	if CampaignOf(tx, p) != campaign {
		pub.tellCancelled(tx, p, *l.Next, "it has left the campaign "+campaign)
		l.Next = nil
	}
	pub.saveLive(tx, p, l)
	pub.applyDue(tx, p)
}

var errOnlyTried = errors.New("it was only tried")

// FindWaitOfHeld returns what some of a campaign's held releases would wait for if they all fell due now, or nil.
func (pub *Publisher) FindWaitOfHeld(tx *store.Tx, campaign string) (wait *Wait) {
	held := slices.Collect(ledger.Held(tx, campaign))
	_ = tx.Try(func() error { // so that the rules for due releases give the answer, and nothing changes
		var due []livePage
		for _, p := range held {
			if l := ledger.GetLive(tx, p.ID); l.Next.Suspended == "" && CampaignOf(tx, p) == campaign {
				l.Due, l.Next = l.Next, nil
				ledger.PutLive(tx, l)
				due = append(due, livePage{p, l})
			}
		}
		pub.renewNeeds(tx, due...)
		wait = pub.findWait(tx, due)
		return errOnlyTried
	})
	return wait
}

func (pub *Publisher) findWait(tx *store.Tx, due []livePage) *Wait {
	canGo := map[ledger.PageID]bool{}
	for _, one := range due {
		if canGo[one.page.ID] {
			continue
		}
		group, wait := groupDueReleases(tx, pub.setup.Settings(), one.page, one.live)
		if wait != nil {
			return wait
		}
		for _, member := range group {
			canGo[member.page.ID] = true
		}
	}
	return nil
}

// recountWaiting is for when a page has changed, or what is live of it. Any page may be the one that a campaign waits for.
func (pub *Publisher) recountWaiting(tx *store.Tx) {
	for campaign := range ledger.HeldThoughApproved(tx) {
		pub.Recount(tx, campaign)
	}
}
