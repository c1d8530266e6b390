package bench

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sitetest"
	"github.com/signoff/signoff/internal/testenv"
)

const listRows = 10_000

// listSite has a workbook of 10,000 files of 2 kB in a hundred folders, which
// are plain files or else masters, and so many masters in review besides.
func listSite(b *testing.B, pages bool, inReview int) (s *sitetest.Site, folder string) {
	s, folder = newSite(b, inReview), "static"
	if pages {
		folder = "content/en/listed"
	}
	book := excelize.NewFile()
	defer book.Close()
	for n := range listRows {
		path := folder + "/" + name(n)
		// A draft has no copies, so setting up does not roll 120,000 out.
		s.Write(path, strings.Replace(master(n, 0), "campaignId", "draft: true\nseries", 1)+strings.Repeat("Terms apply. ", 130))
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", n+1), &[]string{fmt.Sprint("Offer ", n), "/" + path}); err != nil {
			b.Fatal(err)
		}
	}
	if err := book.SaveAs(s.Path("list.xlsx")); err != nil {
		b.Fatal(err)
	}
	s.Must("sync")
	tool(b, "sync")
	return s, folder
}

func tool(b *testing.B, name string, args ...string) {
	if out, err := exec.Command(testenv.Program(b, name), args...).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
}

// BenchmarkList publishes a spreadsheet by the real command, against cp -r and sync of the same files.
func BenchmarkList(b *testing.B) {
	run := program(b)
	for _, kind := range []string{"files", "pages"} {
		b.Run(kind, func(b *testing.B) {
			var copying time.Duration
			for b.Loop() {
				b.StopTimer()
				s, folder := listSite(b, kind == "pages", 0)
				began := time.Now()
				tool(b, "cp", "-r", s.Path(folder), filepath.Join(b.TempDir(), "copy"))
				tool(b, "sync")
				copying += time.Since(began)
				b.StartTimer()
				run(s.Dir, "publish", "--list", "list.xlsx", "--yes")
				b.StopTimer()
				if v := sitetest.JSON[desk.Verification](s, "verify"); v.Files != listRows {
					b.Fatalf("%d files are live", v.Files)
				}
				b.StartTimer()
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
			b.ReportMetric(copying.Seconds()/float64(b.N), "cp-s/op")
			b.ReportMetric(b.Elapsed().Seconds()/copying.Seconds(), "times-cp")
		})
	}
}

// BenchmarkApprovalDuringList times single approvals, until the page is live,
// one after another for as long as the spreadsheet is being published.
func BenchmarkApprovalDuringList(b *testing.B) {
	var took []time.Duration
	for b.Loop() {
		s, _ := listSite(b, false, 40)
		d := s.Serve().Desk(desk.Caller{Person: "ops"})
		items := sitetest.JSON[[]desk.Item](s, "inbox", "--all")
		done := make(chan sitetest.Result, 1)
		go func() { done <- s.Run("publish", "--list", "list.xlsx", "--yes") }()
		sitetest.Await(b, d, "the job", func(desk.Overview) bool {
			jobs, err := d.Jobs(b.Context(), desk.JobQuery{})
			return err != nil || len(jobs) > 0
		})
		for i := 0; i < len(items) && len(done) == 0; i++ {
			began := time.Now()
			out, err := d.Decide(b.Context(), desk.Decision{Items: []desk.Ref{desk.Ref(items[i].ID)}, Route: desk.RouteApprove})
			if took = append(took, time.Since(began)); err != nil || out[0].Status != desk.Live {
				b.Fatal(out, err)
			}
		}
		if r := <-done; r.Code != 0 {
			b.Fatal(r.Err)
		}
	}
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
	b.ReportMetric(took[len(took)-1].Seconds()*1000, "max-ms")
}
