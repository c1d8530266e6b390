package frontmatter

import "testing"

func TestFrontMatterIsFoundInEachOfItsForms(t *testing.T) {
	for _, c := range []struct {
		src          string
		syntax       Syntax
		values, body string
		isBroken     bool
	}{
		{"---\na: 1\n---\nText", YAML, "a: 1\n", "Text", false},
		{"\ufeff\r\n--- \r\na: 1\r\n----\r\n...\r\nText", YAML, "a: 1\r\n----\r\n", "Text", false},
		{"---\n---", YAML, "", "", false},
		{"+++\na = 1\n...\n+++\nText", TOML, "a = 1\n...\n", "Text", false},
		{"---toml\na = 1\n---\nText", TOML, "a = 1\n", "Text", false},
		{"---node\n{}\n---\nText", JavaScript, "{}\n", "Text", false},
		{"{\n\"a\": {\n}}\nText", JSON, "{\n\"a\": {\n}}", "\nText", false},
		{"{\n\"a\": 1", JSON, "{\n\"a\": 1", "", true},
		{"---\na: 1\n", YAML, "a: 1\n", "", true},
		{"{{< note >}}\n---\n", None, "", "{{< note >}}\n---\n", false},
		{" ---\n---\n", None, "", " ---\n---\n", false},
		{"\n\n", None, "", "\n\n", false},
	} {
		b, err := Find([]byte(c.src))
		if b.Syntax != c.syntax || c.src[b.Start:b.End] != c.values || c.src[b.Body:] != c.body || (err != nil) != c.isBroken {
			t.Errorf("%q: got %+v, %v", c.src, b, err)
		}
	}
}
