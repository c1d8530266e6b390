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

func (a *app) bulkCommands() []*cobra.Command {
	return []*cobra.Command{
		a.bulk(desk.PublishJob, "Put a list of pages and files live, regional ones as last approved"),
		a.bulk(desk.UnpublishJob, "Take a list of pages and files down"),
		a.bulk(desk.DeleteJob, "Take a list of pages and files down, and delete them"),
		a.bulk(desk.RestoreJob, "Bring back files that were deleted or replaced"),
	}
}

func (a *app) bulk(kind desk.JobKind, help string) *cobra.Command {
	r := desk.JobRequest{Kind: kind}
	var listFile string
	var yes bool
	cmd := &cobra.Command{
		Use:     string(kind) + " [PAGE...]",
		Short:   help,
		Long:    help + ". For admins.\nThe paths are arguments, lines on standard input, or a list. All are checked first, and if any is bad nothing changes.",
		Example: fmt.Sprintf("  signoff %[1]s %[2]s --dry-run\n  signoff %[1]s --list offers.xlsx\n  signoff %[1]s --yes < paths.txt", kind, exampleMaster),
		RunE: a.run(func(ctx context.Context, args []string) (err error) {
			relaxGC()
			if r.Rows, r.Source, err = a.readPaths(args, listFile, r.From != ""); err != nil {
				return err
			}
			return a.open(ctx, host.Options{}, func(site *host.Site) error {
				return a.runJob(ctx, watched{site.Desk(a.caller()), a}, r, yes)
			})
		}),
	}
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

// readPaths reads the paths from wherever the command line has them.
func (a *app) readPaths(args []string, listFile string, fromJob bool) (readPaths []desk.JobRow, source string, err error) {
	name, in := "standard input", a.in
	switch {
	case len(args) > 0 && listFile != "", fromJob && (len(args) > 0 || listFile != ""):
		return nil, "", newUsageError("give the paths in one way only")
	case len(args) > 0 || fromJob:
		for i, arg := range args {
			arg = strings.TrimSpace(arg)
			if !strings.Contains(arg, "://") {
				arg = "/" + strings.TrimLeft(arg, "/")
			}
			readPaths = append(readPaths, desk.JobRow{Row: i + 1, Page: arg})
		}
		return readPaths, "", nil
	case listFile == "" && a.canAsk():
		return nil, "", newUsageError("give the paths as arguments, with --list, or on standard input")
	case listFile != "" && listFile != "-":
		found, err := a.findExisting(listFile)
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
	read, err := pathlist.Read(name, in, a.sitePathTest())
	for _, row := range read {
		readPaths = append(readPaths, desk.JobRow{Row: row.Row, Sheet: row.Sheet, Page: row.Path})
	}
	return readPaths, source, err
}

// sitePathTest accepts a path that starts with something in the site's folder.
func (a *app) sitePathTest() func(string) bool {
	root, _ := filepath.Abs(a.dir)
	entries, _ := os.ReadDir(a.dir) // opening the site says what is wrong with it
	return func(path string) bool {
		top, _, below := strings.Cut(strings.TrimLeft(strings.TrimPrefix(path, filepath.ToSlash(root)+"/"), "/"), "/")
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == top && e.IsDir() == below })
	}
}
