package local

import (
	"context"
	"errors"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// Snooze implements [desk.Triage]. A change to the page ends its item, and so the snooze.
func (d *Desk) Snooze(ctx context.Context, s desk.Snoozing) ([]desk.Outcome, error) {
	return d.applyToItems(ctx, s.Items, func(tx *store.Tx, c ledger.Card) error {
		if r := d.mayActOn(tx, c); r != nil {
			return r
		}
		switch {
		case s.Until == nil:
			delete(c.Snoozes, d.Person)
		case !d.isAssigned(tx, c):
			return refuse(desk.Forbidden, "it is in the inbox of %s, and not in yours", c.Item.Assignee)
		case !s.Until.After(tx.Now()):
			return errors.New("that time has passed; give one to come, such as 2h or tomorrow")
		case s.Until.Sub(tx.Now()) > desk.MaxSnooze:
			return errors.New("an item can be snoozed for a year at most; give an earlier time")
		case c.Snoozes == nil:
			c.Snoozes = map[string]time.Time{d.Person: *s.Until}
		default:
			c.Snoozes[d.Person] = *s.Until
		}
		ledger.PutCard(tx, c)
		return nil
	})
}
