package intake

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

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
