package jobs_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/xuri/excelize/v2"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func TestMain(m *testing.M) {
	sitetest.Main()
	os.Exit(m.Run())
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func path(n int) string { return fmt.Sprintf("/static/%d/%d.txt", n/100, n) }

// listed has so many files, and list.xlsx, which names them below a title and a header.
func listed(t *testing.T, settings string, files int) *sitetest.Site {
	s := sitetest.New(t, sitetest.Settings+settings)
	book := excelize.NewFile()
	defer book.Close()
	rows := [][]string{{"Files for Friday"}, nil, {"Owner", "Path"}}
	for n := range files {
		s.Write(path(n), fmt.Sprint("file ", n))
		rows = append(rows, []string{"maya", " " + path(n)})
	}
	for i, row := range rows {
		must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))(t)
	}
	must(0, book.SaveAs(s.Path("list.xlsx")))(t)
	return s
}

// after makes a script the live agent's last word on each batch.
const after = "agents: {live: {type: directory, path: published, after: [sh, after.sh]}}\n"

func events(s *sitetest.Site, event string) map[string]int {
	times := map[string]int{}
	for _, e := range sitetest.JSON[[]desk.Entry](s, "history") {
		if e.Event == event {
			times[e.Page]++
		}
	}
	return times
}

func wantEachOnce(s *sitetest.Site, job string, files int, event string) {
	s.Helper()
	report, times := sitetest.JSON[desk.JobReport](s, "jobs", job), events(s, event)
	if report.State != desk.JobDone || report.Done != files || len(report.Rows) != files || len(times) != files {
		s.Fatalf("%+v has %d rows, and %d files were %s", report.Job, len(report.Rows), len(times), event)
	}
	for _, row := range report.Rows {
		if row.Result != desk.RowDone || times[row.Page] != 1 {
			s.Fatalf("%+v was %s %d times", row, event, times[row.Page])
		}
	}
	s.Must("verify")
}

func TestAJobKilledHalfwayFinishesWithEachRowOnce(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const files = 600 // at least three batches
	s := listed(t, after, files)
	// The script ends the program that ran it, with a batch written and not yet recorded.
	s.Write("after.sh", `echo >> batches; if [ $(wc -l < batches) -eq 3 ]; then kill -9 $PPID; fi`)
	for i, c := range []struct{ command, event, left string }{{"publish", "published", "file 599"}, {"delete", "deleted", ""}} {
		s.Write("batches", "")
		if out, err := s.Command(c.command, "--list", "list.xlsx", "--yes").CombinedOutput(); err == nil {
			t.Fatalf("it was not killed:\n%.200s", out)
		}
		if j := sitetest.JSON[[]desk.Job](s, "jobs")[0]; j.State != desk.JobRunning || j.Done == 0 || j.Done == files {
			t.Fatalf("after the kill: %+v", j)
		}
		if r := sitetest.JSON[desk.SyncReport](s, "sync"); r.Delivered < files-2*256 {
			t.Errorf("sync counts %d files, though it did all but two batches", r.Delivered)
		}
		wantEachOnce(s, fmt.Sprint(i+1), files, c.event)
		if s.Read(path(599)) != c.left || s.Read("published"+path(599)) != c.left {
			t.Errorf("after %s, the last file is not %q", c.command, c.left)
		}
	}
	s.Must("restore", "--job", "2", "--yes")
	for n := range files {
		if s.Read(path(n)) != fmt.Sprint("file ", n) {
			t.Fatalf("%s was not restored", path(n))
		}
	}
}

func TestAListGoesInSmallerBatchesWhilePeopleDecide(t *testing.T) {
	t.Parallel()
	s := listed(t, after, 600)
	s.Write("after.sh", "echo >> batches")
	s.Write("content/en/sale.md", "Sale")
	s.Serve()
	s.Must("sync")
	countBatches := func(command string) int {
		s.Write("batches", "")
		s.Must(command, "--list", "list.xlsx", "--yes")
		return len(s.Read("batches"))
	}
	alone := countBatches("publish")
	s.Must("approve", "content/fr/sale.md")
	if beside := countBatches("unpublish"); alone > 3 || beside < 6 {
		t.Errorf("600 rows went in %d batches, and after an approval in %d", alone, beside)
	}
}

