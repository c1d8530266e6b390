package publish

import (
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Explanations say why an appointment is suspended, and what ends that.
var Explanations = map[ledger.Suspension]string{
	ledger.DatesChanged:  `its dates have changed since it was approved; approve it with the new ones, or an admin gives it a time with "signoff scheduled move"`,
	ledger.OutOfLayout:   `it is no longer in the layout; bring it back in ` + site.File + `, or an admin runs "signoff scheduled cancel"`,
	ledger.DatesUnknown:  "it or its master cannot be read, and may have other dates now; correct that file",
	ledger.ChangeWaits:   `it or its master has changed, and may have other dates now; that is known once the generator's config is mended, as "signoff status" tells an admin`,
	ledger.StoreRestored: `the store is new or from a backup, and it may have been cancelled since; an admin runs "signoff scheduled move --to now" or "signoff scheduled cancel"`,
}

// whySuspended returns why a release cannot go live as the page is now, or "".
func (pub *Publisher) whySuspended(tx *store.Tx, p ledger.Page, r ledger.Release) ledger.Suspension {
	switch {
	case r.Ordered:
		return ""
	case r.Suspended == ledger.StoreRestored:
		return r.Suspended
	case p.Family == "":
		return ledger.OutOfLayout
	case pub.DatesOf(tx, p, r) != pub.DatesNow(tx, p):
		return ledger.DatesChanged
	case ledger.HasWaitingChange(tx, p.ID):
		return ledger.ChangeWaits
	case ledger.Unreadable(tx, p.ID) != "", !p.Detached && ledger.Unreadable(tx, ledger.GetMaster(tx, p.Family).ID) != "":
		return ledger.DatesUnknown
	}
	return ""
}

// recheckWaiting cancels, suspends or resumes a page's waiting releases, to fit the page as it is now. It returns l as stored.
func (pub *Publisher) recheckWaiting(tx *store.Tx, p ledger.Page, l ledger.Live) ledger.Live {
	if l.Due != nil {
		why, suspended := whyLapsed(tx, p, l, *l.Due), pub.whySuspended(tx, p, *l.Due) != ""
		if why != "" {
			pub.tellCancelled(tx, p, *l.Due, why)
		} else if suspended && l.Next == nil {
			l.Next = l.Due
		}
		if why != "" || suspended {
			l.Due = nil
			pub.saveLive(tx, p, l)
		}
	}
	if l.Next != nil {
		pub.setSuspension(tx, p, l, pub.whySuspended(tx, p, *l.Next))
	}
	return l
}

// setSuspension changes l.Next in place, and tells people when it is suspended.
func (pub *Publisher) setSuspension(tx *store.Tx, p ledger.Page, l ledger.Live, s ledger.Suspension) {
	if l.Next.Suspended == s {
		return
	}
	l.Next.Suspended = s
	pub.saveLive(tx, p, l)
	if s != "" {
		pub.logAndTell(tx, p, *l.Next, ledger.Suspended, "will not go live as planned", Explanations[s], site.Admins)
	}
}

// SuspendRestored suspends a page's waiting release after a restore, until an admin decides.
func (pub *Publisher) SuspendRestored(tx *store.Tx, p ledger.Page) {
	l := ledger.GetLive(tx, p.ID)
	if l.Next == nil {
		l.Next = l.Due
	}
	if l.Next != nil {
		l.Due, l.Next.Ordered = nil, false
		pub.setSuspension(tx, p, l, ledger.StoreRestored)
	}
}

// Suspended has a line for each reason for which appointments wait for an admin.
func Suspended(tx *store.Tx) (lines []string) {
	pages := map[ledger.Suspension][]string{}
	for p := range ledger.Appointed(tx) {
		if next := ledger.GetLive(tx, p.ID).Next; next != nil {
			pages[next.Suspended] = append(pages[next.Suspended], p.Path[1:])
		}
	}
	for _, s := range []ledger.Suspension{ledger.StoreRestored, ledger.OutOfLayout} {
		paths := pages[s]
		if len(paths) == 1 {
			lines = append(lines, fmt.Sprintf("%s is not going live: %s", paths[0], Explanations[s]))
		} else if len(paths) > 1 {
			lines = append(lines, fmt.Sprintf("%s, like %d more, is not going live: %s", paths[0], len(paths)-1, Explanations[s]))
		}
	}
	return lines
}
