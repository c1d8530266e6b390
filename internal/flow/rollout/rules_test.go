package rollout_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/test/flowtest"
)

const copyPath = "/fr/a.md"

// A rig is a site with one copy.
type rig struct {
	*flowtest.Site
	id ledger.PageID
}

func (r *rig) parse(text string) *page.Page {
	parsed, err := r.Copies.Parse(copyPath, []byte(text))
	r.Check(err)
	return parsed
}

// revise records a revision, and the intent to write it.
func (r *rig) revise(text string) {
	next := merge.Unaligned(nil, r.parse(text))
	r.Update(func(tx *store.Tx) {
		p, known := ledger.GetPage(tx, r.id)
		if !known {
			p = ledger.Page{Path: copyPath, Family: "a.md", Region: "fr"}
		}
		draft := rollout.AddDraft(&p, next, ledger.Revision{ID: rollout.FirstDraftID, Cause: ledger.RolledOut})
		r.id = r.Copies.Commit(tx, p, []rollout.Draft{draft}, rollout.StoredIDs{}).ID
	})
}

func (r *rig) write() (edited []string) {
	folder, err := disk.Open(r.Root)
	r.Check(err)
	defer folder.Close()
	edited, err = rollout.Write(folder, r.DB, []ledger.PageID{r.id})
	r.Check(err)
	return edited
}

func TestWritingNeverLosesAnEdit(t *testing.T) {
	aside := disk.Aside(copyPath)
	for _, c := range []struct {
		name      string
		found     map[string]string // on disk, after "one" was written and "two" and "three" were recorded
		want      string
		edited    bool
		recovered string
	}{
		{name: "nothing has happened", want: "three"},
		{name: "a crash after an earlier write", found: map[string]string{copyPath: "two"}, want: "three"},
		{name: "a crash after this write", found: map[string]string{copyPath: "three"}, want: "three"},
		{name: "a crash before the new file took its place", found: map[string]string{aside: "three"}, want: "three"},
		{name: "a crash that left a displaced edit", found: map[string]string{copyPath: "three", aside: "mine"}, want: "mine", edited: true, recovered: "mine"},
		{name: "somebody's edit", found: map[string]string{copyPath: "mine"}, want: "mine", edited: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := &rig{Site: flowtest.Open(t, "")}
			r.revise("one")
			r.write()
			r.revise("two")
			r.revise("three")
			for path, text := range c.found {
				r.Check(os.WriteFile(filepath.Join(r.Root, path), []byte(text), 0o644))
			}
			if edited := r.write(); slices.Contains(edited, copyPath) != c.edited {
				t.Errorf("the edited paths are %q", edited)
			}
			got, err := os.ReadFile(filepath.Join(r.Root, copyPath))
			if err != nil || string(got) != c.want {
				t.Errorf("the file has %q (%v), want %q", got, err, c.want)
			}
			if files, _ := os.ReadDir(filepath.Join(r.Root, "fr")); len(files) != 1 {
				t.Errorf("the folder has %v", files)
			}
			r.Update(func(tx *store.Tx) {
				p, _ := ledger.GetPage(tx, r.id)
				if confirmed := len(p.Unwritten) == 0 && p.Base == p.Head; confirmed == c.edited {
					t.Errorf("the page is %+v", p)
				}
				recovered := ""
				for e := range ledger.History(tx, r.id) {
					if e.Event == ledger.Recovered {
						recovered += e.Comment
					}
				}
				if recovered != c.recovered {
					t.Errorf("the history has recovered %q, want %q", recovered, c.recovered)
				}
			})
		})
	}
}

func TestProperties(t *testing.T) {
	r := &rig{Site: flowtest.Open(t, "")}
	french := ledger.Page{Path: copyPath, Region: "fr"}
	for _, c := range []struct {
		name  string
		page  ledger.Page
		up    bool
		front string
		want  string
	}{
		{"no page", ledger.Page{}, false, "title: A", ""},
		{"a master", ledger.Page{Path: "/en/a.md"}, true, "title: A", "language=en live=true region= role=master title=A"},
		{"a copy has its region's language", french, false, "title: A", "language=fr live=false region=fr role=regional title=A"},
		{"unless it names its own", french, false, "language: de", "language=de live=false region=fr role=regional"},
		{"it cannot claim another place", french, false, "role: master\nregion: de\nlive: true", "language=fr live=false region=fr role=regional"},
	} {
		properties := rollout.Properties(r.Setup.Settings(), c.page, c.up, r.parse("---\n"+c.front+"\n---\n"))
		var got []string
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			got = append(got, key+"="+properties[key])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestDates(t *testing.T) {
	r := &rig{Site: flowtest.Open(t, "")}
	const none = "0001-01-01 00:00:00"
	for _, c := range []struct{ region, front, want string }{
		{"fr", "title: A", none + " to " + none},
		{"de", "publishAt: 2030-08-30 09:00", "2030-08-30 09:00:00 to " + none},
		{"fr", "publishAt: 2030-08-30 09:00\nunpublishAt: 2030-12-01", "2030-08-30 07:00:00 to 2030-11-30 23:00:00"},
		{"fr", "unpublishAt: 2030-09-01 00:00 UTC", none + " to 2030-09-01 00:00:00"},
		{"fr", "title: A\npublishAt: soonish", "fr/a.md:3: "},
		{"fr", "publishAt: 2030-08-30\nunpublishAt: 2030-08-29", "fr/a.md:3: the page is to come down at 2030-08-29, which is not after"},
	} {
		from, until, err := r.Copies.Dates(c.region, r.parse("---\n"+c.front+"\n---\n"))
		got := from.UTC().Format(time.DateTime) + " to " + until.UTC().Format(time.DateTime)
		if err != nil {
			got = fmt.Sprint(err)
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%q in %s: got %q, want %q", c.front, c.region, got, c.want)
		}
	}
}
