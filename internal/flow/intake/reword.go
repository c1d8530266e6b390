package intake

import (
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
)

// IsOpen reports whether somebody is being asked about a page's words just now.
func IsOpen(tx *store.Tx, id ledger.PageID) bool {
	cards := slices.Collect(ledger.OpenCards(tx, id))
	return len(cards) > 0 && !slices.ContainsFunc(cards, func(c ledger.Card) bool {
		return c.Item.TakeDown || c.Item.Paused || c.Item.Kind == desk.FailureItem
	})
}

// Reword makes a rewording the page's next revision. Approvals so far are void: an open
// page goes back to its first review, and any other goes on as after a save.
func (e Editor) Reword(tx *store.Tx, p ledger.Page, r plan.Rewording) error {
	if _, err := e.ps.in.Launcher.ConfirmHeld(tx, p.ID); err != nil {
		return err
	}
	open := IsOpen(tx, p.ID)
	err := e.apply(tx, p, func(pl plan.Planner, in plan.Input) ([]plan.Page, error) { return pl.Reword(in, p.Region, r, !open) })
	if err != nil || !open {
		return err
	}
	for _, in := range e.ps.in.Engine.Live(tx, p.ID.Key()) {
		if err := e.ps.in.Engine.Reopen(tx, in.ID, nil, engine.Metadata{inbox.ApprovalStatus: "", inbox.RejectionReason: ""}); err != nil {
			return err
		}
	}
	return nil
}
