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
	return n.readsAll(tx, person) || n.Involves(tx, person, p)
}

func (n *Notifier) readsAll(tx *store.Tx, person string) bool {
	settings := n.setup.Settings()
	return settings.IsAdmin(person) || settings.IsAuditor(person) || slices.Contains(n.Names(tx, person), site.DefaultApprovers)
}

// A Reader answers [Notifier.MayRead] for one person and many pages, with no look at the store.
type Reader struct {
	All                         bool
	regions, names, represented []string
}

// ReaderOf returns a person's Reader.
func (n *Notifier) ReaderOf(tx *store.Tx, person string) Reader {
	r := Reader{All: n.readsAll(tx, person), names: n.Names(tx, person), represented: ledger.Represented(tx, person)}
	for _, region := range n.setup.Settings().Regions {
		if r.isAmong(region.Approvers) || r.isAmong(region.Translators) {
			r.regions = append(r.regions, region.Name)
		}
	}
	return r
}

func (r Reader) isAmong(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(r.names, name) })
}

// Reads reports whether the person may read a page, given its open items' assignees and its author.
func (r Reader) Reads(region string, assignees []string, author string) bool {
	return r.All || slices.Contains(r.regions, region) || r.isAmong(assignees) || slices.Contains(r.represented, author)
}

// Involves reports whether a page is of a person's region, they are asked about it, or they or somebody whom they stand in for wrote it.
// To be asked about a set is to be asked about its members, and a set involves those whom all its members do.
func (n *Notifier) Involves(tx *store.Tx, person string, p ledger.Page) bool {
	names := n.Names(tx, person)
	isTheirs := func(name string) bool { return slices.Contains(names, name) }
	region, _ := n.setup.Settings().Region(p.Region)
	if slices.ContainsFunc(slices.Concat(region.Approvers, region.Translators), isTheirs) {
		return true
	}
	for _, id := range append(ledger.SetsOf(tx, p.ID), p.ID) {
		for c := range ledger.OpenCards(tx, id) {
			if id != 0 && slices.ContainsFunc(c.Assignees, isTheirs) {
				return true
			}
		}
	}
	isOthers := func(id ledger.PageID) bool {
		member, _ := ledger.GetPage(tx, id)
		return !n.Involves(tx, person, member)
	}
	return n.IsAuthor(tx, person, p) || p.IsSet() && !slices.ContainsFunc(p.Members, isOthers)
}

// IsAuthor reports whether a person wrote a page, or stands in for whoever did.
func (n *Notifier) IsAuthor(tx *store.Tx, person string, p ledger.Page) bool {
	return p.Head != 0 && slices.Contains(ledger.Represented(tx, person), n.Author(tx, ledger.GetRevision(tx, p.Head)))
}
