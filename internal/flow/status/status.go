// Package status says where pages and campaigns stand. It only reads, and
// stores no status: each follows from the ledger and the live instances.
package status

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// A View is a site in one transaction.
type View struct {
	Tx       *store.Tx
	Settings *site.Settings
	Engine   *engine.Engine
	Notifier *notify.Notifier
}

// A Copy is one region's place in a family. Its Page has no id if there has never been one.
type Copy struct {
	Page, Master     ledger.Page
	Head, MasterHead ledger.Revision
	Live             ledger.Live

	settings *site.Settings
}

// isWanted reports whether the master asks for the copy.
func (c Copy) isWanted() bool {
	return c.Master.ID != 0 && !c.Master.Gone && !c.Master.IsPlain() && c.Page.Retired != ledger.ExcludedFromLiveCopy &&
		ledger.Refusal(c.settings, c.MasterHead, c.Master.Path, c.Page.Region) == ""
}

// Family returns a family's copies, in the order of the regions: those that
// are there or were live, and those that its master asks for.
func (v View) Family(name string) (copies []Copy) {
	family := ledger.GetFamily(v.Tx, name)
	master := family.Master()
	masterHead := ledger.GetRevision(v.Tx, master.Head)
	place, _ := v.Settings.Locate(master.Path)
	copies = slices.Grow(copies, len(family))
	for _, region := range v.Settings.Regions {
		p, known := family[region.Name]
		if !known {
			p = ledger.Page{Family: name, Region: region.Name, Gone: true}
		}
		c := Copy{p, master, ledger.GetRevision(v.Tx, p.Head), masterHead, ledger.GetLive(v.Tx, p.ID), v.Settings}
		if !known && c.isWanted() {
			c.Page.Path = v.Settings.CopyPath(place, region.Name)
		}
		if p.Tracking != "" && c.Live.Current == nil { // it goes with a page
			continue
		}
		if c.isWanted() || !p.Gone || c.Live.Current != nil && (!p.IsPlain() || c.Live.IsLive()) {
			copies = append(copies, c)
		}
	}
	return copies
}

// Of returns one page in its family.
func (v View) Of(p ledger.Page) Copy {
	master := ledger.GetMaster(v.Tx, p.Family)
	return Copy{p, master, ledger.GetRevision(v.Tx, p.Head), ledger.GetRevision(v.Tx, master.Head), ledger.GetLive(v.Tx, p.ID), v.Settings}
}

// Page says where a copy stands.
func (v View) Page(c Copy) desk.Page {
	p := c.Page
	out := desk.Page{
		Page: p.Path, Region: p.Region, Plain: p.IsPlain(), Revision: string(c.Head.Hash),
		Title: cmp.Or(c.Head.Title, c.MasterHead.Title), Campaign: cmp.Or(p.Campaign, c.Master.Campaign),
	}
	if !c.Master.Gone {
		out.Master = c.Master.Path
	}
	since := cmp.Or(c.Head.Time, c.MasterHead.Time)
	placed, live := c.Live.Placed()
	if live {
		out.LiveRevision = string(placed.Hash)
	}
	cards := slices.Collect(ledger.OpenCards(v.Tx, p.ID))
	out.Status, out.Detail = v.status(c, cards)
	waiting := cmp.Or(c.Live.Next, c.Live.Due)
	if waiting != nil && waiting.Revision != c.Head.CountsAs() {
		detail, _ := v.releaseWait(c, waiting)
		out.Detail = strings.TrimPrefix(out.Detail+"; an earlier, approved revision "+detail, "; ")
	}
	switch out.Status {
	case desk.Failed:
		out.Holder = site.Admins
	case desk.Rejected:
		verdict, _ := ledger.StandingRejection(v.Tx, c.Head)
		out.Holder, since = v.Notifier.Author(v.Tx, c.Head), verdict.Time
	case desk.Translating:
		region, _ := v.Settings.Region(p.Region)
		out.Holder = region.Translator
	case desk.Scheduled:
		if waiting != nil {
			_, out.Holder = v.releaseWait(c, waiting)
		} else {
			_, out.Holder = v.includerWait(c)
		}
	case desk.Missing, desk.AwaitsParent, desk.Outdated:
		if detail, holder := v.parentWait(c); detail != "" && p.Retired == "" {
			out.Detail, out.Holder = detail, holder
		}
	case desk.Live:
		since = placed.Time
	}
	if len(cards) > 0 {
		out.Item, since = cards[0].Item.ID, cards[0].Item.Opened
	}
	out.Holder = cmp.Or(assignees(cards), out.Holder)
	if !since.IsZero() {
		out.Since = &since
	}
	return out
}

func assignees(cards []ledger.Card) string {
	return strings.Join(lists.Map(cards, func(c ledger.Card) string { return c.Item.Assignee }), ", ")
}

