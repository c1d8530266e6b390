package review

import (
	"fmt"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
)

// ownRows lays out a page that has no master.
func ownRows(t *testing.T, name, source string) (rows []desk.Row) {
	t.Helper()
	parsed, err := page.Parse(name, []byte(source), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range piecesOf(parsed) {
		row := p.emptyRow()
		row.Line, row.Target, row.AsRead = p.Line, p.text(), deskText(parsed.AsRead(p.Block))
		row.Unseen = len(row.AsRead) == 0
		rows = append(rows, row)
	}
	return rows
}

func TestEachCellStaysInItsLineAndColumn(t *testing.T) {
	const (
		tags = "<table>\n<tr><th>Key</th><th>Does</th></tr>\n<tr><td><code>a</code></td><td>Approves</td></tr>\n<tr><td></td><td><code>b</code></td></tr>\n</table>\n"
		bars = "| Key | Does |\n|---|---|\n| `a` | Approves |\n| | `b` |\n"
		want = "header 0:Key 1:Does / 0:a 1:Approves / 1:b"
	)
	for _, c := range []struct{ name, source, want string }{
		{"bars.md", "Before.\n\n" + bars + "\nAfter.\n", want},
		{"windows.md", "\ufeff" + strings.ReplaceAll(bars, "\n", "\r\n"), want},
		{"quoted.mdx", "> " + strings.ReplaceAll(bars, "\n", "\n> ") + "\n\nAfter.\n", want},
		{"tags.html", "<p>Before.</p>" + tags + "<p>After.</p>", want},
		{"tags.md", tags + "\nAfter.\n", want},
		{"two.md", bars + "\n" + bars, want + "; " + want},
		{"loose.md", "<table><tr><td>\n\nOne\n\nTwo\n\n</td><td>\n\n`c`\n\n</td></tr></table>\n\nAfter.\n", "0:One 0:Two 1:c"},
		{"spans.html", `<TABLE><caption>Sizes</caption><tr><td rowspan=2>A<td colspan="2">B<td>C<tr><td>D</TABLE>`, "0:A 1:B 3:C / 1:D"},
		{"nested.html", "<table><tr><td><table><tr><td>A<td>B</table><td>C</table>", "0:A 0:B 1:C"},
	} {
		rows := ownRows(t, c.name, c.source)
		var tables []string
		for _, table := range readable.Tables(rows) {
			var lines []string
			for _, l := range table.Lines {
				var cells []string
				if l.Header {
					cells = append(cells, "header")
				}
				for _, row := range rows[l.From:l.To] {
					if !row.Place.Markup {
						cells = append(cells, fmt.Sprintf("%d:%s", row.Place.Column, row.AsRead))
					}
				}
				lines = append(lines, strings.Join(cells, " "))
			}
			tables = append(tables, strings.Join(lines, " / "))
		}
		if got := strings.Join(tables, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestWhatAReaderSees(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"a.md", "---\ntitle: Tents\nweight: 3\n---\nSee [our tents](/tents \"All\") and `<div>`, <b>now</b>.\n", "Tents|See our tents and <div>, now."},
		{"a.md", "Look: ![A tent](tent.png) here.\n\n![](wide.jpg)\n\n[x]: other.png\n", "Look: {tent.png}A tent here.|{wide.jpg}"},
		{"a.md", "3. One\n\n   More\n3. Two\n   - Inner\n", "3. One|   More|4. Two|• Inner"},
		{"a.mdx", "import A from './a.png';\n\n<Steps>\n\n- Run:\n\n  ```sh title=\"In a shell\"\n  make\n    all\n  ```\n\n</Steps>\n", "• Run:|make\n  all"},
		{"a.md", "## `title`\n\n- [`a`](/a)\n\n:::tip[Did you know?]\nYes.\n:::\n", "title|• a|Did you know?|Yes."},
		{"a.html", `<script>go()</script><ol><li>One<li>Two <code>a &lt; b</code></ol><p><img src="a.png" alt="A tent"></p><!-- note -->`, "1. One|2. Two a < b|{a.png}A tent"},
	} {
		var seen []string
		for _, row := range readable.AsRead(ownRows(t, c.name, c.source)) {
			var b strings.Builder
			if row.Kind == desk.ListItem {
				b.WriteString(readable.Bullet(&row))
			}
			for _, s := range row.Target {
				if s.Picture != "" {
					b.WriteString("{" + s.Picture + "}")
				}
				b.WriteString(s.Text)
			}
			if !row.Unseen && b.String() != "In a shell" { // whether a fence's title is prose depends on the generator
				seen = append(seen, b.String())
			}
		}
		if got := strings.Join(seen, "|"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}
