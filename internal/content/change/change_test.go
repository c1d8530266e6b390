package change

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
)

// french translates the words of these tests.
var french = strings.NewReplacer("Returns", "Retours", "are", "sont", "free", "gratuits", "days", "jours", "Boots", "Bottes", "Hats", "Chapeaux", "warm", "chauds", "Call", "Appelez").Replace

func parse(t *testing.T, name, text string) *page.Page {
	t.Helper()
	p, err := page.Parse(name, []byte(text), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// version is a master with a copy whose segments are its own, one for one.
func version(t *testing.T, name, master, copied string) Version {
	t.Helper()
	c := merge.Copy{Master: parse(t, "en/"+name, master), Page: parse(t, "fr/"+name, copied)}
	for i := range c.Page.Segments {
		o := merge.Origin{From: i, Wording: merge.Machine}
		if i >= len(c.Master.Segments) {
			o.From = merge.Local
		}
		c.Lineage.Segments = append(c.Lineage.Segments, o)
	}
	return Version{Copy: c}
}

// A history is a page with its change marked in it: «removed→added» in both languages, and ‹removed⇒added› in the copy alone.
type history string

func pickSide(text, open, arrow, end string, side int) string {
	for {
		before, rest, found := strings.Cut(text, open)
		if !found {
			return text
		}
		inside, after, _ := strings.Cut(rest, end)
		text = before + strings.Split(inside, arrow)[side] + after
	}
}

func (h history) versions(t *testing.T) (was, now Version) {
	t.Helper()
	name := "page.md"
	if strings.HasPrefix(string(h), "<ul") {
		name = "page.html"
	}
	at := func(side int) Version {
		both := pickSide(string(h), "«", "→", "»", side)
		return version(t, name, pickSide(both, "‹", "⇒", "›", 0), french(pickSide(both, "‹", "⇒", "›", side)))
	}
	return at(0), at(1)
}

func (h history) change(t *testing.T) Change {
	t.Helper()
	return Between(h.versions(t))
}

const (
	boots = "Boots are warm all year."
	hats  = "Hats are warm in 3 sizes."
	free  = "Returns are free for 30 days."
	added = "«→ " + free + "»"
)

func TestTheSameChange(t *testing.T) {
	for name, pages := range map[string][]history{
		"a sentence added to any paragraph": {
			boots + added + "\n", "# Hats\n\nCall us.\n\n" + hats + added + " Call us today.\n", "«→" + free + " »" + hats + "\n",
			"- " + boots + added + "\n- " + hats + "\n", "Boots are\nwarm." + added + "\r\n",
		},
		"a sentence changed":         {boots + " Returns are free for «30→60» days.\n", "Returns are free for «30→60» days.\n\n" + hats + "\n"},
		"a sentence removed":         {boots + "« " + free + "→»\n", "«" + free + " →»" + hats + "\n"},
		"a paragraph added":          {boots + "\n«→\n" + free + "\n»", "---\ntitle: Hats\n---\n\n«→" + free + "\n\n»" + hats + "\n", boots + "\n\n«→" + free + "\n\n»" + hats + "\n"},
		"an item added":              {"- " + boots + "\n«→- " + free + "\n»", "«→- " + free + "\n»- " + hats + "\n"},
		"an HTML item added":         {"<ul>\n<li>" + boots + "</li>\n«→<li>" + free + "</li>\n»</ul>\n", "<ul>\n«→<li>" + free + "</li>\n»<li>" + hats + "</li>\n</ul>\n"},
		"a property":                 {"---\nprice: «10→12»\n---\n" + boots + "\n", "---\ntitle: Hats\nprice: «10→12»\n---\n" + hats + "\n"},
		"a wording corrected":        {boots + " Returns are ‹free⇒offerts› for 30 days.\n", "Returns are ‹free⇒offerts› for 30 days.\n\n" + hats + " Returns are ‹free⇒offerts› for 30 days.\n"},
		"a script with no full stop": {"รองเท้าอุ่น«→ คืนสินค้าฟรี»\n", "หมวกมีสามขนาด«→ คืนสินค้าฟรี» สั่งซื้อวันนี้\n"},
		"a labelled sentence":        {"(a) " + boots + "«→ (b) " + free + "»\n", "(a) " + hats + "«→ (b) " + free + "» (c) Call us.\n"},
		"lines broken anew":          {boots + added + "\n", "Hats are« →\n»warm." + added + "\n"},
	} {
		t.Run(name, func(t *testing.T) {
			want := pages[0].change(t)
			for _, h := range pages[1:] {
				if got := h.change(t); got.Sum != want.Sum || got.Sum == "" {
					t.Errorf("%q has\n%v\nand %q has\n%v", pages[0], want.edits, h, got.edits)
				}
			}
		})
	}
}

func TestAnythingElseIsAnotherChange(t *testing.T) {
	pages := []history{
		boots + added + "\n",
		boots + added + added + "\n",
		boots + added + "\n\n" + hats + added + "\n",
		boots + "\n«→\n" + free + "\n»",
		boots + "\n«→\n# " + free + "\n»",
		boots + "\n«→\n## " + free + "\n»",
		boots + "\n«→\n> " + free + "\n»",
		"# " + boots + added + "\n",
		"---\ndescription: " + boots + added + "\n---\n",
		"---\ntitle: " + boots + added + "\n---\n",
		boots + "«→ Returns are **free** for 30 days.»\n",
		boots + "«→ Returns are [free](/a/) for 30 days.»\n",
		boots + "«→ Returns are [free](/b/) for 30 days.»\n",
		boots + "«→ Returns are free for 30\u00a0days.»\n",
		boots + "«→ Returns are free for ‹30⇒60› days.»\n",
		"Boots are warm «all→every» year." + added + "\n",
		"Boots are ‹warm⇒douces› all year." + added + "\n",
		"[Boots](/«a→b»/) are warm." + added + "\n",
		"«*→**»Boots«*→**» are warm." + added + "\n",
		boots + added + "\n‹⇒\nSeulement ici.\n›",
		boots + added + "\n«\n" + hats + "\n→»",
		boots + added + "\n\n«#→##» Hats\n",
		boots + added + "\n\n«-→1.» Hats\n",
		boots + added + "\n\n- Hats\n«→  »- Call\n",
		boots + added + "\n\n- Hats\n«→\n»- Call\n",
		boots + added + "\n\n«→<!-- note -->\n\n»" + hats + "\n",
		boots + added + "\n\n```\nx = «1→2»\n```\n",
		boots + added + "\n\n| a | b |\n|«---→--:»|---|\n| Hats | Call |\n",
		boots + added + "\n\n[a]: /«a→b»/\n",
		boots + added + "\n\n«Hats.\n\nCall.→Call.\n\nHats.»\n",
		"---\nprice: «10→12»\n---\n" + boots + added + "\n",
		"---\nprice: ‹10⇒12›\n---\n" + boots + added + "\n",
		"---\nshipping:\n  price: «10→12»\n---\n" + boots + added + "\n",
		"---\nprice: 10\n«→# why\n»---\n" + boots + added + "\n",
		"---\nprice: 10\n«→publishAt: 2040-01-01\n»---\n" + boots + added + "\n",
		"Returns are ‹free⇒offerts› for 30 days.\n",
		boots + "‹⇒ Seulement ici.›\n",
	}
	seen := map[string]history{}
	for _, h := range pages {
		sum := h.change(t).Sum
		if other, found := seen[sum]; found || sum == "" {
			t.Errorf("%q has the change of %q", h, other)
		}
		seen[sum] = h
	}
}

func TestWhatIsNotInTheTextCounts(t *testing.T) {
	seen := map[string]string{}
	for name, alter := range map[string]func(was, now *Version){
		"nothing": func(_, _ *Version) {},
		"a changed picture": func(was, now *Version) {
			was.Files, now.Files = map[string]string{"/a.png": "1"}, map[string]string{"/a.png": "2"}
		},
		"another picture": func(was, now *Version) {
			was.Files, now.Files = map[string]string{"/a.png": "1"}, map[string]string{"/a.png": "3"}
		},
		"a new picture":   func(_, now *Version) { now.Files = map[string]string{"/a.png": "2"} },
		"a lost picture":  func(was, _ *Version) { was.Files = map[string]string{"/a.png": "2"} },
		"a date":          func(_, now *Version) { now.Dates = "2040" },
		"another source":  func(_, now *Version) { now.Master = parse(t, "en/page.md", boots+" Returns cost money.\n") },
		"other line ends": func(_, now *Version) { now.Page = parse(t, "fr/page.md", french(boots+" "+free)+"\r\n") },
	} {
		was, now := history(boots + added + "\n").versions(t)
		alter(&was, &now)
		sum := Between(was, now).Sum
		if other, found := seen[sum]; found {
			t.Errorf("%s and %s are the same change", name, other)
		}
		seen[sum] = name
	}
	if sum := history(boots + "\n").change(t).Sum; sum != "" {
		t.Errorf("no change is %q", sum)
	}
}

func TestOneCorrectionOfTwoSourcesIsTwoChanges(t *testing.T) {
	correct := func(source string) string {
		return Between(version(t, "p.md", source, "Livraison offerte ici.\n"), version(t, "p.md", source, "Livraison gratuite ici.\n")).Sum
	}
	if correct("Delivery is free here.\n") == correct("Delivery is extra here.\n") {
		t.Error("they are one")
	}
}

func TestAnEditIsCarriedToThePageWithTheSameChange(t *testing.T) {
	const mine, theirs history = "---\nprice: 10\n---\n" + boots + added + "\n\nCall us now.\n", "---\ntitle: Hats\nprice: 10\n---\nCall us now.\n\n" + hats + added + " Call me later.\n"
	own, shared, other := french(boots), french(free), french(hats)
	for name, test := range map[string]struct {
		edit desk.Edit
		want *desk.Edit
	}{
		"the new sentence": {
			desk.Edit{Kind: desk.EditSegment, Text: own + " Retours *offerts* 30 jours."},
			&desk.Edit{Kind: desk.EditSegment, Segment: 2, Text: other + " Retours *offerts* 30 jours. Appelez me later."},
		},
		"the new sentence and the page's own": {
			desk.Edit{Kind: desk.EditSegment, Text: "Des bottes. Retours offerts."},
			&desk.Edit{Kind: desk.EditSegment, Segment: 2, Text: other + " Retours offerts. Appelez me later."},
		},
		"a sentence after it": {
			desk.Edit{Kind: desk.EditSegment, Text: own + " " + shared + " Sauf soldes."},
			&desk.Edit{Kind: desk.EditSegment, Segment: 2, Text: other + " " + shared + " Sauf soldes. Appelez me later."},
		},
		"only the page's own":   {desk.Edit{Kind: desk.EditSegment, Text: "Des bottes. " + shared}, nil},
		"a paragraph both have": {desk.Edit{Kind: desk.EditSegment, Segment: 1, Text: "Appelez-nous."}, &desk.Edit{Kind: desk.EditSegment, Segment: 1, Text: "Appelez-nous."}},
		"a paragraph below it":  {desk.Edit{Kind: desk.AddParagraph, Text: "Ici."}, &desk.Edit{Kind: desk.AddParagraph, Segment: 2, Text: "Ici."}},
		"a property":            {desk.Edit{Kind: desk.EditRow, Start: 4, Text: "12"}, &desk.Edit{Kind: desk.EditRow, Start: len("---\ntitle: Chapeaux\n"), Text: "12"}},
		"the whole file": {
			desk.Edit{Kind: desk.EditPage, Text: "---\nprice: 12\n---\n" + own + " Retours offerts.\n\nAppelez us now.\n"},
			&desk.Edit{Kind: desk.EditPage, Text: "---\ntitle: Chapeaux\nprice: 12\n---\nAppelez us now.\n\n" + other + " Retours offerts. Appelez me later.\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, carried := mine.change(t).Carry(test.edit, theirs.change(t))
			if carried != (test.want != nil) || carried && (got.Kind != test.want.Kind || got.Segment != test.want.Segment || got.Start != test.want.Start || got.Text != test.want.Text) {
				t.Errorf("got %+v, %t; want %+v", got, carried, test.want)
			}
		})
	}
}

func TestAReplacementIsOneChangeInAnySentence(t *testing.T) {
	swap := merge.Swap{Old: "chauds", New: "douillets", Language: "fr"}
	replaced := func(master string, also ...string) (was, now Version) {
		was = version(t, "page.md", master, french(master))
		now.Copy, _ = merge.SwapWords(was.Copy, swap, swap.Replacer(), func(int) bool { return true })
		now.Page = parse(t, "fr/page.md", strings.NewReplacer(also...).Replace(string(now.Page.Source)))
		return was, now
	}
	want := Between(replaced(boots + "\n"))
	if swaps := want.Swaps(); len(swaps) != 1 || swaps[0] != swap {
		t.Errorf("the swaps are %v", swaps)
	}
	const long = "---\ntitle: Hats are warm\n---\n" + hats + " Call for *warm* ones.\n\n- Still warm\n"
	if got := Between(replaced(long)); got.Sum != want.Sum {
		t.Errorf("%v is not %v", got.edits, want.edits)
	}
	if got := Between(replaced(hats+"\n", "3", "4")); got.Sum == want.Sum {
		t.Error("a number has changed in the same sentence, and it is the same change")
	}
	takenBack := func(was, now Version) string { return Between(now, was).Sum }
	if sum := takenBack(replaced(long)); sum != takenBack(replaced(boots+"\n")) || sum == want.Sum {
		t.Error("taking it back is not one change of its own")
	}
}
