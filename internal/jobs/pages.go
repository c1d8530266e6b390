package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

type dates struct {
	from, until time.Time
	fault       error
}

func (w *work) datesOf(tx *store.Tx, region string, rev ledger.Revision) dates {
	d, known := w.dates[rev.ID]
	if !known && rev.Dated {
		parsed, err := w.Copies.Page(tx, rev)
		if d.fault = err; err == nil {
			d.from, d.until, d.fault = w.Copies.Dates(region, parsed)
		}
		w.dates[rev.ID] = d
	}
	return d
}

func (w *work) clock(region string, t time.Time) string {
	return t.In(w.settings.Zone(region)).Format("2006-01-02 15:04 MST")
}

func (w *work) publishPage(tx *store.Tx, it *item) (order, error) {
	place, _ := w.settings.Locate(it.Page)
	if _, err := w.agents(place.Region); err != nil {
		return order{}, err
	}
	p, _ := w.pageAt(tx, it.Page)
	switch next := p.Next; {
	case next != nil && next.Hold != "":
		return order{detail: fmt.Sprintf(`it waits for the rest of its campaign; "signoff release %s" ends the hold`, next.Hold)}, nil
	case next != nil:
		return order{detail: fmt.Sprintf(`it keeps its appointment for %s; "signoff scheduled" shows how to move that`, w.clock(p.Region, next.NotBefore))}, nil
	}
	choose := w.lastApproved
	if place.Role == site.Master {
		choose = w.asItIs
	}
	release, detail, err := choose(tx, p)
	if err != nil {
		return order{}, err
	}
	if p.IsLive() && p.Current.Revision == release.Revision {
		release = *p.Current
	} else if detail, err = w.date(tx, p, &release, detail); err != nil {
		return order{}, err
	}
	return order{detail, func() {
		if p.IsMaster() {
			p.Approved = release.Revision
		}
		w.release(tx, p, release)
	}}, nil
}

func unreviewed(draft bool) string {
	if draft {
		return "as it is, unreviewed, though it is a draft"
	}
	return "as it is, unreviewed"
}

func (w *work) asItIs(tx *store.Tx, p ledger.Page) (ledger.Release, string, error) {
	switch {
	case p.Unreadable() != "":
		return ledger.Release{}, "", errors.New(p.Unreadable())
	case p.Head == 0 || p.Gone:
		return ledger.Release{}, "", errNoFile
	}
	return ledger.Release{Revision: p.Head, Basis: ledger.Unreviewed, By: []string{w.By}}, unreviewed(ledger.GetRevision(tx, p.Head).Draft), nil
}

// lastApproved is the only way from a list to a regional page's bytes.
func (w *work) lastApproved(tx *store.Tx, p ledger.Page) (release ledger.Release, detail string, err error) {
	approved, head := ledger.GetRevision(tx, p.Approved), ledger.GetRevision(tx, p.Head)
	verdict, rejected := approved.Rejection()
	if !rejected && !p.Released(approved.ID) && (approved.ID == 0 || head.Hash == approved.Hash && slices.Equal(head.Assets, approved.Assets)) {
		verdict, rejected = head.Rejection()
	}
	switch {
	case rejected:
		return release, "", fmt.Errorf("%s rejected it (%s); a regional page goes live only through review", verdict.Actor, verdict.Comment)
	case approved.ID == 0:
		return release, "", errors.New("nobody has approved it; a regional page goes live only through review")
	case p.Gone:
		return release, "", errors.New(`its file was deleted; "signoff restore" brings it back`)
	case p.Retired != "" && !p.IsLive():
		return release, "", errors.New(p.Retired + ", so it does not go live")
	}
	if release, err = basis(tx, p, approved); err != nil {
		return release, "", err
	}
	if detail = "as approved"; head.Hash != approved.Hash {
		detail = fmt.Sprintf("as approved (%.8s); its later changes stay out", approved.Hash)
	}
	if p.IsLive() && p.Current.Revision != approved.ID {
		detail += "; this undoes its rollback"
	}
	return release, detail, nil
}

