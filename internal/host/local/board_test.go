package local_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

func (f fixture) board(d desk.Desk, s desk.Selection) desk.Board {
	return must(d.Board(f.Context(), desk.BoardQuery{Selection: s}))
}

func TestTheGridAgreesWithThePagesForEveryReaderAfterEveryChange(t *testing.T) {
	f := newFixture(t, settings)
	for name, change := range []func(){
		func() {},
		func() { f.Write("content/en/about.md", "---\ntitle: About\n---\n\nUs.\n"); f.sync() },
		func() { f.approve("fr1", french) },
		func() { must(f.local("de1").HandOver(f.Context(), desk.Handover{Item: german, To: "fr2"})) },
		func() { f.decide("fr2", german, desk.Decision{Route: desk.RouteReject, Comment: "no"}) },
		func() { f.Write("content/en/about.md", "---\ntitle: [\n---\n"); f.sync() },
		func() { f.Write("content/en/about.md", "---\ntitle: About\n---\n\nUs.\n"); f.sync() },
		func() { f.Replace("signoff.yaml", "  fr: {approvers: approvers-fr}\n", ""); f.sync() },
	} {
		change()
		for _, person := range []string{"ops", "lead", "fr1", "fr2", "de1", "maya", "nobody"} {
			d, got := f.remote(person), []desk.Page{}
			for _, row := range f.board(d, desk.Selection{}).Rows {
				got = append(got, lists.Map(lists.Filter(row.Cells, func(c desk.BoardCell) bool { return c.Pages > 0 }), func(c desk.BoardCell) desk.Page { return c.Page })...)
			}
			want := must(d.Pages(f.Context(), desk.PageQuery{}))
			for _, pages := range [][]desk.Page{got, want} {
				slices.SortFunc(pages, func(a, b desk.Page) int { return strings.Compare(a.Page, b.Page) })
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("after change %d, %s's grid has\n%+v, want\n%+v", name, person, got, want)
			}
		}
	}
}

func TestTheGridGroupsAndFilters(t *testing.T) {
	f := newFixture(t, settings)
	for i := range 34 {
		f.Write(fmt.Sprintf("content/en/docs/%s/p%02d.md", []string{"guides", "api"}[i%2], i), fmt.Sprintf("---\ntitle: Été %d\n---\n\nText.\n", i))
	}
	f.sync()
	f.approve("fr1", french)
	for _, c := range []struct {
		desk.Selection
		want string
	}{
		{desk.Selection{}, "70 in 2 regions: docs/ sale.md"},
		{desk.Selection{NoCampaign: true}, "68 in 2 regions: docs/api/ docs/guides/"},
		{desk.Selection{Campaign: "summer"}, "2 in 2 regions: sale.md"},
		{desk.Selection{Folder: "docs/api/", Filter: "ete 33"}, "2 in 2 regions: docs/api/p33.md"},
		{desk.Selection{Filter: "is:live"}, "1 in 1 regions: sale.md"},
		{desk.Selection{Filter: "is:waiting sale"}, "1 in 1 regions: sale.md"},
		{desk.Selection{Filter: "with:fr2"}, "34 in 1 regions: docs/api/ docs/guides/"},
		{desk.Selection{Filter: "region:DE,xx sale"}, "1 in 1 regions: sale.md"},
		{desk.Selection{Filter: "region:xx"}, "0 in 0 regions: "},
		{desk.Selection{Filter: "with:nobody"}, "0 in 0 regions: "},
	} {
		b := f.board(f.local("lead"), c.Selection)
		got := fmt.Sprintf("%d in %d regions: %s", b.Pages, len(b.Regions), strings.Join(lists.Map(b.Rows, func(r desk.BoardRow) string { return r.Name }), " "))
		if got != c.want || len(b.Scopes) != 3 {
			t.Errorf("%+v gives %s, want %s; the scopes are %v", c.Selection, got, c.want, b.Scopes)
		}
	}
}

