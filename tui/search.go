package tui

import (
	"slices"
	"sort"
	"strings"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/text/search"
)

// A finder is the search in the open page.
type finder struct {
	query   string   // folded; empty while there is no search
	texts   []string // folded, by place; nil until a search needs them
	matches []int    // the places that hold the query
	landing bool     // the next frame scrolls to the match, which may be far down its block
}

// matchInk is that of the words which were searched for.
const matchInk = caution | bold | reverse

// findMatches looks in both sides of every row, folded or not, or in every line of a raw file.
func (r *review) findMatches() {
	f := &r.search
	f.matches = nil
	if f.query == "" {
		return
	}
	if f.texts == nil {
		f.texts = mapped(r.searchable(), search.Fold)
	}
	for place, text := range f.texts {
		if strings.Contains(text, f.query) {
			f.matches = append(f.matches, place)
		}
	}
}

func (r *review) searchable() []string {
	if r.form != prose {
		return mapped(r.blocks, func(b block) string { return b.raw })
	}
	page, view := &r.shownPage, readable.Options{Clean: r.view.Clean, Addresses: true}
	texts := make([]string, len(page.Rows))
	for i := range page.Rows {
		if row := &page.Rows[i]; !r.view.Hides(page, row) {
			source, target := view.Sides(page, row)
			parts := []string{row.Label, source.String(), target.String()}
			if readable.Differs(row) { // a phrase may run across a change
				parts = append(parts, row.Source.String(), row.Target.String())
			}
			texts[i] = strings.Join(parts, "\x00")
		}
	}
	return texts
}

func (r *review) setQuery(typed string) {
	r.search.query, r.stale = search.Fold(strings.TrimSpace(typed)), true
	r.findMatches()
}

// askSearch searches as the person types, from where the cursor was.
func (r *review) askSearch() {
	if !r.loaded() {
		return
	}
	start, page := r.position(), r.item().Page
	goBack := func() {
		if r.item().Page == page {
			r.buildBlocks(start.in(r.rows))
		}
	}
	f := newField("", "a word in either language; case and accents do not matter")
	r.setQuery("")
	r.ui.dialog = &dialog{
		title: put(normal, "Search this page"),
		field: f,
		changed: func() {
			r.setQuery(f.text())
			goBack()
			r.goToMatch(sort.SearchInts(r.search.matches, r.block().place))
		},
		bindings: []binding{
			keyAccept.to(r.ui.closing(func() {
				if len(r.search.matches) == 0 && r.search.query != "" {
					r.ui.tell("This page does not have those words.")
					r.endSearch()
				}
			})).as("stay here"),
			keyBelow.to(r.nextMatch).pair("↑↓", "other matches"), keyAbove.to(r.previousMatch),
			keyCancel.to(r.ui.closing(func() {
				r.endSearch()
				goBack()
			})).as("go back"),
		},
	}
}

func (r *review) endSearch() { r.setQuery("") }

func (r *review) nextMatch() {
	r.goToMatch(sort.SearchInts(r.search.matches, r.block().place+1+len(r.block().also)))
}
func (r *review) previousMatch() { r.goToMatch(sort.SearchInts(r.search.matches, r.block().place) - 1) }

// goToMatch goes around either end.
func (r *review) goToMatch(i int) {
	if n := len(r.search.matches); n > 0 {
		r.goTo(r.search.matches[(i+n)%n])
		r.search.landing = true
	}
}

// revealMatch scrolls on in a block that is taller than the view, to its first match.
func (r *review) revealMatch(head int) {
	r.search.landing = false
	i := slices.IndexFunc(r.pager.block(head), func(l line) bool {
		return slices.ContainsFunc(l, func(s span) bool { return s.ink&^strike == matchInk })
	})
	if r.pager.top == head && i >= r.pager.height {
		r.pager.skip = i - r.pager.height/2
	}
}

func (r *review) searchState() line {
	f, b := r.search, r.block()
	i := sort.SearchInts(f.matches, b.place)
	switch {
	case f.query == "":
		return nil
	case len(f.matches) == 0:
		return put(caution|bold, "no match")
	case i < len(f.matches) && f.matches[i] <= b.place+len(b.also) && b.folded == 0:
		return put(accent|bold, "match "+itoa(i+1)+" of "+itoa(len(f.matches)))
	}
	return put(accent, "matches: "+itoa(len(f.matches)))
}

// highlightMatches makes the words that were searched for stand out.
func highlightMatches(l line, query string) line {
	if query == "" {
		return l
	}
	return highlight(l, search.Find(l.String(), query), matchInk)
}
