package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/pathlist"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/sys/disk"
)

const exampleMaster = "content/mysite/en/campaigns/summer-sale.md"

func (a *app) bulk(kind desk.JobKind) *cobra.Command {
	r := desk.JobRequest{Kind: kind}
	var listFile string
	var yes bool
	cmd := &cobra.Command{
		Use: string(kind) + " [PAGE...]",
		Short: map[desk.JobKind]string{
			desk.PublishJob:   "Put a list of pages and files live, regional ones as last approved",
			desk.UnpublishJob: "Take a list of pages and files down",
			desk.DeleteJob:    "Take a list of pages and files down, and delete them",
			desk.RestoreJob:   "Bring back files that were deleted or replaced",
		}[kind],
		Example: fmt.Sprintf("  signoff %[1]s %[2]s --dry-run\n  signoff %[1]s --list offers.xlsx\n  signoff %[1]s --yes < paths.txt", kind, exampleMaster),
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			collectLess()
			if r.Rows, r.Source, err = a.rows(args, listFile, r.From != ""); err != nil {
				return err
			}
			return a.open(ctx, host.Options{}, func(site *host.Site) error {
				return a.runJob(ctx, watched{site.Desk(a.caller()), a}, r, yes)
			})
		}),
	}
	cmd.Long = cmd.Short + ". For admins.\nThe paths are arguments, lines on standard input, or a list. All are checked first, and if any is bad nothing changes."
	cmd.Flags().StringVar(&listFile, "list", "", "read the paths from this `file`: text, CSV or .xlsx")
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "say what each row would do, and change nothing")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask first")
	if kind == desk.RestoreJob {
		cmd.Flags().StringVar((*string)(&r.From), "job", "", "all that the job with this `id` deleted or replaced")
	} else {
		cmd.Flags().StringVar(&r.Agent, "agent", "", "only at this `agent`")
	}
	return cmd
}

// rows reads the paths from wherever the command line has them.
func (a *app) rows(args []string, listFile string, fromJob bool) (rows []desk.JobRow, source string, err error) {
	name, in := "standard input", a.in
	switch {
	case len(args) > 0 && listFile != "", fromJob && (len(args) > 0 || listFile != ""):
		return nil, "", misuse("give the paths in one way only")
	case len(args) > 0 || fromJob:
		for i, arg := range args {
			arg = strings.TrimSpace(arg)
			if !strings.Contains(arg, "://") {
				arg = "/" + strings.TrimLeft(arg, "/")
			}
			rows = append(rows, desk.JobRow{Row: i + 1, Page: arg})
		}
		return rows, "", nil
	case listFile == "" && a.canAsk():
		return nil, "", misuse("give the paths as arguments, with --list, or on standard input")
	case listFile != "" && listFile != "-":
		found, err := a.existing(listFile)
		if err != nil {
			return nil, "", err
		}
		f, err := disk.OpenNamed(found)
		if err != nil {
			return nil, "", err
		}
		defer f.Close()
		name, in, source = listFile, f, filepath.Base(listFile)
	}
	read, err := pathlist.Read(name, in, a.couldHave())
	for _, row := range read {
		rows = append(rows, desk.JobRow{Row: row.Row, Sheet: row.Sheet, Page: row.Path})
	}
	return rows, source, err
}

// couldHave accepts a path that starts with something in the site's folder.
func (a *app) couldHave() func(string) bool {
	root, _ := filepath.Abs(a.dir)
	entries, _ := os.ReadDir(a.dir) // opening the site says what is wrong with it
	return func(path string) bool {
		top, _, below := strings.Cut(strings.TrimLeft(strings.TrimPrefix(path, filepath.ToSlash(root)+"/"), "/"), "/")
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == top && e.IsDir() == below })
	}
}
