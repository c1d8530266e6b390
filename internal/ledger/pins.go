package ledger

import (
	"iter"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/disk"
)

// Pins returns what a revision shows, in the form of [Release.Pins].
func (r Revision) Pins() []Asset {
	pins := slices.Clone(r.Assets)
	for _, path := range r.Absent {
		pins = append(pins, Asset{Path: path})
	}
	return pins
}

// Each pin of a release in force is in one of the first two indexes, by path, hash and page.
const (
	firmPins     store.Bucket = "ledger.firmPins"     // the page has no release that is due
	yieldingPins store.Bucket = "ledger.yieldingPins" // it has one
	duePins      store.Bucket = "ledger.duePins"      // those of due releases, by path and page
)

func pinKey(pin Asset) store.Key { return store.Name(pin.Path).Name(string(pin.Hash)) }

func (l Live) pinIndex() store.Bucket {
	if l.Due != nil {
		return yieldingPins
	}
	return firmPins
}

func (l Live) duePaths() (paths []string) {
	if l.Due != nil {
		for _, pin := range slices.Concat(l.Due.Pins, l.Due.Files, l.Due.Gated) {
			paths = append(paths, pin.Path)
		}
		for _, need := range l.Due.Needs {
			paths = append(paths, need.Path)
		}
		if l.Due.Set.Page != 0 {
			paths = append(paths, SetPath(l.Due.Set.Page))
		}
	}
	return paths
}

func reindexPins(tx *store.Tx, was, now Live) {
	reindex(tx, duePins, now.Page, was.duePaths(), now.duePaths())
	if was.pinIndex() == now.pinIndex() && slices.Equal(was.Pins(), now.Pins()) {
		return
	}
	for _, pin := range was.Pins() {
		was.pinIndex().Delete(tx, pinKey(pin).ID(uint64(now.Page)))
	}
	for _, pin := range now.Pins() {
		now.pinIndex().Put(tx, pinKey(pin).ID(uint64(now.Page)), nil)
	}
}

// Pinning yields the live regional pages that show this very version of a file.
func Pinning(tx *store.Tx, pin Asset) iter.Seq[PageID] {
	return func(yield func(PageID) bool) {
		for _, index := range []store.Bucket{firmPins, yieldingPins} {
			for id := range pageIDs(index.Scan(tx, pinKey(pin))) {
				if !yield(id) {
					return
				}
			}
		}
	}
}

// Opposing yields the live regional pages that show another version of a file,
// with that version's hash. Pages that have a due release come last.
func Opposing(tx *store.Tx, pin Asset) iter.Seq2[PageID, disk.Hash] {
	return func(yield func(PageID, disk.Hash) bool) {
		for _, index := range []store.Bucket{firmPins, yieldingPins} {
			// Thousands of pages may show the same version, so its keys are passed over with one seek.
			for _, from := range []store.Key{store.Name(pin.Path), pinKey(pin).ID(1<<64 - 1)} {
				for key := range index.From(tx, from) {
					path, rest := key.CutName()
					hash, _ := rest.CutName()
					if path != pin.Path || len(from) == len(path)+1 && disk.Hash(hash) >= pin.Hash {
						break
					}
					if !yield(PageID(key.LastID()), disk.Hash(hash)) {
						return
					}
				}
			}
		}
	}
}

// Awaiting returns the pages whose due release shows a file, needs the page there, or goes with the set of that name.
func Awaiting(tx *store.Tx, path string) []PageID {
	return slices.Collect(pageIDs(duePins.Scan(tx, store.Name(path))))
}
