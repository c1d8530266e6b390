package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/publish"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/whole"
	"github.com/signoff/signoff/internal/yamlfile"
)

// A written file is the result of a command that makes one.
type written struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

func (a *app) backup() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write a consistent copy of the store, even while the site runs",
		Long: "Writes a consistent copy of .signoff/state.db. To restore it, stop signoff, put the copy in that place,\n" +
			"and run \"signoff sync\" and \"signoff verify\".",
		Example: "  signoff backup /backups/state.db",
		Args:    takes(1, 1),
		RunE: a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
			if err := a.mayWrite(args[0]); err != nil {
				return err
			}
			name, err := d.Backup(ctx)
			if err != nil {
				return err
			}
			defer os.Remove(name)
			out, err := copyFile(name, args[0])
			if err != nil {
				return err
			}
			return report(a, out, func() { a.say("Wrote %s (%s).", out.File, byteSize(out.Bytes)) })
		}),
	}
}

// mayWrite keeps a file that the command line names out of the store's folder and the live site.
func (a *app) mayWrite(name string) error {
	own := []string{filepath.Join(a.dir, site.StateDir)}
	if s, err := site.Load(a.dir); err == nil { // broken settings must not stop a backup
		for _, agent := range s.Agents {
			if agent.Type == site.Directory {
				own = append(own, publish.Folder(a.dir, agent))
			}
		}
	}
	dir, err := filepath.Abs(name)
	for err == nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		here, _ := os.Stat(dir)
		for _, folder := range own {
			if there, _ := os.Stat(folder); os.SameFile(here, there) {
				return fmt.Errorf("%s is in %s, which only signoff writes; name a file elsewhere", name, filepath.Base(folder))
			}
		}
	}
	return err
}

func copyFile(from, to string) (written, error) {
	f, err := os.Open(from)
	if err != nil {
		return written{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return written{}, err
	}
	return written{to, info.Size()}, whole.Write(to, info.Mode().Perm(), func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}

func byteSize(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%d kB", (n+999)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}

func (a *app) purge() *cobra.Command {
	var r desk.PurgeRequest
	var age string
	cmd := &cobra.Command{
		Use:   "purge",
		Short: "Remove ended instances and jobs, and give the space back",
		Long: "Removes ended instances and, without --state or --model, ended jobs. The history, every revision\n" +
			"and who approved what all stay.",
		Example: "  signoff purge --dry-run\n  signoff purge --older-than 7d --state aborted",
		Args:    takes(0, 0),
	}
	state := choose(cmd, "state", "only instances that are", engine.Completed, engine.Aborted)
	cmd.Flags().StringVar(&age, "older-than", "30d", "only what ended this `long` ago, or longer; 0s for all")
	cmd.Flags().StringVar(&r.Model, "model", "", "only instances of this `model`")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "count, and remove nothing")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if r.OlderThan, err = yamlfile.ParseDuration(age); err != nil {
			return fmt.Errorf("--older-than: %w", err)
		}
		return nil
	}
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, _ []string) error {
		r.State = state.value
		p, err := d.Purge(ctx, r)
		if err != nil {
			return err
		}
		return report(a, p, func() {
			if what := count(p.Instances, "instance") + " and " + count(p.Jobs, "job"); r.DryRun {
				a.say("Would remove %s.", what)
			} else {
				a.say("Removed %s; the store went from %s to %s.", what, byteSize(p.BytesBefore), byteSize(p.BytesAfter))
			}
		})
	})
	return cmd
}
