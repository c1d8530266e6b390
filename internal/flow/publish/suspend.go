package publish

import (
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Explain says why an appointment is suspended, and what ends that.
func Explain(s ledger.Suspension) string {
	return map[ledger.Suspension]string{
		ledger.DatesChanged:  `its dates have changed since it was approved; approve it with the new ones, or an admin gives it a time with "signoff scheduled move"`,
		ledger.OutOfLayout:   fmt.Sprintf(`it is no longer in the layout; bring it back in %s, or an admin runs "signoff scheduled cancel"`, site.File),
		ledger.DatesUnknown:  "it or its master cannot be read, and may have other dates now; correct that file",
		ledger.StoreRestored: `the store is new or from a backup, and it may have been cancelled since; an admin runs "signoff scheduled move --to now" or "signoff scheduled cancel"`,
	}[s]
}

// suspension returns why a release cannot go live as the page is now, or "".
func (pub *Publisher) suspension(tx *store.Tx, p ledger.Page, r ledger.Release) ledger.Suspension {
	switch {
	case r.Ordered:
		return ""
	case r.Suspended == ledger.StoreRestored:
		return r.Suspended
	case p.Family == "":
		return ledger.OutOfLayout
	case pub.DatesOf(tx, p, r) != pub.DatesNow(tx, p):
		return ledger.DatesChanged
	case ledger.Unreadable(tx, p.ID) != "", !p.Detached && ledger.Unreadable(tx, ledger.GetMaster(tx, p.Family).ID) != "":
		return ledger.DatesUnknown
	}
	return ""
}

// reconsider brings what waits up to date with the page as it is now, and returns it as stored.
func (pub *Publisher) reconsider(tx *store.Tx, p ledger.Page, l ledger.Live) ledger.Live {
	if l.Due != nil {
		why, suspended := lapse(tx, p, l, *l.Due), pub.suspension(tx, p, *l.Due) != ""
		if why != "" {
			pub.tellCancelled(tx, p, *l.Due, why)
		} else if suspended && l.Next == nil {
			l.Next = l.Due
		}
		if why != "" || suspended {
			l.Due = nil
			pub.save(tx, p, l)
		}
	}
	if l.Next != nil {
		pub.setSuspension(tx, p, l, pub.suspension(tx, p, *l.Next))
	}
	return l
}

// setSuspension changes l.Next in place, and tells people when it is suspended.
func (pub *Publisher) setSuspension(tx *store.Tx, p ledger.Page, l ledger.Live, s ledger.Suspension) {
	if l.Next.Suspended == s {
		return
	}
	l.Next.Suspended = s
	pub.save(tx, p, l)
	if s != "" {
		pub.tellOf(tx, p, *l.Next, ledger.Suspended, "will not go live as planned", Explain(s), site.Admins)
	}
}

// SuspendRestored has what of a page waits to go live wait for an admin as well.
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
		if paths := pages[s]; len(paths) == 1 {
			lines = append(lines, fmt.Sprintf("%s is not going live: %s", paths[0], Explain(s)))
		} else if len(paths) > 1 {
			lines = append(lines, fmt.Sprintf("%s, like %d more, is not going live: %s", paths[0], len(paths)-1, Explain(s)))
		}
	}
	return lines
}
