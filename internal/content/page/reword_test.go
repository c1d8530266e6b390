package page

import (
	"testing"

	"github.com/signoff/signoff/internal/text/search"
)

func TestRewordingChangesNoByteButTheWords(t *testing.T) {
	for _, c := range []struct {
		name, old, new, src, want string
		divided                   int
	}{
		{"a.md", "sac", "panier", "Un&nbsp;grand _sac_ et\r\nun [sac](/sac \"sac\"), `sac`\r\nou ![sac](sac.png) {{< sac >}}.\r\n", "Un&nbsp;grand _panier_ et\r\nun [panier](/sac \"panier\"), `sac`\r\nou ![panier](sac.png) {{< sac >}}.\r\n", 0},
		{"a.md", "carte cadeau", "bon", "> Une carte\n> cadeau pour\n> vous.\n", "> Une bon pour\n> vous.\n", 0},
		{"a.md", "carte cadeau", "bon cadeau", "Une carte **cadeau**.\n", "Une bon **cadeau**.\n", 0},
		{"a.md", "carte cadeau", "bon", "Une carte **cadeau**.\n", "Une carte **cadeau**.\n", 1},
		{"a.md", "sac", "panier", "Un sac**oche**.\n", "Un sac**oche**.\n", 0},
		{"a.md", "sac", "*a* <b>", "Un sac ici.\n", "Un \\*a\\* \\<b> ici.\n", 0},
		{"a.md", "sac", "panier", "---\ntitle: 'Le sac'\nslug: sac\n---\n\n| sac | b |\n|--|--|\n", "---\ntitle: 'Le panier'\nslug: sac\n---\n\n| panier | b |\n|--|--|\n", 0},
		{"a.html", "sac", "R&D", "<p class=\"sac\">L&rsquo;&eacute;t&eacute;,\n   le sac <code>sac</code></p>", "<p class=\"sac\">L&rsquo;&eacute;t&eacute;,\n   le R&amp;D <code>sac</code></p>", 0},
		{"a.json", "sac", "\"panier\"", `{"sac": 1, "title": "Le sac {sac}"}`, `{"sac": 1, "title": "Le \"panier\" {sac}"}`, 0},
		{"a.yaml", "sac", "a: b", "title: Le sac # sac\n", "title: \"Le a: b\" # sac\n", 0},
	} {
		p, err := Parse(c.name, []byte(c.src), Options{})
		if err != nil {
			t.Fatal(err)
		}
		texts, divided := map[int]Text{}, 0
		for i, s := range p.Segments {
			text, n := s.Text.Reword(search.NewReplacer(c.old, c.new, "fr").Changes(s.Text.Words()))
			texts[i], divided = text, divided+n
		}
		if got, failed := p.Amend(texts); string(got.Source) != c.want || failed != nil || divided != c.divided {
			t.Errorf("%q gives %q (%v, %d divided), want %q", c.src, got.Source, failed, divided, c.want)
		}
	}
}
