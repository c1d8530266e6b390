package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// Timing says when a release takes effect.
type Timing struct {
	From, Until time.Time // each is zero if there is none
	// Ordered is for what is to be live now, whatever its campaign's hold or the page's appointment.
	Ordered   bool
	Agent     string // if set, an order is for this agent alone
	Suspended ledger.Suspension
	With      ledger.SetRef // the set that it goes live with, if any
	Restored  bool          // it is on the site already, so it waits for no page that it links to
	// AmidSaves is set while other saves are still being taken in, one of which may be a page that it refers to.
	AmidSaves bool

	back bool // it is a rollback
}

// Release is the only way by which a page gets to the live site. The revision
// still waits for its time, its campaign, its set, its assets' own workflows, the other pages that show its files, and those that it links to.
func (pub *Publisher) Release(tx *store.Tx, id ledger.PageID, revision ledger.RevisionID, why approval.Ground, when Timing) error {
	p, _ := ledger.GetPage(tx, id)
	rev := ledger.GetRevision(tx, revision)
	if err := why.Admits(p, rev); err != nil {
		return err
	}
	// An earlier version of signoff may have pinned a private file.
	if i := slices.IndexFunc(rev.Assets, func(a ledger.Asset) bool { return site.IsPrivate(a.Path) }); i >= 0 {
		return fmt.Errorf("it would take %s live, which may be a backup or a key; remove the reference", rev.Assets[i].Path)
	}
	if why.Basis() == ledger.ByAdoption && when.Agent == "" {
		when = pub.whileBuilt(tx, p, rev, when)
	}
	l := ledger.GetLive(tx, id)
	if isDue(tx, l.Next) || l.Due != nil || hasEnded(tx, l.Current) {
		pub.applyDue(tx, p) // an appointment that was missed comes first
		l = ledger.GetLive(tx, id)
	}

	r := ledger.Release{
		Revision: rev.ID, Path: rev.Path, Basis: why.Basis(), By: why.By(), Time: tx.Now(),
		Ordered: when.Ordered, Back: when.back, NotBefore: when.From, Until: when.Until, Suspended: when.Suspended,
	}
	if p.IsMaster() {
		r.ChecksLinks = !when.Ordered && !when.Restored && !p.IsPlain()
	} else {
		r.Pins = rev.Pins()
		r.ChecksLinks = when.back || !when.Restored && r.Basis != ledger.ByAdoption
	}
	isStranded := pub.setNeeds(tx, p, &r)
	r.Gated = pub.findGatedAssets(tx, p, l, r)
	if len(why.Reviews()) > 0 && l.Approved != rev.ID {
		l.Approvals++
	}
	if len(why.Reviews()) > 0 {
		l.Withdrawn = slices.DeleteFunc(l.Withdrawn, func(w ledger.Withdrawal) bool { return w.Voids(tx, &r) })
	}
	if !when.back {
		l.Approved, l.Basis, l.By, l.Reviews = rev.ID, why.Basis(), why.By(), why.Reviews()
	}
	switch {
	case when.Agent != "":
		for _, pin := range changedPins(l, r) {
			for other := range conflictingPages(tx, pub.setup.Settings(), p, pin) {
				return fmt.Errorf("%s; leave out --agent, and it goes live when it can", Wait{File: pin.Path, Other: other.page})
			}
		}
		if len(r.Needs) > 0 {
			return fmt.Errorf("%s; leave out --agent, and it goes live when it can", Wait{Need: &r.Needs[0], From: p.Path})
		}
		if _, wait := gatedAssets(tx, r); wait != nil {
			return fmt.Errorf("%s; leave out --agent, and it goes live when it can", wait)
		}
		pub.makeCurrentAt(tx, p, l, when.Agent, r)
		return nil
	case when.Ordered:
		if l.Next != nil && l.Next.Revision == rev.ID {
			l.Next = nil
		}
		l.Due = &r
	default:
		r.Suspended = pub.whySuspended(tx, p, r) // a copy that is behind its master may have dates that no longer hold
		r.Set = cmp.Or(when.With, waitingSet(l))
		if p.IsMaster() && p.IsAsset() && (p.Tracking != "" || r.Set.Page != 0) {
			r.Files = lists.Filter(rev.Assets, func(a ledger.Asset) bool { return a.Path == rev.Path })
		}
		pub.holdAndLogWait(tx, p, rev, &r)
		l.Next = &r
	}
	pub.queueAppointments(tx, id, r.NotBefore, r.Until)
	if when.AmidSaves && isStranded && isDue(tx, l.Next) { // the scheduler waits for the saves, and then follows the links again
		pub.queueAppointment(tx, id, tx.Now())
		pub.saveLive(tx, p, l)
		return nil
	}
	pub.advance(tx, p, l)
	return nil
}

