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

// A HeldBy is what keeps a campaign held although every region has approved it.
type HeldBy struct {
	Campaign string `json:"campaign"`
	Why      string `json:"why"`            // what one of its pages waits for
	Page     PageID `json:"page,omitempty"` // that it waits for, if there is one
}

const heldBy store.Table[HeldBy] = "ledger.heldBy"

// GetHeldBy returns what keeps an approved campaign held, or the zero value.
func GetHeldBy(tx *store.Tx, campaign string) HeldBy {
	h, _ := heldBy.Get(tx, store.Name(campaign))
	return h
}

// PutHeldBy stores what keeps an approved campaign held. With no Why, it says that nothing does.
func PutHeldBy(tx *store.Tx, h HeldBy) {
	switch was := GetHeldBy(tx, h.Campaign); {
	case h.Why != "" && h != was:
		heldBy.Put(tx, store.Name(h.Campaign), h)
	case h.Why == "" && was.Why != "":
		heldBy.Delete(tx, store.Name(h.Campaign))
	}
}

// HeldThoughApproved yields the campaigns that something other than their own reviews keeps held.
func HeldThoughApproved(tx *store.Tx) iter.Seq[HeldBy] { return heldBy.Scan(tx, nil) }
