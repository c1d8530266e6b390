package ledger

import "github.com/signoff/signoff/engine/store"

// familiar has a region, and the sum of each sentence that the region has approved.
const familiar store.Bucket = "ledger.familiar"

func familiarKey(region string, sum []byte) store.Key { return append(store.Name(region), sum...) }

// IsFamiliar reports whether a region has approved a sentence.
func IsFamiliar(tx *store.Tx, region string, sum []byte) bool {
	return familiar.Get(tx, familiarKey(region, sum)) != nil
}

// AddFamiliar records that a region has approved sentences.
func AddFamiliar(tx *store.Tx, region string, sums [][]byte) {
	for _, sum := range sums {
		familiar.Put(tx, familiarKey(region, sum), []byte{1})
	}
}

// DropFamiliar is for sentences whose approval was withdrawn, whichever other pages have them.
func DropFamiliar(tx *store.Tx, region string, sums [][]byte) {
	for _, sum := range sums {
		familiar.Delete(tx, familiarKey(region, sum))
	}
}
