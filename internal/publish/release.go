package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// In each of these the caller stores the page.

// Release makes r the page's newest release, in place of any that is not yet
// due. In a campaign that is held, it waits for the others.
func (pub *Publisher) Release(tx *store.Tx, p *ledger.Page, r ledger.Release) {
	pub.Keep(tx, p) // an appointment that was missed comes first
	if r.Time = tx.Now(); r.Revision != 0 && r.Basis != ledger.ByAdoption {
		if id := CampaignOf(tx, *p); pub.setup.Settings().Holds(id) && !ledger.GetCampaign(tx, id).Launched {
			r.Hold = id
			pub.Recount(tx, id)
		}
	}
	p.Next = &r
	if r.NotBefore.After(tx.Now()) || r.Hold != "" {
		entry := ledger.GetRevision(tx, r.Revision).About(ledger.Scheduled)
		if entry.Comment = "for " + r.NotBefore.Format(time.RFC3339); !r.NotBefore.After(tx.Now()) {
			entry.Comment = "with the rest of " + r.Hold
		}
		ledger.Log(tx, entry)
	}
	pub.Appoint(tx, p)
}

// Appoint has a page looked at when its releases' times come, and now.
func (pub *Publisher) Appoint(tx *store.Tx, p *ledger.Page) {
	for _, r := range []*ledger.Release{p.Current, p.Next} {
		if r == nil {
			continue
		}
		for _, at := range []time.Time{r.NotBefore, r.Until} {
			if at.After(tx.Now()) {
				pub.queue.Add(tx, queue.Task{Lane: appointments, Topic: p.ID.Key(), Payload: p.ID.Key(), NotBefore: at})
			}
		}
	}
	pub.advance(tx, p)
}

// Keep puts into force what has waited and is now due, unless something has
// happened meanwhile that its approvers could not have meant it to outlast.
func (pub *Publisher) Keep(tx *store.Tx, p *ledger.Page) {
	if isDue(tx, p.Next) && p.Next.Revision != 0 {
		if why := lapse(tx, *p); why != "" {
			pub.Cancel(tx, p, why)
		}
	}
	pub.advance(tx, p)
}

// lapse says why a page's next release must not go live after all, or is "".
func lapse(tx *store.Tx, p ledger.Page) string {
	rev := ledger.GetRevision(tx, p.Next.Revision)
	if v, rejected := rev.Rejection(); rejected {
		return v.Actor + " has rejected it since"
	}
	if occupied(tx, rev) {
		return "another page is live at its address"
	}
	if p.IsLive() || !p.Gone && p.Retired == "" {
		return ""
	}
	for e := range ledger.HistoryBackward(tx, p.ID) {
		switch e.Event {
		case ledger.Removed, ledger.Retired:
			return cmp.Or(p.Retired, "its file was deleted")
		case ledger.Scheduled, ledger.Rejected: // somebody has wanted it since, or refused its take-down
			return ""
		}
	}
	return ""
}

// occupied reports whether another page is live at a revision's address.
func occupied(tx *store.Tx, rev ledger.Revision) bool {
	other, _ := ledger.PageAt(tx, rev.Path)
	return other.ID != rev.Page && other.IsLive() && ledger.GetRevision(tx, other.Current.Revision).Path == rev.Path
}

// Cancel drops a page's next release, and tells its author and approvers why.
func (pub *Publisher) Cancel(tx *store.Tx, p *ledger.Page, why string) {
	rev := ledger.GetRevision(tx, p.Next.Revision)
	entry := rev.About(ledger.Cancelled)
	entry.Comment = why
	ledger.Log(tx, entry)
	text := fmt.Sprintf("%q did not go live as planned: %s", cmp.Or(rev.Title, rev.Path), why)
	pub.notifier.Tell(tx, append([]string{pub.notifier.Author(tx, rev)}, p.Next.By...), desk.Notice{Kind: desk.NoticeMessage, Page: p.Path, Text: text})
	p.Next = nil
}

func isDue(tx *store.Tx, r *ledger.Release) bool {
	return r != nil && r.Hold == "" && !r.NotBefore.After(tx.Now())
}

// advance puts into force whatever of a page's releases is due.
func (pub *Publisher) advance(tx *store.Tx, p *ledger.Page) {
	due := p.Current
	if isDue(tx, p.Next) {
		due, p.Next = p.Next, nil
	}
	if due != nil && !due.Until.IsZero() && !due.Until.After(tx.Now()) {
		due = &ledger.Release{Basis: due.Basis, By: due.By}
	}
	if due != p.Current {
		pub.Force(tx, p, *due)
	}
}

// remembered is how many releases back a page can be rolled.
const remembered = 10

// Force puts r into force now, at every agent. An appointment that is not yet due is kept.
func (pub *Publisher) Force(tx *store.Tx, p *ledger.Page, r ledger.Release) {
	wasLive := func(at ledger.Placement) bool { return at.Revision == p.Current.Revision }
	if p.IsLive() && p.Current.Revision != r.Revision && slices.ContainsFunc(slices.Collect(maps.Values(p.Live)), wasLive) {
		p.Before = append(p.Before[max(len(p.Before)+1-remembered, 0):], *p.Current)
	}
	pub.enforce(tx, p, r)
}

func (pub *Publisher) enforce(tx *store.Tx, p *ledger.Page, r ledger.Release) {
	r.Time = tx.Now()
	p.Current, p.Except = &r, nil
	for _, agent := range pub.setup.Settings().AgentsFor(p.Region) {
		pub.send(tx, agent.Name, p.ID.Key())
	}
}

// ForceAt is [Publisher.Force] for one agent alone.
func (pub *Publisher) ForceAt(tx *store.Tx, p *ledger.Page, agent string, r ledger.Release) {
	if r.Time = tx.Now(); p.Except == nil {
		p.Except = map[string]ledger.Release{}
	}
	if p.Except[agent] = r; p.Current != nil && p.Current.Revision == r.Revision {
		delete(p.Except, agent)
	}
	pub.send(tx, agent, p.ID.Key())
}

// Rollback puts back the release that was live before the one in force, on its
// own approval, and returns it. Another rollback goes further back.
func (pub *Publisher) Rollback(tx *store.Tx, p *ledger.Page) (ledger.Release, error) {
	pub.Keep(tx, p)
	var now ledger.Revision
	if p.IsLive() {
		now = ledger.GetRevision(tx, p.Current.Revision)
	}
	for i, r := range slices.Backward(p.Before) {
		rev := ledger.GetRevision(tx, r.Revision)
		same := rev.Hash == now.Hash && rev.Path == now.Path && slices.Equal(rev.Assets, now.Assets)
		if _, rejected := rev.Rejection(); rejected || same {
			continue
		}
		if occupied(tx, rev) {
			return ledger.Release{}, fmt.Errorf("it was at %s, where another page is now live; move or unpublish that one first", rev.Path)
		}
		if r.NotBefore = (time.Time{}); !r.Until.After(tx.Now()) {
			r.Until = time.Time{}
		}
		p.Before = p.Before[:i]
		pub.enforce(tx, p, r)
		pub.Appoint(tx, p)
		return r, nil
	}
	return ledger.Release{}, errors.New(`no earlier revision has been live; "signoff unpublish" takes the page down`)
}