// holdAndLogWait holds a release with its campaign, and logs what it waits for.
func (pub *Publisher) holdAndLogWait(tx *store.Tx, p ledger.Page, rev ledger.Revision, r *ledger.Release) {
	if id := CampaignOf(tx, p); pub.setup.Settings().Holds(id) && !ledger.GetCampaign(tx, id).Launched {
		r.Hold = id
		pub.Recount(tx, id)
	}
	entry := rev.About(ledger.Scheduled)
	switch {
	case r.NotBefore.After(tx.Now()):
		entry.Comment = "for " + r.NotBefore.Format(time.RFC3339)
	case r.Hold != "":
		entry.Comment = "with the rest of " + r.Hold
	default:
		return
	}
	ledger.Log(tx, entry)
}

// A Removal says on whose word a page comes down.
type Removal struct {
	Basis ledger.Basis
	By    []string
	Agent string // if set, it comes down from this agent alone, and keeps its appointment
}

// TakeDown takes a page off the live site now, and drops what of it waits to go live.
func (pub *Publisher) TakeDown(tx *store.Tx, id ledger.PageID, why Removal) {
	p, _ := ledger.GetPage(tx, id)
	l, r := ledger.GetLive(tx, id), ledger.Release{Basis: why.Basis, By: why.By}
	if why.Agent != "" {
		pub.makeCurrentAt(tx, p, l, why.Agent, r)
		return
	}
	l.Next, l.Due = nil, nil
	pub.releaseWaiting(tx, pub.makeCurrent(tx, p, l, r))
}

// RetireMaster takes down a master that was deleted or made a draft. If it
// comes back, even with the same bytes, it counts as never released.
func (pub *Publisher) RetireMaster(tx *store.Tx, p ledger.Page) {
	l := ledger.GetLive(tx, p.ID)
	if l.Approved != 0 {
		l.Approved = 0
		pub.saveLive(tx, p, l)
	}
	if l.IsUp() {
		pub.TakeDown(tx, p.ID, Removal{Basis: ledger.Unreviewed, By: []string{ledger.System}})
	}
}

// Rollback releases the revision that was live before the one in force, on its
// own approval, and returns it. Another rollback goes further back.
func (pub *Publisher) Rollback(tx *store.Tx, p ledger.Page) (ledger.Revision, error) {
	pub.applyDue(tx, p)
	l := ledger.GetLive(tx, p.ID)
	var now ledger.Revision
	if l.IsLive() {
		now = ledger.GetRevision(tx, l.Current.Revision)
	}
	for _, r := range slices.Backward(l.Before) {
		rev, why := ledger.GetRevision(tx, r.Revision), approval.Earlier(r)
		_, rejected := rev.Rejection()
		if rejected || rev.ShowsSameAs(now) || why.Admits(p, rev) != nil {
			continue
		}
		if isTaken(tx, p, rev.Path) {
			return rev, fmt.Errorf("it was at %s, where another page is now live; move or unpublish that one first", rev.Path)
		}
		when := Timing{Ordered: true, back: true}
		if r.Until.After(tx.Now()) {
			when.Until = r.Until
		}
		return rev, pub.Release(tx, p.ID, rev.ID, why, when)
	}
	return ledger.Revision{}, errors.New(`no earlier revision has been live; "signoff unpublish" takes the page down`)
}

// isTaken reports whether a page other than p is live at an address.
func isTaken(tx *store.Tx, p ledger.Page, path string) bool {
	other := ledger.LiveAt(tx, path)
	return other != 0 && other != p.ID
}

// maxRollbacks is how many releases back a page can be rolled.
const maxRollbacks = 10

