package ledger

import (
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

// The lanes of package wording. Tasks of the first have its name as their topic too.
const (
	FixLane      = "fixes"
	GlossaryLane = "glossary"
)

const spreads store.Table[desk.Spread] = "ledger.spreads"

// GetSpread returns how far an approved revision's corrections have gone, and whether it had any.
func GetSpread(tx *store.Tx, id RevisionID) (desk.Spread, bool) { return spreads.Get(tx, store.ID(id)) }

// StartSpread notes that a revision's corrections are on their way.
func StartSpread(tx *store.Tx, id RevisionID) { spreads.Put(tx, store.ID(id), desk.Spread{}) }

// AddSpread counts more pages for a revision.
func AddSpread(tx *store.Tx, id RevisionID, more desk.Spread) {
	was, _ := GetSpread(tx, id)
	spreads.Put(tx, store.ID(id), desk.Spread{Reached: was.Reached + more.Reached, Offered: was.Offered + more.Offered})
}
