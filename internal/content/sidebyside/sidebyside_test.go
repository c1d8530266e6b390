package sidebyside

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"golang.org/x/net/html"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/cells"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func prose(s string) desk.Text { return desk.Text{{Text: s}} }

func japanese() desk.Review {
	at := time.Date(2026, 8, 26, 9, 0, 0, 0, time.UTC)
	wrong := desk.Check{Check: "number", Level: desk.Block, Message: "30% is missing, 20% is new", Line: 8}
	return desk.Review{
		Item: desk.Item{ID: "12", Page: "/content/ja/sale.md", Title: "サマーセール", Region: "ja", Language: "ja", Campaign: "summer",
			Step: "Regional Review", Due: &at, Checks: []desk.Check{wrong, {Check: "link", Level: desk.Warn, Message: "/club/ is missing"}}},
		Master: "/content/en/sale.md", SourceLanguage: "en", Round: 2, Compared: true,
		Rejection: &desk.Rejection{By: "ja1", Time: at, Reason: "Wrong discount", Quote: "全品10%オフ"},
		Rows: []desk.Row{
			{Kind: desk.Field, Label: "title", Line: 2, Source: prose("Summer sale"), Target: prose("サマーセール"), Origin: desk.FromMemory, By: "model-written"},
			{Kind: desk.Property, Label: "lang", Line: 3, Source: prose("en"), Target: prose("ja")},
			{Kind: desk.Heading, Depth: 2, Line: 6, Source: prose("This week"), Target: prose("今週"), Origin: desk.FromMachine},
			{Kind: desk.Paragraph, Line: 8, Origin: desk.FromPerson, By: "ja2", Changed: true, Checks: []desk.Check{wrong},
				Source:     prose("Save 30% on all summer clothing until Sunday, online and in store."),
				Target:     prose("日曜日まで、オンラインでも店舗でも、夏物ウェアが全品20%オフ。"),
				TargetDiff: desk.Text{{Text: "日曜日まで、オンラインでも店舗でも、夏物ウェアが全品"}, {Text: "10%", Change: desk.Removed}, {Text: "20%", Change: desk.Added}, {Text: "オフ。"}},
				Proposal:   prose("夏物ウェアが全品30%オフ。")},
			{Kind: desk.ListItem, Depth: 1, Line: 10, Origin: desk.FromSource,
				Source: desk.Text{{Text: "Stores", Link: true}, {Text: "/en/stores/", URL: true}, {Text: " "}, {Text: "€9", Strike: true}},
				Target: desk.Text{{Text: "Stores", Link: true}, {Text: "/ja/stores/", URL: true}, {Text: " "}, {Text: "€9", Strike: true}}},
			{Kind: desk.ListItem, Depth: 2, Source: prose("Join the club")},
			{Kind: desk.Verbatim, Line: 12, Target: desk.Text{{Text: "```\n\tcode\n```", Code: true}}},
		},
	}
}