// makeCurrent makes a release the one that every agent is to have, and stores l.
// It returns the paths that others may have waited for: its own, and those of the files that it no longer shows in the same version.
func (pub *Publisher) makeCurrent(tx *store.Tx, p ledger.Page, l ledger.Live, r ledger.Release) (unpinned []string) {
	wasDelivered := func(at ledger.Placement) bool { return at.Revision == l.Current.Revision }
	i := slices.IndexFunc(l.Before, func(before ledger.Release) bool { return isSameRelease(before, r) })
	r.WasDown = !l.IsLive()
	switch {
	case r.Back && i >= 0:
		r.WasDown, l.Before = l.Before[i].WasDown, l.Before[:i]
	case !l.IsLive():
	case !isSameRelease(*l.Current, r) && slices.ContainsFunc(slices.Collect(maps.Values(l.Placements)), wasDelivered):
		l.Before = append(l.Before[max(len(l.Before)+1-maxRollbacks, 0):], *l.Current)
	default: // it takes the very place of the one in force
		r.WasDown = l.Current.WasDown
	}
	if r.Revision != 0 && isTaken(tx, p, r.Path) { // an address holds one page
		other, _ := ledger.GetPage(tx, ledger.LiveAt(tx, r.Path))
		unpinned = pub.WithTopic(FileTopic).makeCurrent(tx, other, ledger.GetLive(tx, other.ID), ledger.Release{Basis: r.Basis, By: r.By})
	}
	if l.IsLive() && (r.Revision == 0 || p.IsMaster() && r.Path != l.Current.Path) {
		pub.tellOfBrokenBuild(tx, p)
	}
	if r.Revision != 0 {
		unpinned = append(unpinned, r.Path)
	}
	unpinned = append(unpinned, lists.Map(ledger.SetsOf(tx, p.ID), ledger.SetPath)...)
	agents := pub.agentsOf(p, l)
	for _, pin := range l.Pins() {
		if slices.Contains(r.Pins, pin) {
			continue
		}
		unpinned = append(unpinned, pin.Path)
		for _, agent := range agents {
			if pin.Hash == "" && (shownBy(tx, agent, pin.Path, 0) != 0 || ledger.LiveAt(tx, pin.Path) != 0) { // a master has been waiting to be shown there
				pub.WithTopic(FileTopic).queueDelivery(tx, agent, pin.Path)
			}
		}
	}
	r.Time, r.Back = tx.Now(), false
	r.ChecksLinks, r.Needs, r.Waived, r.Files, r.Gated = false, nil, nil, nil, nil
	l.Current, l.Except = &r, nil
	pub.saveLive(tx, p, l)
	for _, agent := range agents {
		pub.queueDelivery(tx, agent, p.ID.Key())
	}
	return unpinned
}

// isSameRelease reports whether a release adds nothing to an earlier one. Other people's approval of the
// same revision does: if it is withdrawn, the earlier ground holds again.
func isSameRelease(earlier, r ledger.Release) bool {
	sameWord := earlier.Basis == r.Basis && slices.Equal(earlier.By, r.By)
	return earlier.Revision == r.Revision && (r.Basis != ledger.Reviewed || sameWord)
}

// makeCurrentAt is [Publisher.makeCurrent] for one agent alone.
func (pub *Publisher) makeCurrentAt(tx *store.Tx, p ledger.Page, l ledger.Live, agent string, r ledger.Release) {
	r.Time = tx.Now()
	if l.Except == nil {
		l.Except = map[string]ledger.Release{}
	}
	l.Except[agent] = r
	if l.Current != nil && l.Current.Revision == r.Revision {
		delete(l.Except, agent)
	}
	pub.saveLive(tx, p, l)
	pub.queueDelivery(tx, agent, p.ID.Key())
	pub.releaseWaiting(tx, lists.Map(l.Pins(), func(pin ledger.Asset) string { return pin.Path }))
}

// agentsOf returns the agents that take a page, and those of the settings that still have it.
func (pub *Publisher) agentsOf(p ledger.Page, l ledger.Live) (names []string) {
	settings := pub.setup.Settings()
	for _, agent := range settings.Agents {
		if _, placed := l.Placements[agent.Name]; placed || takesPage(settings, agent.Name, p) {
			names = append(names, agent.Name)
		}
	}
	return names
}

// saveLive stores a page's releases, and queues the update of the repository's record.
func (pub *Publisher) saveLive(tx *store.Tx, p ledger.Page, l ledger.Live) {
	if !p.IsMaster() {
		l.Changed = ledger.NextChange(tx)
	}
	was := ledger.PutLive(tx, l)
	pub.recountWaiting(tx)
	hasNewOffer := !p.IsMaster() && was.Offered(tx) != l.Offered(tx)
	isFollowed := !p.IsPlain() && pub.setup.Settings().IsFollowed(p.Region)
	if hasNewOffer && isFollowed || (hasNewOffer || was.InForce() != l.InForce()) && !ledger.IsOwnAsset(p.Path) && ledger.IsWanted(tx, p.Path) {
		pub.queue.Add(tx, ledger.FollowTask(p.ID))
	}
	if p.IsMaster() {
		return
	}
	var paths []string
	for _, r := range append(was.Releases(), l.Releases()...) {
		if !slices.Contains(paths, r.Path) {
			paths = append(paths, r.Path)
			pub.queueRecord(tx, p.Region, r.Path)
		}
	}
}
