package crash

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

var (
	kills = flag.Int("kills", 25, "how many processes to kill at work; a fifth as many are killed in a migration")
	seed  = flag.Uint64("seed", 1, "chooses the edits, decisions and delays")
)

func TestMain(m *testing.M) {
	sitetest.Main()
	testenv.SlowSuite()
	os.Exit(m.Run())
}

// killsPerSite keeps the store small enough to be copied after each kill.
const killsPerSite = 25

// Every third site has a git agent too, whose kills cost more.
func TestKills(t *testing.T) {
	hits := map[string]int{}
	each := min(killsPerSite, (*kills+1)/2)
	for done := 0; done < *kills; done += each {
		t.Run(fmt.Sprint(done), func(t *testing.T) {
			w := newWorld(t, *seed+uint64(done), done/each%3 == 1)
			if err := w.survive(min(each, *kills-done), hits); err != nil {
				t.Fatalf("%v\n%s", err, strings.Join(w.story, "\n"))
			}
		})
	}
	t.Logf("kills by what was under way: %v", hits)
}

// The planted bug shows only in a crash: the queue forgets a task before it is done.
func TestTheHarnessCatchesAPlantedBug(t *testing.T) {
	if !testenv.InCI() && *kills < 1000 {
		t.Skip("it builds the program anew; run it with -kills 1000")
	}
	const handling = "record, cause := q.handle("
	const forgetting = "_ = q.db.Update(func(tx *store.Tx) error { for _, t := range batch { q.Cancel(tx, t.ID) }; return nil })\n"
	w := newWorld(t, *seed, false)
	w.program = plant(t, "engine/queue/work.go", handling, forgetting+handling)
	err := w.survive(300, map[string]int{})
	if err == nil {
		t.Fatal("the bug went unnoticed")
	}
	t.Logf("after %d kills: %v", w.kills, err)
}

// plant builds the program with one change to its source.
func plant(t *testing.T, file, old, replacement string) (program string) {
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	src, err := os.ReadFile(filepath.Join(root, file))
	if err != nil || !strings.Contains(string(src), old) {
		t.Fatalf("%s no longer has %q: %v", file, old, err)
	}
	scratch := &sitetest.Site{TB: t, Dir: t.TempDir()}
	scratch.Write("planted.go", strings.Replace(string(src), old, replacement, 1))
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(root, file): scratch.Path("planted.go")}})
	if err != nil {
		t.Fatal(err)
	}
	scratch.Write("overlay.json", string(overlay))
	build := exec.Command(testenv.Program(t, "go"), "build", "-buildvcs=false", "-overlay", scratch.Path("overlay.json"), "-o", scratch.Path("signoff"), root)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return scratch.Path("signoff")
}
