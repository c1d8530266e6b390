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
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

const listRows = 10_000

// listFolders has a folder for each kind of row: a plain file, a master, and a regional page.
var listFolders = []struct{ kind, folder string }{{"files", "static"}, {"masters", "content/en/listed"}, {"copies", "content/fr/listed"}}

// listSite has a workbook of 10,000 files of 2 kB in a hundred folders, none of
// them live, and so many masters in review besides.
func listSite(b *testing.B, folder string, inReview int) *sitetest.Site {
	s := newSite(b, inReview)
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
	if strings.HasPrefix(folder, "content/fr") {
		s.Must("adopt")
		s.Must("unpublish", "--list", "list.xlsx", "--yes")
		s.Must("rollout")
	}
	// A scan reads again each file that was under two seconds old at the last one, as few are on a real site.
	time.Sleep(2 * time.Second)
	s.Must("sync")
	tool(b, "sync")
	return s
}

func tool(b *testing.B, name string, args ...string) {
	if out, err := exec.Command(testenv.Program(b, name), args...).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
}

// BenchmarkList publishes a spreadsheet by the real command, against cp -r and sync of the same files.
func BenchmarkList(b *testing.B) {
	run := program(b)
	for _, c := range listFolders {
		b.Run(c.kind, func(b *testing.B) {
			var copying time.Duration
			for b.Loop() {
				b.StopTimer()
				s := listSite(b, c.folder, 0)
				began := time.Now()
				tool(b, "cp", "-r", s.Path(c.folder), filepath.Join(b.TempDir(), "copy"))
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

// BenchmarkApprovalDuringList times the real approve command, which returns once
// its page is live, again and again from the start of a publish command to its end.
func BenchmarkApprovalDuringList(b *testing.B) {
	run := program(b)
	for _, c := range listFolders {
		b.Run(c.kind, func(b *testing.B) {
			var took []time.Duration
			for b.Loop() {
				s := listSite(b, c.folder, 40)
				running := s.Serve()
				s.Must("sync")
				items := sitetest.JSON[[]desk.Item](s, "inbox", "--all")
				done := make(chan sitetest.Result, 1)
				go func() { done <- s.Run("publish", "--list", "list.xlsx", "--yes") }()
				for _, item := range items {
					began := time.Now()
					run(s.Dir, "approve", string(item.ID))
					took = append(took, time.Since(began))
					if s.Read("published"+item.Page) == "" {
						b.Fatal(item.Page, "is not live")
					}
					if len(done) > 0 {
						break
					}
				}
				if r := <-done; r.Code != 0 || running.Close() != nil {
					b.Fatal(r.Err)
				}
			}
			slices.Sort(took)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(took)), "approvals")
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
			b.ReportMetric(took[len(took)-1].Seconds()*1000, "max-ms")
		})
	}
}