func TestAnInstallGoesOnAfterARestartWithoutItsPackage(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const files = 600
	from, s := listed(t, "", files), sitetest.New(t, sitetest.Settings)
	from.Must("package", "build", "all", "static", "--children", "-o", s.Path("all.zip"))
	s.Must("runner", "pause")
	s.Run("package", "install", s.Path("all.zip"))
	must(0, os.Remove(s.Path("all.zip")))(t)
	running := s.Serve()
	d := running.Desk(desk.Caller{Person: "ops"})
	s.Must("runner", "resume")
	sitetest.Await(t, d, "some rows", func(desk.Overview) bool { return must(d.Jobs(t.Context(), desk.JobQuery{}))(t)[0].Done > 0 })
	must(0, running.Close())(t)
	s.Must("sync")
	wantEachOnce(s, "1", files, "installed")
	for _, entry := range must(os.ReadDir(s.Path(".signoff")))(t) {
		if strings.HasSuffix(entry.Name(), ".zip") {
			t.Errorf("%s was left behind", entry.Name())
		}
	}
}

func TestARowIsDoneOnlyOnceItIsLive(t *testing.T) {
	t.Parallel()
	s := listed(t, after, 300)
	s.Write("after.sh", "echo the build is broken >&2; exit 1")
	if r := s.Run("publish", "--list", "list.xlsx", "--yes"); r.Code != 1 || !strings.Contains(r.Err, "0 of 300 rows") || !strings.Contains(r.Err, "the build is broken") {
		t.Fatalf("exit %d: %s", r.Code, r.Err)
	}
	if s.Read("published"+path(299)) != "" {
		t.Error("the third chunk did not wait for the first")
	}
	// Halting leaves the rows that are on their way to arrive.
	s.Must("jobs", "halt", "1")
	s.Write("after.sh", "")
	s.Must("sync")
	done, skipped := sitetest.JSON[desk.JobReport](s, "jobs", "1", "--result", "done"), sitetest.JSON[desk.JobReport](s, "jobs", "1", "--result", "skipped")
	if live := len(events(s, "published")); done.State != desk.JobHalted || done.Ended == nil || live == 0 || len(done.Rows) != live || len(skipped.Rows) != 300-live {
		t.Errorf("%+v: %d rows are done and %d skipped, with %d files live", done.Job, len(done.Rows), len(skipped.Rows), live)
	}
}

func TestDeleteLeavesAFileThatIsEditedMeanwhile(t *testing.T) {
	t.Parallel()
	s := listed(t, after, 2)
	s.Write("after.sh", "")
	s.Must("publish", "--list", "list.xlsx", "--yes")
	s.Write("after.sh", "printf mine > ."+path(0))
	r := s.Run("delete", "--list", "list.xlsx", "--yes")
	if r.Code != 1 || !strings.Contains(r.Out, "edited meanwhile") || s.Read(path(0)) != "mine" || s.Read(path(1)) != "" {
		t.Errorf("%+v", r)
	}
}

func TestAListLeavesACampaignsHold(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings+"hold_campaigns: true\n")
	s.Write("content/en/sale.md", "---\ncampaignId: summer\n---\n\nSave.\n")
	s.Must("sync")
	s.Must("approve", "content/fr/sale.md", "--as", "fr1")
	if out := s.Must("publish", "content/fr/sale.md", "--yes"); !strings.Contains(out, "signoff release summer") || s.Read("published/content/fr/sale.md") != "" {
		t.Error(out)
	}
}

