package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

func (a *app) backup() *cobra.Command {
	cmd := newCommand("backup FILE", takes(1, 1), "Write a consistent copy of the store, even while the site runs", "backup state-backup.db")
	cmd.Long = "Writes a consistent copy of the store and its pictures, as one file. To restore it, stop signoff,\n" +
		"copy it to .signoff/state.db, and run \"signoff sync\" and \"signoff verify\"."
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		if err := a.mayWrite(args[0], backupFile); err != nil {
			return err
		}
		made, err := d.Backup(ctx)
		if err != nil {
			return err
		}
		defer os.Remove(made.File)
		if err := a.warnOfLosses(made.Lost, args[0]); err != nil {
			return err
		}
		return a.copyAndReport(made.File, args[0])
	})
	return cmd
}

// warnOfLosses names the files that a backup lacks. The one that it replaces may have them, so that is kept.
func (a *app) warnOfLosses(lost []string, name string) error {
	const most = 5
	if len(lost) == 0 {
		return nil
	}
	for _, line := range lost[:min(len(lost), most)] {
		a.warn("signoff: %s", line)
	}
	a.warn("signoff: the backup lacks %s", plural.Count(len(lost), "stored file"))
	kept := name + ".earlier"
	if _, err := os.Lstat(kept); err == nil {
		return nil
	}
	switch _, err := copyFile(name, kept); {
	case err == nil:
		a.warn("signoff: the backup that it replaces is kept as %s", kept)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return nil
}

func (a *app) purge() *cobra.Command {
	var r desk.PurgeRequest
	var age string
	cmd := newCommand("purge", takes(0, 0), "Remove ended instances and jobs, and give the space back",
		"purge --dry-run", "purge --older-than 7d --state aborted")
	cmd.Long = "Removes ended instances and, without --state or --model, ended jobs. The history, every revision\n" +
		"and who approved what all stay."
	state := addChoiceFlag(cmd, "state", "only instances that are", engine.Completed, engine.Aborted)
	cmd.Flags().StringVar(&age, "older-than", "30d", "only what ended this `long` ago, or longer; 0s for all")
	cmd.Flags().StringVar(&r.Model, "model", "", "only instances of this `model`")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "count, and remove nothing")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if r.OlderThan, err = yamlfile.ParseDuration(age); err != nil {
			return fmt.Errorf("--older-than: %w", err)
		}
		return nil
	}
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) (desk.Purge, error) {
		r.State = state.value
		return d.Purge(ctx, r)
	}, func(p desk.Purge) error {
		return report(a, p, func() {
			if what := plural.Count(p.Instances, "instance") + " and " + plural.Count(p.Jobs, "job"); r.DryRun {
				a.printLine("Would remove %s.", what)
			} else {
				a.printLine("Removed %s; the store went from %s to %s.", what, byteSize(p.BytesBefore), byteSize(p.BytesAfter))
			}
		})
	})
	return cmd
}

// release is set by the linker in a packaged build.
var release string

// Version names the release, or the commit of a build from source.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return release
}

func (a *app) version() *cobra.Command {
	cmd := newCommand("version", takes(0, 0), "Print the version", "version")
	cmd.RunE = a.run(func(context.Context, []string) error {
		result := struct {
			Version string `json:"version"`
		}{Version()}
		return report(a, result, func() { a.printLine("signoff %s", result.Version) })
	})
	return cmd
}
