package rollout

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/ledger"
)

// occupied returns the addresses of a page's newest revision, and of those that are live or wait to be.
func (c *Copies) occupied(tx *store.Tx, id ledger.PageID) (addresses []string) {
	var revisions []ledger.RevisionID
	if p, _ := ledger.GetPage(tx, id); !p.Gone && p.Retired == "" {
		revisions = append(revisions, p.Head)
	}
	live := ledger.GetLive(tx, id)
	for _, r := range live.Releases() {
		revisions = append(revisions, r.Revision)
	}
	for _, revision := range slices.Compact(revisions) {
		if revision == 0 {
			continue
		}
		if parsed, err := c.Page(tx, ledger.GetRevision(tx, revision)); err == nil { // what cannot be read is reported as its page's fault
			addresses = append(addresses, c.setup.Settings().Occupied(parsed)...)
		}
	}
	return addresses
}

// IndexAddresses records a page's addresses under new settings, or a new config of the generator.
func (c *Copies) IndexAddresses(tx *store.Tx, id ledger.PageID) {
	ledger.IndexAddresses(tx, id, c.occupied(tx, id))
}

// Clashes returns the addresses of a page, as parsed, that another page has too.
func (c *Copies) Clashes(tx *store.Tx, id ledger.PageID, parsed *page.Page) (clashes []review.Clash) {
	for _, address := range c.setup.Settings().Occupied(parsed) {
		for other := range ledger.AtAddress(tx, address) {
			if other != id && slices.Contains(c.occupied(tx, other), address) {
				p, _ := ledger.GetPage(tx, other)
				clashes = append(clashes, review.Clash{Address: address, Page: p.Path[1:]})
				break
			}
		}
	}
	return clashes
}
