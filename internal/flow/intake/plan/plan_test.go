package plan_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/test/flowtest"
)

// files is a disk, by path. As a change, a file with the text gone is deleted.
type files map[string]string

const gone = "(gone)"

func (f files) Exists(path string) bool { _, there := f[path]; return there }

func (f files) Refusal(string) string { return "" }

func (f files) List(dir string) []fs.DirEntry {
	tree := fstest.MapFS{}
	for name := range f {
		tree[name[1:]] = &fstest.MapFile{}
	}
	entries, _ := tree.ReadDir(dir[1:])
	return entries
}

func (f files) Read(path string) *plan.File {
	if !f.Exists(path) {
		return &plan.File{Path: path}
	}
	return &plan.File{Path: path, Data: []byte(f[path]), Hash: disk.Sum([]byte(f[path]))}
}

// A rig is a site with no engine, whose disk is a map.
type rig struct {
	*flowtest.Site
	disk files
}

type planFunc func(plan.Planner, plan.Input) ([]plan.Page, error)

func takeIn(pl plan.Planner, in plan.Input) ([]plan.Page, error) { return pl.Family(in), nil }

// plan plans a family in a transaction that cannot write.
func (r rig) plan(family string, makePlan planFunc) (pages []plan.Page, err error) {
	err = r.DB.View(func(tx *store.Tx) error {
		suggestNothing := func(_ *store.Tx, _ ledger.Page, c merge.Copy) merge.Copy { return c }
		pl := plan.Planner{Records: tx, Settings: r.Setup.Settings(), Copies: r.Copies, Assets: r.disk, Suggest: suggestNothing}
		pages, err = makePlan(pl, r.input(tx, family))
		return err
	})
	return pages, err
}

func (r rig) input(tx *store.Tx, family string) plan.Input {
	in := plan.Input{Family: family, States: map[string]plan.State{}, Files: map[string][]*plan.File{}}
	for region, p := range ledger.GetFamily(tx, family) {
		in.States[region] = plan.State{Page: p, Live: ledger.GetLive(tx, p.ID), Faults: ledger.GetFaults(tx, p.ID)}
	}
	for _, path := range slices.Sorted(maps.Keys(r.disk)) {
		if place, of := ledger.Locate(r.Setup.Settings(), path); of == family {
			in.Files[place.Region] = append(in.Files[place.Region], r.disk.Read(path))
		}
	}
	return in
}

func (r rig) change(changes files) {
	maps.Copy(r.disk, changes)
	maps.DeleteFunc(r.disk, func(_, text string) bool { return text == gone })
}

// settle takes changes in, and writes the copies.
func (r rig) settle(changes files) {
	r.change(changes)
	pages, err := r.plan("a.md", takeIn)
	r.Check(err)
	r.Update(func(tx *store.Tx) {
		ids := rollout.StoredIDs{}
		for _, p := range pages {
			for _, f := range p.Assets {
				ledger.PutBytes(tx, f.Data)
			}
			if len(p.Page.Unwritten) > 0 {
				last := p.Drafts[len(p.Drafts)-1]
				r.disk[p.Page.Path] = string(last.Copy.Page.Source)
				p.Page.Disk, p.Page.Base, p.Page.Unwritten = last.Revision.Hash, last.Revision.ID, nil
			}
			stored := r.Copies.Commit(tx, p.Page, p.Drafts, ids)
			ledger.SetFault(tx, stored.ID, ledger.Reading, ledger.Fault{Cause: p.Unreadable})
		}
	})
}

// describe says what a plan does to the master and to the French copy.
func describe(pages []plan.Page) (master, french string) {
	said := map[string]string{}
	for _, p := range pages {
		var parts []string
		add := func(when bool, format, value string) {
			if when {
				parts = append(parts, fmt.Sprintf(format, value))
			}
		}
		for _, d := range p.Drafts {
			add(true, "%s", string(d.Revision.Cause))
		}
		for _, e := range p.Events {
			add(true, "logs %s", string(e.Event))
		}
		add(len(p.Page.Unwritten) > 0, "writes %s", p.Page.Path)
		add(p.Launch.Events != 0, "launches on %s", p.Launch.Events.String())
		add(p.Unreadable+p.Failure != "", "stops: %s", p.Unreadable+p.Failure)
		add(!p.CanStart && p.Unreadable+p.Failure == "", "waits: %s", p.Launch.Interrupt)
		said[p.Page.Region] = strings.Join(parts, ", ")
	}
	return said[""], said["fr"]
}

