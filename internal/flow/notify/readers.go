package notify

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Names returns the assignees that mean a person: their name and their
// groups, and those of everyone whose deputy they are.
func (n *Notifier) Names(tx *store.Tx, person string) (names []string) {
	for _, represented := range ledger.Represented(tx, person) {
		names = append(names, n.setup.Settings().Names(represented)...)
	}
	return names
}

// MayRead reports whether a person may read a page with no access to the site's files.
// The default approvers read every one, since each region's overdue reviews come to them.
func (n *Notifier) MayRead(tx *store.Tx, person string, p ledger.Page) bool {
	settings := n.setup.Settings()
	return settings.IsAdmin(person) || settings.IsAuditor(person) || slices.Contains(n.Names(tx, person), site.DefaultApprovers) || n.Involves(tx, person, p)
}

// Involves reports whether a page is of a person's region, they are asked about it, or they or somebody whom they stand in for wrote it.
func (n *Notifier) Involves(tx *store.Tx, person string, p ledger.Page) bool {
	names := n.Names(tx, person)
	isTheirs := func(name string) bool { return slices.Contains(names, name) }
	region, _ := n.setup.Settings().Region(p.Region)
	if slices.ContainsFunc(slices.Concat(region.Approvers, region.Translators), isTheirs) {
		return true
	}
	for c := range ledger.OpenCards(tx, p.ID) {
		if p.ID != 0 && slices.ContainsFunc(c.Assignees, isTheirs) {
			return true
		}
	}
	return n.IsAuthor(tx, person, p)
}

// IsAuthor reports whether a person wrote a page, or stands in for whoever did.
func (n *Notifier) IsAuthor(tx *store.Tx, person string, p ledger.Page) bool {
	return p.Head != 0 && slices.Contains(ledger.Represented(tx, person), n.Author(tx, ledger.GetRevision(tx, p.Head)))
}
