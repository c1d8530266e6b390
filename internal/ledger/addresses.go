package ledger

import (
	"iter"
	"strings"

	"github.com/signoff/signoff/engine/store"
)

// occupants has each address that a revision has occupied, and its page's id. It is
// never thinned: it gives candidates, and the reader checks which still have the address.
const occupants store.Bucket = "ledger.addresses"

// IndexAddresses records that a page has had these addresses in the built site.
func IndexAddresses(tx *store.Tx, id PageID, occupied []string) {
	for _, address := range occupied {
		if key := addressKey(address).ID(uint64(id)); occupants.Get(tx, key) == nil {
			occupants.Put(tx, key, nil)
		}
	}
}

// AtAddress yields the pages that may have an address.
func AtAddress(tx *store.Tx, address string) iter.Seq[PageID] {
	return pageIDs(occupants.Scan(tx, addressKey(address)))
}

func addressKey(address string) store.Key {
	const longest = 400
	return store.Name(strings.ReplaceAll(address[:min(len(address), longest)], "\x00", ""))
}
