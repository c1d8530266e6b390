package ledger

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/sys/disk"
)

// inStore runs fn in one transaction of a new store.
func inStore(t *testing.T, fn func(*store.Tx)) {
	t.Helper()
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"), Schema())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.Update(func(tx *store.Tx) error { fn(tx); return nil }); err != nil {
		t.Fatal(err)
	}
}

func wantList[T any](t *testing.T, what string, got []T, want string) {
	t.Helper()
	if fmt.Sprint(got) != "["+want+"]" {
		t.Errorf("%s: got %v, want [%s]", what, got, want)
	}
}

func yes(instance engine.InstanceID, step, actor string) Verdict {
	return Verdict{Instance: instance, Step: step, Actor: actor}
}

func no(instance engine.InstanceID, step, actor string) Verdict {
	return Verdict{Instance: instance, Step: step, Actor: actor, Rejected: true}
}

func onTakeDown(v Verdict) Verdict {
	v.TakeDown = true
	return v
}

func TestWhichRejectionStands(t *testing.T) {
	rejected := no(1, "legal", "ann")
	for _, c := range []struct {
		name     string
		verdicts []Verdict
		want     string // whose rejection stands
	}{
		{"no verdicts", nil, ""},
		{"a rejection", []Verdict{rejected}, "ann"},
		{"after an approval", []Verdict{yes(1, "legal", "ann"), rejected}, "ann"},
		{"the same step agrees", []Verdict{rejected, yes(1, "legal", "bob")}, ""},
		{"the same step agrees in another instance", []Verdict{rejected, yes(2, "legal", "bob")}, ""},
		{"another step agrees", []Verdict{rejected, yes(2, "brand", "bob")}, "ann"},
		{"whoever rejected approves in another instance", []Verdict{rejected, yes(2, "brand", "ann")}, ""},
		{"whoever rejected ends another step of the same instance", []Verdict{rejected, yes(1, "acknowledge", "ann")}, "ann"},
		{"the newer of two", []Verdict{rejected, no(2, "brand", "bob")}, "bob"},
		{"the older, once the newer is lifted", []Verdict{rejected, no(2, "brand", "bob"), yes(2, "brand", "bob")}, "ann"},
		{"a refused take-down is none", []Verdict{onTakeDown(rejected)}, ""},
		{"an agreed take-down lifts none", []Verdict{rejected, onTakeDown(yes(2, "legal", "ann"))}, "ann"},
	} {
		v, stands := Revision{Verdicts: c.verdicts}.Rejection()
		if v.Actor != c.want || stands != (c.want != "") {
			t.Errorf("%s: got %q, %t, want %q", c.name, v.Actor, stands, c.want)
		}
	}
}

func TestWhoApprovedInAnInstance(t *testing.T) {
	ann, bob := yes(1, "a", "ann"), yes(1, "b", "bob")
	for _, c := range []struct {
		name            string
		verdicts        []Verdict
		words, takeDown string
	}{
		{"in order, each once", []Verdict{bob, ann, bob}, "bob ann", ""},
		{"not in another instance", []Verdict{ann, yes(2, "b", "bob")}, "ann", ""},
		{"only since its last rejection", []Verdict{ann, no(1, "b", "bob"), bob}, "bob", ""},
		{"whatever another instance rejects", []Verdict{ann, no(2, "b", "bob")}, "ann", ""},
		{"words and take-down apart", []Verdict{ann, onTakeDown(bob)}, "ann", "bob"},
		{"a refused take-down", []Verdict{ann, onTakeDown(bob), onTakeDown(no(1, "b", "cy"))}, "ann", ""},
	} {
		rev := Revision{Verdicts: c.verdicts}
		wantList(t, c.name, rev.Approvers(1, false), c.words)
		wantList(t, c.name+", of the take-down", rev.Approvers(1, true), c.takeDown)
	}
}

// putCards lists five cards, and has two that are not listed.
func putCards(tx *store.Tx) {
	due := func(hours time.Duration) *time.Time { return new(tx.Now().Add(hours * time.Hour)) }
	for i, c := range []Card{
		{Assignees: []string{"ann"}, Item: desk.Item{Title: "Soldes d'Été", Page: "/fr/sale.md", Region: "fr", Campaign: "summer", Due: due(9)}},
		{Assignees: []string{"anne"}, Item: desk.Item{Title: "Retours", Page: "/fr-ca/returns.md", Region: "fr-ca", Checks: []desk.Check{{}}}},
		{Assignees: []string{"bob", "ann"}, Item: desk.Item{Title: "Jacken", Page: "/de/coats.md", Region: "de", Campaign: "autumn", Due: due(2)}},
		{Assignees: []string{"bob"}, Item: desk.Item{Title: "Sommer", Page: "/de/sale.md", Region: "de", Campaign: "summer", Due: due(-1), Escalated: true}},
		{Assignees: []string{"ann"}, Item: desk.Item{Title: "Vestes", Page: "/fr/coats.md", Region: "fr", Campaign: "autumn", Due: due(2)}},
		{Assignees: []string{"ann"}, Held: true},
		{Assignees: []string{"ann"}, Ended: tx.Now()},
	} {
		c.ID = engine.ItemID(i + 1)
		PutCard(tx, c)
	}
}

