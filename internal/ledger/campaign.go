package ledger

import "github.com/signoff/signoff/engine/store"

// A Campaign is what has happened to a campaign as a whole.
type Campaign struct {
	// Launched is set once its hold is over. Later corrections go live one by one.
	Launched bool `json:"launched,omitempty"`
	// Announced is set while it is live everywhere, and people have been told.
	Announced bool `json:"announced,omitempty"`
}

const campaignStates store.Table[Campaign] = "ledger.campaignStates"

// GetCampaign returns a campaign's record.
func GetCampaign(tx *store.Tx, id string) Campaign {
	c, _ := campaignStates.Get(tx, store.Name(id))
	return c
}

// PutCampaign sets a campaign's record.
func PutCampaign(tx *store.Tx, id string, c Campaign) {
	if c != GetCampaign(tx, id) {
		campaignStates.Put(tx, store.Name(id), c)
	}
}
