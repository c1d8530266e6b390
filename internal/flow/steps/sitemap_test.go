package steps

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/site"
)

func TestAddresses(t *testing.T) {
	for _, c := range []struct{ pattern, page, want string }{
		{"/{region}/{page}/", "sale", "/ca/sale/"},
		{"/{region}/{page}/", "shop/_index", "/ca/shop/"},
		{"/{page}/", "index", "/"},
		{"/{language}/{page}.html", "index", "/fr-CA/index.html"},
		{"/{page}/", "/blog/été #1?", "/blog/%C3%A9t%C3%A9%20%231%3F/"},
		{"{path}", "sale", "/content/ca/sale.md"},
	} {
		if got := address(c.pattern, "/content/ca/sale.md", site.Place{Page: c.page}, site.Region{Name: "ca", Language: "fr-CA"}); got != c.want {
			t.Errorf("%s of %s is %s, not %s", c.pattern, c.page, got, c.want)
		}
	}
}

func TestALargeSitemapIsAnIndexOfParts(t *testing.T) {
	files, err := render("https://example.com", "/map.xml", []entry{{Loc: "a"}, {Loc: "b"}, {Loc: "c&d"}}, 2)
	if err != nil || len(files) != 3 {
		t.Fatal(len(files), err)
	}
	for i, want := range []string{"<sitemap>\n    <loc>https://example.com/map-2.xml</loc>", "<loc>b</loc>", "<loc>c&amp;d</loc>"} {
		if !strings.Contains(string(files[i]), want) {
			t.Errorf("no %q in\n%s", want, files[i])
		}
	}
}
