package rollout

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// LastNames returns each [ledger.LastName] that a link to a page may have.
func (c *Copies) LastNames(path string, parsed *page.Page) []string {
	address := c.setup.Settings().Serving(path, parsed).Address
	return lists.Distinct([]string{ledger.LastName(path), ledger.LastName(address), ""})
}

// IDRule returns which of a copy's heading ids must stay. With no known generator
// that is only those that are linked to, so that other pages stay plain.
func (c *Copies) IDRule(tx *store.Tx, p ledger.Page, parsed *page.Page) merge.IDRule {
	rule := merge.IDRule{All: !c.setup.Settings().Generator.Links.Syntax.IsGuess()}
	names := lists.Filter(c.LastNames(p.Path, parsed), func(name string) bool { return ledger.HasMentionedID(tx, p.Region, name) })
	if len(names) > 0 {
		known := map[string]bool{}
		rule.Linked = func(id string) bool {
			if _, asked := known[id]; !asked {
				known[id] = id != "" && slices.ContainsFunc(names, func(name string) bool { return ledger.IsMentioned(tx, p.Region, name, id) })
			}
			return known[id]
		}
	}
	return rule
}

func (c *Copies) indexLinks(tx *store.Tx, p ledger.Page, parsed *page.Page) {
	address := c.setup.Settings().Serving(p.Path, parsed).Address
	ledger.IndexLinks(tx, p, parsed.Pointers(), address)
}