func listed(tx *store.Tx, names []string, q desk.InboxQuery) (ids []desk.ItemID) {
	for _, item := range Inbox(tx, Viewer{Names: names, Regions: []string{"fr", "fr-ca", "de"}}, q).Items {
		ids = append(ids, item.ID)
	}
	return ids
}

func TestInboxOrder(t *testing.T) {
	inStore(t, func(tx *store.Tx) {
		putCards(tx)
		for _, c := range []struct {
			name  string
			names []string
			query desk.InboxQuery
			want  string
		}{
			{"what is overdue, then the campaigns", nil, desk.InboxQuery{}, "4 3 5 1 2"},
			{"each campaign where its most urgent item is", nil, desk.InboxQuery{Order: desk.ByCampaign}, "4 1 3 5 2"},
			{"by title", nil, desk.InboxQuery{Order: desk.ByTitle}, "3 2 1 4 5"},
			{"by region, then deadline", nil, desk.InboxQuery{Order: desk.ByRegion}, "4 3 5 1 2"},
			{"newest first", nil, desk.InboxQuery{Order: desk.ByNewest}, "5 4 3 2 1"},
			{"a person's own items decide that", []string{"ann"}, desk.InboxQuery{}, "3 5 1"},
			{"any of several names", []string{"anne", "bob"}, desk.InboxQuery{}, "4 3 2"},
			{"no names", []string{}, desk.InboxQuery{}, ""},
			{"a window", nil, desk.InboxQuery{Offset: 1, Limit: 2}, "3 5"},
			{"a window past the end moves back", nil, desk.InboxQuery{Offset: 9, Limit: 2}, "1 2"},
			{"around an item", nil, desk.InboxQuery{Around: "5", Limit: 3}, "3 5 1"},
			{"around one that has ended", nil, desk.InboxQuery{Around: "7", Offset: 1, Limit: 1}, "3"},
		} {
			wantList(t, c.name, listed(tx, c.names, c.query), c.want)
		}
		EditCard(tx, 4, func(c *Card) { c.Item.Due = nil })
		EditCard(tx, 5, func(c *Card) { c.Ended = tx.Now() })
		EditCard(tx, 6, func(c *Card) { c.Held = false })
		wantList(t, "after changes", listed(tx, nil, desk.InboxQuery{}), "3 1 4 2 6")
		if n, _ := CountInbox(tx, Viewer{Names: []string{"ann"}}); n != 3 {
			t.Errorf("ann has %d items, want 3", n)
		}
	})
}

func TestInboxFilter(t *testing.T) {
	inStore(t, func(tx *store.Tx) {
		putCards(tx)
		for filter, want := range map[string]string{
			"ETE":                      "1",
			"sale":                     "1 4",
			"sale sommer":              "4",
			"autumn":                   "3 5",
			"ann":                      "",
			"region:fr":                "1 5",
			"region:f":                 "1 2 5",
			"region:fr region:de":      "1 3 4 5",
			"region:de campaign:summ":  "4",
			"region:":                  "1 2 3 4 5",
			"is:overdue":               "4",
			"is:fl":                    "2",
			"is:clean":                 "1 3 4 5",
			"is:clean is:escalated":    "4",
			"is:purple":                "",
			"colour:red":               "",
			"campaign:summ campaign:a": "1 3 4 5",
		} {
			wantList(t, filter, slices.Sorted(slices.Values(listed(tx, nil, desk.InboxQuery{Filter: filter}))), want)
		}
	})
}

func TestDeputies(t *testing.T) {
	for _, c := range []struct {
		name                string
		absences            string // "a>b" makes b the deputy of a; "!" marks one that is over
		standIn, represents string // for ann; by cy
	}{
		{"nobody is away", "", "ann", "cy"},
		{"one deputy", "ann>cy", "ann cy", "cy ann"},
		{"a deputy who is away too", "ann>bob bob>cy", "ann bob cy", "cy bob ann"},
		{"a ring", "ann>cy cy>ann", "ann cy", "cy ann"},
		{"over", "ann>bob! bob>cy", "ann", "cy bob"},
		{"replaced", "ann>cy ann>bob", "ann bob", "cy"},
		{"ended", "ann>cy ann>", "ann", "cy"},
	} {
		inStore(t, func(tx *store.Tx) {
			for text := range strings.FieldsSeq(c.absences) {
				text, over := strings.CutSuffix(text, "!")
				a := desk.Absence{Until: new(tx.Now().Add(time.Hour))}
				a.Person, a.Deputy, _ = strings.Cut(text, ">")
				if over {
					a.Until = new(tx.Now())
				}
				PutAbsence(tx, a)
			}
			wantList(t, c.name+": ann with deputies", WithDeputies(tx, []string{"ann"}), c.standIn)
			wantList(t, c.name+": whom cy represents", Represented(tx, "cy"), c.represents)
		})
	}
}