// wantPlan compares descriptions. One that ends in "…" need only begin so.
func wantPlan(t *testing.T, pages []plan.Page, master, french string) {
	t.Helper()
	gotMaster, gotFrench := describe(pages)
	for name, pair := range map[string][2]string{"the master": {gotMaster, master}, "the French copy": {gotFrench, french}} {
		if start, cut := strings.CutSuffix(pair[1], "…"); pair[0] != pair[1] && (!cut || !strings.HasPrefix(pair[0], start)) {
			t.Errorf("%s: %s\nwant: %s", name, cmp.Or(pair[0], "nothing"), cmp.Or(pair[1], "nothing"))
		}
	}
}

const (
	en, fr   = "/en/a.md", "/fr/a.md"
	boots    = "Boots for the winter.\n\nCoats for the rain.\n"
	pictured = boots + "\n![Boots](/boots.png)\n"
)

func TestWhatAChangeMeansForAFamily(t *testing.T) {
	started := []files{{en: boots}}
	for name, c := range map[string]struct {
		before         []files
		change         files
		master, french string
	}{
		"a new master":   {nil, files{en: boots}, "saved, launches on added", "rolled-out, writes /fr/a.md, launches on added"},
		"nothing":        {started, nil, "", ""},
		"a saved master": {started, files{en: boots + "\nHats.\n"}, "saved, launches on changed", "rolled-out, writes /fr/a.md, launches on changed"},
		"a saved copy":   {started, files{fr: "Des bottes.\n\nDes manteaux.\n"}, "", "saved, launches on changed"},
		"both, the copy's save first": {
			started, files{en: boots + "\nHats.\n", fr: "Des bottes.\n\nCoats for the rain.\n"},
			"saved, launches on changed", "saved, rolled-out, writes /fr/a.md, launches on changed",
		},
		"a new property":         {started, files{en: "---\nweight: 3\n---\n" + boots}, "saved, launches on property-added or changed", "rolled-out…"},
		"a draft":                {nil, files{en: "---\ndraft: true\n---\n" + boots}, "saved, launches on added", ""},
		"a master made one":      {started, files{en: "---\ndraft: true\n---\n" + boots}, "saved…", "logs retired, launches on removed"},
		"for other regions":      {nil, files{en: "---\nregions: [de]\n---\n" + boots}, "saved, launches on added", ""},
		"a slip in an exception": {nil, files{en: "---\nexceptRegions: [frr]\n---\n" + boots}, `stops: en/a.md:2: "frr" in exceptRegions is no region…`, ""},
		"a deleted master":       {started, files{en: gone}, "logs removed, launches on removed", "logs retired, launches on removed"},
		"a deleted copy":         {started, files{fr: gone}, "", "logs removed, launches on removed"},
		"which stays deleted":    {append(started, files{fr: gone}), files{en: boots + "\nHats.\n"}, "saved…", ""},
		"a master that is back":  {append(started, files{en: gone}), files{en: boots}, "launches on added", "launches on added"},
		"a broken master":        {started, files{en: "---\ntitle: [\n---\n"}, "stops: en/a.md:…", "waits: its master cannot be read"},
		"an emptied master":      {started, files{en: " \n"}, "stops: en/a.md:1: the page has been emptied…", "waits…"},
		"a broken copy":          {started, files{en: boots + "\nHats.\n", fr: "---\ntitle: [\n---\n"}, "saved…", "stops: fr/a.md:…"},
		"two files for one page": {started, files{"/fr/a.markdown": "Bottes.\n"}, "", "stops: fr/a.markdown:1: fr/a.md is the same page…"},
		"a copy with no master":  {nil, files{fr: "Bottes.\n"}, "", "saved, launches on added"},
		"a changed picture": {
			[]files{{en: pictured, "/static/boots.png": "brown"}}, files{"/static/boots.png": "black"},
			"asset-changed, launches on changed", "asset-changed, launches on changed",
		},
		"an emptied picture": {
			[]files{{en: pictured, "/static/boots.png": "brown"}}, files{"/static/boots.png": ""},
			"stops: en/a.md: static/boots.png has been emptied…", "stops: fr/a.md: static/boots.png has been emptied…",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig{flowtest.Open(t, ""), files{}}
			for _, earlier := range c.before {
				r.settle(earlier)
			}
			r.change(c.change)
			pages, err := r.plan("a.md", takeIn)
			r.Check(err)
			wantPlan(t, pages, c.master, c.french)
		})
	}
}

