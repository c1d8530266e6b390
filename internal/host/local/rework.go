package local

import (
	"context"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/ledger"
)

// signRework addresses a signed rejection to the page's translator, or says why that cannot be.
func (d *Desk) signRework(tx *store.Tx, c ledger.Card, made engine.Decision, signature *ledger.Signature) error {
	if !slices.Contains(c.Item.Rejects, made.Route) && made.Set[inbox.ApprovalStatus] != rejected {
		return refuse(desk.Invalid, "only a rejection goes back to the translator")
	}
	signature.ToTranslator = true
	return d.Translator.CheckRework(tx, c, *signature)
}

// Owed implements [desk.Costs].
func (d *Desk) Owed(_ context.Context, region string) ([]desk.Owed, error) {
	if err := d.checkRegion(region); err != nil {
		return nil, err
	}
	return read(d, func(tx *store.Tx) ([]desk.Owed, error) {
		return d.Translator.Owed(tx, func(p ledger.Page) bool { return (region == "" || p.Region == region) && d.canRead(tx, p) })
	})
}
