package local

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Whoever is at the site's machine can read and change its files, so there these
// rules only prevent mistakes. For a remote caller they are the only protection.
// A function named can… answers yes or no; may… and must… return the refusal.

func (d *Desk) isAdmin() bool { return d.settings().IsAdmin(d.Person) }

// canReadAll reports whether the caller may read everything.
func (d *Desk) canReadAll() bool { return !d.Remote || d.isAdmin() || d.settings().IsAuditor(d.Person) }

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

// mayOperate guards what saving a file would also cause. At the machine, it
// refuses only auditors; remotely, all but admins.
func (d *Desk) mayOperate(to string) error {
	if d.Remote {
		return d.mustBeAdmin(to)
	}
	return d.mayAct()
}

// assigneeNames returns the assignees that mean the caller: their name and their
// groups, and those of everyone whose deputy they are.
func (d *Desk) assigneeNames(tx *store.Tx) []string { return d.Notifier.Names(tx, d.Person) }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// isAssigned reports whether a card is in the caller's own inbox.
func (d *Desk) isAssigned(tx *store.Tx, c ledger.Card) bool {
	return overlap(c.Assignees, d.assigneeNames(tx))
}

// canRead reports whether the caller may read a page.
func (d *Desk) canRead(tx *store.Tx, p ledger.Page) bool {
	return !d.Remote || d.Notifier.MayRead(tx, d.Person, p)
}

// isInvolvedIn reports whether a page is of the caller's region, they wrote it, or they are asked about it.
func (d *Desk) isInvolvedIn(tx *store.Tx, p ledger.Page) bool {
	return d.Notifier.Involves(tx, d.Person, p)
}

// mayNameSelf keeps a remote caller from making themselves the reviewer of another region's page.
func (d *Desk) mayNameSelf(tx *store.Tx, p ledger.Page, metadata map[string]string) error {
	region, _ := d.settings().Region(p.Region)
	names := d.assigneeNames(tx)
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