// basis returns a release of a revision on the word of those who first let it go live.
func basis(tx *store.Tx, p ledger.Page, rev ledger.Revision) (ledger.Release, error) {
	for _, r := range append(slices.Clip(p.Before), *cmp.Or(p.Current, &ledger.Release{})) {
		if r.Revision == rev.ID {
			return ledger.Release{Revision: rev.ID, Basis: r.Basis, By: r.By}, nil
		}
	}
	for _, v := range slices.Backward(rev.Verdicts) {
		if by := rev.Approvers(v.Instance, false); len(by) > 0 {
			return ledger.Release{Revision: rev.ID, Basis: ledger.Reviewed, By: by}, nil
		}
	}
	for e := range ledger.HistoryBackward(tx, p.ID) {
		if e.Event == ledger.Published && e.Revision == rev.ID {
			return ledger.Release{Revision: rev.ID, Basis: e.Basis, By: e.By}, nil
		}
	}
	return ledger.Release{}, errors.New(`no approval of it is on record; "signoff start" sends it to review`)
}

// date gives a release its page's end, and adds to detail whatever it overrides.
func (w *work) date(tx *store.Tx, p ledger.Page, release *ledger.Release, detail string) (string, error) {
	d := w.datesOf(tx, p.Region, ledger.GetRevision(tx, release.Revision))
	if d.until.After(tx.Now()) {
		if release.Until = d.until; w.Agent != "" && len(w.settings.AgentsFor(p.Region)) > 1 {
			return "", errors.New("it has an unpublishAt, which holds for all agents or none; leave out --agent")
		}
	}
	if !p.IsMaster() && w.settings.Holds(p.Campaign) && !ledger.GetCampaign(tx, p.Campaign).Launched {
		detail += "; ahead of the rest of " + p.Campaign
	}
	return detail + w.overrides(p.Region, d, tx.Now()), d.fault
}

func (w *work) overrides(region string, d dates, now time.Time) string {
	switch {
	case d.from.After(now):
		return "; ahead of its publishAt, " + w.clock(region, d.from)
	case !d.until.IsZero() && !d.until.After(now):
		return "; past its unpublishAt, " + w.clock(region, d.until)
	}
	return ""
}

const (
	takenDown = "taken down"
	notLive   = "it is not live"
)

func (w *work) takeDownPage(tx *store.Tx, p ledger.Page) (order, error) {
	agents, err := w.agents(p.Region)
	up := slices.ContainsFunc(agents, func(a site.Agent) bool {
		r, _ := p.ReleaseFor(a.Name)
		return r.Revision != 0 || p.Live[a.Name].Revision != 0
	})
	detail, appointed := takenDown, p.Next != nil && p.Next.Revision != 0
	switch {
	case err != nil && w.Agent != "":
		return order{}, err
	case appointed && w.everywhere(p):
		detail += "; its appointment is cancelled"
	case !up:
		return order{detail: notLive}, nil
	case appointed:
		detail += " until its appointment"
	}
	return order{detail, func() { w.release(tx, p, ledger.Release{Basis: ledger.Unreviewed, By: []string{w.By}}) }}, nil
}

func (w *work) everywhere(p ledger.Page) bool {
	return w.Agent == "" || len(w.settings.AgentsFor(p.Region)) == 1
}

func (w *work) release(tx *store.Tx, p ledger.Page, r ledger.Release) {
	if w.everywhere(p) {
		p.Next = nil
		w.pub.Force(tx, &p, r)
		w.pub.Appoint(tx, &p)
	} else {
		w.pub.ForceAt(tx, &p, w.Agent, r)
	}
	ledger.PutPage(tx, &p)
	entry := ledger.GetRevision(tx, r.Revision).About(listed)
	entry.Page, entry.Path = p.ID, p.Path
	w.log(tx, entry)
}
