package ledger

import (
	"iter"
	"reflect"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// A Campaign is what has happened to a campaign as a whole.
type Campaign struct {
	// Launched is set once its hold is over. Later corrections go live one by one.
	Launched bool `json:"launched,omitempty"`
	// Announced is set while it is live everywhere, and people have been told.
	Announced bool `json:"announced,omitempty"`
	// The times that an admin has given it, if any.
	GoesLive  *Move `json:"goesLive,omitempty"`
	ComesDown *Move `json:"comesDown,omitempty"`
}

// A Move is a time for all of a campaign's pages, including those that are approved later.
type Move struct {
	// To is as it was written, since each page reads it in its own zone, as of Said.
	To   string    `json:"to"`
	Said time.Time `json:"said"`
	// Replaces has the dates that the pages had then. Any other is newer, and stands.
	Replaces []string `json:"replaces,omitempty"`
}

const campaignStates store.Table[Campaign] = "ledger.campaignStates"

// GetCampaign returns a campaign's record.
func GetCampaign(tx *store.Tx, id string) Campaign {
	c, _ := campaignStates.Get(tx, store.Name(id))
	return c
}

// PutCampaign sets a campaign's record.
func PutCampaign(tx *store.Tx, id string, c Campaign) {
	if !reflect.DeepEqual(c, GetCampaign(tx, id)) {
		campaignStates.Put(tx, store.Name(id), c)
	}
}

// heldBy has, for each held campaign that every region has approved, what one of its pages still waits for.
const heldBy store.Bucket = "ledger.heldBy"

// GetHeldBy returns what keeps an approved campaign held, or "".
func GetHeldBy(tx *store.Tx, id string) string { return string(heldBy.Get(tx, store.Name(id))) }

// SetHeldBy sets or, with an empty cause, clears what keeps an approved campaign held.
func SetHeldBy(tx *store.Tx, id, cause string) {
	if cause != "" {
		heldBy.Put(tx, store.Name(id), []byte(cause))
	} else if GetHeldBy(tx, id) != "" {
		heldBy.Delete(tx, store.Name(id))
	}
}

// HeldThoughApproved yields the campaigns that something other than a review keeps held.
func HeldThoughApproved(tx *store.Tx) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range heldBy.Scan(tx, nil) {
			if id, _ := key.CutName(); !yield(id) {
				return
			}
		}
	}
}
