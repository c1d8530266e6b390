package tui

import (
	"context"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func (d *memoryDesk) Report(ctx context.Context, _ string) ([]desk.RegionReport, error) {
	return answer(ctx, d, "Report", func() []desk.RegionReport {
		return []desk.RegionReport{
			{
				Region: "fr", Progress: desk.Progress{Pages: 120, Live: 114, Turnaround: new(5400)},
				Bill:        desk.Bill{Words: desk.Words{Repeated: 1200, Matched: 8400, Close: 950, New: 21000}, Cost: new(2586.5), Currency: "EUR"},
				Translators: []desk.TranslatorWork{{Name: "agency", Reviewed: 1500, EditRate: new(0.04)}, {Name: "deepl", Reviewed: 250, EditRate: new(0.12)}},
			},
			{Region: "pt-br", Progress: desk.Progress{Pages: 40}, Bill: desk.Bill{Words: desk.Words{New: 7000}}},
		}
	})
}

func (d *memoryDesk) ExportMemory(ctx context.Context, region string) (desk.MemoryExport, error) {
	return answer(ctx, d, "ExportMemory", func() desk.MemoryExport { return desk.MemoryExport{File: "memory-" + region + ".tmx", Units: 2} })
}

func (d *memoryDesk) ImportMemory(ctx context.Context, r desk.MemoryFile) (desk.MemoryImport, error) {
	return answer(ctx, d, "ImportMemory", func() desk.MemoryImport { return desk.MemoryImport{Added: len(r.File)} })
}

func TestTheReportMovesTheMemory(t *testing.T) {
	use(t, operatorsDesk(), func(term *terminal) {
		term.press("2", "$", "")
		term.shows("114/120", "2586.50 EUR", "deepl 12% of 250")
		term.press("O", "fr", enter, "")
		term.shows("Wrote 2 translations to memory-fr.tmx")
		term.press("I", "a.tmx", enter, enter, "")
		term.shows("5 added")
	})
}
