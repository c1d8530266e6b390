package page

import (
	"strings"
	"testing"
)

func TestAddParagraph(t *testing.T) {
	for _, c := range []struct {
		name, file, source string
		below              int
		typed, want        string
	}{
		{"between two", "a.md", "One.\n\nTwo.\n", 0, "Our **terms**.", "One.\n\nOur **terms**.\n\nTwo.\n"},
		{"at the end", "a.md", "One.\n", 0, " Terms\napply. ", "One.\n\nTerms apply.\n"},
		{"no final newline", "a.md", "One.", 0, "Terms.", "One.\n\nTerms."},
		{"CRLF", "a.md", "One.\r\n\r\nTwo.\r\n", 0, "Terms.", "One.\r\n\r\nTerms.\r\n\r\nTwo.\r\n"},
		{"underlined heading", "a.md", "One\n===\n\nTwo.\n", 0, "Terms.", "One\n===\n\nTerms.\n\nTwo.\n"},
		{"front matter", "a.md", "---\ntitle: Sale\n\nlang: fr\n---\n\nOne.\n", 0, "Terms.", "---\ntitle: Sale\n\nlang: fr\n---\n\nTerms.\n\nOne.\n"},
		{"loose list", "a.md", "- One\n\n- Two\n\nEnd.\n", 0, "Terms.", "- One\n\n- Two\n\nTerms.\n\nEnd.\n"},
		{"item of two paragraphs", "a.md", "- One\n\n  More\n", 0, "Terms.", "- One\n\n  More\n\nTerms.\n"},
		{"item with code", "a.md", "- One\n\n  ```\n  a\n  ```\n", 0, "Terms.", "- One\n\n  ```\n  a\n  ```\n\nTerms.\n"},
		{"table", "a.md", "| One |\n|---|\n| Two |\n", 0, "Terms.", "| One |\n|---|\n| Two |\n\nTerms.\n"},
		{"code that follows", "a.mdx", "One.\n```\na\n\nb\n```\n", 0, "Terms.", "One.\n```\na\n\nb\n```\n\nTerms.\n"},
		{"HTML", "a.html", "<ul><li>One</li><li>Two</li></ul>\n<p>End</p>", 0, "A & <b>", "<ul><li>One</li><li>Two</li></ul>\n<p>A &amp; &lt;b&gt;</p>\n<p>End</p>"},

		{"a heading", "a.md", "One.\n", 0, "# Terms", "refused: not be a paragraph"},
		{"an open fence", "a.md", "One.\n\nTwo.\n", 0, "``` terms", "refused: not be a paragraph"},
		{"no words", "a.md", "One.\n", 0, " - ", "refused: no words"},
		{"no such segment", "a.md", "One.\n", 1, "Terms.", "refused: no segment"},
		{"data", "a.yaml", "title: Sale\n", 0, "Terms.", "refused: no paragraphs"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, err := Parse(c.file, []byte(c.source), Options{})
			if err != nil {
				t.Fatal(err)
			}
			next, err := p.AddParagraph(c.below, c.typed)
			switch why, refused := strings.CutPrefix(c.want, "refused: "); {
			case refused && (err == nil || !strings.Contains(err.Error(), why)), !refused && err != nil:
				t.Errorf("the error is %v, want %q", err, c.want)
			case !refused && string(next.Source) != c.want:
				t.Errorf("got %q, want %q", next.Source, c.want)
			}
		})
	}
}
