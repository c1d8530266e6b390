package script

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/testenv"
)

func TestOneLargeValueFailsForItsMemory(t *testing.T) {
	testenv.Slow(t)
	for _, src := range []string{
		`"x".repeat(2e9)`,
		`"x".padStart(2e9)`,
		`"é".padEnd(1e9, "ab")`,
		`new ArrayBuffer(2e9)`,
		`new Float64Array(1e9).fill(1)`,
		`new ArrayBuffer(2 ** 45)`,
		`try { "x".repeat(2e9) } catch (e) {}`,
	} {
		if err := Run(src, sale()); err == nil || !strings.Contains(err.Error(), "64 MiB of memory") {
			t.Errorf("%s: %v", src, err)
		}
	}
}

// Which limit these reach first depends on the machine.
func TestAScriptThatGrowsFailsAlone(t *testing.T) {
	testenv.Slow(t)
	for _, src := range []string{
		`for (var s = "x"; ; ) s += s`,
		`new Array(1e9).join("xxxxxxxx")`,
		`new Array(1e9).fill(0)`,
		`Array.from({length: 1e9})`,
		`var s = "x".repeat(1e5); s.replaceAll("x", s)`,
		`"x".repeat(3e7).split("")`,
		`var a = ["x".repeat(1e4)]; for (var i = 0; i < 40; i++) a = [a, a]; JSON.stringify(a)`,
		`9n ** 9999999999n`,
		`JSON.parse("[".repeat(1e7))`,
		`var a = []; a[0] = a; a.flat(Infinity)`,
		`function getParticipant() { return "a,".repeat(1e6) }`,
	} {
		if names, err := Choose(src, sale()); err == nil || !strings.HasPrefix(err.Error(), "the script ") {
			t.Errorf("%s: %d names, %v", src, len(names), err)
		}
		if ok, err := Rule(`page.path.endsWith(".md")`, sale()); !ok || err != nil {
			t.Errorf("after %s: %v, %v", src, ok, err)
		}
	}
}

func TestAKilledWorkerFailsNoScript(t *testing.T) {
	for range 2 {
		if ok, err := Rule(`"x".repeat(1e6).length == 1e6`, sale()); !ok || err != nil {
			t.Fatal(ok, err)
		}
		current.worker.kill()
	}
}

func TestOnlyComparisonsRunInThisProcess(t *testing.T) {
	for src, want := range map[string]bool{
		`page.region == "de" && !(metadata.rounds < 10 || initiator != "ann")`: true,
		`page.title + page.title`:  false,
		`page.title.repeat(9) < 1`: false,
		"`${page.title}`":          false,
		`2n ** 99n > 1`:            false,
		`true; true`:               false,
	} {
		s, err := parse(src)
		if err != nil || onlyCompares(s.expression) != want {
			t.Errorf("%s: %v, want %v", src, err, want)
		}
	}
}
