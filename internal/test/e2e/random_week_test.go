package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// A randomWeek does to a site what people might, in any order.
type randomWeek struct {
	story
	*rand.Rand
	step     int
	notes    []string        // the local edits, none of which may be lost
	approved map[string]bool // by path and revision
}

var weekPages = []string{"a.md", "b.md", "shop/c.md"}

func (w *randomWeek) act() {
	name := weekPages[w.IntN(len(weekPages))]
	master, french := "content/en/"+name, "content/fr/"+name
	text, action := w.Read(master), w.IntN(14)
	w.step++
	w.Logf("%d: action %d on %s", w.step, action, name)
	toggle := func(line string) {
		if strings.Contains(text, line) {
			w.Replace(master, line, "")
		} else {
			w.Replace(master, "---\n", "---\n"+line)
		}
	}
	switch {
	case action >= 11:
		w.decide()
	case text == "":
		w.Write(master, fmt.Sprintf("---\ntitle: Page %d\n---\n\nFirst of %[1]d.\n\nSecond of %[1]d.\n", w.step))
	case action == 0:
		w.Write(master, text+fmt.Sprintf("\nAddition %d.\n", w.step))
	case action == 1 && w.Read(french) != "":
		w.notes = append(w.notes, fmt.Sprintf("Note locale n°%d.", w.step))
		w.Write(french, w.Read(french)+"\n"+w.notes[len(w.notes)-1]+"\n")
	case action == 2:
		toggle("draft: true\n")
	case action == 3:
		toggle("regions: [fr]\n")
	case action == 4:
		toggle("broken: [\n")
	case action == 5:
		w.check(os.Remove(w.Path(master)))
	case action == 6:
		if to := "content/en/" + weekPages[w.IntN(len(weekPages))]; w.Read(to) == "" {
			w.Write(to, text)
			w.check(os.Remove(w.Path(master)))
			if along := strings.Replace(to, "/en/", "/fr/", 1); w.IntN(2) == 0 && w.Read(french) != "" && w.Read(along) == "" {
				w.Write(along, w.Read(french))
				w.check(os.Remove(w.Path(french)))
			}
		}
	case action == 8:
		w.Run([]string{"detach", "attach", "attach"}[w.IntN(3)], french)
	case action == 9:
		w.Run("reset", "content/de/"+name)
	case action == 10:
		w.Run("rollout", master)
	case action == 7:
		_ = os.Remove(w.Path("content/de/" + name)) // it may be missing already
	}
}

func (w *randomWeek) decide() {
	for _, it := range w.items() {
		switch w.IntN(4) {
		case 0:
			w.Run("reject", string(it.ID), "--reason", "no")
		case 1, 2:
			if w.Run("approve", string(it.ID), "--force").Code == 0 && !it.TakeDown {
				w.approved[it.Page+it.Revision] = true
			}
		}
	}
}

func (w *randomWeek) audit() {
	w.Run("sync")
	if again := w.Run("sync"); again.Out != "Nothing has changed.\n" {
		w.Fatalf("a second sync: %+v", again)
	}
	for name, content := range w.tree("published/content") {
		if !strings.HasPrefix(name, "en/") && !w.approved["/content/"+name+revisionOf(content)] {
			w.Fatalf("%s is live and was not approved", name)
		}
	}
	french := strings.Join(slices.Collect(maps.Values(w.tree("content/fr"))), "")
	for _, note := range w.notes {
		if !strings.Contains(french, note) {
			w.Fatalf("%q is lost", note)
		}
	}
	for _, it := range w.items() {
		if !it.TakeDown && it.Revision != revisionOf(w.Read(it.Page)) {
			w.Fatalf("item %s is not about %s as it is", it.ID, it.Page)
		}
	}
	for _, p := range sitetest.JSON[[]desk.Page](w.Site, "pages") {
		master := w.Read(strings.Replace(p.Page, p.Region, "en", 1))
		wanted := master != "" && !strings.Contains(master, "draft") && (p.Region == "fr" || !strings.Contains(master, "regions"))
		if p.Status == desk.Failed && !strings.Contains(p.Detail, "a list is not closed") || wanted && (p.Status == desk.Unreviewed || p.Status == desk.Outdated) {
			w.Fatalf("%s is stuck: %s %s\n%s", p.Page, p.Status, p.Detail, w.Must("history", p.Page))
		}
		if live := w.Read("published" + p.Page); p.Status == desk.Live && live != w.Read(p.Page) {
			w.Fatalf("%s is said to be live, and is not\n%s", p.Page, w.Must("history"))
		}
	}
	w.Must("verify")
}

func TestRandomWeeksLoseNothingAndPublishOnlyWhatWasApproved(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := story{sitetest.New(t, sitetest.Settings+"publish_master: true\n")}
			w := &randomWeek{story: s, Rand: rand.New(rand.NewPCG(seed, 0)), approved: map[string]bool{}}
			s.attach("ops") // so that each command need not open the store
			for range 25 {
				for range 1 + w.IntN(3) {
					w.act()
				}
				w.audit()
			}
			t.Logf("%d revisions approved, %d local edits", len(w.approved), len(w.notes))
		})
	}
}
