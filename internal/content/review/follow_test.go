package review

import (
	"testing"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
)

func TestFollow(t *testing.T) {
	read := func(text string) merge.Copy {
		p, err := page.Parse("a.md", []byte(text), page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return merge.Copy{Page: p}
	}
	const was = "One.\n\nThe boots are cheap today.\n\nLast.\n"
	for _, c := range []struct {
		name, from, to string
		line, want     int
	}{
		{"pushed down", was, "New.\n\n" + was, 3, 5},
		{"moved", was, "One.\n\nLast.\n\nThe boots are cheap today.\n", 3, 5},
		{"moved and reworded", was, "Last.\n\nNew.\n\nOne.\n\nThe boots are cheap now.\n", 3, 7},
		{"rewritten in place", was, "One.\n\nQuite different.\n\nLast.\n", 3, 3},
		{"removed", was, "One.\n\nLast.\n", 3, 0},
		{"removed, with news elsewhere", was, "One.\n\nLast.\n\nQuite different.\n", 3, 0},
		{"the second of twins", "A.\n\nYes.\n\nB.\n\nYes.\n", "B.\n\nYes.\n", 7, 3},
		{"a removed twin", "A.\n\nYes.\n\nB.\n\nYes.\n", "B.\n\nYes.\n", 3, 0},
		{"a field", "---\ntitle: Old\n---\n", "---\nx: 1\ntitle: New\n---\n", 2, 3},
	} {
		from, to := read(c.from), read(c.to)
		got := 0
		if i, _ := NewTrail(from, to).Follow(BlockAt(from.Page, c.line, nil)); i != Nowhere {
			got = to.Page.Blocks()[i].Line
		}
		if got != c.want {
			t.Errorf("%s: line %d, want %d", c.name, got, c.want)
		}
	}
}
