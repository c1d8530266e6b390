package ledger

import (
	"slices"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

// Shown is what a person last had before them of one page.
type Shown struct {
	Revision RevisionID `json:"revision"`
	// The rest describes the item, and is zero if the page had none.
	Item     engine.ItemID `json:"item,omitempty"`
	Kind     desk.ItemKind `json:"kind,omitempty"`
	TakeDown bool          `json:"takeDown,omitempty"`
	Opened   time.Time     `json:"opened,omitzero"`
	// Newest is the last item that the site had opened by then, of any page.
	Newest engine.ItemID `json:"newest,omitempty"`
}

const lastShown store.Table[Shown] = "ledger.shown"

// GetShown returns what a person was last shown of a page, and whether they were shown anything.
func GetShown(tx *store.Tx, page PageID, person string) (Shown, bool) {
	return lastShown.Get(tx, store.ID(page).Name(person))
}

// PutShown replaces what a person was last shown of a page.
func PutShown(tx *store.Tx, page PageID, person string, s Shown) {
	lastShown.Put(tx, store.ID(page).Name(person), s)
}

// Matches reports whether a card asks the same question about the same revision.
func (s Shown) Matches(tx *store.Tx, c Card) bool {
	if s.TakeDown != c.Item.TakeDown || s.Item != 0 && s.Kind != c.Item.Kind {
		return false
	}
	was, now := GetRevision(tx, s.Revision), GetRevision(tx, c.Revision)
	if was.CountsAs() == now.CountsAs() {
		return true
	}
	// A change that was taken back leaves a new revision with the old content.
	sameMaster := GetRevision(tx, was.Master).Hash == GetRevision(tx, now.Master).Hash
	return sameMaster && was.Hash == now.Hash && was.Path == now.Path && slices.Equal(was.Assets, now.Assets)
}

// DecidedBy reports whether a person decided the item, or another that asked the same.
func (s Shown) DecidedBy(tx *store.Tx, person string) bool {
	c, _ := GetCard(tx, s.Item)
	if c.Signature.Actor == person && !c.Listed() && c.Withdrawn == "" {
		return true
	}
	rev := GetRevision(tx, s.Revision)
	verdicts := slices.Concat(rev.Verdicts, GetRevision(tx, rev.SameAs).Verdicts)
	return slices.ContainsFunc(verdicts, func(v Verdict) bool {
		sameQuestion := s.Item == 0 || v.TakeDown == s.TakeDown && v.Time.After(s.Opened)
		return v.Actor == person && sameQuestion
	})
}
