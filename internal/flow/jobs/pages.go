package jobs

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/links"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// datesOf returns when a revision of a region's page is to go live and to come down.
func (w *activeJob) datesOf(tx *store.Tx, region string, rev ledger.Revision) (from, until time.Time, err error) {
	if !rev.Dated {
		return from, until, nil
	}
	parsed, err := w.Copies.Page(tx, rev)
	if err != nil {
		return from, until, err
	}
	return w.Copies.Dates(region, parsed)
}

func (w *activeJob) formatTime(region string, t time.Time) string {
	return t.In(w.settings.Zone(region)).Format("2006-01-02 15:04 MST")
}

func (w *activeJob) publishPage(tx *store.Tx, it *activeRow) (action, error) {
	place, _ := ledger.LocateFile(w.settings, it.Page)
	if _, err := w.agents(place.Region); err != nil {
		return action{}, err
	}
	p, _ := pageAt(tx, it.Page)
	live := ledger.GetLive(tx, p.ID)
	switch next := live.Next; {
	case next != nil && next.Suspended != "":
		return action{detail: "its appointment is suspended: " + publish.Explanations[next.Suspended]}, nil
	case next != nil && next.Hold != "":
		return action{detail: fmt.Sprintf(`it waits for the rest of its campaign; "signoff release %s" ends the hold`, next.Hold)}, nil
	case next != nil:
		return action{detail: fmt.Sprintf(`it keeps its appointment for %s; "signoff scheduled" shows how to move that`, w.formatTime(p.Region, next.NotBefore))}, nil
	}
	if wait := publish.WaitsFor(tx, w.settings, p, live); wait != nil && !live.Due.Back && (wait.Need == nil || wait.Need.Fatal) {
		return action{detail: fmt.Sprintf("it is approved, and waits: %s", wait)}, nil
	}
	choose := w.chooseLastApproved
	if place.Role == site.Master {
		choose = w.chooseNewest
	}
	c, err := choose(tx, p, live)
	if err == nil {
		err = c.ground.Admits(p, c.revision)
	}
	if err != nil {
		return action{}, err
	}
	when := publish.Timing{Ordered: true, Agent: w.oneAgent(p)}
	if live.IsLive() && live.Current.Revision == c.revision.ID {
		c.ground, when.Until = approval.Earlier(*live.Current), live.Current.Until
	} else {
		when.Until, err = w.applyDates(tx, p, &c)
	}
	return action{c.detail, func() error {
		w.log(tx, c.revision.About(listed))
		return w.pub.Release(tx, p.ID, c.revision.ID, c.ground, when)
	}}, err
}

// A choice is the revision of a page that a list publishes.
type choice struct {
	revision ledger.Revision
	ground   approval.Ground
	detail   string
}

func unreviewed(draft bool) string {
	if draft {
		return "as it is, unreviewed, though it is a draft"
	}
	return "as it is, unreviewed"
}

// chooseNewest chooses a master's newest revision, which needs no review.
func (w *activeJob) chooseNewest(tx *store.Tx, p ledger.Page, _ ledger.Live) (choice, error) {
	switch cause := ledger.Unreadable(tx, p.ID); {
	case cause != "":
		return choice{}, errors.New(cause)
	case p.Head == 0 || p.Gone:
		return choice{}, errNoFile
	}
	head := ledger.GetRevision(tx, p.Head)
	return choice{head, approval.ForMaster(head, w.By), unreviewed(head.Draft)}, nil
}

