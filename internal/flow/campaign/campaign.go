// Package campaign lets a held campaign go live together, and says when one is
// live everywhere. It must not know how a page came to be approved.
package campaign

import (
	"context"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

// A Campaigner counts one site's campaigns again whenever one of their pages is released.
type Campaigner struct {
	setup     *setup.Loader
	publisher *publish.Publisher
	notifier  *notify.Notifier
}

// New returns the site's campaigner, and defines its lane.
func New(q *queue.Queue, s *setup.Loader, pub *publish.Publisher, n *notify.Notifier) *Campaigner {
	c := &Campaigner{s, pub.WithTopic(publish.CampaignTopic), n}
	q.Define(queue.Lane{Name: publish.CampaignLane, Retry: s.Forever, Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
		return func(tx *store.Tx) error {
			c.recount(tx, batch[0].Payload)
			return nil
		}, nil
	}})
	return c
}

// every reports whether a campaign has copies, and all of them pass.
func every(view status.View, id string, passes func(status.Copy) bool) bool {
	found := false
	for copies := range view.Members(id) {
		if slices.ContainsFunc(copies, func(c status.Copy) bool { return !passes(c) }) {
			return false
		}
		found = true
	}
	return found
}

func isApprovedEverywhere(view status.View, id string) bool {
	return every(view, id, func(member status.Copy) bool {
		if next := member.Live.Next; next != nil {
			if _, rejected := ledger.GetRevision(view.Tx, next.Revision).Rejection(); rejected {
				return false
			}
		}
		return view.IsApproved(member)
	})
}

// hasOnlyMasters reports whether a campaign has no copies, so that its masters have no region to wait for.
func hasOnlyMasters(view status.View, id string) bool {
	for range view.Members(id) {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(ledger.Held(view.Tx, id)), func(p ledger.Page) bool { return !p.IsMaster() })
}

func hasHeldPages(tx *store.Tx, id string) bool {
	for range ledger.Held(tx, id) {
		return true
	}
	return false
}

// recount ends a campaign's hold if it is ready, and announces it if it is live everywhere.
func (c *Campaigner) recount(tx *store.Tx, id string) {
	c.publisher.Recounted(tx, id)
	view := status.View{Tx: tx, Settings: c.setup.Settings()}
	var wait *publish.Wait
	switch {
	case !hasHeldPages(tx, id):
	case !view.Settings.Holds(id), hasOnlyMasters(view, id):
		c.releaseHeld(tx, id)
	case isApprovedEverywhere(view, id):
		wait = c.launch(view, id)
	}
	c.noteWait(tx, id, wait)

	var authors []string
	pages := 0
	state := ledger.GetCampaign(tx, id)
	complete := every(view, id, func(member status.Copy) bool {
		pages++
		if !view.IsLive(member) {
			return false
		}
		if !state.Announced && member.Live.Current.Basis == ledger.Reviewed {
			authors = append(authors, c.notifier.Author(tx, member.Head))
		}
		return true
	})
	if complete && len(authors) > 0 {
		text := fmt.Sprintf("%s is live everywhere: %d pages", id, pages)
		ledger.Log(tx, ledger.Entry{Event: ledger.CampaignLive, Comment: text})
		c.notifier.Tell(tx, append(authors, view.Settings.Fallback()...), desk.Notice{Kind: desk.NoticeLive, Text: text})
		c.notifier.Announce(tx, site.EventCampaignLive, desk.Item{Campaign: id}, ledger.System, fmt.Sprintf("%d pages", pages))
	}
	// A mere delay, as while a new agent is filled, must not cause a second announcement.
	state.Announced = complete || state.Announced && isApprovedEverywhere(view, id)
	ledger.PutCampaign(tx, id, state)
}

// launch ends the hold of a campaign that is approved everywhere, or returns what one of its pages still waits for.
// Other campaigns that are approved and waiting go with it if they then can, since their pages may link to each other.
func (c *Campaigner) launch(view status.View, id string) *publish.Wait {
	ready := []string{id}
	for other := range ledger.HeldThoughApproved(view.Tx) {
		if other.Campaign != id && isApprovedEverywhere(view, other.Campaign) {
			ready = append(ready, other.Campaign)
		}
	}
	for {
		waits := c.publisher.FindWaitsOfHeld(view.Tx, ready)
		if waits[id] != nil {
			return waits[id]
		}
		if len(waits) == 0 {
			break
		}
		ready = slices.DeleteFunc(ready, func(other string) bool { return waits[other] != nil })
	}
	for _, each := range ready {
		c.EndHold(view.Tx, each, ledger.Entry{Comment: "every region has approved"})
	}
	return nil
}

// noteWait records what an approved campaign waits for, if anything. If that is another page than before, it tells the admins and that page's approvers.
func (c *Campaigner) noteWait(tx *store.Tx, id string, wait *publish.Wait) {
	was, now := ledger.GetHeldBy(tx, id), ledger.HeldBy{Campaign: id}
	if wait != nil {
		now.Why, now.Page = wait.String(), wait.Other.ID
	}
	ledger.PutHeldBy(tx, now)
	if wait == nil || was.Why != "" && was.Page == now.Page {
		return
	}
	text := fmt.Sprintf(`%s is approved everywhere, and still held: %s; "signoff release %[1]s" lets the rest go live`, id, wait)
	c.notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeMessage, Text: text})
	if now.Page == 0 {
		return
	}
	text = id + " is approved everywhere, and waits for this page"
	for card := range ledger.OpenCards(tx, now.Page) {
		c.notifier.Tell(tx, card.Assignees, desk.Notice{Kind: desk.NoticeMessage, Page: card.Item.Page, Text: text})
	}
}

// EndHold ends a campaign's hold. entry says who did, and why.
func (c *Campaigner) EndHold(tx *store.Tx, id string, entry ledger.Entry) {
	state := ledger.GetCampaign(tx, id)
	state.Launched = true
	ledger.PutCampaign(tx, id, state)
	ledger.PutHeldBy(tx, ledger.HeldBy{Campaign: id})
	entry.Event, entry.Comment = ledger.Released, id+": "+entry.Comment
	ledger.Log(tx, entry)
	c.releaseHeld(tx, id)
}

func (c *Campaigner) releaseHeld(tx *store.Tx, id string) {
	for _, p := range slices.Collect(ledger.Held(tx, id)) {
		c.publisher.EndHold(tx, p, id)
	}
}
