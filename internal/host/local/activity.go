package local

import (
	"context"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/board"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Activity implements [desk.Reports].
func (d *Desk) Activity(_ context.Context, q desk.ActivityQuery) (desk.Activity, error) {
	scope, err := read(d, func(tx *store.Tx) (board.Scope, error) { return d.scope(tx), nil })
	if err != nil {
		return desk.Activity{}, err
	}
	return d.census.Activity(d.source(), scope, q.Limit)
}

// scope is the pages that the caller may read, less those that they are only asked about.
func (d *Desk) scope(tx *store.Tx) board.Scope {
	names := d.assigneeNames(tx)
	scope := board.Scope{All: d.canReadAll() || slices.Contains(names, site.DefaultApprovers), Authors: ledger.Represented(tx, d.Person)}
	for _, region := range d.settings().Regions {
		if overlap(names, slices.Concat(region.Approvers, region.Translators)) {
			scope.Regions = append(scope.Regions, region.Name)
		}
	}
	return scope
}
