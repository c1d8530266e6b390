package intake

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

// An end is a master at one end of a possible move.
type end struct {
	family, path string
	hash         disk.Hash
	// page is nil if only the same bytes make a move. That is so for a master
	// whose deletion is on record: next week's page may well resemble last week's.
	page *page.Page
	// displaced is the other master that an arrival's address last had, if any.
	displaced *page.Page
}

// findMoves pairs new masters with those that have vanished. It looks for
// these itself, since a watcher reports a removal later than an arrival.
func (ps *pass) findMoves() error {
	if !ps.site.Started || ps.adopt != nil {
		return nil
	}
	err := ps.in.DB.View(func(tx *store.Tx) error {
		arrivals := ps.arrivals(tx)
		if len(arrivals) == 0 {
			return nil
		}
		for to, from := range pairMoves(arrivals, ps.vanished(tx)) {
			switch {
			case to.displaced == nil:
				ps.moves[to.family] = from.family
			case from.page != nil && likeness(to.page, from.page) >= likeness(to.page, to.displaced):
				ps.replaced[to.family] = from.family
			}
		}
		return nil
	})
	if err != nil || len(ps.moves) == 0 {
		return err
	}
	left := slices.Collect(maps.Values(ps.moves))
	for _, name := range left {
		ps.touch(name)
	}
	return ps.readFamilies(left)
}

func likeness(a, b *page.Page) float64 {
	return merge.NewSketch("", a).Likeness(merge.NewSketch("", b))
}

// arrivals returns the masters that may have come from another address.
func (ps *pass) arrivals(tx *store.Tx) (ends []*end) {
	for family, files := range ps.touched {
		if len(files[""]) != 1 || files[""][0].Fault != nil {
			continue
		}
		f, known := files[""][0], ledger.GetMaster(tx, family)
		head := ledger.GetRevision(tx, known.Head)
		if head.Hash == f.Hash {
			continue
		}
		e := &end{family: family, path: f.Path, hash: f.Hash}
		e.page, _ = ps.in.Copies.Parse(f.Path, f.Data) // its plan says why it cannot be read
		if head.ID != 0 {
			e.displaced, _ = ps.in.Copies.Page(tx, head)
			if e.page == nil || e.displaced == nil || !known.Gone && !isOverwritten(e.displaced, e.page) {
				continue
			}
		}
		ends = append(ends, e)
	}
	return ends
}

// isOverwritten reports whether a save is another page, and no edit: it keeps none of the segments.
func isOverwritten(was, now *page.Page) bool {
	return len(now.Segments) > 0 && merge.Similarity(was, now) == 0 && likeness(was, now) < merge.Alike
}

// vanished returns the masters that have no file.
func (ps *pass) vanished(tx *store.Tx) (ends []*end) {
	for name := range ledger.Masters(tx) {
		if !ps.disk.isGone(name) {
			continue
		}
		p, _ := ledger.PageAt(tx, name)
		if p.Head == 0 || p.Family == "" || p.IsPlain() || len(ps.touched[p.Family][""]) > 0 {
			continue
		}
		head := ledger.GetRevision(tx, p.Head)
		e := &end{family: p.Family, path: p.Path, hash: head.Hash}
		if !p.Gone {
			e.page, _ = ps.in.Copies.Page(tx, head)
		}
		ends = append(ends, e)
	}
	return ends
}

// pairMoves returns the vanished master that each arrival was, if any.
func pairMoves(arrivals, vanished []*end) map[*end]*end {
	m := moves{arrivals: arrivals, vanished: vanished, from: map[*end]*end{}, taken: map[*end]bool{}}
	for _, ends := range [][]*end{arrivals, vanished} {
		slices.SortFunc(ends, func(a, b *end) int { return cmp.Compare(a.path, b.path) })
	}
	m.pairWithin(
		func(e *end) string { return path.Ext(e.family) + string(e.hash) },
		func(e *end) merge.Sketch { return merge.NewSketch(e.path, nil) })
	m.pairWithin(
		func(e *end) string {
			if e.page == nil {
				return ""
			}
			return path.Ext(e.family)
		},
		func(e *end) merge.Sketch { return merge.NewSketch(e.path, e.page) })
	m.pairByFolder()
	return m.from
}

type moves struct {
	arrivals, vanished []*end
	from               map[*end]*end // by arrival
	taken              map[*end]bool // both ends of each pair
}

func (m moves) pair(to, from *end) {
	m.from[to], m.taken[to], m.taken[from] = from, true, true
}

// pairWithin pairs the free ends that are of one group. The group "" is left out.
func (m moves) pairWithin(groupOf func(*end) string, sketch func(*end) merge.Sketch) {
	grouped := func(ends []*end) map[string][]*end {
		groups := map[string][]*end{}
		for _, e := range ends {
			if group := groupOf(e); group != "" && !m.taken[e] {
				groups[group] = append(groups[group], e)
			}
		}
		return groups
	}
	olds := grouped(m.vanished)
	for group, news := range grouped(m.arrivals) {
		if len(olds[group]) == 0 {
			continue
		}
		for to, from := range merge.Predecessors(lists.Map(news, sketch), lists.Map(olds[group], sketch)) {
			m.pair(news[to], olds[group][from])
		}
	}
}

// pairByFolder pairs the masters that went with their neighbours and kept their names, however much they changed.
func (m moves) pairByFolder() {
	formerly := map[string]string{} // by new folder
	for _, to := range m.arrivals {
		if from := m.from[to]; from != nil {
			noteMovedFolders(formerly, to.path, from.path)
		}
	}
	free := map[string]*end{}
	for _, e := range m.vanished {
		if e.page != nil {
			free[e.path] = e
		}
	}
	for _, to := range m.arrivals {
		for dir := path.Dir(to.path); dir != "/" && !m.taken[to] && to.displaced == nil; dir = path.Dir(dir) {
			was, moved := formerly[dir]
			if from := free[path.Join(was, to.path[len(dir):])]; moved && from != nil && !m.taken[from] {
				m.pair(to, from)
			}
		}
	}
}
