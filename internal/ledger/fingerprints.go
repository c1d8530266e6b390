package ledger

import (
	"bytes"
	"hash/maphash"
	"iter"

	"github.com/signoff/signoff/engine/store"
)

var printSeed = maphash.MakeSeed()

// Fingerprints yields every family, in order, with a number that changes when the record of one of its pages,
// what is live of it, its faults or its open cards do. It decodes nothing. The numbers hold within one process.
func Fingerprints(tx *store.Tx) iter.Seq2[string, uint64] {
	var byPage []uint64
	add := func(id uint64, record []byte) {
		byPage = append(byPage, make([]uint64, max(int(id)+1-len(byPage), 0))...)
		byPage[id] = byPage[id]*31 + maphash.Bytes(printSeed, record)
	}
	for _, table := range []store.Bucket{store.Bucket(pages), store.Bucket(lives), store.Bucket(faults)} {
		for key, record := range table.Scan(tx, nil) {
			add(key.LastID(), record)
		}
	}
	for key := range openCards.Scan(tx, nil) {
		id, card := key.CutID()
		add(id, store.Bucket(cards).Get(tx, card))
	}
	return func(yield func(string, uint64) bool) {
		family, sum := "", uint64(0)
		for key := range families.Scan(tx, nil) {
			if name := key[:len(key)-9]; string(name) != family {
				if family != "" && !yield(family, sum) {
					return
				}
				family, sum = string(name), 0
			}
			sum = sum*31 + byPage[key.LastID()]
		}
		if family != "" {
			yield(family, sum)
		}
	}
}

// WaitingForOthers yields the pages that have a release which waits for another page.
func WaitingForOthers(tx *store.Tx) iter.Seq[Page] {
	return func(yield func(Page) bool) {
		for key, record := range store.Bucket(lives).Scan(tx, nil) {
			if !bytes.Contains(record, []byte(`"due":{`)) { // they are few, so the others are not decoded
				continue
			}
			if p, ok := pages.Get(tx, key); ok && !yield(p) {
				return
			}
		}
	}
}

// Fold drops letter case and accents, as a filter does.
func Fold(s string) string { return fold(s) }
