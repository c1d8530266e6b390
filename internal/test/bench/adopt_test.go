package bench

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/testenv"
)

// copyRealSite clones the repository that SIGNOFF_SITE names, with its history, or else copies the corpus's glossary.
func copyRealSite(b *testing.B) string {
	dir, repository := b.TempDir(), os.Getenv("SIGNOFF_SITE")
	if repository == "" {
		if err := os.CopyFS(filepath.Join(dir, "content"), os.DirFS(testenv.Corpus(b, "glossary", "content"))); err != nil {
			b.Fatal(err)
		}
	} else if out, err := exec.Command(testenv.Program(b, "git"), "clone", "--quiet", "--", repository, dir).CombinedOutput(); err != nil {
		b.Fatalf("clone %s: %v\n%s", repository, err, out)
	}
	return dir
}

// BenchmarkAdopt times the real adopt on a site that init has just set up.
func BenchmarkAdopt(b *testing.B) {
	run, live := program(b), 0
	for b.Loop() {
		b.StopTimer()
		dir := copyRealSite(b)
		run(dir, "init")
		b.StartTimer()
		var adoption desk.Adoption
		if err := json.Unmarshal(run(dir, "adopt", "--json"), &adoption); err != nil {
			b.Fatal(err)
		}
		live = 0
		for _, region := range adoption.Regions {
			live += len(region.Live)
		}
		if live == 0 {
			b.Fatal("no page went live")
		}
	}
	b.ReportMetric(float64(live), "pages")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
}
