package sidebyside

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
)

const longAddress = "https://example.com/help/tents/pitching?from=sale"

func tents() desk.Review {
	cell := func(y, x int, source, target string) desk.Row {
		return desk.Row{Kind: desk.Cell, Line: 9 + y, Place: &desk.Place{Row: y, Column: x, Header: y == 0}, Source: prose(source), Target: prose(target), Origin: desk.FromMemory}
	}
	rewritten := desk.Row{Kind: desk.Paragraph, Line: 3, Changed: true, Source: prose("Dry feet."), Target: prose("Nos bottes gardent vos pieds au sec."), Origin: desk.FromPerson, By: "fr2"}
	rewritten.TargetDiff = worddiff.Text(prose("Ces bottes gardent les pieds au chaud."), rewritten.Target)
	link := desk.Text{{Text: "Guide", Link: true}, {Text: longAddress, URL: true}}
	wrong := cell(1, 1, "€59", "69 €")
	wrong.Checks = []desk.Check{{Check: "number", Level: desk.Block, Message: "€59 is missing"}}
	asset := func(path, hash string) desk.Row {
		return desk.Row{Kind: desk.Property, Asset: &desk.Asset{After: &desk.AssetFile{Path: path, Hash: hash, MediaType: "image/png"}}}
	}
	return desk.Review{Item: desk.Item{Page: "/fr/tents/index.md", Language: "fr"}, Master: "/en/tents/index.md", SourceLanguage: "en", Rows: []desk.Row{
		{Kind: desk.Verbatim, Line: 1, Target: prose("<script>go()</script>"), Unseen: true}, rewritten,
		{Kind: desk.ListItem, Depth: 1, Number: 2, Line: 5, Source: link, Target: link, AsRead: link[:1]},
		{Kind: desk.Paragraph, Line: 7, Target: prose("pictures"), AsRead: desk.Text{
			{Text: `A "tent"`, Picture: "a%20b.png"}, {Picture: "/img/c.png?v=2"}, {Text: "Far", Picture: "https://example.com/img/c.png"},
		}},
		cell(0, 0, "Tent", "Tente"), cell(0, 1, "Price", "Prix"), cell(1, 0, "Ridge", "Crête"), wrong,
		asset("/static/a b.png", "no"), asset("/fr/tents/a b.png", "own"), asset("/static/img/c.png", "all"),
	}}
}

func TestTextIsReadAsAPage(t *testing.T) {
	for _, c := range []struct {
		view       readable.Options
		width      int
		has, lacks []string
	}{
		{readable.Options{}, 0, []string{"− Ces bottes gardent les pieds au chaud.\n", "+ Nos bottes", longAddress, "10   fr  Crête │ 69 €\n", "↳ Prix", "€59 is missing", "Wording: memory,", "person (fr2)"}, []string{"· memory"}},
		{readable.Options{}, 120, []string{"2. Guide (example.com/…/pitching)", "en  Ridge │ €59"}, []string{longAddress}},
		{readable.Options{Clean: true, Addresses: true}, 160, []string{"Nos bottes gardent vos pieds au sec.", longAddress}, []string{"chaud", "{+"}},
		{readable.Options{AsRead: true}, 80, []string{"2. Guide\n", `[picture: A "tent"]`, "Crête │ 69 €", "€59 is missing"}, []string{"Ridge", "script", "chaud"}},
	} {
		var b strings.Builder
		if err := Text(&b, tents(), c.view, c.width); err != nil {
			t.Fatal(err)
		}
		compareText(t, b.String(), c.has, c.lacks)
	}
}

func compareText(t *testing.T, got string, has, lacks []string) {
	t.Helper()
	for _, want := range has {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	for _, unwanted := range lacks {
		if strings.Contains(got, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, got)
		}
	}
}

func TestHTMLHasThePageAsAReaderSeesIt(t *testing.T) {
	_, source := elements(t, tents())
	_, rest, _ := strings.Cut(source, "<article")
	article, compared, _ := strings.Cut(rest, "</article>")
	compareText(t, article, []string{
		`<img src="data:image/png;base64,b3du" alt="A &#34;tent&#34;">`, `<img src="data:image/png;base64,YWxs" alt="">`, "https://example.com/img/c.png is not shown",
		`<ol><li value="2">`, "<tr><th>Tente</th><th>Prix</th></tr>", "<p>Nos bottes gardent vos pieds au sec.</p>",
	}, []string{"script", "Ridge", "chaud", `src="http`, "href"})
	compareText(t, compared, []string{`<div class="prose old"><del>Ces</del> bottes`, `<table class="grid"`, "Ridge", "€59 is missing", "&lt;script&gt;"}, nil)
}
