package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

// checkName refuses a name that the settings lack, or that means only auditors.
func (d *Desk) checkName(name string, allowGroups bool) error {
	s := d.settings()
	known := slices.Sorted(maps.Keys(s.People))
	if allowGroups {
		known = append(known, slices.Sorted(maps.Keys(s.Groups))...)
	}
	if !slices.Contains(known, name) {
		if near := yamlfile.Nearest(name, known); near != "" {
			return fmt.Errorf("%s names no %q; did you mean %q?", site.File, name, near)
		}
		return fmt.Errorf("%s names no %q; add them under people", site.File, name)
	}
	if !slices.ContainsFunc(s.Members([]string{name}), func(person string) bool { return !s.IsAuditor(person) || s.IsAdmin(person) }) {
		return fmt.Errorf("%s stands for nobody who may decide; name somebody else", name)
	}
	return nil
}

// HandOver implements [desk.Workflows].
func (d *Desk) HandOver(ctx context.Context, h desk.Handover) (desk.Outcome, error) {
	if err := desk.CheckComment(h.Comment); err != nil {
		return desk.Outcome{}, err
	}
	outcomes, err := d.applyToItems(ctx, []desk.Ref{h.Item}, d.handOver(h))
	if err != nil {
		return desk.Outcome{}, err
	}
	return outcomes[0], nil
}

func (d *Desk) handOver(h desk.Handover) action {
	return func(tx *store.Tx, c ledger.Card) error {
		if r := d.mayActOn(tx, c); r != nil {
			return r
		}
		if h.To == "" {
			return d.Engine.Back(tx, c.ID, d.Person, h.Comment)
		}
		if err := d.checkName(h.To, true); err != nil {
			return err
		}
		return d.Engine.Delegate(tx, c.ID, d.Person, h.To, h.Comment)
	}
}

// SetAbsence implements [desk.Workflows].
func (d *Desk) SetAbsence(ctx context.Context, a desk.Absence) (_ []desk.Absence, err error) {
	defer d.withholdError(&err)
	if _, err := d.Setup.Reload(); err != nil {
		return nil, err
	}
	a.Person = cmp.Or(a.Person, d.Person)
	err = d.mayAct()
	if a.Person != d.Person {
		err = d.mustBeAdmin("name a deputy for somebody else")
	}
	if err == nil && a.Deputy != "" {
		err = cmp.Or(d.checkName(a.Person, false), d.checkName(a.Deputy, false))
	}
	if err != nil {
		return nil, err
	}
	return writeOnce(ctx, d, func(tx *store.Tx) ([]desk.Absence, error) {
		entry := ledger.Entry{Event: ledger.Back, Actor: d.Person, Account: d.Account, Comment: a.Person}
		switch {
		case a.Deputy == a.Person:
			return nil, errors.New("nobody is their own deputy; name somebody else")
		case a.Until != nil && !a.Until.After(tx.Now()):
			return nil, errors.New("that day of return has passed; give one to come")
		case a.Deputy != "":
			entry.Event, entry.Comment = ledger.Away, fmt.Sprintf("%s stands in for %s", a.Deputy, a.Person)
			d.Notifier.Deputise(tx, a)
		}
		ledger.PutAbsence(tx, a)
		ledger.Log(tx, entry)
		return slices.DeleteFunc(ledger.Absences(tx), func(other desk.Absence) bool {
			return !d.canReadAll() && other.Person != d.Person && other.Deputy != d.Person
		}), nil
	})
}
