package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/disk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/pathlist"
	"github.com/signoff/signoff/internal/plain"
)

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
		Example: fmt.Sprintf("  signoff %[1]s --list offers.xlsx --dry-run\n  signoff %[1]s content/fr/sale.md static/terms.pdf\n  signoff %[1]s --yes < paths.txt", kind),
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

func (a *app) canAsk() bool {
	f, ok := a.in.(*os.File)
	return ok && term.IsTerminal(f.Fd())
}

// rows reads the paths from wherever the command line has them.
func (a *app) rows(args []string, listFile string, fromJob bool) (rows []desk.JobRow, source string, err error) {
	name, in := "standard input", a.in
	switch {
	case len(args) > 0 && listFile != "", fromJob && (len(args) > 0 || listFile != ""):
		return nil, "", misuse("give the paths in one way only")
	case len(args) > 0 || fromJob:
		for i, arg := range args {
			rows = append(rows, desk.JobRow{Row: i + 1, Page: "/" + strings.TrimLeft(strings.TrimSpace(arg), "/")})
		}
		return rows, "", nil
	case listFile == "" && a.canAsk():
		return nil, "", misuse("give the paths as arguments, with --list, or on standard input")
	case listFile != "" && listFile != "-":
		f, err := disk.OpenNamed(a.file(listFile))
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

// runJob checks a request, has it confirmed, and sees its job through.
func (a *app) runJob(ctx context.Context, d desk.Desk, r desk.JobRequest, yes bool) error {
	first := r
	first.DryRun = r.DryRun || !yes
	started, err := d.StartJob(ctx, first)
	if err == nil && !r.DryRun && !yes && started.Failed == 0 {
		if err = a.confirm(ctx, started); err == nil {
			started, err = d.StartJob(ctx, r)
		}
	}
	switch {
	case err != nil:
		return err
	case started.Failed > 0:
		return a.refuseRows(started)
	case r.DryRun:
		err := a.reportRows(started)
		a.warn("Would %s %s; nothing was changed.", r.Kind, count(pending(started), "file"))
		return err
	}
	if _, err := d.AwaitJob(ctx, started.ID); err != nil {
		return fmt.Errorf("job %s: %w", started.ID, err)
	}
	done, err := d.JobReport(ctx, desk.RowQuery{Job: started.ID})
	if err != nil {
		return err
	}
	err = a.reportRows(done)
	if a.warn("%s", jobSummary(done.Job)); done.State != desk.JobDone || done.Note != "" {
		return cmp.Or(err, errSaid)
	}
	return err
}

func pending(report desk.JobReport) (n int) {
	for _, row := range report.Rows {
		if row.Result == desk.RowPending {
			n++
		}
	}
	return n
}

func (a *app) refuseRows(checked desk.JobReport) error {
	err := report(a, checked, func() {})
	for _, row := range checked.Rows {
		if row.Result == desk.RowFailed {
			a.warn("%s", joined(": ", joined(", ", checked.Source, rowName(row, "row ")), plain.Line(row.Page), row.Detail))
		}
	}
	return cmp.Or(err, fmt.Errorf("%d of %s cannot be used, so nothing was changed", checked.Failed, count(checked.Total, "row")))
}

func rowName(row desk.JobRow, word string) string {
	return joined(" ", row.Sheet, fmt.Sprint(word, row.Row))
}

// confirm shows what a job would do, one line for each kind of thing, and asks.
func (a *app) confirm(ctx context.Context, checked desk.JobReport) error {
	what := fmt.Sprintf("%s %s", checked.Kind, count(pending(checked), "file"))
	if !a.canAsk() {
		return fmt.Errorf("this would %s, and there is no terminal to ask on; add --yes, or see the rows with --dry-run", what)
	}
	var firsts []desk.JobRow
	alike := map[string]int{}
	for _, row := range checked.Rows {
		if alike[row.Detail]++; alike[row.Detail] == 1 {
			firsts = append(firsts, row)
		}
	}
	for _, row := range firsts {
		if more := alike[row.Detail] - 1; more > 0 {
			row.Page += fmt.Sprintf(" and %d more", more)
		}
		a.warn("  %s: %s", row.Page, row.Detail)
	}
	fmt.Fprintf(a.err, "%s%s? [y/N] ", strings.ToUpper(what[:1]), what[1:])
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.in).ReadString('\n') // no answer is no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was changed")
}
