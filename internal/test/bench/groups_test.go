package bench

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// BenchmarkGroup approves one sentence that was added to 1,000 live pages of a region: by their ids, and as a group.
func BenchmarkGroup(b *testing.B) {
	const pages = 1000
	run := program(b)
	approveByID := func(s *sitetest.Site) []string {
		var items []desk.Item
		if err := json.Unmarshal(run(s.Dir, "inbox", "--all", "--json"), &items); err != nil || len(items) != pages {
			b.Fatalf("%d items, %v", len(items), err)
		}
		args := []string{"approve"}
		for _, it := range items {
			args = append(args, string(it.ID))
		}
		return args
	}
	for _, way := range []string{"ByID", "Same"} {
		b.Run(way, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				s := newSite(b, pages)
				settings, _, _ := strings.Cut(s.Read("signoff.yaml"), "  de:")
				s.Write("signoff.yaml", settings)
				run(s.Dir, "sync")
				run(s.Dir, approveByID(s)...)
				for n := range pages {
					s.Replace("content/en/"+name(n), "(/stores/).", "(/stores/). Delivery is free all week.")
				}
				run(s.Dir, "sync")
				args := approveByID(s)
				if way == "Same" {
					args = []string{"approve", "--same", args[1]}
				}
				b.StartTimer()
				if live := strings.Count(string(run(s.Dir, args...)), ": live\n"); live != pages {
					b.Fatalf("%d pages are live", live)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
		})
	}
}
