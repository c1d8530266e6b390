package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// regionReport is each region's coverage and cost. It reads every page's record, so it is counted once and not at each change.
type regionReport struct {
	ui      *session
	regions feed[struct{}, []desk.RegionReport]
	pager   pager
}

func (s *regionReport) load() {
	if !s.regions.answered {
		s.regions.want(s.ui, struct{}{}, func(ctx context.Context, d Desk) ([]desk.RegionReport, error) { return d.Report(ctx, "") }, nil)
	}
}

func (s *regionReport) ready() bool { return s.regions.answered || s.regions.settled() }
func (s *regionReport) move(by int) { s.pager.scroll(by) }

func (s *regionReport) bindings() []binding {
	keys := []binding{keyBack.sends(goBack{}), keyDown.to(func() { s.move(1) }).pair("↑↓", "scroll").onlyIf(s.pager.more)}
	if s.ui.overview.Admin {
		keys = append(keys, keyExportMemory.to(s.askExport), keyImportMemory.to(s.askImport))
	}
	return keys
}

func (s *regionReport) askExport() {
	ui := s.ui
	ui.ask("Export the memory as TMX", "export it", []question{textQuestion("region", "Region", "every region", false)}, func(d *dialog, answers map[string]string) {
		submit(ui, d, "Exporting", func(ctx context.Context, at Desk) (desk.MemoryExport, error) {
			return at.ExportMemory(ctx, answers["region"])
		}, func(out desk.MemoryExport) {
			ui.tell("Wrote " + plural.Count(out.Units, "translation") + " to " + out.File)
		})
	})
}

func (s *regionReport) askImport() {
	ui, questions := s.ui, []question{textQuestion("file", "File", "from the site's folder", true), textQuestion("region", "Region", "every region", false)}
	ui.ask("Import a TMX file", "import it", questions, func(d *dialog, answers map[string]string) {
		submit(ui, d, "Importing", func(ctx context.Context, at Desk) (desk.MemoryImport, error) {
			return at.ImportMemory(ctx, desk.MemoryFile{File: answers["file"], Region: answers["region"]})
		}, func(result desk.MemoryImport) {
			ui.tell(strings.TrimSpace(result.String() + " " + nth(result.Notes, 0)))
		})
	})
}

func billCells(b desk.Bill) []string {
	return []string{itoa(b.Words.Repeated), itoa(b.Words.Matched), itoa(b.Words.Close), itoa(b.Words.New), b.Money()}
}

func (s *regionReport) draw(w, h int) []line {
	lines := []line{cat(put(bold, "Report"), put(muted, "  pages that are live and up to date, and words by match")), nil}
	switch {
	case !s.regions.answered:
		return append(lines, loadingPane(w, h-2, "the report", s.regions.err)...)
	case len(s.regions.value) == 0:
		return append(lines, emptyPane(w, h-2, put(bold, "You have no region to report on"))...)
	}
	rows, edits := [][]string{{"", "coverage", "repeated", "matched", "close", "new", "cost", "turnaround"}}, []string{"edited"}
	var total desk.Bill
	for _, r := range s.regions.value {
		turnaround := ""
		if r.Turnaround != nil {
			turnaround = shortDuration(time.Duration(*r.Turnaround) * time.Second)
		}
		coverage := itoa(r.Live) + "/" + itoa(r.Pages) + " " + put(normal, itoa(100*r.Live/max(r.Pages, 1))+"%").right(4).String()
		rows, edits = append(rows, slices.Concat([]string{r.Region, coverage}, billCells(r.Bill), []string{turnaround})), append(edits, r.Edits())
		total.Add(r.Bill)
	}
	if len(rows) > 2 {
		rows, edits = append(rows, slices.Concat([]string{"all", ""}, billCells(total), []string{""})), append(edits, "")
	}
	if total.Cost == nil {
		rows[0][6] = ""
	}
	table := alignRight(rows)
	beside := table[0].width()+2+slices.Max(mapped(edits, func(e string) int { return put(normal, e).width() })) <= w
	if beside {
		table[0] = cat(table[0], put(muted, "  "+edits[0]))
	}
	return append(append(lines, table[0]), s.pager.page(w, h-3, len(table)-1, func(i int) []line {
		switch row, edited := table[i+1], edits[i+1]; {
		case beside:
			return []line{cat(row, put(normal, "  "+edited))}
		case edited == "":
			return []line{row}
		default:
			return append([]line{row}, hang(put(muted, "  edited: "), put(muted, edited), w)...)
		}
	})...)
}

// alignRight lays out figures in columns, under a header and after a name.
func alignRight(rows [][]string) []line {
	lines := make([]line, len(rows))
	for c := range rows[0] {
		width := slices.Max(mapped(rows, func(row []string) int { return put(normal, row[c]).width() }))
		for i, row := range rows {
			switch {
			case c == 0:
				lines[i] = put(bold, row[c]).fit(width)
			case width == 0:
			case i == 0:
				lines[i] = cat(lines[i], put(muted, row[c]).right(width+2))
			default:
				lines[i] = cat(lines[i], put(normal, row[c]).right(width+2))
			}
		}
	}
	return lines
}

// describeWords sums up a dry run's words, and what they would cost.
func describeWords(bills []desk.LanguageBill) string {
	if len(bills) == 0 {
		return ""
	}
	total := desk.Total(bills)
	w := total.Words
	return " Words: " + itoa(w.New) + " new, " + itoa(w.Close) + " close, " + itoa(w.Matched) + " matched, " + itoa(w.Repeated) + " repeated" + labelled(", for ", total.Money()) + "."
}
