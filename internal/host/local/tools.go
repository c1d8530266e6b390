package local

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/jobs"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

func (d *Desk) mayUseTools(to string) error {
	if d.Remote {
		return fmt.Errorf("to %s, run signoff on the site's own machine", to)
	}
	if _, err := d.Setup.Reload(); err != nil {
		return err
	}
	return d.mustBeAdmin(to)
}

// StartJob implements [desk.Tools].
func (d *Desk) StartJob(ctx context.Context, r desk.JobRequest) (desk.JobReport, error) {
	if err := d.mayUseTools(string(r.Kind) + " files"); err != nil {
		return desk.JobReport{}, err
	}
	return d.startJob(ctx, r)
}

func (d *Desk) startJob(ctx context.Context, r desk.JobRequest) (desk.JobReport, error) {
	// A repeated request is answered first, since its own job may have made its rows invalid.
	j, err := read(d, func(tx *store.Tx) (desk.Job, error) {
		started, _ := findReceipt[desk.Job](ctx, tx)
		return started, nil
	})
	if err != nil || j.ID != "" {
		return desk.JobReport{Job: j, Rows: []desk.JobRow{}}, err
	}
	draft, err := d.Runner.Draft(r, d.Caller)
	if err != nil {
		return desk.JobReport{}, err
	}
	defer draft.Close()
	report := draft.Report()
	if r.DryRun || report.Failed > 0 {
		return report, nil
	}
	if err := draft.Ready(ctx); err != nil {
		return desk.JobReport{}, err
	}
	j, err = writeOnce(ctx, d, func(tx *store.Tx) (desk.Job, error) { return d.Runner.Start(tx, draft), nil })
	return desk.JobReport{Job: j, Rows: []desk.JobRow{}}, err
}

// Backup implements [desk.Tools].
func (d *Desk) Backup(context.Context) (out desk.Backup, err error) {
	if err := d.mayUseTools("back up the store"); err != nil {
		return out, err
	}
	dir := filepath.Join(d.Root, site.StateDir)
	info, err := os.Stat(filepath.Join(dir, "state.db"))
	if err != nil {
		return out, err
	}
	out.File = filepath.Join(dir, "backup-"+rand.Text()+".db")
	err = disk.Write(out.File, info.Mode().Perm(), func(w io.Writer) error {
		lost, err := d.DB.Backup(w)
		if err == nil {
			err = d.DB.View(func(tx *store.Tx) error { lost = append(lost, ledger.CheckBytes(tx)...); return nil })
		}
		out.Lost = lists.Map(lost, error.Error)
		return err
	})
	if err != nil {
		return out, err
	}
	if err := d.DB.Update(d.Recorder.CountBackup); err != nil {
		return out, errors.Join(err, os.Remove(out.File))
	}
	return out, nil
}

// purgedAtOnce keeps a transaction short enough for a decision not to wait for it.
const purgedAtOnce = 256

// Purge implements [desk.Tools].
func (d *Desk) Purge(ctx context.Context, r desk.PurgeRequest) (out desk.Purge, err error) {
	if err := d.mayUseTools("purge"); err != nil {
		return out, err
	}
	by := time.Now().Add(-r.OlderThan)
	ids, err := read(d, func(tx *store.Tx) (ids []engine.InstanceID, err error) {
		if r.Model != "" {
			_, err = d.Setup.Current().Model(r.Model)
		}
		for in := range d.Engine.Instances(tx) {
			if in.Model == r.Model { // its file may be gone
				err = nil
			}
			if in.Parent == 0 && in.State.Ended() && !in.Ended.After(by) &&
				(r.State == "" || strings.EqualFold(r.State, string(in.State))) && (r.Model == "" || r.Model == in.Model) {
				ids = append(ids, in.ID)
			}
		}
		return ids, err
	})
	out.Instances = len(ids)
	if err == nil && r.State == "" && r.Model == "" {
		out.Jobs, err = d.Runner.Purge(by, r.DryRun)
	}
	if err != nil || r.DryRun {
		return out, err
	}
	for some := range slices.Chunk(ids, purgedAtOnce) {
		err := d.DB.Update(func(tx *store.Tx) error {
			for _, id := range some {
				if _, there := d.Engine.Instance(tx, id); !there {
					continue
				}
				if err := d.Engine.Purge(tx, id); err != nil {
					return err
				}
			}
			if some[0] == ids[0] {
				ledger.Log(tx, ledger.Entry{
					Event: "purged", Actor: d.Person, Account: d.Account,
					Comment: fmt.Sprintf("instances that ended by %s: %d", by.Format(time.RFC3339), len(ids)),
				})
			}
			return ctx.Err()
		})
		if err != nil {
			return out, err
		}
	}
	if err := d.DB.Update(func(tx *store.Tx) error { d.Engine.PurgeModels(tx); return nil }); err != nil {
		return out, err
	}
	if err := d.DB.View(d.removeAbandonedCopies); err != nil {
		return out, err
	}
	unused, err := d.DB.Sweep()
	if err != nil {
		return out, err
	}
	out.BytesBefore, out.BytesAfter, err = d.DB.Compact()
	out.BytesBefore += unused
	return out, err
}

// removeAbandonedCopies removes the copies that a backup or an install left beside the store when it was killed.
func (d *Desk) removeAbandonedCopies(tx *store.Tx) error {
	const abandoned = 24 * time.Hour
	dir := filepath.Join(d.Root, site.StateDir)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		info, statErr := entry.Info()
		if statErr == nil && workingCopy.MatchString(name) && time.Since(info.ModTime()) > abandoned && !jobs.Needs(tx, name) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

var workingCopy = regexp.MustCompile(`^(backup|install|\.signoff(-[0-9a-f]{16})?)-[A-Z2-7]{26}(\.db|\.zip)?$`)
