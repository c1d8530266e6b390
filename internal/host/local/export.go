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
func (d *Desk) StoredBytes(_ context.Context, hashes []string) (all []desk.Content, _ error) {
	if d.Remote {
		return nil, errRemoteExport
	}
	size := 0
	for _, hash := range hashes {
		content, err := d.readContent(disk.Hash(hash))
		all, size = append(all, content), size+len(content.Data)
		if err != nil || size >= largestAnswer {
			return all, err
		}
	}
	return all, nil
}

// largestAnswer is about how many bytes of files an answer holds.
const largestAnswer = 4 << 20

// readContent returns stored bytes or, if they are many, the name of their file. Either has been checked.
func (d *Desk) readContent(hash disk.Hash) (out desk.Content, err error) {
	out.Revision = string(hash)
	var large *store.Attachment
	err = d.DB.View(func(tx *store.Tx) (err error) {
		if a, ok := tx.Attachment(out.Revision); ok && a.Size > largestAnswer {
			large = &a
		} else if ledger.HasBytes(tx, hash) {
			out.Data, err = ledger.GetBytes(tx, hash)
		} else {
			err = errors.New("a master was saved meanwhile")
		}
		return err
	})
	if err != nil || large == nil {
		return out, err
	}
	if d.Remote {
		return out, errors.New("the file is too large to send; run signoff on the site's own machine")
	}
	file, err := large.Open()
	if err != nil {
		return out, err
	}
	out.File = file.Name()
	return out, file.Close()
}
