package merge

import (
	"fmt"
	"testing"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/test/testenv"
)

func TestEachMovedPageFindsItsPredecessor(t *testing.T) {
	testenv.Slow(t)
	const (
		pages       = 1000
		boilerplate = "# Offer\n\nDelivery is free on all orders.\n\nReturns are easy.\n\n"
	)
	same := func(i int) int { return i }
	reversed := func(i int) int { return pages - 1 - i }
	for _, c := range []struct {
		name, text, newName string // with the page's number, and its folder
		number              func(int) int
	}{
		{"the same names and text", boilerplate + "See [terms](/%[2]s/terms).\n", "/new/p%04d.md", same},
		{"renamed, with one number to tell by", boilerplate + "Model %[1]d has [terms](/%[2]s/terms).\n", "/new/q%04d.md", reversed},
		{"renamed, with a link to tell by", boilerplate + "See [terms](/%[2]s/terms/%[1]d).\n", "/new/q%04dx.md", same},
		{"renamed, with a property to tell by", "---\nsku: %[1]d\n---\n" + boilerplate + "See [terms](/%[2]s/).\n", "/new/q%04d.md", reversed},
		{"one paragraph", "Buy model %[1]d [here](/%[2]s/).\n", "/new/q%04d.md", reversed},
		{"no spaces", "商品%[1]d号は[こちら](/%[2]s/)から購入できます。\n", "/new/q%04d.md", reversed},
	} {
		t.Run(c.name, func(t *testing.T) {
			news, olds := make([]Sketch, pages), make([]Sketch, pages)
			for i := range pages {
				olds[i] = sketchOf(t, fmt.Sprintf("/old/p%04d.md", i), fmt.Sprintf(c.text, i, "old"))
				news[c.number(i)] = sketchOf(t, fmt.Sprintf(c.newName, c.number(i)), fmt.Sprintf(c.text, i, "new"))
			}
			pairs := Predecessors(news, olds)
			for i := range pages {
				if got, ok := pairs[c.number(i)]; !ok || got != i {
					t.Fatalf("page %d is paired with %d (%t)", i, got, ok)
				}
			}
		})
	}
}

func TestAnotherPageHasNoPredecessor(t *testing.T) {
	news := []Sketch{sketchOf(t, "/b/index.md", "Boots for the winter.\n")}
	olds := []Sketch{sketchOf(t, "/a/index.md", "Our shops are closed on Monday.\n")}
	if pairs := Predecessors(news, olds); len(pairs) > 0 {
		t.Errorf("paired %v", pairs)
	}
}

func sketchOf(t *testing.T, name, text string) Sketch {
	t.Helper()
	p, err := page.Parse(name, []byte(text), page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewSketch(name, p)
}
