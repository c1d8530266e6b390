package links

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/text/lists"
)

// Dead returns each pointer of a live page that leads nowhere, by page and line. It never returns nil.
func Dead(db *store.DB, s *setup.Loader, copies *rollout.Copies) ([]desk.DeadLink, error) {
	dead := []desk.DeadLink{}
	var fresh map[ledger.PageID]outline
	err := db.View(func(tx *store.Tx) error {
		site := newSurvey(NewView(tx, s, copies))
		for _, from := range site.sources {
			for _, p := range site.outlines[from.ID].Pointers {
				if link, isDead := site.check(from, p); isDead {
					dead = append(dead, link)
				}
			}
		}
		fresh = site.fresh
		return nil
	})
	if len(fresh) > 0 {
		_ = db.Update(func(tx *store.Tx) error { // without them, the next survey is only slower
			for id, o := range fresh {
				outlines.Put(tx, store.ID(id), o)
			}
			return nil
		})
	}
	slices.SortStableFunc(dead, func(a, b desk.DeadLink) int { return cmp.Compare(a.Page, b.Page) })
	return slices.Compact(dead), err
}

// A survey is the catalog of the site as it is built.
type survey struct {
	heads, ever *View // ever has the deleted pages too
	files
	sources         []entry // the live pages
	byPath          map[string]entry
	byName          map[[2]string][]entry
	byAddress       map[string]entry
	outlines, fresh map[ledger.PageID]outline
	listings        map[string]bool // the addresses above pages, and the first folders of taxonomies
	others          *others         // nil until it is needed
}

func newSurvey(v *View) *survey {
	ever := *v
	ever.withGone, ever.byName = true, map[[2]string][]entry{}
	s := &survey{
		heads: v, ever: &ever, files: v.newFiles(nil), byPath: map[string]entry{}, byName: map[[2]string][]entry{}, byAddress: map[string]entry{},
		outlines: map[ledger.PageID]outline{}, fresh: map[ledger.PageID]outline{}, listings: map[string]bool{},
	}
	for p := range ledger.Pages(v.tx) {
		l := ledger.GetLive(v.tx, p.ID)
		switch {
		case l.IsLive():
			s.add(p, ledger.GetRevision(v.tx, l.Current.Revision), true)
		case p.IsMaster() && !v.PublishMaster && !p.Gone && p.Head != 0: // it reaches the site by another way
			if head := ledger.GetRevision(v.tx, p.Head); !head.Draft {
				s.add(p, head, false)
			}
		}
	}
	return s
}

func (s *survey) add(p ledger.Page, rev ledger.Revision, isLive bool) {
	for _, pin := range rev.Pins() {
		if pin.Hash != "" || !p.IsMaster() {
			s.pinned[pin.Path] = s.pinned[pin.Path] || pin.Hash != ""
		}
	}
	if _, family := ledger.Locate(s.Settings, rev.Path); family == "" {
		s.pinned[rev.Path] = true
		return
	}
	o, _ := outlines.Get(s.heads.tx, store.ID(p.ID))
	if o.Stamp != s.heads.stamp(rev) {
		o = s.heads.outline(p, rev)
		s.fresh[p.ID] = o
	}
	e := entry{p.ID, rev.Path, p.Region, o.Address, o.Redirects}
	s.outlines[p.ID], s.byPath[e.Path] = o, e
	if isLive {
		s.sources = append(s.sources, e)
	}
	for _, name := range lists.Distinct([]string{ledger.LastName(e.Path), ledger.LastName(e.Address)}) {
		s.byName[[2]string{e.Region, name}] = append(s.byName[[2]string{e.Region, name}], e)
	}
	for _, from := range e.Redirects {
		if _, taken := s.byAddress[addressKey(from)]; !taken {
			s.byAddress[addressKey(from)] = e
		}
	}
	if e.Address != "" {
		s.byAddress[addressKey(e.Address)] = e
		for dir := path.Dir(addressKey(e.Address)); !s.listings[dir]; dir = path.Dir(dir) {
			s.listings[dir] = true
		}
	}
	for _, key := range o.Lists {
		s.listings[key] = true
	}
}

func (s *survey) atPath(path string) (entry, bool) {
	e, ok := s.byPath[path]
	return e, ok
}

func (s *survey) named(region, name string) []entry { return s.byName[[2]string{region, name}] }

