package tui

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

// group narrows a list to the change that the query names, which it takes out of that, or else folds it.
func (d *memoryDesk) group(ids []desk.ItemID, q *desk.InboxQuery) (rows []desk.ItemID, same map[desk.ItemID][]desk.ItemID) {
	words, change, opened := strings.Cut(q.Filter, " change:")
	q.Filter, same = words, map[desk.ItemID][]desk.ItemID{}
	if opened {
		return filter(ids, func(id desk.ItemID) bool { return d.reviews[id].Item.Change == change }), same
	}
	members := map[string][]desk.ItemID{}
	changeOf := func(id desk.ItemID) string {
		if c := d.reviews[id].Item.Change; c != "" && q.Fold && !slices.Contains(q.Apart, id) {
			return c
		}
		return string(id)
	}
	for _, id := range ids {
		members[changeOf(id)] = append(members[changeOf(id)], id)
	}
	for _, id := range ids {
		all := members[changeOf(id)]
		if id != all[0] {
			continue
		}
		if slices.Contains(all, q.Around) {
			id = q.Around
		}
		rows, same[id] = append(rows, id), filter(all, func(other desk.ItemID) bool { return other != id })
	}
	return rows, same
}

func withReturns(name, title string) desk.Review {
	added := row(desk.Paragraph, "In stock. Returns are free.", "En stock. Les retours sont gratuits.")
	added.Changed = true
	added.SourceDiff = desk.Text{{Text: "In stock."}, {Text: " Returns are free.", Change: desk.Added}}
	added.TargetDiff = desk.Text{{Text: "En stock."}, {Text: " Les retours sont gratuits.", Change: desk.Added}}
	r := page(name, title, added)
	r.Compared, r.Round, r.Item.Change = true, 2, "returns"
	return r
}

// groupDesk has one change on items 1, 3 and 4.
func groupDesk() *memoryDesk {
	return newDesk(withReturns("boots", "Bottes"), page("sale", "Soldes"), withReturns("bags", "Sacs"), withReturns("hats", "Chapeaux"))
}

func familiarDesk() *memoryDesk {
	known, mixed := row(desk.Paragraph, "Returns are free.", "Les retours sont gratuits."), row(desk.Paragraph, "Tents are new. Order by Sunday.", "Voici les tentes. Commandez avant dimanche.")
	known.FamiliarSource = desk.Text{{Text: "Returns are free.", Change: desk.Familiar}}
	known.FamiliarTarget = desk.Text{{Text: "Les retours sont gratuits.", Change: desk.Familiar}}
	mixed.FamiliarSource = desk.Text{{Text: "Tents are new. "}, {Text: "Order by Sunday.", Change: desk.Familiar}}
	mixed.FamiliarTarget = desk.Text{{Text: "Voici les tentes. "}, {Text: "Commandez avant dimanche.", Change: desk.Familiar}}
	r := page("tents", "Tentes", known, mixed)
	r.Familiar = &desk.Familiarity{Approved: 2, Sentences: 4}
	return newDesk(r)
}

func wantDecided(term *terminal, d *memoryDesk, want string) {
	term.Helper()
	if got := d.decided(); got != want {
		term.Fatalf("decided %q, want %q:\n%s", got, want, term.screen())
	}
}

func TestAGroupIsDecidedAndUndoneByOneKey(t *testing.T) {
	d := groupDesk()
	use(t, d, func(term *terminal) {
		term.shows("Bottes on 3 pages", "1 of 2")
		term.lacks("Sacs")
		term.press("a")
		wantDecided(term, d, "approve 1, approve 3, approve 4")
		term.shows("Approved 3 pages")
		if !d.decisions[0].Same {
			t.Error("the desk was not asked to hold the pages to the change")
		}
		term.press("u")
		wantDecided(term, d, "")
		term.shows("3 pages are waiting for you again", "Bottes on 3 pages")
		term.press("r")
		term.shows("Reject “Bottes” and 2 other pages")
		term.press("Not in France", enter)
		wantDecided(term, d, "reject 1, reject 3, reject 4")
	})
}

func TestAPageIsLeftOutOfItsGroup(t *testing.T) {
	d := groupDesk()
	use(t, d, func(term *terminal) {
		term.press("=")
		term.shows("One change · 3 pages", "Sacs", "Chapeaux", "for this page alone")
		term.lacks("Soldes")
		term.press("-", "j", "-", "-", esc)
		term.shows("Bottes left out", "Sacs on 2 pages")
		term.press("a")
		wantDecided(term, d, "approve 3, approve 4")
	})
}

func TestAnOpenedGroupIsDecidedPageByPage(t *testing.T) {
	d := groupDesk()
	use(t, d, func(term *terminal) {
		term.press("=", "j", "a")
		wantDecided(term, d, "approve 3")
		term.press("a", "a")
		term.shows("Soldes")
		term.lacks("One change")
	})
}

func TestAPageThatJoinsIsNotDecidedUnseen(t *testing.T) {
	for answer, want := range map[string]string{"n": "approve 1, approve 3, approve 4", "y": "approve 1, approve 3, approve 4, approve 5"} {
		d := groupDesk()
		use(t, d, func(term *terminal) {
			d.change(func() { d.add(withReturns("tents", "Tentes")) })
			term.wait(2 * reactionTime)
			term.shows("Bottes on 4 pages")
			term.press("a")
			wantDecided(term, d, "")
			term.shows("1 page has joined since you looked", "y all 4", "n only the 3")
			term.press(answer)
			wantDecided(term, d, want)
		})
	}
}

func TestAPageThatChangesMeanwhileIsNamed(t *testing.T) {
	d := groupDesk()
	d.refuse["3"] = desk.Outcome{Refusal: desk.OutOfDate, Message: "the page changed", Title: "Sacs", Page: "/fr/bags.md"}
	use(t, d, func(term *terminal) {
		term.press("a")
		wantDecided(term, d, "approve 1, approve 4")
		term.shows("Left out: 1 of the 3 pages", "“Sacs”", "the page changed")
	})
}

func TestAnEditReachesTheGroup(t *testing.T) {
	d := groupDesk()
	use(t, d, func(term *terminal) {
		term.press("e", " Toujours.", enter)
		term.shows("It is on all 3 pages.", "The same change is on 3 pages")
		term.press("a")
		wantDecided(term, d, "approve 5, approve 6, approve 7")
	})
}

func TestMarkedGroupsAreDecidedWhole(t *testing.T) {
	d := groupDesk()
	use(t, d, func(term *terminal) {
		term.press(" ", "j", " ")
		term.shows("4 marked", "approve 4")
		term.press("a")
		wantDecided(term, d, "approve 1, approve 3, approve 4, approve 2")
	})
}
