package local

import (
	"context"
	"errors"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/export"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

var errRemoteExport = errors.New("to export the site, run signoff on the site's own machine")

// PlanExport implements [desk.Exports].
func (d *Desk) PlanExport(ctx context.Context, r desk.ExportRequest) (desk.ExportPlan, error) {
	if d.Remote {
		return desk.ExportPlan{}, errRemoteExport
	}
	config, err := d.Setup.Reload()
	if err != nil {
		return desk.ExportPlan{}, err
	}
	return export.Planner{Root: d.Root, DB: d.DB, Settings: config.Settings, Copies: d.Copies, Publisher: d.Publisher}.Plan(ctx, r)
}

// StoredBytes implements [desk.Exports].
func (d *Desk) StoredBytes(_ context.Context, hashes []string) ([][]byte, error) {
	if d.Remote {
		return nil, errRemoteExport
	}
	const enough = 8 << 20
	return read(d, func(tx *store.Tx) (all [][]byte, _ error) {
		size := 0
		for _, hash := range hashes {
			if !ledger.HasBytes(tx, disk.Hash(hash)) {
				return nil, errors.New("a master was saved meanwhile")
			}
			data, err := ledger.GetBytes(tx, disk.Hash(hash))
			all, size = append(all, data), size+len(data)
			if err != nil || size >= enough {
				return all, err
			}
		}
		return all, nil
	})
}
