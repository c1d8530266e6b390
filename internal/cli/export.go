package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/export"
	"github.com/signoff/signoff/internal/text/plural"
)

func (a *app) export() *cobra.Command {
	var r desk.ExportRequest
	cmd := newCommand("export DIR", takes(1, 1), "Write the site as it is to be built, with only what is live", "export ../build")
	cmd.Long = "Writes the repository's files into a folder, with what is live in place of the working content.\n" +
		"The folder must be new, empty or an earlier export; whatever else was put into an export is removed."
	cmd.Flags().StringVar(&r.Agent, "agent", "", "only what is live at the agent with this `name`")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (result desk.Export, err error) {
		if args[0] == "" || args[0] == "-" {
			return result, newUsageError("name a folder for the export")
		}
		r.Dir, err = filepath.Abs(args[0])
		if err == nil {
			result, err = export.Write(ctx, d, r)
		}
		if err != nil {
			return result, fmt.Errorf("export to %s: %w", args[0], err)
		}
		return result, nil
	}, func(e desk.Export) error {
		return report(a, e, func() {
			for _, left := range e.LeftOut {
				a.printLine("left out %s: %s", left.Path, left.Reason)
			}
			a.printLine("Exported %s, %d of them live: %d written, %d removed. Build %s.", plural.Count(e.Files, "file"), e.Live, e.Written, e.Removed, e.Site)
		})
	})
	return cmd
}
