// Package ledger is the site's own record: pages, their revisions and
// releases, the inbox, notices and the history. It outlives workflow
// instances. It only stores and indexes, and must not know why anything
// changes, nor change a file of the site.
package ledger

import "github.com/signoff/signoff/engine/store"

// System is the actor of what signoff does by itself.
const System = "signoff"

// Site is what is known of the site as a whole.
type Site struct {
	// Started is set once the pages that were there first have been accounted for.
	Started bool `json:"started,omitempty"`
	// Upgraded is set from an upgrade until a scan has accounted for the plain files that were there.
	Upgraded bool `json:"upgraded,omitempty"`
	// Ungrouped is set from an upgrade until the open items have been compared with their pages' approvals.
	Ungrouped bool `json:"ungrouped,omitempty"`
	// Hold says why changes on disk are not being taken in, with the remedy.
	Hold string `json:"hold,omitempty"`
	// Burst is set if the hold waits for an admin.
	Burst bool `json:"burst,omitempty"`
	// Setup stands for the settings and workflows that every page was last measured against.
	Setup string `json:"setup,omitempty"`
	// Assets are the settings' asset folders at that time.
	Assets string `json:"assets,omitempty"`
	// Reading stands for how pages were cut into segments at that time.
	Reading string `json:"reading,omitempty"`
}

const sites store.Table[Site] = "ledger.site"

// GetSite returns the site's record.
func GetSite(tx *store.Tx) Site {
	s, _ := sites.Get(tx, store.Name("site"))
	return s
}

// EditSite changes the site's record.
func EditSite(tx *store.Tx, edit func(*Site)) {
	was := GetSite(tx)
	s := was
	edit(&s)
	if s != was {
		sites.Put(tx, store.Name("site"), s)
	}
}
