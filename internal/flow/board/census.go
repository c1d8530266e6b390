// Package board lays a site of any size out as masters by regions, counts its stages, tells its
// news, and reminds those who hold it up. It decides nothing about a page, and must not know who is asking.
package board

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
)

const (
	pagesAtOnce   = 2_000  // that one look counts, so that it answers soon
	entriesAtOnce = 20_000 // further behind in the history than this, everything is counted again
	faultsAtOnce  = 10

	// ownFiles is the folder of the regions' own files, which have no master.
	ownFiles = "(regions' own files)"
)

// A Census remembers where every page stands, and the latest events. It counts nothing until it is asked,
// and then only the families that have changed. The zero value is ready, and safe for concurrent use.
type Census struct {
	mu       sync.Mutex
	settings *site.Settings
	seen     uint64 // the newest entry of the history that is accounted for
	compared int    // the version of the store whose fingerprints the families have
	complete bool   // every family has been counted at least once
	byName   map[string]*family
	byPage   map[ledger.PageID]*family
	families []*family        // by place
	faulty   map[*family]bool // those with a failed page
	events   []event          // oldest first
}

type family struct {
	name        string // the ledger's
	place       string // its folders and its own name
	fingerprint uint64 // 0 if it may have been counted since that was taken
	stale       bool
	waits       bool // for another family, with which its holder may change

	master, title string
	words         string // for the filter
	cells         []cell

	masterID  ledger.PageID
	hasMaster bool
	author    string // the master's
}

type cell struct {
	desk.Page
	id        ledger.PageID
	column    int    // its region's place in the settings
	campaign  string // that counts it
	current   bool   // what is live comes from the current master, as a campaign asks
	exists    bool
	author    string
	assignees []string
}

// A depth says how much work a look may do.
type depth int

const (
	// byHistory counts what the history and the faults name, and so reads no more of a large site than has changed.
	byHistory depth = iota
	// byRecords also finds the changes that leave no entry, from a fingerprint of every page.
	byRecords
	// inFull is byRecords, and leaves no family for a later look.
	inFull
)

// look brings the census up to date, and calls read with the snapshot that
// it then fits, and with the number of families that are left for later calls.
func (c *Census) look(from Source, d depth, read func(v status.View, uncounted int)) error {
	c.mu.Lock() // before the snapshot, so that none is older than the last
	defer c.mu.Unlock()
	return from.DB.View(func(tx *store.Tx) error {
		v := from.View(tx)
		c.findChanges(v, d)
		pages, uncounted := 0, 0
		for _, f := range c.families {
			if f.stale && (d == inFull || pages < pagesAtOnce) {
				c.count(v, f)
				pages += max(len(f.cells), 1)
			}
			if f.stale {
				uncounted++
			}
		}
		c.complete = c.complete || uncounted == 0
		read(v, uncounted)
		return nil
	})
}

// findChanges marks the families that may differ from what was counted.
func (c *Census) findChanges(v status.View, d depth) {
	if c.byName == nil {
		c.byName, c.byPage, c.faulty = map[string]*family{}, map[ledger.PageID]*family{}, map[*family]bool{}
	}
	all := v.Settings != c.settings || ledger.LastEntry(v.Tx)-c.seen > entriesAtOnce
	if all && c.settings != nil && !slices.Equal(v.Settings.RegionNames(), c.settings.RegionNames()) {
		c.complete = false
		for _, f := range c.families {
			f.cells = nil // their columns are others now
		}
	}
	known := len(c.families)
	c.readHistory(v.Tx, all)
	if d == byHistory {
		c.markFaults(v.Tx)
	}
	cameOrWent := len(c.families) != known
	if all || d != byHistory && v.Tx.Version() != c.compared {
		cameOrWent = c.compareRecords(v.Tx, all) || cameOrWent
	}
	if cameOrWent {
		slices.SortFunc(c.families, func(a, b *family) int { return strings.Compare(a.place, b.place) })
	}
	c.settings, c.seen = v.Settings, ledger.LastEntry(v.Tx)
}

// findOrAdd returns a family, and appends it if it is new.
func (c *Census) findOrAdd(name string) *family {
	f := c.byName[name]
	if f == nil {
		f = &family{name: name, place: placeOf(name), stale: true}
		c.byName[name], c.families = f, append(c.families, f)
	}
	return f
}

func (f *family) markStale() { f.stale, f.fingerprint = true, 0 }