func text(t *testing.T, r desk.Review, width int) string {
	t.Helper()
	var b strings.Builder
	if err := Text(&b, r, readable.Options{}, width); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTextFrames(t *testing.T) {
	for name, width := range map[string]int{"columns": 80, "narrow": 40, "pipe": 0} {
		got, file := text(t, japanese(), width), "testdata/"+name+".txt"
		if *update {
			if err := os.WriteFile(file, []byte(got), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(file); err != nil || got != string(want) {
			t.Errorf("%s differs (%v):\n%s", file, err, got)
		}
	}
}

func TestColumnsStayStraightAndWithinTheWidth(t *testing.T) {
	r := japanese()
	for _, s := range []string{"모든 백팩에는 품질 보증이 제공됩니다. ", "रविवार तक गर्मियों के कपड़ों पर छूट। ", "গ্রীষ্মের পোশাকে ছাড় ", "e\u0301te\u0301👩‍👩‍👧", "全品、"} {
		r.Rows = append(r.Rows, desk.Row{Kind: desk.Paragraph, Line: 20, Source: prose(strings.Repeat(s, 20)), Target: prose(strings.Repeat(s, 20))})
	}
	for width := 24; width < 140; width += 3 {
		rules := map[int]bool{}
		for line := range strings.SplitSeq(text(t, r, width), "\n") {
			if cells.Width(line) > width {
				t.Fatalf("wider than %d: %q", width, line)
			}
			if left, _, ok := strings.Cut(line, "│"); ok {
				rules[cells.Width(left)] = true
			}
		}
		if len(rules) > 1 || len(rules) == 0 && width >= narrowest {
			t.Errorf("at width %d the rule is at %v", width, rules)
		}
	}
	if got := cells.Width("की नहीं 夏"); got != 9 {
		t.Errorf("width %d, want 9", got)
	}
	r.RightToLeft = true
	if strings.Contains(text(t, r, 200), "│") {
		t.Error("right-to-left text is in columns")
	}
}

// filled has s in every place that somebody else's text can reach.
func filled(s string) desk.Review {
	spans := desk.Text{{Text: s}, {Text: s, Code: true}, {Text: s, URL: true, Change: desk.Added}}
	checks := []desk.Check{{Check: s, Level: desk.Warn, Message: s}}
	return desk.Review{
		Item:  desk.Item{ID: desk.ItemID(s), Page: s, Title: s + ".", Region: s, Language: s, Campaign: s, Step: s, Assignee: s, Revision: s},
		Ended: &desk.End{Message: s}, Master: s, SourceLanguage: s, Raw: s, RawMaster: s,
		Rejection: &desk.Rejection{By: s, Reason: s, Quote: s},
		Rows: []desk.Row{{Kind: desk.Field, Label: s, Line: 1, Source: spans, Target: spans, Origin: desk.FromPerson, By: s,
			Checks: checks, Proposal: spans, Previous: spans}},
	}
}

func TestEscapeSequencesStayText(t *testing.T) {
	for _, width := range []int{0, 40, 120} {
		got := text(t, filled("a\x1b[2J\r\u009b\u202e\x07b"), width)
		if strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }) {
			t.Errorf("at width %d: %q", width, got)
		}
	}
}

func elements(t *testing.T, r desk.Review) (all []*html.Node, source string) {
	t.Helper()
	var b strings.Builder
	if err := HTML(&b, r, readable.Options{}, hashAsBytes); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(b.String()))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode {
			all = append(all, n)
		}
	}
	return all, b.String()
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `"></title></pre><script>alert(1)</script><a href="javascript:alert(1)" onclick=x><img src=x>`
	got, source := elements(t, filled(markup))
	want, _ := elements(t, filled("words"))
	if !slices.EqualFunc(got, want, func(a, b *html.Node) bool { return a.Data == b.Data && len(a.Attr) == len(b.Attr) }) {
		t.Errorf("the text changed the page's structure:\n%s", source)
	}
	for _, n := range got {
		if slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" || a.Key == "src" }) || n.Data == "script" {
			t.Errorf("the page has <%s %v>", n.Data, n.Attr)
		}
	}
	if !strings.Contains(source, "&lt;script&gt;alert(1)") || strings.Contains(string(pageStyle), "url(") {
		t.Error("the text is not shown, or the style loads something")
	}
}

func TestHTMLShowsTheWholeReview(t *testing.T) {
	r := japanese()
	r.Item.Language, r.RightToLeft = "ar_EG", true
	_, source := elements(t, r)
	for _, want := range []string{
		`<td lang="en" dir="ltr">`, `<td lang="ar-EG" dir="rtl">`, `<td lang="ar-EG" dir="ltr">`,
		"<del>10%</del><ins>20%</ins>", "30% is missing, 20% is new", "/club/ is missing", "1 blocking check, 1 warning",
		"memory (model-written)", "Wrong discount", "全品10%オフ", "全品30%オフ", "/ja/stores/", "not in this page",
	} {
		if !strings.Contains(source, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	closed, err := os.Create(t.TempDir() + "/out")
	if err != nil {
		t.Fatal(err)
	}
	closed.Close()
	for _, err := range []error{HTML(closed, japanese(), readable.Options{}, hashAsBytes), Text(closed, japanese(), readable.Options{}, 80)} {
		if !errors.Is(err, os.ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
}
