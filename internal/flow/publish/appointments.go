package publish

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// queueAppointments queues a call of [Publisher.ApplyDue] for each of the times that is still to come.
func (pub *Publisher) queueAppointments(tx *store.Tx, id ledger.PageID, times ...time.Time) {
	for _, at := range times {
		if at.After(tx.Now()) {
			pub.queueAppointment(tx, id, at)
		}
	}
}

func (pub *Publisher) queueAppointment(tx *store.Tx, id ledger.PageID, at time.Time) {
	pub.queue.Add(tx, queue.Task{Lane: AppointmentLane, Topic: id.Key(), Payload: id.Key(), NotBefore: at})
}

// ApplyDue keeps a page's appointments that are due. First it suspends or
// cancels those that no longer fit the page as it is now.
func (pub *Publisher) ApplyDue(tx *store.Tx, id ledger.PageID) {
	if p, ok := ledger.GetPage(tx, id); ok {
		pub.applyDue(tx, p)
		pub.recheckLinksTo(tx, p)
		pub.recountWaiting(tx)
	}
}

func (pub *Publisher) applyDue(tx *store.Tx, p ledger.Page) {
	l := ledger.GetLive(tx, p.ID)
	if l.Next == nil && l.Due == nil && !hasEnded(tx, l.Current) {
		return
	}
	l = pub.recheckWaiting(tx, p, l)
	pub.renewGated(tx, p, l)
	if isDue(tx, l.Next) {
		if why := whyLapsed(tx, p, l, *l.Next); why != "" {
			pub.tellCancelled(tx, p, *l.Next, why)
			l.Next = nil
			pub.saveLive(tx, p, l)
		}
	}
	if isDue(tx, l.Next) {
		l.Next.Needs = chooseNeeds(*l.Next, pub.assess(tx, p, *l.Next))
	} else if l.Due != nil {
		pub.renewNeeds(tx, livePage{p, l})
	}
	if isDue(tx, l.Next) || hasEnded(tx, l.Current) || hasEnded(tx, l.Due) {
		pub.advance(tx, p, l)
	} else if l.Due != nil {
		pub.releaseWaiting(tx, pub.releaseTogether(tx, p, l))
	}
}

func isDue(tx *store.Tx, r *ledger.Release) bool {
	return r != nil && r.Hold == "" && r.Suspended == "" && !r.NotBefore.After(tx.Now())
}

func hasEnded(tx *store.Tx, r *ledger.Release) bool {
	return r != nil && !r.Until.IsZero() && !r.Until.After(tx.Now())
}

// advance moves the releases of l from Next to Due to Current, as far as each
// can go now, takes the page down if its time is over, and stores l.
func (pub *Publisher) advance(tx *store.Tx, p ledger.Page, l ledger.Live) {
	if isDue(tx, l.Next) {
		l.Due, l.Next = l.Next, nil
	}
	var ended *ledger.Release
	switch {
	case hasEnded(tx, l.Due):
		ended, l.Due = l.Due, nil
	case l.Due != nil && !hasConflicts(tx, l, *l.Due): // the usual case
		r := *l.Due
		l.Due = nil
		pub.releaseWaiting(tx, pub.makeCurrent(tx, p, l, r))
		return
	case hasEnded(tx, l.Current):
		ended = l.Current
	}
	var unpinned []string
	if ended != nil {
		unpinned = pub.makeCurrent(tx, p, l, ledger.Release{Basis: ended.Basis, By: ended.By})
	} else {
		pub.saveLive(tx, p, l)
	}
	if l.Due != nil {
		unpinned = append(unpinned, pub.releaseTogether(tx, p, ledger.GetLive(tx, p.ID))...)
	}
	pub.releaseWaiting(tx, unpinned)
}