// find returns the page that a pointer shows a reader, which may be a master.
func (s *survey) find(from entry, p page.Pointer) (entry, bool) {
	var keys []string
	if isAddress(p) && p.Path != "" {
		keys = s.addresses(from, p.Path)
	}
	for _, key := range keys {
		if e, ok := s.byAddress[key]; ok {
			return e, true
		}
	}
	if e, ok := s.follow(s, from, p); ok || !s.fallsBack(p) {
		return e, ok
	}
	for _, key := range keys {
		_, rest := s.cutRegion(key)
		for _, key := range []string{rest, path.Join(s.Project.Base, "/", s.Project.Language, strings.TrimPrefix(rest, s.Project.Base))} {
			if e, ok := s.byAddress[key]; ok {
				return e, true
			}
		}
	}
	place, _ := s.Locate(from.Path)
	return s.follow(s, entry{Path: s.MasterPath(place)}, p)
}

func (s *survey) check(from entry, p page.Pointer) (link desk.DeadLink, isDead bool) {
	link = desk.DeadLink{Page: from.Path, Line: p.Line, Address: p.String(), Kind: desk.DeadPage}
	if to, ok := s.find(from, p); ok {
		link.Kind, link.Reason = desk.DeadAnchor, to.Path[1:]+" has no such heading"
		return link, s.lacksID(to, p.Fragment)
	}
	if s.hasFile(from, p) || s.isMade(from, p) {
		return link, false
	}
	if to, known := s.heads.follow(s.heads, from, p); known {
		link.Reason, link.Fatal = to.Path[1:]+" is not live", s.isFatal(p)
		return link, true
	}
	if s.isKeptByAEM(from, p) {
		return link, false
	}
	if s.others == nil {
		s.others = findOthers(s.files)
	}
	switch {
	case p.Form == page.AssetPointer:
		link.Kind, link.Reason = desk.DeadPicture, "no such file is live"
	case isAddress(p):
		link.Reason = "nothing is live at that address"
	default:
		link.Reason, link.Fatal = "no such file is live", s.isFatal(p) && s.isMeantForPage(from, p)
	}
	return link, !s.others.serve(from, p)
}

// isMeantForPage reports whether a pointer names a page that was deleted, or would find one if it were the master's.
func (s *survey) isMeantForPage(from entry, p page.Pointer) bool {
	place, _ := s.Locate(from.Path)
	_, own := s.follow(s.ever, from, p)
	_, masters := s.follow(s.ever, entry{Path: s.MasterPath(place)}, p)
	return own || masters
}

func (s *survey) lacksID(in entry, id string) bool {
	has := func(e entry) bool {
		_, found := slices.BinarySearch(s.outlines[e.ID].IDs, id)
		return found
	}
	if id == "" || has(in) || s.outlines[in.ID].mayMake(id) || isStockID(id) || s.IsNodePage(in.Path) { // whose components make their own ids
		return false
	}
	place, _ := s.Locate(in.Path)
	return !s.outlines[in.ID].MoreIDs || has(s.byPath[s.MasterPath(place)])
}

// isMade reports whether the generator makes what a pointer leads to, with no file for it.
func (s *survey) isMade(from entry, p page.Pointer) bool {
	var keys []string
	switch {
	case p.Form == page.RefPointer && !page.Supported(p.Path):
		keys = []string{path.Join(s.Project.Base, "/", from.Region, p.Path), path.Join(s.Project.Base, "/", s.Project.Language, p.Path)}
	case p.Form == page.RefPointer:
		_, known := s.regionOfLanguage("", p.Language)
		return !known
	case isAddress(p) || p.Form == page.AssetPointer:
		if keys = s.addresses(from, p.Path); keys == nil && isAddress(p) {
			return true // a partial's relative link starts from whichever page includes it
		}
	}
	return slices.ContainsFunc(keys, func(key string) bool {
		_, rest := s.cutRegion(path.Join("/", strings.TrimPrefix(key, s.Project.Base)))
		first, _, _ := strings.Cut(rest[1:], "/")
		isListing := s.Generator.Links.Lists && (s.listings[key] || s.listings[first] || s.Project.File == "" && s.listings[rest])
		return rest == "/" || isListing && p.Form != page.AssetPointer || s.Generator.Links.Makes().MatchString(rest)
	})
}