// status gives the first that applies of: a failure, a rejection, a running workflow, and what is live.
func (v View) status(c Copy, cards []ledger.Card) (status desk.Status, detail string) {
	p := c.Page
	fault := ledger.GetFaults(v.Tx, p.ID).Gravest()
	if fault.Cause != "" && !fault.Retrying {
		return desk.Failed, fault.Cause
	}
	if cause := ledger.Unreadable(v.Tx, c.Master.ID); cause != "" && !p.Detached {
		return desk.Failed, cause
	}
	detail = fault.Cause
	released := c.Live.Released(c.Head.CountsAs())
	var running []engine.Instance
	if !released {
		running = v.Engine.Live(v.Tx, p.ID.Key())
	}
	verdict, rejected := ledger.StandingRejection(v.Tx, c.Head)
	rejected = rejected && !p.Gone && !released
	isReview := func(card ledger.Card) bool { return card.Item.Kind == desk.ReviewItem }
	asksAgain := func(card ledger.Card) bool {
		return isReview(card) && len(card.Item.Rejects) > 0 && card.Item.Opened.After(verdict.Time)
	}
	switch {
	case rejected && slices.ContainsFunc(cards, asksAgain):
		return desk.InReview, "rejected before: " + verdict.Comment
	case rejected:
		return desk.Rejected, verdict.Comment
	case slices.ContainsFunc(cards, isReview):
		return desk.InReview, cmp.Or(detail, p.Retired, v.reviewWait(c))
	case slices.ContainsFunc(running, translate.Awaited):
		return desk.Translating, detail
	case len(running) > 0:
		return desk.InReview, cmp.Or(detail, v.reviewWait(c), "at "+running[0].Step)
	case p.IsSet():
		return v.setStatus(c.Head)
	case !released && v.Engine != nil && !p.Gone && v.waitOfSets(p) != "":
		return desk.InReview, v.waitOfSets(p)
	}
	if wait, _ := v.includerWait(c); wait != "" && !p.Gone && c.Live.Approved == c.Head.CountsAs() && c.Live.Next == nil && c.Live.Due == nil {
		return desk.Scheduled, cmp.Or(detail, wait)
	}
	status, why := v.idleStatus(c)
	return status, cmp.Or(detail, why)
}

// idleStatus is the status of a page that has no running workflow.
func (v View) idleStatus(c Copy) (status desk.Status, detail string) {
	p, newest := c.Page, c.Head.CountsAs()
	switch {
	case p.Gone && c.Live.IsLive():
		return desk.Orphan, "its file was deleted, and it is still live"
	case p.Gone && c.isWanted():
		if _, holder := v.parentWait(c); holder != "" {
			return desk.AwaitsParent, ""
		}
		return desk.Missing, ""
	case p.Gone:
		return desk.Unpublished, p.Retired
	case c.Live.Next != nil && c.Live.Next.Revision == newest:
		detail, _ = v.releaseWait(c, c.Live.Next)
		return desk.Scheduled, detail
	case c.Live.Due != nil && c.Live.Due.Revision == newest:
		detail, _ = v.releaseWait(c, c.Live.Due)
		return desk.Scheduled, detail
	case c.Live.Released(newest):
		return v.releasedStatus(c)
	case c.Live.IsLive() && c.Live.Approved == newest:
		return desk.Outdated, "an earlier revision is live"
	case !c.Live.IsLive() && (c.Live.Approved == newest || p.Retired != ""):
		return desk.Unpublished, p.Retired
	case p.IsPlain() && p.Awaited:
		return desk.Unreviewed, `it is from before signoff took such files; "signoff adopt" accepts it`
	case c.Master.ID == 0 && c.Head.Cause == ledger.Adopted:
		return desk.Unreviewed, `it has no master, and differs from what is published; "signoff adopt --review" sends it to review`
	}
	return desk.Unreviewed, `no workflow is at work on it; "signoff why" says what saving it starts, and "signoff start" starts a review`
}

// releasedStatus is the status of a page whose newest revision is the one in force.
func (v View) releasedStatus(c Copy) (status desk.Status, detail string) {
	p, stale := c.Page, v.staleAncestor(c.Head)
	switch {
	case !publish.Delivered(v.Settings, p, c.Live):
		return desk.Scheduled, "on its way to the agents"
	case len(c.Live.Except) > 0:
		return desk.Unpublished, "taken down from " + strings.Join(slices.Sorted(maps.Keys(c.Live.Except)), ", ")
	case p.IsPlain() && p.IsMaster():
		return desk.Live, ""
	case p.IsPlain():
		return desk.Live, "the region's own file"
	case c.Head.Draft:
		return desk.Unpublished, "it is a draft, which the site's build leaves out"
	case c.Master.ID == 0 && c.Head.Master == 0 && c.Live.Current.Basis == ledger.ByAdoption, c.Master.Gone && !p.Detached:
		return desk.Orphan, "it has no master"
	case p.Detached:
		return desk.Live, "detached from its master"
	case !v.isFromNewestMaster(c, c.Head):
		return desk.Outdated, cmp.Or(p.Retired, "its master has changed")
	case c.Head.MadeFrom != "" && c.Head.Unaligned:
		return desk.Outdated, cmp.Or(p.Retired, `unaligned with its master, which has changed since it was translated; "signoff rollout --stale" sends it to review`)
	case c.Head.MadeFrom != "":
		return desk.Outdated, cmp.Or(p.Retired, `its master has changed since it was translated; "signoff rollout --stale" brings it up to date`)
	case stale != "":
		return desk.Outdated, cmp.Or(p.Retired, "it follows "+stale+`, whose page is stale; "signoff rollout --stale" brings that up to date`)
	case c.Head.Unaligned:
		return desk.Live, cmp.Or(p.Retired, "unaligned with its master")
	}
	return desk.Live, p.Retired
}

// isFromNewestMaster reports whether a revision comes from the master as it is now.
func (v View) isFromNewestMaster(c Copy, rev ledger.Revision) bool {
	if rev.ID == c.Head.CountsAs() {
		rev = c.Head
	}
	return c.Page.IsMaster() || c.Page.Detached || rev.Master == c.MasterHead.ID || v.isFromNewestSource(c, rev)
}
