package intake

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/merge"
)

const (
	// alike is the share of its segments that a master keeps if it is moved and edited at once.
	alike = 0.6
	// maxComparisons bounds the search for such masters. Past it only unchanged ones are found.
	maxComparisons = 20_000
)

// findMoves pairs new masters with those that have vanished. It looks for
// these itself, since a watcher reports a removal later than an arrival.
func (ps *pass) findMoves() error {
	if !ps.site.Started || ps.adopt != nil {
		return nil
	}
	err := ps.DB.View(func(tx *store.Tx) error {
		var arrivals []string
		for _, name := range slices.Sorted(maps.Keys(ps.touched)) {
			if files := ps.touched[name][""]; len(files) == 1 && files[0].fault == nil && ledger.GetMaster(tx, name).Head == 0 {
				arrivals = append(arrivals, name)
			}
		}
		if len(arrivals) > 0 {
			ps.pair(tx, arrivals, ps.vanished(tx))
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
	return ps.gather(left)
}

func (ps *pass) vanished(tx *store.Tx) (masters []ledger.Page) {
	for name := range ledger.Masters(tx) {
		if _, err := ps.folder.Stat(name); errors.Is(err, fs.ErrNotExist) {
			if p, _ := ledger.PageAt(tx, name); p.Head != 0 && p.Family != "" && len(ps.touched[p.Family][""]) == 0 {
				masters = append(masters, p)
			}
		}
	}
	return masters
}

func (ps *pass) pair(tx *store.Tx, arrivals []string, vanished []ledger.Page) {
	heads := map[ledger.PageID]ledger.Revision{}
	for _, p := range vanished {
		heads[p.ID] = ledger.GetRevision(tx, p.Head)
	}
	same := func(f *file, p ledger.Page) float64 {
		switch {
		case heads[p.ID].Hash != f.hash:
			return 0
		case path.Base(p.Path) == path.Base(f.path):
			return 2
		}
		return 1
	}
	similar := func(f *file, p ledger.Page) float64 {
		now, err := ps.Copies.Parse(f.path, f.data)
		was, wasErr := ps.Copies.Page(tx, heads[p.ID])
		if err != nil || wasErr != nil || p.Gone { // next week's page may well resemble last week's
			return 0
		}
		return merge.Similarity(was, now)
	}
	for round, score := range []func(*file, ledger.Page) float64{same, similar} {
		if round > 0 && len(arrivals)*len(vanished) > maxComparisons {
			return
		}
		arrivals = slices.DeleteFunc(arrivals, func(name string) bool {
			best, most := -1, 0.0
			for i, p := range vanished {
				if path.Ext(p.Family) != path.Ext(name) {
					continue
				}
				if s := score(ps.touched[name][""][0], p); s >= alike && s > most {
					best, most = i, s
				}
			}
			if best >= 0 {
				ps.moves[name] = vanished[best].Family
				vanished = slices.Delete(vanished, best, best+1)
			}
			return best >= 0
		})
	}
}

// inherit makes the turn that of old, which followed its master here, unless
// this place is taken or old's file cannot be carried.
func (t *turn) inherit(old ledger.Page, here []*file) {
	there := t.present(t.touched[old.Family][old.Region])
	if old.ID == 0 || !t.p.Gone && t.p.ID != 0 || len(there) > 1 || len(there) == 1 && (len(here) > 0 || there[0].fault != nil) {
		return
	}
	if t.p.ID != 0 { // a page that was once here keeps its history, and gives up the place
		ledger.EditPage(t.tx, t.p.ID, func(p *ledger.Page) { p.Family = "" })
	}
	to := t.p
	t.p = old
	t.p.Family, t.movedFrom = to.Family, old.Path
	switch ext := path.Ext(old.Path); {
	case len(here) > 0:
		t.p.Path = here[0].path
		return
	case ext != path.Ext(t.formerMaster):
		to.Path = strings.TrimSuffix(to.Path, path.Ext(to.Path)) + ext
	}
	if t.file = (&file{path: old.Path}); len(there) == 1 {
		t.file = there[0]
	}
	t.carryTo = to.Path
}

// carry moves the page to its new address. The file at the old one goes once the new one is written.
func (t *turn) carry() {
	p := &t.p
	if p.Disk != "" {
		p.Left = append(p.Left, ledger.Left{Path: p.Path, Hash: p.Disk})
	}
	p.Path, p.Disk = t.carryTo, ""
	if i := slices.IndexFunc(p.Left, func(l ledger.Left) bool { return l.Path == p.Path }); i >= 0 {
		p.Disk, p.Left = p.Left[i].Hash, slices.Delete(p.Left, i, i+1)
	}
}

// present drops the files that moved pages have left, and that are about to be removed.
func (t *turn) present(files []*file) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		p, _ := ledger.PageAt(t.tx, f.path)
		return slices.Contains(p.Left, ledger.Left{Path: f.path, Hash: f.hash})
	})
}
