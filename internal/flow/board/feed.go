package board

import (
	"cmp"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

const (
	eventsKept = 2_000
	// runGap is the longest pause within a run of like entries, which the feed tells as one event.
	runGap = 400 * time.Millisecond
)

// quoted has the kinds of entry that are news, and whether the feed gives their
// comment. That of any other may quote the site's machine.
var quoted = map[desk.EventKind]bool{
	desk.EventApproved: true, desk.EventRejected: true, desk.EventCommented: true, desk.EventWithdrawn: true, desk.EventCampaignLive: true,
	desk.EventSaved: false, desk.EventRolledOut: false, desk.EventTranslated: false, desk.EventEdited: false, desk.EventRevised: false,
	desk.EventResubmitted: false, desk.EventDelegated: false, desk.EventEscalated: false, desk.EventPublished: false,
	desk.EventUnpublished: false, desk.EventRolledBack: false, desk.EventRemoved: false, desk.EventFailed: false, desk.EventNudged: false,
}

func isNews(e ledger.Entry) bool {
	_, told := quoted[desk.EventKind(e.Event)]
	return told && (e.Page != 0 || e.Event == ledger.CampaignLive)
}

// An event is one entry of the history, as the feed tells it.
type event struct {
	desk.Event
	page ledger.PageID
}

func newEvent(tx *store.Tx, e ledger.Entry, p ledger.Page) event {
	rev := ledger.GetRevision(tx, cmp.Or(e.Revision, p.Head))
	out := desk.Event{
		ID: e.ID, Time: e.Time, Kind: desk.EventKind(e.Event), Actor: e.Actor,
		Page: e.Path, Region: p.Region, Title: cmp.Or(ledger.GetRevision(tx, rev.Master).Title, rev.Title),
	}
	// A file's owner is a system account, which need not be whoever wrote it.
	if e.Actor == ledger.System || e.Event == ledger.Saved && rev.Commit.Hash == "" {
		out.Actor = ""
	}
	if quoted[out.Kind] {
		out.Comment = e.Comment
	}
	return event{out, e.Page}
}

// A run is like entries, with the pages that they are about and the time of the oldest.
type run struct {
	desk.Event
	pages map[ledger.PageID]bool
	began time.Time
}

// feed returns the newest events in scope, with each run of like ones as one.
func (c *Census) feed(settings *site.Settings, scope Scope, limit int) []desk.Event {
	type likeness struct {
		kind           desk.EventKind
		actor, comment string
		ofMasters      bool
	}
	var runs []*run
	latest := map[likeness]*run{}
	for _, e := range slices.Backward(c.events) {
		if !c.isInScope(scope, e.page) {
			continue
		}
		like := likeness{e.Kind, e.Actor, e.Comment, e.Region == ""}
		r := latest[like]
		if r == nil || r.began.Sub(e.Time) > runGap {
			if limit > 0 && len(runs) == limit {
				continue // an older entry may still belong to one of the runs
			}
			r = &run{Event: e.Event, pages: map[ledger.PageID]bool{}}
			runs, latest[like] = append(runs, r), r
		}
		r.began, r.pages[e.page] = e.Time, true
		r.Page, r.Title, r.Region = shared(r.Page, e.Page), shared(r.Title, e.Title), shared(r.Region, e.Region)
	}
	events := make([]desk.Event, len(runs))
	for i, r := range runs {
		r.Pages, r.Name = len(r.pages), settings.People[r.Actor].Name
		events[i] = r.Event
	}
	return events
}

func (c *Census) isInScope(scope Scope, id ledger.PageID) bool {
	f := c.byPage[id]
	if scope.All || f == nil {
		return scope.All
	}
	if id == f.masterID {
		return scope.has("", f.author)
	}
	return slices.ContainsFunc(f.cells, func(one cell) bool { return one.id == id && scope.has(one.Region, one.author) })
}

func shared(a, b string) string {
	if a != b {
		return ""
	}
	return a
}