// chooseLastApproved chooses a regional page's last approved revision, on the word of those who first let it go live.
func (w *activeJob) chooseLastApproved(tx *store.Tx, p ledger.Page, live ledger.Live) (choice, error) {
	approved, head := ledger.GetRevision(tx, live.Approved), ledger.GetRevision(tx, p.Head)
	verdict, rejected := approved.Rejection()
	if !rejected && !live.Released(approved.ID) && (approved.ID == 0 || head.Hash == approved.Hash && slices.Equal(head.Assets, approved.Assets)) {
		verdict, rejected = head.Rejection()
	}
	switch {
	case rejected:
		return choice{}, fmt.Errorf("%s rejected it (%s); a regional page goes live only through review", verdict.Actor, verdict.Comment)
	case approved.ID == 0:
		return choice{}, errors.New("nobody has approved it; a regional page goes live only through review")
	case p.Gone:
		return choice{}, errors.New(`its file was deleted; "signoff restore" brings it back`)
	case p.Retired != "" && !live.IsLive():
		return choice{}, errors.New(p.Retired + ", so it does not go live")
	}
	c := choice{approved, approval.Earlier(ledger.Release{Revision: approved.ID, Basis: live.Basis, By: live.By}), "as approved"}
	if head.Hash != approved.Hash {
		c.detail = fmt.Sprintf("as approved (%.8s); its later changes stay out", approved.Hash)
	}
	if live.IsLive() && live.Current.Revision != approved.ID {
		c.detail += "; this undoes its rollback"
	}
	return c, nil
}

// applyDates returns when a chosen revision comes down, and adds to its detail whatever the list overrides.
func (w *activeJob) applyDates(tx *store.Tx, p ledger.Page, c *choice) (time.Time, error) {
	from, until, err := w.datesOf(tx, p.Region, c.revision)
	if !p.IsMaster() && w.settings.Holds(p.Campaign) && !ledger.GetCampaign(tx, p.Campaign).Launched {
		c.detail += "; ahead of the rest of " + p.Campaign
	}
	c.detail += w.overrides(p.Region, from, until, tx.Now())
	switch {
	case !until.After(tx.Now()):
		return time.Time{}, err
	case w.oneAgent(p) != "":
		return until, errors.New("it has an unpublishAt, which holds for all agents or none; leave out --agent")
	}
	return until, err
}

// overrides says which of a page's dates is ignored by publishing it now, or is "".
func (w *activeJob) overrides(region string, from, until, now time.Time) string {
	switch {
	case from.After(now):
		return "; ahead of its publishAt, " + w.formatTime(region, from)
	case !until.IsZero() && !until.After(now):
		return "; past its unpublishAt, " + w.formatTime(region, until)
	}
	return ""
}

const (
	takenDown = "taken down"
	notLive   = "it is not live"
)

func (w *activeJob) takeDownPage(tx *store.Tx, p ledger.Page) (action, error) {
	live := ledger.GetLive(tx, p.ID)
	up := slices.ContainsFunc(w.settings.Agents, func(a site.Agent) bool {
		r, _ := live.ReleaseFor(a.Name)
		takes := slices.ContainsFunc(w.settings.AgentsFor(p.Region), func(own site.Agent) bool { return own.Name == a.Name })
		return (w.Agent == "" || w.Agent == a.Name) && (takes && r.Revision != 0 || live.Placements[a.Name].Revision != 0)
	})
	detail, appointed := takenDown, live.Next != nil || live.Due != nil
	_, err := w.agents(p.Region)
	switch {
	case err != nil && w.Agent != "" && !up:
		return action{}, err
	case appointed && w.oneAgent(p) == "":
		detail += "; its appointment is cancelled"
	case !up && (w.Agent != "" || !live.IsLive()):
		return action{detail: notLive}, nil
	case appointed:
		detail += " until its appointment"
	}
	if referrers := w.pub.Referrers(tx, p); len(referrers) > 0 {
		detail += "; " + referrers[max(slices.IndexFunc(referrers, func(r links.Referrer) bool { return r.Fatal }), 0)].String()
	}
	return action{detail, func() error {
		w.pub.TakeDown(tx, p.ID, publish.Removal{Basis: ledger.Unreviewed, By: []string{w.By}, Agent: w.oneAgent(p)})
		w.log(tx, ledger.Entry{Event: listed, Page: p.ID, Path: p.Path})
		return nil
	}}, nil
}

// oneAgent returns the job's agent if the page has others too, and otherwise "".
func (w *activeJob) oneAgent(p ledger.Page) string {
	if len(w.settings.AgentsFor(p.Region)) <= 1 {
		return ""
	}
	return w.Agent
}