// markPage marks a page's family, and the one that it may have moved from.
func (c *Census) markPage(p ledger.Page) {
	if p.Family != "" && !p.IsSet() {
		c.findOrAdd(p.Family).markStale()
	}
	if was := c.byPage[p.ID]; was != nil {
		was.markStale()
	}
}

// readHistory notes the events since the last look, and marks their families. If
// all are to be counted anyway, it reads no further than the events that are kept.
func (c *Census) readHistory(tx *store.Tx, all bool) {
	pages, read := map[ledger.PageID]ledger.Page{0: {}}, 0
	var events []event
	for e := range ledger.HistoryBackward(tx, 0) {
		if e.ID <= c.seen || all && (read == entriesAtOnce || len(events) == eventsKept) {
			break
		}
		read++
		p, known := pages[e.Page]
		if !known {
			p, _ = ledger.GetPage(tx, e.Page)
			pages[e.Page] = p
			c.markPage(p)
		}
		if len(events) < eventsKept && isNews(e) {
			events = append(events, newEvent(tx, e, p))
		}
	}
	slices.Reverse(events)
	c.events = append(c.events, events...)
	c.events = c.events[max(len(c.events)-eventsKept, 0):]
}

// markFaults covers the faults that come and go with no entry in the history.
func (c *Census) markFaults(tx *store.Tx) {
	n := 0
	for p := range ledger.Faulty(tx) {
		c.markPage(p)
		n++
		if n == faultsAtOnce {
			break
		}
	}
	for f := range c.faulty { // in another order each time
		f.markStale()
		n++
		if n == 2*faultsAtOnce {
			break
		}
	}
}

// compareRecords marks the families whose records have changed, or else all, and reports whether any came or went.
func (c *Census) compareRecords(tx *store.Tx, all bool) (cameOrWent bool) {
	known := len(c.families)
	present := make([]*family, 0, known)
	for name, fingerprint := range ledger.Fingerprints(tx) {
		f := c.findOrAdd(name)
		f.stale = f.stale || all || f.waits || f.fingerprint != fingerprint
		f.fingerprint = fingerprint
		present = append(present, f)
	}
	c.compared = tx.Version()
	if len(present) == known && len(c.families) == known {
		return false
	}
	c.families = present
	clear(c.byName)
	for _, f := range present {
		c.byName[f.name] = f
	}
	maps.DeleteFunc(c.faulty, func(f *family, _ bool) bool { return c.byName[f.name] != f })
	return true
}

func placeOf(family string) string {
	if ledger.IsPlainFamily(family) {
		return ownFiles + ledger.PlainPath(family)
	}
	if path.IsAbs(family) && path.Base(family) == docview.FileName { // a fragment, which lies deep in jcr_root
		return strings.TrimPrefix(docview.PageName(family), "/content/") + "/" + docview.FileName
	}
	return strings.TrimPrefix(family, "/")
}

func (c *Census) count(v status.View, f *family) {
	f.count(v)
	c.byPage[f.masterID] = f
	delete(c.faulty, f)
	for i := range f.cells {
		c.byPage[f.cells[i].id] = f
		if f.cells[i].Status == desk.Failed {
			c.faulty[f] = true
		}
	}
	delete(c.byPage, 0) // of what was never made
}

func (f *family) count(v status.View) {
	master := ledger.GetMaster(v.Tx, f.name)
	f.masterID, f.hasMaster = master.ID, master.ID != 0 && !master.Gone && !master.IsPlain()
	f.author = v.Notifier.Author(v.Tx, ledger.GetRevision(v.Tx, master.Head))
	f.stale, f.waits, f.cells = false, false, nil
	for _, c := range v.Family(f.name) {
		one := cell{
			Page: v.Page(c), id: c.Page.ID, campaign: c.CountedIn(), exists: !c.Page.Gone,
			column: slices.IndexFunc(v.Settings.Regions, func(r site.Region) bool { return r.Name == c.Page.Region }),
		}
		one.current = one.campaign != "" && v.IsLive(c)
		if c.Head.ID != 0 {
			one.author = v.Notifier.Author(v.Tx, c.Head)
		}
		if one.Item != "" {
			for card := range ledger.OpenCards(v.Tx, c.Page.ID) {
				one.assignees = append(one.assignees, card.Assignees...)
			}
		}
		if f.cells == nil {
			f.master, f.title = c.Master.Path, cmp.Or(c.MasterHead.Title, c.Head.Title)
		}
		f.cells, f.waits = append(f.cells, one), f.waits || c.Live.Due != nil
	}
	f.words = ledger.Fold(f.title + " " + f.place)
}
