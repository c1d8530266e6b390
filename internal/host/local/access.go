package local

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Whoever is at the site's machine can read and change its files, so the rules
// only keep them from slips there. For a remote caller they are the boundary.

func (d *Desk) isAdmin() bool { return d.settings().IsAdmin(d.Person) }

// seesAll reports whether the caller may read everything.
func (d *Desk) seesAll() bool { return !d.Remote || d.isAdmin() || d.settings().IsAuditor(d.Person) }

// mayAct refuses an auditor any change.
func (d *Desk) mayAct() error {
	if d.settings().IsAuditor(d.Person) && !d.isAdmin() {
		return fmt.Errorf("%s is an auditor, who may read everything and change nothing", d.Person)
	}
	return nil
}

func (d *Desk) mustBeAdmin(to string) error {
	if d.isAdmin() {
		return nil
	}
	remedy := fmt.Sprintf("; use --as with an admin's name, or add %s to groups.%s in %s", d.Person, site.Admins, site.File)
	if d.Remote {
		remedy = ""
	}
	return fmt.Errorf("only an admin may %s, and %s is not one%s", to, d.Person, remedy)
}

// mayOperate is for what anyone at the machine could bring about by saving a file.
func (d *Desk) mayOperate(to string) error {
	if d.Remote {
		return d.mustBeAdmin(to)
	}
	return d.mayAct()
}

// names returns all that an item can be assigned to and be the caller's: their
// own name, their groups, and the same of those whom they stand in for.
func (d *Desk) names(tx *store.Tx) (names []string) {
	for _, person := range ledger.Represented(tx, d.Person) {
		names = append(names, d.settings().Names(person)...)
	}
	return names
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// has reports whether a card is in the caller's own inbox.
func (d *Desk) has(tx *store.Tx, c ledger.Card) bool { return overlap(c.Assignees, d.names(tx)) }

// sees reports whether the caller may read a page. The default approvers read
// every one, since each region's overdue reviews come to them.
func (d *Desk) sees(tx *store.Tx, p ledger.Page) bool {
	return d.seesAll() || slices.Contains(d.names(tx), site.DefaultApprovers) || d.owns(tx, p)
}

// owns reports whether a page is of the caller's region, they wrote it, or they are asked about it.
func (d *Desk) owns(tx *store.Tx, p ledger.Page) bool {
	names := d.names(tx)
	region, _ := d.settings().Region(p.Region)
	if overlap(names, slices.Concat(region.Approvers, region.Translators)) {
		return true
	}
	for c := range ledger.OpenCards(tx, p.ID) {
		if p.ID != 0 && overlap(c.Assignees, names) {
			return true
		}
	}
	return p.Head != 0 && d.Notifier.Author(tx, ledger.GetRevision(tx, p.Head)) == d.Person
}

// mayNameSelf keeps a remote caller from making themselves the reviewer of another region's page.
func (d *Desk) mayNameSelf(tx *store.Tx, p ledger.Page, metadata map[string]string) error {
	region, _ := d.settings().Region(p.Region)
	names := d.names(tx)
	if !d.Remote || d.isAdmin() || p.IsMaster() || overlap(names, region.Approvers) {
		return nil
	}
	for key, value := range metadata {
		if overlap(engine.List(value), names) {
			return fmt.Errorf("you do not approve for %s, so %s may not name you; name its reviewers", p.Region, key)
		}
	}
	return nil
}