func TestPinsIndex(t *testing.T) {
	showing := func(hash disk.Hash) *Release { return &Release{Revision: 1, Pins: []Asset{{"/hero", hash}}} }
	inStore(t, func(tx *store.Tx) {
		for _, l := range []Live{
			{Page: 1, Current: showing("a"), Due: showing("c")},
			{Page: 2, Current: showing("a")},
			{Page: 3, Current: showing("b")},
			{Page: 4, Current: showing("c"), Except: map[string]Release{"east": *showing("")}},
			{Page: 5, Next: showing("b")},
			{Page: 6, Current: &Release{Revision: 1, Pins: []Asset{{"/her", "a"}, {"/hero2", "b"}}}},
		} {
			PutLive(tx, l)
		}
		check := func(hash disk.Hash, pinning, opposing string) {
			t.Helper()
			var others []string
			for id, other := range Opposing(tx, Asset{"/hero", hash}) {
				others = append(others, fmt.Sprintf("%d:%s", id, other))
			}
			wantList(t, "pinning "+string(hash), slices.Collect(Pinning(tx, Asset{"/hero", hash})), pinning)
			wantList(t, "opposing "+string(hash), others, opposing)
		}
		check("a", "2 1", "4: 3:b 4:c")
		check("b", "3", "4: 2:a 4:c 1:a")
		check("", "4", "2:a 3:b 4:c 1:a")
		check("z", "", "4: 2:a 3:b 4:c 1:a")
		wantList(t, "awaiting", Awaiting(tx, "/hero"), "1")

		PutLive(tx, Live{Page: 1, Current: showing("c")})
		PutLive(tx, Live{Page: 3, Current: &Release{}})
		PutLive(tx, Live{Page: 4, Current: showing("c")})
		check("c", "1 4", "2:a")
		wantList(t, "awaiting, at last", Awaiting(tx, "/hero"), "")
	})
}

func TestAPagesIndexesFollowIt(t *testing.T) {
	inStore(t, func(tx *store.Tx) {
		master := Page{Path: "/en/a.md", Family: "a.md", Campaign: "summer", Wants: []string{"/hero"}}
		french := Page{Path: "/fr/a.md", Family: "a.md", Region: "fr", Campaign: "summer", Wants: []string{"/hero", "/logo"}}
		german := Page{Path: "/de/b.md", Family: "b.md", Region: "de"}
		for _, p := range []*Page{&master, &french, &german} {
			p.ID = NewPageID(tx)
			PutPage(tx, *p)
		}
		ids := func(pages func(func(Page) bool)) (all []PageID) {
			for p := range pages {
				all = append(all, p.ID)
			}
			return all
		}
		at := func(paths ...string) (all []PageID) {
			for _, path := range paths {
				p, _ := PageAt(tx, path)
				all = append(all, p.ID)
			}
			return all
		}
		wantList(t, "families", slices.Collect(Families(tx)), "a.md b.md")
		wantList(t, "masters", slices.Collect(Masters(tx)), "/en/a.md")
		wantList(t, "regions", Regions(tx), "de fr")
		wantList(t, "in fr", ids(InRegion(tx, "fr")), "2")
		wantList(t, "in summer", ids(InCampaign(tx, "summer")), "1 2")
		wantList(t, "wanting /hero", ids(Wanting(tx, "/hero")), "1 2")
		wantList(t, "masters of a and b", []PageID{GetMaster(tx, "a.md").ID, GetMaster(tx, "b.md").ID}, "1 0")

		master.Path, master.Family, master.Campaign, master.Wants = "/en/b.md", "b.md", "autumn", nil
		french.Family = ""
		PutPage(tx, master)
		PutPage(tx, french)
		wantList(t, "families, moved", slices.Collect(Families(tx)), "b.md")
		wantList(t, "masters, moved", slices.Collect(Masters(tx)), "/en/b.md")
		wantList(t, "campaigns, moved", slices.Collect(Campaigns(tx)), "autumn summer")
		wantList(t, "in summer, moved", ids(InCampaign(tx, "summer")), "2")
		wantList(t, "wanting /hero, moved", ids(Wanting(tx, "/hero")), "2")
		wantList(t, "at the old, the new and no address", at("/en/a.md", "/en/b.md", "/en/c.md"), "1 1 0")

		PutPage(tx, Page{ID: NewPageID(tx), Path: "/en/a.md", Family: "a.md"})
		wantList(t, "at an address that another page has taken", at("/en/a.md"), "4")
	})
}
