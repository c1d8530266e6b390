package links

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
)

// A View is a site's pages in one transaction, each at its newest revision.
// Its cost follows the links of the page that it is asked about, and not the site's size.
type View struct {
	resolver
	tx       *store.Tx
	root     string
	copies   *rollout.Copies
	byName   map[[2]string][]entry
	versions map[ledger.RevisionID]version
	withGone bool // it also has the pages that were deleted
}

// NewView returns a view under the settings in force.
func NewView(tx *store.Tx, s *setup.Loader, copies *rollout.Copies) *View {
	return &View{resolver: resolver{s.Settings()}, tx: tx, root: s.Root(), copies: copies, byName: map[[2]string][]entry{}, versions: map[ledger.RevisionID]version{}}
}

// A version is a revision, read. Its Page is nil if it is none, or cannot be read.
type version struct {
	entry
	*page.Page
}

// ids returns the ids of its page, sorted.
func (ver version) ids() []string { return idsOf(ver.Page) }

var idsOf = page.Memo((*page.Page).IDs)

func (v *View) read(p ledger.Page, id ledger.RevisionID) version {
	if _, known := v.versions[id]; !known || id == 0 {
		v.versions[id] = v.parse(p, id)
	}
	return v.versions[id]
}

func (v *View) parse(p ledger.Page, id ledger.RevisionID) version {
	rev := ledger.GetRevision(v.tx, id)
	out := version{entry: entry{ID: p.ID, Path: cmp.Or(rev.Path, p.Path), Region: p.Region}}
	if _, family := ledger.Locate(v.Settings, rev.Path); family == "" {
		return out
	}
	if parsed, err := v.copies.Page(v.tx, rev); err == nil {
		served := v.Serving(rev.Path, parsed)
		out.Page, out.Address, out.Redirects = parsed, served.Address, served.Redirects
	}
	return out
}

// live returns the version of a page that is in force.
func (v *View) live(p ledger.Page) version {
	if l := ledger.GetLive(v.tx, p.ID); l.IsLive() {
		return v.read(p, l.Current.Revision)
	}
	return version{}
}

func (ver version) pointers() []page.Pointer {
	if ver.Page == nil {
		return nil
	}
	return ver.Pointers()
}

func (ver version) hasID(id string) bool {
	if id == "" || ver.Page == nil {
		return id == ""
	}
	_, found := slices.BinarySearch(ver.ids(), id)
	return found
}

func (v *View) page(id ledger.PageID) ledger.Page {
	p, _ := ledger.GetPage(v.tx, id)
	return p
}

// exists reports whether a page has a file, or is still live without one.
func (v *View) exists(p ledger.Page) bool {
	return p.Head != 0 && (!p.Gone || v.withGone || ledger.GetLive(v.tx, p.ID).IsLive())
}

func (v *View) atPath(path string) (entry, bool) {
	p, ok := ledger.PageAt(v.tx, path)
	return entry{ID: p.ID, Path: p.Path, Region: p.Region}, ok && p.Path == path && v.exists(p)
}

func (v *View) named(region, name string) []entry {
	found, known := v.byName[[2]string{region, name}]
	if known {
		return found
	}
	for p := range ledger.Named(v.tx, region, name) {
		if v.exists(p) {
			found = append(found, v.read(p, p.Head).entry)
		}
	}
	v.byName[[2]string{region, name}] = found
	return found
}

// Repair leads a copy's links to the ids that the region's other pages have
// for their headings, where those are not the master's, as in an adopted page.
func (v *View) Repair(p ledger.Page, c merge.Copy) merge.Copy {
	from := entry{ID: p.ID, Path: p.Path, Region: p.Region, Address: v.Serving(p.Path, c.Page).Address}
	idsIn := map[ledger.PageID]func(string) string{}
	return c.WithFragments(func(pointer page.Pointer) string {
		to, ok := v.follow(v, from, pointer)
		if !ok || to.Region == "" {
			return ""
		}
		if idsIn[to.ID] == nil && to.ID == p.ID {
			idsIn[to.ID] = c.IDFor()
		} else if idsIn[to.ID] == nil {
			target, err := v.copies.Load(v.tx, ledger.GetRevision(v.tx, v.page(to.ID).Head))
			if err != nil {
				return ""
			}
			idsIn[to.ID] = target.IDFor()
		}
		return idsIn[to.ID](pointer.Fragment)
	})
}
