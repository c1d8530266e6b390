package review

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/testenv"
)

// Each real translation is laid out as it is adopted, against itself, and
// against another page, from which nothing may be lost.
func TestCorpus(t *testing.T) {
	root, s := testenv.Corpus(t, "glossary", "content"), settings(t, "")
	pages, blocked := 0, 0
	for _, region := range s.Regions {
		names, _ := filepath.Glob(filepath.Join(root, region.Name, "*.md"))
		var other *merge.Copy
		for _, name := range names {
			src, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			c := merge.Unaligned(nil, parse(t, string(src)))
			if src, err := os.ReadFile(filepath.Join(root, "en", filepath.Base(name))); err == nil {
				c = merge.Align(parse(t, string(src)), c.Page, merge.Target{Link: s.Link(region.Name)})
			}
			if rows := rowsOf(t, c, &c, s, region.Name); slices.ContainsFunc(rows, changed) {
				t.Errorf("%s differs from itself: %q", name, told(rows, changed))
			}
			if other != nil {
				if was, want := formerLetters(rowsOf(t, c, other, s, region.Name)), formerLetters(Rows(*other, Background{}, nil, s, region.Name)); was != want {
					t.Errorf("%s: the diffs account for %d letters of %d", name, was, want)
				}
			}
			checks := Checks(c, Background{}, s, region.Name)
			pages++
			for _, found := range checks {
				if found.Check == check.Repeated || found.Check == check.Consistency || found.Check == check.Code {
					t.Errorf("%s:%d: %s", name, found.Line, found.Message)
				}
			}
			if slices.ContainsFunc(checks, func(c desk.Check) bool { return c.Level == desk.Block }) {
				blocked++
			}
			other = &c
		}
	}
	t.Logf("%d of %d pages are blocked", blocked, pages)
	if pages < 300 || blocked*50 > pages {
		t.Error("want under 2% of at least 300")
	}
}

// formerLetters is the size of the page that the rows' diffs are against.
func formerLetters(rows []desk.Row) (n int) {
	for _, r := range rows {
		if r.TargetDiff != nil {
			r.Target = r.TargetDiff
		}
		n += len(without(r.Target, desk.Added))
	}
	return n
}
