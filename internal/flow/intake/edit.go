package intake

import (
	"context"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// An Editor changes pages from inside signoff, in transactions that the caller opens.
type Editor struct{ ps *pass }

// Edit calls use with an editor that acts for a person.
func (in *Intake) Edit(ctx context.Context, by desk.Caller, use func(Editor) error) error {
	ps, err := in.begin(ctx, Request{By: by})
	if err != nil {
		return err
	}
	defer ps.disk.Close()
	return use(Editor{ps})
}

// apply plans a change to a page and carries it out.
func (e Editor) apply(tx *store.Tx, p ledger.Page, change planFunc) error {
	if p.Family == "" {
		return fmt.Errorf("%s is no longer in the layout; bring it back in %s", p.Path, site.File)
	}
	if _, err := e.ps.in.Launcher.ConfirmHeld(tx, p.ID); err != nil {
		return err
	}
	return e.ps.applier(tx).applyFamily(familyPlan{input: plan.Input{Family: p.Family}}, change)
}

// Change makes a reviewer's edit the page's next revision. Approvals so far
// are void: each live instance goes back to its first review, and in the
// card's own the editor gets the new item.
func (e Editor) Change(tx *store.Tx, c ledger.Card, edit desk.Edit) error {
	p, _ := ledger.GetPage(tx, c.Page)
	reviewers := func() []string {
		now, _ := ledger.GetPage(tx, c.Page)
		return e.ps.settings.Approvers(now.Region, ledger.GetRevision(tx, now.Head).Language)
	}
	before := reviewers()
	err := e.apply(tx, p, func(pl plan.Planner, in plan.Input) ([]plan.Page, error) {
		plans, err := pl.Edit(in, p.Region, edit)
		if err == nil && edit.Kind == desk.EditRow {
			err = e.checkRights(tx, p, plans)
		}
		return plans, err
	})
	if err != nil {
		return err
	}
	for _, in := range e.ps.in.Engine.Live(tx, p.ID.Key()) {
		var also []string
		if in.ID == c.Instance && slices.Equal(before, reviewers()) {
			also = []string{e.ps.By.Person}
		}
		if err := e.ps.in.Engine.Reopen(tx, in.ID, also, engine.Metadata{inbox.ApprovalStatus: "", inbox.RejectionReason: ""}); err != nil {
			return err
		}
	}
	return nil
}

// ChangeCopy changes how a copy follows its master.
func (e Editor) ChangeCopy(tx *store.Tx, p ledger.Page, action desk.CopyAction) error {
	return e.apply(tx, p, func(pl plan.Planner, in plan.Input) ([]plan.Page, error) { return pl.ChangeCopy(in, p.Region, action) })
}
