// Package rollout keeps the copies: it loads a revision with its lineage,
// records the next, and writes it to disk without overwriting anyone. It must
// not know what sets a change off, or what follows from it.
package rollout

import (
	"errors"
	"path"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// lineages holds the lineage of each revision of a copy.
const lineages store.Table[merge.Lineage] = "rollout.lineages"

// Copies is safe for concurrent use.
type Copies struct {
	queue   *queue.Queue
	setup   *setup.Loader
	parsed  *lru.Cache[parseKey, *page.Page]
	refused *lru.Cache[parseKey, error] // finding out can take as long as the largest page
	loaded  *lru.Cache[loadKey, merge.Copy]
}

// A loadKey has a revision's time, since the id of one that was taken back is given again.
type loadKey struct {
	id       ledger.RevisionID
	time     int64
	settings *site.Settings
}

type parseKey struct {
	path     string
	settings *site.Settings
	hash     disk.Hash
}

// The caches hold a large campaign's pages, and never much memory.
const (
	cachedPages   = 2048
	largestCached = 64 << 10
)

// New returns the site's copies.
func New(q *queue.Queue, s *setup.Loader) *Copies {
	parsed, _ := lru.New[parseKey, *page.Page](cachedPages) // fails only for a size under 1
	loaded, _ := lru.New[loadKey, merge.Copy](cachedPages)
	refused, _ := lru.New[parseKey, error](cachedPages)
	return &Copies{q, s, parsed, refused, loaded}
}

// Parse reads bytes as the page at a site path.
func (c *Copies) Parse(path string, data []byte) (*page.Page, error) {
	return c.parse(path, disk.Sum(data), func() ([]byte, error) { return data, nil })
}

// Page returns a revision, parsed.
func (c *Copies) Page(tx *store.Tx, rev ledger.Revision) (*page.Page, error) {
	if rev.Opaque {
		return opaquePage(tx, rev)
	}
	return c.parse(rev.Path, rev.Hash, func() ([]byte, error) { return ledger.GetBytes(tx, rev.Hash) })
}

// opaquePage has the file's bytes only if they are text that a review shows.
func opaquePage(tx *store.Tx, rev ledger.Revision) (*page.Page, error) {
	name := strings.TrimPrefix(rev.Path, "/")
	if ledger.SizeOf(tx, rev.Hash) <= page.MaxShownText {
		data, err := ledger.GetBytes(tx, rev.Hash)
		if errors.Is(err, store.ErrLost) { // its next version must still be taken in
			return page.StandIn(name, rev.Hash), nil
		}
		if err != nil || page.IsShownAsText(data) {
			return page.Opaque(name, data), err
		}
	}
	return page.StandIn(name, rev.Hash), nil
}

func (c *Copies) key(path string, hash disk.Hash) parseKey {
	return parseKey{path, c.setup.Settings(), hash}
}

func (c *Copies) parse(path string, hash disk.Hash, read func() ([]byte, error)) (*page.Page, error) {
	key := c.key(path, hash)
	if p, ok := c.parsed.Get(key); ok {
		return p, nil
	}
	if err, ok := c.refused.Get(key); ok {
		return nil, err
	}
	data, err := read()
	if err != nil {
		return nil, err
	}
	p, err := page.Parse(strings.TrimPrefix(path, "/"), data, key.settings.PageOptions(path))
	if err != nil {
		c.refused.Add(key, err)
		return nil, err
	}
	c.cachePage(key, p)
	return p, nil
}

func (c *Copies) cachePage(key parseKey, p *page.Page) {
	if len(p.Source) <= largestCached {
		c.parsed.Add(key, p)
	}
}

// Load returns a revision with its master, as its reviewer sees it.
func (c *Copies) Load(tx *store.Tx, rev ledger.Revision) (merge.Copy, error) {
	if known, ok := c.loaded.Get(c.loadKey(rev)); ok {
		return known, nil
	}
	var master *page.Page
	if rev.Master != 0 {
		source := rev.Source(tx)
		var err error
		if master, err = c.source(tx, source); err != nil {
			return merge.Copy{}, err
		}
		if source.Hash == rev.Hash && source.Master == 0 && !rev.Opaque && path.Ext(source.Path) == path.Ext(rev.Path) { // as a new copy is made
			c.cachePage(c.key(rev.Path, rev.Hash), master.Renamed(rev.Path[1:]))
		}
	}
	p, err := c.Page(tx, rev)
	if err != nil {
		return merge.Copy{}, err
	}
	lineage, _ := lineages.GetOnce(tx, store.ID(rev.ID))
	restored := merge.Restore(master, p, lineage)
	c.cacheCopy(rev, restored)
	return restored, nil
}

// Origins returns who worded each segment of a revision, without reading its page.
func (c *Copies) Origins(tx *store.Tx, id ledger.RevisionID) []merge.Origin {
	lineage, _ := lineages.GetOnce(tx, store.ID(id))
	return lineage.Segments
}

// source returns a revision that copies are made from. A parent's is cut into segments as its own master has it.
func (c *Copies) source(tx *store.Tx, rev ledger.Revision) (*page.Page, error) {
	if rev.Master == 0 {
		return c.Page(tx, rev)
	}
	parent, err := c.Load(tx, rev)
	return parent.Page, err
}

func (c *Copies) loadKey(rev ledger.Revision) loadKey {
	return loadKey{rev.ID, rev.Time.UnixNano(), c.setup.Settings()}
}

func (c *Copies) cacheCopy(rev ledger.Revision, loaded merge.Copy) {
	if len(loaded.Page.Source) <= largestCached && !rev.Opaque {
		c.cachePage(c.key(rev.Path, rev.Hash), loaded.Page)
		c.loaded.Add(c.loadKey(rev), loaded)
	}
}

// Forget makes room where a revision will hardly be asked for again soon. Each page that is kept slows the collector.
func (c *Copies) Forget(rev ledger.Revision) {
	c.parsed.Remove(c.key(rev.Path, rev.Hash))
	c.loaded.Remove(c.loadKey(rev))
}

// Target describes the copy that p is to be.
func (c *Copies) Target(p ledger.Page) merge.Target {
	settings := c.setup.Settings()
	region, _ := settings.Region(p.Region)
	return merge.Target{
		Name: strings.TrimPrefix(p.Path, "/"), Language: region.Language, Link: settings.Link(p.Region),
		Relocate: func(master string, pointer page.Pointer) page.Pointer {
			return settings.Relocate("/"+master, p.Region, pointer)
		},
		MoveClaims: settings.MoveClaims,
	}
}

// WasMaster reports whether a page that is a copy now has had no revision since it was a master.
func WasMaster(tx *store.Tx, p ledger.Page) bool {
	return p.Head != 0 && store.Bucket(lineages).Get(tx, store.ID(p.Head)) == nil
}
