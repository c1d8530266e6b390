package weeks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// An item is a row of "inbox --json".
type item struct {
	ID, Page, Step, Assignee, Revision, Instance, Kind, Change string
	TakeDown                                                   bool
	Members                                                    []string
	set                                                        string // the name and revision of the set that it is one page of; see pagesOf
}

func (it item) file() string { return strings.TrimPrefix(it.Page, "/") }

// An instance is a row of "instances --json". A restored store uses ids again,
// so the time of its start is part of its identity.
type instance struct{ ID, Model, Initiator, Started string }

// A week is one site, and the team that works on it.
type week struct {
	site   *sitetest.Site
	seed   uint64
	random *rand.Rand
	shape  *shape
	books  *books
	open   *host.Site // keeps the store open between commands; may be nil
	inbox  []item     // nil unless it was listed after the last call of run
	backup *backup
	serial int // makes each new text differ from all before it
	log    strings.Builder
}

func newWeek(t *testing.T, seed uint64) *week {
	random := rand.New(rand.NewPCG(seed, 0))
	s := randomShape(random)
	w := &week{site: sitetest.New(t, s.settings()), seed: seed, random: random, shape: &s}
	w.books = newBooks(w.shape, w.site.Read)
	t.Cleanup(w.closeStore)
	w.addFollowers()
	w.logf("seed %d: %+v\n%s", seed, s, s.settings())
	return w
}

func (w *week) logf(format string, args ...any) { fmt.Fprintf(&w.log, format+"\n", args...) }

func (w *week) must(err error) {
	if err != nil {
		w.site.Fatalf("%v\n%s", err, &w.log)
	}
}

func (w *week) chance(percent int) bool { return chance(w.random, percent) }

func (w *week) next() int {
	w.serial++
	return w.serial
}

// openStore only saves time. If the site refuses to open, the next command says why.
func (w *week) openStore() {
	if w.open == nil {
		w.open, _ = host.Open(w.site.Context(), w.site.Dir, host.Options{Version: cli.Version()})
	}
}

func (w *week) closeStore() {
	if w.open != nil {
		w.must(w.open.Close())
		w.open = nil
	}
}

// hangLimit is far more than any command needs, even on a busy machine.
const hangLimit = 3 * time.Minute

// execute runs a command, and ends the whole test with every goroutine's stack if it hangs.
func (w *week) execute(args ...string) sitetest.Result {
	log := w.log.String()
	watchdog := time.AfterFunc(hangLimit, func() {
		debug.SetTraceback("all")
		panic(fmt.Sprintf("%s\nseed %d hangs in %v", log, w.seed, args))
	})
	defer watchdog.Stop()
	return w.site.Run(args...)
}

// run runs and logs a command, which may be refused.
func (w *week) run(person string, args ...string) sitetest.Result {
	args = append(args, "--as", person)
	w.logf("$ signoff %s", strings.Join(args, " "))
	r := w.execute(args...)
	w.inbox = nil
	output := r.Out
	if json.Valid([]byte(output)) {
		output = strings.Join(strings.Fields(output), " ") + "\n"
	}
	w.logf("%s%s[exit %d]", output, r.Err, r.Code)
	return r
}

// rows decodes a list. A command that was refused may have printed nothing.
func rows[T any](w *week, r sitetest.Result) []T {
	var list []T
	if r.Out != "" {
		w.must(json.Unmarshal([]byte(r.Out), &list))
	}
	return list
}

// items lists everybody's open items, oldest first.
func (w *week) items() []item {
	if w.inbox == nil {
		w.inbox = rows[item](w, w.execute("inbox", "--all", "--json"))
		slices.SortFunc(w.inbox, func(a, b item) int { return cmp.Or(len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID)) })
	}
	return w.inbox
}

func (w *week) instances() map[string]instance {
	byID := map[string]instance{}
	for _, in := range rows[instance](w, w.execute("instances", "--json")) {
		byID[in.ID] = in
	}
	return byID
}

func (w *week) write(file, content string) {
	w.logf("write %s: %q", file, content)
	w.books.noteTyping(file, content)
	w.site.Write(file, content)
}

func (w *week) remove(file string) {
	w.logf("remove %s", file)
	w.must(os.RemoveAll(w.site.Path(file)))
}

// move renames a file, unless it is missing or its new name is taken.
func (w *week) move(from, to string) {
	if text := w.site.Read(from); text != "" && w.site.Read(to) == "" {
		w.write(to, text)
		w.remove(from)
	}
}

// sync does what the watcher would do after files have changed.
func (w *week) sync() sitetest.Result {
	w.books.noteWorkingTree()
	return w.run(admin, "sync")
}