func TestAnAdoptedPageGoesBackUpAsAdopted(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write("content/en/sale.md", "Save.\n")
	s.Write("content/fr/sale.md", "Soldes.\n")
	s.Must("adopt")
	s.Must("unpublish", "content/fr/sale.md", "--yes")
	s.Write("content/fr/sale.md", "Tout gratuit.\n")
	s.Must("publish", s.Path("content/fr/sale.md"), "--yes")
	if got := s.Read("published/content/fr/sale.md"); got != "Soldes.\n" || strings.Count(s.Must("history"), "adopted by ops") != 2 {
		t.Errorf("%q is live", got)
	}
}

func TestRemoteCallersNeverReachTheMachinesFiles(t *testing.T) {
	t.Parallel()
	s := listed(t, "", 1)
	s.Replace("signoff.yaml", "  admins:", "  auditors: [eve]\n  admins:")
	s.Must("publish", path(0), "--yes")
	open := must(host.Open(t.Context(), s.Dir, host.Options{Version: cli.Version()}))(t)
	defer open.Close()
	for person, reads := range map[string]bool{"ops": true, "eve": true, "fr1": false} {
		d, ctx := open.Desk(desk.Caller{Person: person, Remote: true}), t.Context()
		for _, kind := range []desk.JobKind{desk.PublishJob, desk.DeleteJob, desk.RestoreJob, desk.InstallJob} {
			_, err := d.StartJob(ctx, desk.JobRequest{Kind: kind, Rows: []desk.JobRow{{Page: path(0)}}, Package: s.Path("list.xlsx"), DryRun: true})
			if err == nil || !strings.Contains(err.Error(), "own machine") {
				t.Errorf("%s may %s: %v", person, kind, err)
			}
		}
		_, backup := d.Backup(ctx)
		_, purge := d.Purge(ctx, desk.PurgeRequest{})
		_, control := d.ControlRunner(ctx, desk.Resume)
		_, jobs := d.JobReport(ctx, desk.RowQuery{Job: "1"})
		_, status := d.Status(ctx)
		if backup == nil || purge == nil || (control == nil) != (person == "ops") || (jobs == nil) != reads || (status == nil) != reads {
			t.Errorf("%s: backup %v, purge %v, control %v, jobs %v, status %v", person, backup, purge, control, jobs, status)
		}
	}
}

func TestARepeatedRequestStartsOneJob(t *testing.T) {
	t.Parallel()
	s := listed(t, "", 1)
	d, ctx := s.Serve().Desk(desk.Caller{Person: "ops"}), desk.WithRequestID(t.Context(), "9999 again")
	for range 2 {
		started := must(d.StartJob(ctx, desk.JobRequest{Kind: desk.DeleteJob, Rows: []desk.JobRow{{Page: path(0)}}}))(t)
		if j := must(d.AwaitJob(t.Context(), started.ID))(t); j.ID != "1" || j.State != desk.JobDone {
			t.Fatalf("%+v", j)
		}
	}
}

func TestATerminalIsAskedAndShownProgress(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := listed(t, after, 30)
	must(0, exec.Command(testenv.Program(t, "mkfifo"), s.Path("gate")).Run())(t)
	s.Write("after.sh", "cat gate")
	for _, answer := range []string{"", "y"} {
		cmd := s.Command("publish", "--list", "list.xlsx")
		terminal := must(pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 100}))(t)
		expect := func(text string) {
			var seen []byte
			for buf := make([]byte, 1); !strings.Contains(string(seen), text); seen = append(seen, buf[0]) {
				if _, err := terminal.Read(buf); err != nil {
					t.Fatalf("no %q in %q", text, seen)
				}
			}
		}
		expect("/static/0/0.txt and 29 more: as it is")
		expect("Publish 30 files? [y/N]")
		must(io.WriteString(terminal, answer+"\n"))(t)
		if answer == "y" {
			expect("░ job 1: 0 of 30")
			s.Write("gate", "go")
			expect("done     /static/0/0.txt and 29 more")
			expect("is done: 30 of 30 rows")
		} else {
			expect("nothing was changed")
		}
		if err := cmd.Wait(); (err == nil) != (answer == "y") || (s.Read("published"+path(0)) != "") != (answer == "y") {
			t.Errorf("after %q: %v", answer, err)
		}
		terminal.Close()
	}
}
