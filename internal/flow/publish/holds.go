package publish

import (
	"errors"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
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

// FindWaitsOfHeld returns, for each of some campaigns, what one of its held releases would wait for if those of all fell due now.
// A campaign that could go live is left out.
func (pub *Publisher) FindWaitsOfHeld(tx *store.Tx, campaigns []string) map[string]*Wait {
	waits := map[string]*Wait{}
	_ = tx.Try(func() error { // so that the rules for due releases give the answer, and nothing changes
		due := lists.Map(campaigns, func(campaign string) []livePage { return makeHeldDue(tx, campaign) })
		pub.renewNeeds(tx, slices.Concat(due...)...)
		for i, campaign := range campaigns {
			if wait := pub.findWait(tx, due[i]); wait != nil {
				waits[campaign] = wait
			}
		}
		return errOnlyTried
	})
	return waits
}

func makeHeldDue(tx *store.Tx, campaign string) (due []livePage) {
	for _, p := range slices.Collect(ledger.Held(tx, campaign)) {
		if l := ledger.GetLive(tx, p.ID); l.Next.Suspended == "" && CampaignOf(tx, p) == campaign {
			l.Due, l.Next = l.Next, nil
			ledger.PutLive(tx, l)
			due = append(due, livePage{p, l})
		}
	}
	return due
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
	for held := range ledger.HeldThoughApproved(tx) {
		pub.Recount(tx, held.Campaign)
	}
}
