package ledger

import (
	"time"

	"github.com/signoff/signoff/engine/store"
)

// Nudged is the event of a reminder that somebody has sent to a page's holders.
const Nudged Event = "nudged"

// Nudges has the time at which each person was last nudged about one page.
type Nudges map[string]time.Time

const nudges store.Table[Nudges] = "ledger.nudges"

// GetNudges returns a page's nudges, in a map that may be written to.
func GetNudges(tx *store.Tx, id PageID) Nudges {
	if n, ok := nudges.Get(tx, store.ID(id)); ok {
		return n
	}
	return Nudges{}
}

// PutNudges stores a page's nudges.
func PutNudges(tx *store.Tx, id PageID, n Nudges) { nudges.Put(tx, store.ID(id), n) }