// whyLapsed says why a release that has waited must not go live after all, or is "".
func whyLapsed(tx *store.Tx, p ledger.Page, l ledger.Live, r ledger.Release) string {
	rev := ledger.GetRevision(tx, r.Revision)
	if v, rejected := rev.Rejection(); rejected {
		return v.Actor + " has rejected it since"
	}
	if err := approval.Earlier(r).Admits(p, rev); err != nil {
		return err.Error()
	}
	if isTaken(tx, p, r.Path) {
		return "another page is live at its address"
	}
	if r.Ordered || l.IsLive() || !p.Gone && p.Retired == "" {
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

// tellCancelled logs that a release is dropped, and tells its author and approvers why.
func (pub *Publisher) tellCancelled(tx *store.Tx, p ledger.Page, r ledger.Release, why string) {
	pub.logAndTell(tx, p, r, ledger.Cancelled, "did not go live as planned", why)
}

// logAndTell logs an event of a release, and tells its author, its approvers and those in also.
func (pub *Publisher) logAndTell(tx *store.Tx, p ledger.Page, r ledger.Release, event ledger.Event, what, why string, also ...string) {
	rev := ledger.GetRevision(tx, r.Revision)
	entry := rev.About(event)
	entry.Comment = why
	ledger.Log(tx, entry)
	text := fmt.Sprintf(`"%s" %s: %s`, cmp.Or(rev.Title, rev.Path), what, why)
	pub.notifier.Tell(tx, slices.Concat([]string{pub.notifier.Author(tx, rev)}, r.By, also), desk.Notice{Kind: desk.NoticeMessage, Page: p.Path, Text: text})
}

// DropRejected drops the waiting releases of a revision that somebody has rejected, and of any that shows just the same.
// A copy comes down if all that is live of it is from its days as a master.
func (pub *Publisher) DropRejected(tx *store.Tx, p ledger.Page, rev ledger.Revision) {
	l := ledger.GetLive(tx, p.ID)
	isRejected := func(r *ledger.Release) bool {
		return r != nil && (r.Revision == rev.CountsAs() || ledger.GetRevision(tx, r.Revision).ShowsSameAs(rev))
	}
	if isRejected(l.Next) {
		l.Next = nil
		pub.saveLive(tx, p, l)
	}
	if isRejected(l.Due) {
		l.Due = nil
		pub.saveLive(tx, p, l)
	}
	if !p.IsMaster() && l.IsLive() && l.Current.Basis == ledger.Unreviewed {
		v, _ := rev.Rejection()
		pub.TakeDown(tx, p.ID, Removal{Basis: ledger.Reviewed, By: []string{v.Actor}})
	}
}

// A Move changes the time at which a page goes live or comes down.
type Move struct {
	Action desk.Action
	To     time.Time // zero cancels
	By     desk.Caller
}

// ErrNoAppointment is returned for a move of a page that has nothing to move.
var ErrNoAppointment = errors.New(`it has no such appointment; "signoff scheduled" lists them`)

// affectedReleases returns the releases that a move changes. If none has a time to
// come down and the move gives one, it changes them all.
func (m Move) affectedReleases(l ledger.Live) []*ledger.Release {
	releases := l.Releases()
	if m.Action != desk.Unpublish {
		return slices.DeleteFunc(releases, func(r *ledger.Release) bool { return r != l.Next })
	}
	ending := slices.DeleteFunc(slices.Clone(releases), func(r *ledger.Release) bool { return r.Until.IsZero() })
	if m.To.IsZero() || len(ending) > 0 {
		return ending
	}
	return releases
}

// Reschedule moves or cancels a page's appointment. Giving it a time to go live also ends its suspension.
func (pub *Publisher) Reschedule(tx *store.Tx, p ledger.Page, m Move) error {
	l := ledger.GetLive(tx, p.ID)
	releases := m.affectedReleases(l)
	if len(releases) == 0 {
		return ErrNoAppointment
	}
	entry := ledger.GetRevision(tx, releases[len(releases)-1].Revision).About(ledger.Cancelled)
	entry.Actor, entry.Account, entry.Comment = m.By.Person, m.By.Account, string(m.Action)
	if !m.To.IsZero() {
		entry.Event, entry.Comment = ledger.Scheduled, fmt.Sprintf("to %s at %s", m.Action, m.To.Format(time.RFC3339))
	}
	for _, r := range releases {
		switch {
		case m.Action == desk.Unpublish:
			r.Until = m.To
		case m.To.IsZero():
			l.Next = nil
		case p.Family == "":
			return fmt.Errorf("it is no longer in the layout; bring it back in %s, or cancel its appointment", site.File)
		default:
			r.NotBefore, r.Suspended, r.Dates = m.To, "", pub.DatesNow(tx, p)
		}
	}
	if l.Next != nil && !l.Next.Until.IsZero() && !l.Next.Until.After(l.Next.NotBefore) {
		return errors.New("it would come down before it goes live; move the other appointment first")
	}
	ledger.Log(tx, entry)
	pub.saveLive(tx, p, l)
	pub.queueAppointments(tx, p.ID, m.To)
	pub.applyDue(tx, p)
	return nil
}