func TestCopiesFollowAMasterThatMoved(t *testing.T) {
	r := rig{flowtest.Open(t, ""), files{}}
	r.settle(files{en: boots})
	r.change(files{en: gone, "/en/b.md": boots})
	pages, err := r.plan("b.md", func(pl plan.Planner, in plan.Input) ([]plan.Page, error) {
		former := r.input(pl.Records, "a.md")
		in.FormerStates, in.FormerFiles = former.States, former.Files
		return pl.Family(in), nil
	})
	r.Check(err)
	wantPlan(t, pages, "moved, launches on added or moved", "moved, writes /fr/b.md, launches on added or moved")
	if left := pages[1].Page.Left; len(left) != 1 || left[0].Path != fr {
		t.Errorf("the files to remove are %v", left)
	}
}

func TestAnAdoptionWritesAndLaunchesNothing(t *testing.T) {
	r := rig{flowtest.Open(t, ""), files{en: boots, fr: "Des bottes.\n\nDes manteaux.\n"}}
	pages, err := r.plan("a.md", func(pl plan.Planner, in plan.Input) ([]plan.Page, error) {
		pl.Adopt = true
		return pl.Family(in), nil
	})
	r.Check(err)
	wantPlan(t, pages, "saved", "adopted")
	if german := pages[2].Page; !german.Awaited || german.Head != 0 {
		t.Errorf("the missing copy is %+v", german)
	}
}

func TestWhatPeopleAskOfACopy(t *testing.T) {
	edit := func(e desk.Edit) planFunc {
		return func(pl plan.Planner, in plan.Input) ([]plan.Page, error) { return pl.Edit(in, "fr", e) }
	}
	tie := func(region string, action desk.CopyAction) planFunc {
		return func(pl plan.Planner, in plan.Input) ([]plan.Page, error) { return pl.ChangeCopy(in, region, action) }
	}
	for name, c := range map[string]struct {
		ask           planFunc
		want, refusal string
	}{
		"a segment":           {ask: edit(desk.Edit{Kind: desk.EditSegment, Text: "Des bottes."}), want: "edited, writes /fr/a.md"},
		"an empty page":       {ask: edit(desk.Edit{Kind: desk.EditPage}), refusal: "has been emptied"},
		"a date that is none": {ask: edit(desk.Edit{Kind: desk.EditPage, Text: "---\npublishAt: soon\n---\nBottes.\n"}), refusal: "fr/a.md:2"},
		"detach":              {ask: tie("fr", desk.Detach), want: "logs detached"},
		"reset":               {ask: tie("fr", desk.Reset), want: "reset, writes /fr/a.md, launches on changed"},
		"detach a master":     {ask: tie("", desk.Detach), refusal: "is a master"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rig{flowtest.Open(t, ""), files{}}
			r.settle(files{en: boots})
			r.settle(files{fr: "Boots for the winter.\n\nDes manteaux.\n"})
			pages, err := r.plan("a.md", c.ask)
			if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Fatalf("the error is %v; want %q", err, c.refusal)
			}
			if err == nil {
				wantPlan(t, pages, "", c.want)
			}
		})
	}
}