func TestANudgeReachesEachHolderOnce(t *testing.T) {
	f := newFixture(t, settings)
	must(f.local("de1").SetAbsence(f.Context(), desk.Absence{Deputy: "maya"}))
	nudge := func(person string, n desk.Nudge) string {
		people, err := f.remote(person).Nudge(f.Context(), n)
		return fmt.Sprint(lists.Map(people, func(p desk.Nudged) string { return fmt.Sprint(p.Person, " ", p.Pages, p.Spared) }), err)
	}
	summer := desk.Selection{Campaign: "summer"}
	for _, c := range []struct {
		person string
		desk.Nudge
		want string
	}{
		{"fr1", desk.Nudge{}, "only an admin or somebody in marketing-approvers-default"},
		{"eve", desk.Nudge{}, "auditor"},
		{"ops", desk.Nudge{Selection: desk.Selection{Campaign: "sumer"}}, `did you mean "summer"`},
		{"ops", desk.Nudge{Selection: desk.Selection{Pages: []string{french, "content/fr/sal"}}}, "/content/fr/sal is no page"},
		{"lead", desk.Nudge{Selection: summer, DryRun: true}, "[de1 1 0 fr1 1 0 fr2 1 0 maya 1 0]"},
		{"lead", desk.Nudge{Selection: desk.Selection{Region: "fr"}, Comment: "By Friday"}, "[fr1 1 0 fr2 1 0]"},
		{"ops", desk.Nudge{Selection: summer}, "[de1 1 0 fr1 0 1 fr2 0 1 maya 1 0]"},
	} {
		if got := nudge(c.person, c.Nudge); !strings.Contains(got, c.want) {
			t.Errorf("%s's %+v gives %s, want %s", c.person, c.Nudge, got, c.want)
		}
	}
	notices, entries := must(f.local("fr1").Notices(f.Context(), desk.NoticeQuery{})), f.events(french, "nudged")
	if len(notices) != 1 || !strings.HasSuffix(notices[0].Text, "(fr)\nBy Friday") || len(entries) != 1 || entries[0].Comment != "fr1, fr2: By Friday" {
		t.Errorf("fr1 has %+v, and the history %+v", notices, entries)
	}
	if f.board(f.local("lead"), summer).Rows[0].Cells[0].Nudged == nil {
		t.Error("the grid does not show the nudge")
	}
}

func TestOnlyWhoMayDelegateReassigns(t *testing.T) {
	f := newFixture(t, settings)
	reassign := func(person string, r desk.Reassignment) (moved int) {
		return lists.Count(must(f.remote(person).Reassign(f.Context(), r)), func(it desk.Reassigned) bool { return it.Refusal == "" })
	}
	for _, c := range []struct {
		person string
		desk.Reassignment
		moved int
		with  string
	}{
		{"lead", desk.Reassignment{To: "lead"}, 0, "approvers-fr approvers-de"},
		{"maya", desk.Reassignment{To: "maya"}, 0, "approvers-fr approvers-de"},
		{"ops", desk.Reassignment{To: "lead", DryRun: true}, 2, "approvers-fr approvers-de"},
		{"fr1", desk.Reassignment{To: "fr2"}, 1, "fr2 approvers-de"},
		{"ops", desk.Reassignment{From: "de1", To: "lead"}, 1, "fr2 lead"},
		{"lead", desk.Reassignment{To: "de1"}, 1, "fr2 de1"},
	} {
		moved := reassign(c.person, c.Reassignment)
		if with := f.item(french).Assignee + " " + f.item(german).Assignee; moved != c.moved || with != c.with {
			t.Errorf("%s's %+v moved %d, and they are with %s", c.person, c.Reassignment, moved, with)
		}
	}
	f.start("  - {id: legal, assign: lead}\n")
	if moved := reassign("ops", desk.Reassignment{Selection: desk.Selection{Region: "fr"}, To: "maya"}); moved != 0 {
		t.Errorf("%d of a page's two items went to one person", moved)
	}
}

func TestAReassignmentIsOneNotice(t *testing.T) {
	f := newFixture(t, settings)
	f.Write("content/en/boots.md", "Boots.\n")
	f.sync()
	must(f.local("ops").Reassign(f.Context(), desk.Reassignment{To: "lead"}))
	got := must(f.local("lead").Notices(f.Context(), desk.NoticeQuery{}))
	if len(got) != 1 || !strings.HasPrefix(got[0].Text, "ops gave you ") || !strings.HasSuffix(got[0].Text, "(and 3 other pages)") {
		t.Errorf("the lead was told %+v", got)
	}
}
