package bench

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

// BenchmarkPo4a has po4a write the 1,200 copies of [BenchmarkCampaign], from
// catalogues that are complete already. It reviews and publishes nothing.
func BenchmarkPo4a(b *testing.B) {
	const masters = 100
	po4a, msgen := testenv.Program(b, "po4a"), testenv.Program(b, "msgen")
	s := newCampaign(b, masters)
	run := func(program string, args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir = s.Dir
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	config := "[po4a_langs] " + strings.Join(regions(), " ") + "\n[po4a_paths] po/site.pot $lang:po/$lang.po\n" +
		`[options] opt:"-M UTF-8 -L UTF-8 -o markdown -o yfm_keys=title,description"` + "\n"
	for n := range masters {
		config += fmt.Sprintf("[type: text] content/en/%s $lang:content/$lang/%[1]s\n", name(n))
	}
	s.Write("po4a.cfg", config)
	s.Write("po/site.pot", "")
	run(po4a, "--force", "--no-translations", "po4a.cfg")
	for _, region := range regions() {
		catalogue := "po/" + region + ".po"
		run(msgen, "-o", catalogue, catalogue)
		s.Write(catalogue, strings.ReplaceAll(s.Read(catalogue), `msgstr "Terms`, `msgstr "Conditions`))
	}
	for b.Loop() {
		run(po4a, "--force", "--no-update", "po4a.cfg")
	}
	for _, region := range regions() {
		if text := s.Read("content/" + region + "/" + name(masters-1)); !strings.Contains(text, "## Conditions") {
			b.Fatalf("the copy is not translated:\n%s", text)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
}
