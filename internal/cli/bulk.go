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
	"github.com/signoff/signoff/internal/exchange/pathlist"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/termsafe"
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
func (a *app) readPaths(args []string, listFile string, fromJob bool) (rows []desk.JobRow, source string, err error) {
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
			rows = append(rows, desk.JobRow{Row: i + 1, Page: arg})
		}
		return rows, "", nil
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
		rows = append(rows, desk.JobRow{Row: row.Row, Sheet: row.Sheet, Page: row.Path})
	}
	return rows, source, err
}

// sitePathTest accepts a path that starts with something in the site's folder, or is one of AEM's.
func (a *app) sitePathTest() func(string) bool {
	root, _ := filepath.Abs(a.dir)
	entries, _ := os.ReadDir(a.dir) // opening the site says what is wrong with it
	settings, _ := site.Load(a.dir) // likewise
	return func(path string) bool {
		if settings != nil {
			if _, isNode := settings.FileNamed(path); isNode {
				return true
			}
		}
		top, _, below := strings.Cut(strings.TrimLeft(strings.TrimPrefix(path, filepath.ToSlash(root)+"/"), "/"), "/")
		return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == top && e.IsDir() == below })
	}
}

// runJob checks a request, has it confirmed, and waits for its job to end.
func (a *app) runJob(ctx context.Context, d desk.Desk, r desk.JobRequest, yes bool) error {
	first := r
	first.DryRun = r.DryRun || !yes
	started, err := d.StartJob(ctx, first)
	idle := started.ID == "" && countPending(started) == 0
	if err == nil && !r.DryRun && !yes && started.Failed == 0 && !idle {
		err = a.confirm(ctx, started)
		if err == nil {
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
		a.warnOfInstall(started)
		a.warn("Would %s %s; nothing was changed.", r.Kind, plural.Count(countPending(started), "file"))
		if slices.ContainsFunc(started.Rows, func(row desk.JobRow) bool { return row.Result == desk.RowFailed }) {
			return cmp.Or(err, errReported)
		}
		return err
	case idle:
		err := a.reportBriefly(started)
		a.warn("There is nothing to %s.", r.Kind)
		return err
	}
	if _, err := d.AwaitJob(ctx, started.ID); err != nil {
		return fmt.Errorf("job %s: %w", started.ID, err)
	}
	done, err := d.JobReport(ctx, desk.RowQuery{Job: started.ID})
	if err != nil {
		return err
	}
	err = a.reportBriefly(done)
	a.warn("%s", jobSummary(done.Job))
	if done.State != desk.JobDone || done.Note != "" {
		return cmp.Or(err, errReported)
	}
	return err
}

func countPending(report desk.JobReport) int {
	return len(slices.DeleteFunc(slices.Clone(report.Rows), func(row desk.JobRow) bool { return row.Result != desk.RowPending }))
}

func (a *app) refuseRows(checked desk.JobReport) error {
	err := report(a, checked, func() {})
	for _, row := range checked.Rows {
		if row.Result == desk.RowFailed {
			a.warn("%s", joined(": ", joined(", ", checked.Source, rowName(row, "row ")), termsafe.Line(row.Page), row.Detail))
		}
	}
	return cmp.Or(err, fmt.Errorf("%d of %s cannot be used, so nothing was changed", checked.Failed, plural.Count(checked.Total, "row")))
}

func rowName(row desk.JobRow, word string) string {
	return joined(" ", row.Sheet, fmt.Sprint(word, row.Row))
}

// screenful is how many lines about a job's rows a terminal gets unasked.
const screenful = 20

// reportBriefly is reportRows, with a digest where a terminal would get more than a screenful.
func (a *app) reportBriefly(job desk.JobReport) error {
	if a.json || columns(a.out) == 0 || len(job.Rows) <= screenful {
		defer a.warnOfInstall(job)
		return a.reportRows(job)
	}
	how := "--dry-run"
	if job.ID != "" {
		how = fmt.Sprintf(`"signoff jobs %s"`, job.ID)
	}
	a.printLine("%s", summarizeRows(job.Rows, how))
	return nil
}

// summarizeRows has one line for the rows with the same result, failures first. how names the command that lists them all.
func summarizeRows(rows []desk.JobRow, how string) string {
	type outcome struct {
		result desk.Result
		detail string
	}
	var failed, others []desk.JobRow
	alike := map[outcome]int{}
	for _, row := range rows {
		alike[outcome{row.Result, row.Detail}]++
		switch {
		case alike[outcome{row.Result, row.Detail}] > 1:
		case row.Result == desk.RowFailed:
			failed = append(failed, row)
		default:
			others = append(others, row)
		}
	}
	var lines []string
	left := len(rows)
	for _, row := range append(failed, others...) {
		if len(lines) == screenful {
			lines = append(lines, fmt.Sprintf("  and %d more, which %s lists", left, how))
			break
		}
		n := alike[outcome{row.Result, row.Detail}]
		left -= n
		if n > 1 {
			row.Page += fmt.Sprintf(" and %d more", n-1)
		}
		lines = append(lines, fmt.Sprintf("  %-7s  %s", row.Result, termsafe.Line(row.Page+": "+row.Detail)))
	}
	return strings.Join(lines, "\n")
}

// confirm shows what a job would do, and asks.
func (a *app) confirm(ctx context.Context, checked desk.JobReport) error {
	what := fmt.Sprintf("%s %s", checked.Kind, plural.Count(countPending(checked), "file"))
	if !a.canAsk() {
		return fmt.Errorf("this would %s, and there is no terminal to ask on; add --yes, or see the rows with --dry-run", what)
	}
	a.warn("%s", summarizeRows(checked.Rows, "--dry-run"))
	return a.ask(ctx, what)
}

// ask returns an error unless the person at the terminal agrees to something.
func (a *app) ask(ctx context.Context, what string) error {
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

func (a *app) canAsk() bool {
	f, ok := a.in.(*os.File)
	return ok && term.IsTerminal(f.Fd())
}
