//go:build unix

package bench

import (
	"io/fs"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// BenchmarkLargeSite has 10,000 masters and 120,000 copies, each waiting for its approver.
func BenchmarkLargeSite(b *testing.B) {
	const masters = 10_000
	run, s := program(b), newSite(b, masters)
	run(s.Dir, "sync")
	time.Sleep(3 * time.Second) // a file's stamp is trusted only once it has aged
	run(s.Dir, "sync")

	b.Run("start", func(b *testing.B) {
		var walking time.Duration
		for b.Loop() {
			run(s.Dir, "sync")
			b.StopTimer()
			walking += statWalk(b, s.Path("content"))
			b.StartTimer()
		}
		b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
		b.ReportMetric(b.Elapsed().Seconds()/walking.Seconds(), "x-stat-walk")
	})
	b.Run("waiting", func(b *testing.B) {
		d := (&sitetest.Site{TB: b, Dir: s.Dir}).Serve().Desk(desk.Caller{Person: "ops"})
		if inbox, err := d.Inbox(b.Context(), desk.InboxQuery{All: true, Limit: 1}); err != nil || inbox.Total != masters*len(regions()) {
			b.Fatalf("%d items: %v", inbox.Total, err)
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		afterScan := memory.HeapInuse
		runtime.GC()
		runtime.ReadMemStats(&memory)
		before := cpu(b)
		for b.Loop() {
			time.Sleep(time.Minute + time.Second) // so that it takes in one timed scan
		}
		b.ReportMetric(float64(afterScan)/1e6, "heap-MB-after-scan")
		b.ReportMetric(float64(memory.HeapInuse)/1e6, "heap-MB")
		b.ReportMetric(100*(cpu(b)-before).Seconds()/b.Elapsed().Seconds(), "idle-%CPU")
	})
	// Last, or what it leaves on this process's heap would be counted above.
	b.Run("stages", func(b *testing.B) { benchmarkStages(b, s, masters*len(regions())) })
}

// benchmarkStages times the strip's answer, and reports the processor time of the first count.
func benchmarkStages(b *testing.B, s *sitetest.Site, copies int) {
	d := (&sitetest.Site{TB: b, Dir: s.Dir}).Serve().Desk(desk.Caller{Person: "ops"})
	ask := func() (counting bool) {
		a, err := d.Activity(b.Context(), desk.ActivityQuery{Limit: 12})
		if err != nil || !a.Counting && a.Stages.InReview != copies {
			b.Fatalf("%+v: %v", a.Stages, err)
		}
		return a.Counting
	}
	before := cpu(b)
	for counting := true; counting; {
		counting = ask()
	}
	first := cpu(b) - before
	for b.Loop() {
		ask()
	}
	b.ReportMetric(first.Seconds(), "first-count-cpu-s")
}

func statWalk(b *testing.B, dir string) time.Duration {
	began := time.Now()
	err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			_, err = entry.Info()
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return time.Since(began)
}

func cpu(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
