package review

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
)

const (
	teaserNode = `<hero jcr:description="Hats for all" jcr:title="Hats" sling:resourceType="shop/teaser" fileReference="/content/dam/hat.jpg" pretitle="New in" titleType="h2"/>`
	textNode   = `<copy sling:resourceType="shop/text" text="&lt;h2>Now&lt;/h2>&lt;p>Come in.&lt;/p>" textIsRich="true"/>`
	buttonNode = `<go jcr:title="Shop" sling:resourceType="shop/button" linkTarget="_self" linkURL="/content/shop/en/hats"><cq:responsive><phone width="6"/></cq:responsive></go>`
	saleNodes  = `<jcr:root jcr:primaryType="cq:Page"><jcr:content cq:lastModifiedBy="ann" jcr:description="A sale" jcr:language="en" jcr:title="Sale">
<root sling:resourceType="shop/container" layout="grid">` + teaserNode + textNode + buttonNode + `</root></jcr:content><hats/></jcr:root>`
)

func parseNodes(t *testing.T, src string) *page.Page {
	t.Helper()
	p, err := page.Parse("en/sale/.content.xml", []byte(src), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// shownLines returns the page's side of each row that is shown and wanted.
func shownLines(rows []desk.Row, wanted func(*desk.Row) bool) string {
	var lines []string
	for _, row := range rows {
		if readable.IsIdleSetting(&row) || !wanted(&row) {
			continue
		}
		text := row.Target.String()
		if row.TargetDiff != nil {
			text = ""
			for _, s := range row.TargetDiff {
				text += map[desk.Change]string{desk.Added: "+", desk.Removed: "-"}[s.Change] + s.Text
			}
		}
		lines = append(lines, strings.TrimPrefix(row.Label+": "+text, ": "))
	}
	return strings.Join(lines, " | ")
}

func TestAnAEMPageIsShownByComponent(t *testing.T) {
	own := strings.NewReplacer(`"en"`, `"fr"`, `"ann"`, `"bo" hideInNav="true"`, "<hats/>", "").Replace(saleNodes)
	rows := Rows(merge.Unaligned(parseNodes(t, saleNodes), parseNodes(t, own)), Background{}, nil, settings(t, "checks: {language: off, length: off}"), "fr")
	want := "title: Sale | description: A sale | hide in nav: true | component: teaser | pretitle: New in | title: Hats | picture: /content/dam/hat.jpg | description: Hats for all | " +
		"component: text | Now | Come in. | component: button | title: Shop | link: /content/shop/en/hats"
	if got := shownLines(rows, func(row *desk.Row) bool { return row.Line > 0 }); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEachChangeOfAnAEMPageHasAPlainLine(t *testing.T) {
	approved := merge.Unaligned(nil, parseNodes(t, saleNodes))
	for _, c := range [][3]string{
		{`"ann"`, `"bo"`, ""},
		{"hat.jpg", "cap.jpg", "picture: /content/dam/-hat.jpg+cap.jpg"},
		{`"6"`, `"12"`, "layout phone width: -6+12"},
		{`"grid"`, `"simple"`, "container layout: -grid+simple"},
		{`"h2"/>`, `"h2"><cq:responsive><phone behavior="hide"/></cq:responsive></hero>`, "layout phone behavior: +hide"},
		{buttonNode, "", "component: -button | title: -Shop | link: -/content/shop/en/hats"},
		{buttonNode, buttonNode + strings.ReplaceAll(buttonNode, "go", "go2"), "component: +button | title: +Shop | link: +/content/shop/en/hats"},
		{teaserNode + textNode + buttonNode, buttonNode + teaserNode + textNode, "component: button “Shop” +(moved)"},
		{"<hats/>", "<hats/><caps/>", "child page: +caps"},
		{"h2>Now&lt;/h2", "h3>Now&lt;/h3", "Now"},
	} {
		now := merge.Unaligned(nil, parseNodes(t, strings.Replace(saleNodes, c[0], c[1], 1)))
		if got := shownLines(Rows(now, Background{}, &approved, settings(t, ""), "fr"), readable.Differs); got != c[2] {
			t.Errorf("%s\ngot  %s\nwant %s", c[1], got, c[2])
		}
	}
}

func TestALinksFindingIsOnItsOwnParagraph(t *testing.T) {
	p := parseNodes(t, strings.Replace(saleNodes, "Come in.", "Come &lt;a href='/content/gone'>in&lt;/a>.", 1))
	b := Background{Links: []desk.Check{{Check: "link", Line: 2, Message: "/content/gone would lead nowhere"}}}
	got := shownLines(Rows(merge.Unaligned(nil, p), b, nil, settings(t, "checks: {language: off}"), "fr"), func(row *desk.Row) bool { return len(row.Checks) > 0 })
	if !strings.HasPrefix(got, "Come") {
		t.Errorf("it is on %q", got)
	}
}
