// Package board lays a site of any size out as masters by regions, and reminds those
// who hold it up. It decides nothing about a page, and must not know who is asking.
package board

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

const (
	pagesAtOnce   = 2_000  // that a look at the grid counts, so that it answers soon
	entriesAtOnce = 20_000 // further behind in the history than this, everything is counted again

	// ownFiles is the folder of the regions' own files, which have no master.
	ownFiles = "(regions' own files)"
)

// A Census remembers where every page stands. It counts nothing until it is asked,
// and then only the families that have changed. The zero value is ready, and safe for concurrent use.
type Census struct {
	mu       sync.Mutex
	settings *site.Settings
	version  int
	seen     uint64 // the newest entry of the history that is accounted for
	byName   map[string]*family
	families []*family // by place
}

type family struct {
	name        string // the ledger's
	place       string // its folders and its own name
	fingerprint uint64
	stale       bool
	waits       bool // for another family, with which its holder may change

	master, title string
	words         string // for the filter
	cells         []cell
}

type cell struct {
	desk.Page
	id        ledger.PageID
	column    int    // its region's place in the settings
	campaign  string // that counts it
	current   bool   // what is live comes from the current master, as a campaign asks
	author    string
	assignees []string
}

// look brings the census up to date, and calls read with the snapshot that it then fits.
// Unless whole is set, it may leave families for later calls, and tells read how many.
func (c *Census) look(db *store.DB, open func(*store.Tx) status.View, whole bool, read func(v status.View, uncounted int)) error {
	c.mu.Lock() // before the snapshot, so that none is older than the last
	defer c.mu.Unlock()
	return db.View(func(tx *store.Tx) error {
		v := open(tx)
		if tx.Version() != c.version || v.Settings != c.settings {
			c.findChanges(v)
		}
		pages, uncounted := 0, 0
		for _, f := range c.families {
			if f.stale && (whole || pages < pagesAtOnce) {
				f.count(v)
				pages += max(len(f.cells), 1)
			}
			if f.stale {
				uncounted++
			}
		}
		read(v, uncounted)
		return nil
	})
}

// findChanges marks the families that differ from what was counted.
func (c *Census) findChanges(v status.View) {
	logged, all := c.readHistory(v)
	if c.byName == nil {
		c.byName = map[string]*family{}
	}
	present := make([]*family, 0, len(c.families))
	known := len(c.byName)
	for name, fingerprint := range ledger.Fingerprints(v.Tx) {
		f := c.byName[name]
		if f == nil {
			f = &family{name: name, place: placeOf(name), stale: true}
			c.byName[name] = f
		}
		f.stale = f.stale || all || f.waits || logged[name] || f.fingerprint != fingerprint
		f.fingerprint = fingerprint
		present = append(present, f)
	}
	if len(present) != known || len(c.byName) != known { // some came or went
		clear(c.byName)
		for _, f := range present {
			c.byName[f.name] = f
		}
		slices.SortFunc(present, func(a, b *family) int { return strings.Compare(a.place, b.place) })
		c.families = present
	}
	if v.Settings != c.settings { // the columns may be others
		for _, f := range c.families {
			f.cells = nil
		}
	}
	c.settings, c.version, c.seen = v.Settings, v.Tx.Version(), ledger.LastEntry(v.Tx)
}

// readHistory returns the families whose workflows may have moved, which no fingerprint shows, or that all may have.
func (c *Census) readHistory(v status.View) (logged map[string]bool, all bool) {
	if v.Settings != c.settings || ledger.LastEntry(v.Tx)-c.seen > entriesAtOnce {
		return nil, true
	}
	logged = map[string]bool{}
	read := map[ledger.PageID]bool{0: true}
	for e := range ledger.HistoryBackward(v.Tx, 0) {
		if e.ID <= c.seen {
			break
		}
		if !read[e.Page] {
			p, _ := ledger.GetPage(v.Tx, e.Page)
			read[e.Page], logged[p.Family] = true, true
		}
	}
	return logged, false
}

func placeOf(family string) string {
	if ledger.IsPlainFamily(family) {
		return ownFiles + ledger.PlainPath(family)
	}
	return strings.TrimPrefix(family, "/")
}

func (f *family) count(v status.View) {
	f.stale, f.waits, f.cells = false, false, nil
	for _, c := range v.Family(f.name) {
		one := cell{
			Page: v.Page(c), id: c.Page.ID, campaign: c.CountedIn(),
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
