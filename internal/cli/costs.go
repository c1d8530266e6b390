package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
	"github.com/signoff/signoff/internal/text/termsafe"
)

const billHeader = "REPEATED MATCHED CLOSE NEW COST"

func billCells(b desk.Bill) []string {
	return []string{strconv.Itoa(b.Words.Repeated), strconv.Itoa(b.Words.Matched), strconv.Itoa(b.Words.Close), strconv.Itoa(b.Words.New), b.Money()}
}

// printWords lists a dry run's words by language.
func (a *app) printWords(bills []desk.LanguageBill) {
	if len(bills) == 0 {
		return
	}
	if total := desk.Total(bills); len(bills) > 1 {
		bills = append(slices.Clip(bills), desk.LanguageBill{Language: "all", Bill: total})
	}
	a.printLine("")
	table(a.out, tabulate(bills, "WORDS "+billHeader, func(b desk.LanguageBill) []string { return append([]string{b.Language}, billCells(b.Bill)...) }, termsafe.Line))
}

func (a *app) report() *cobra.Command {
	var region string
	cmd := newCommand("report", takes(0, 0), "Show each region's coverage, words, cost, edit rate and turnaround", "report", "report --region fr")
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, _ []string) ([]desk.RegionReport, error) {
		return d.Report(ctx, region)
	}, func(reports []desk.RegionReport) error {
		return list(a, reports, "There is no region.", "REGION COVERAGE "+billHeader+" TURNAROUND EDITED", func(r desk.RegionReport) []string {
			turnaround := ""
			if r.Turnaround != nil {
				turnaround = (time.Duration(*r.Turnaround) * time.Second).String()
			}
			coverage := fmt.Sprintf("%d/%d (%d%%)", r.Live, r.Pages, 100*r.Live/max(r.Pages, 1))
			return slices.Concat([]string{r.Region, coverage}, billCells(r.Bill), []string{turnaround, r.Edits()})
		})
	})
	cmd.Flags().StringVar(&region, "region", "", "only this `region`")
	return cmd
}

func (a *app) memory() *cobra.Command {
	cmd := commandGroup("memory", "Export or import the translation memory, as TMX")
	cmd.Example = "  signoff memory export all.tmx\n  signoff memory import all.tmx"
	cmd.AddCommand(a.exportMemory(), a.importMemory())
	return cmd
}

func (a *app) exportMemory() *cobra.Command {
	var region string
	cmd := newCommand("export FILE", takes(1, 1), "Write the memory as TMX 1.4", "memory export all.tmx", "memory export french.tmx --region fr")
	cmd.RunE = a.atDesk(func(ctx context.Context, d desk.Desk, args []string) error {
		if err := a.mayWrite(args[0], memoryFile); err != nil {
			return err
		}
		out, err := d.ExportMemory(ctx, region)
		if err != nil {
			return err
		}
		_, err = copyFile(out.File, args[0])
		if err := errors.Join(err, os.Remove(out.File)); err != nil {
			return err
		}
		out.File = args[0]
		return report(a, out, func() { a.printLine("Wrote %s to %s.", plural.Count(out.Units, "translation"), out.File) })
	})
	cmd.Flags().StringVar(&region, "region", "", "only what serves this `region`")
	return cmd
}

func (a *app) importMemory() *cobra.Command {
	var r desk.MemoryFile
	cmd := newCommand("import FILE", takes(1, 1), "Add a TMX file to the memory; it changes and approves no page", "memory import all.tmx")
	cmd.Long = "Adds the file's translations into the site's languages. Exits with 1 if it has some, and none can be used."
	cmd.RunE = printing(a, func(ctx context.Context, d desk.Desk, args []string) (desk.MemoryImport, error) {
		name, err := a.findExisting(args[0])
		if err == nil {
			r.File, err = filepath.Abs(name)
		}
		if err != nil {
			return desk.MemoryImport{}, err
		}
		return d.ImportMemory(ctx, r)
	}, func(result desk.MemoryImport) error {
		err := report(a, result, func() {
			a.printLine("%s", result.String())
			a.printEach("%s", result.Notes)
		})
		if err == nil && result.Skipped > 0 && result.Added+result.Unchanged+result.Outranked == 0 {
			return errors.New("none of the file's translations could be used")
		}
		return err
	})
	cmd.Flags().StringVar(&r.Region, "region", "", "only for this `region`, which then takes any variant of its language")
	return cmd
}
