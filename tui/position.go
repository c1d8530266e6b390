package tui

import (
	"cmp"
	"slices"
	"sort"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
)

// A position is where the person is in a page, by rows and not by blocks, which come and go.
type position struct {
	rows    []desk.Row // that the places count in
	at, top int        // the places of the cursor, and of the first block in view
	skip    int
	opened  int
}

func (r *review) position() position {
	return position{r.rows, r.block().place, nth(r.blocks, r.pager.top).place, r.pager.skip, r.opened}
}

// in returns the same position in another version of the page.
func (p position) in(rows []desk.Row) position {
	if len(rows) > 0 && len(p.rows) > 0 && &rows[0] != &p.rows[0] {
		for _, place := range []*int{&p.at, &p.top, &p.opened} {
			*place = worddiff.Follow(p.rows, rows, *place)
		}
	}
	p.rows = rows
	return p
}

// blockAt returns the block that holds a place, or else the one before it.
func (r *review) blockAt(place int) int {
	return max(sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].place > place })-1, 0)
}

// goTo puts the cursor on a row, which it takes out of its fold if need be.
func (r *review) goTo(place int) {
	if nth(r.blocks, r.blockAt(place)).folded > 0 {
		p := r.position()
		p.opened = place
		r.buildBlocks(p)
	}
	r.point(r.blockAt(place))
}

// A leftPage is how a page was when the person went on to another.
type leftPage struct {
	position
	page  string
	round int
	whole bool
	view  readable.Options
}

// maxLeftPages is for how many pages the place is remembered.
const maxLeftPages = 50

// turnPage lays out another page than the last: as the person left it, or else on what most deserves a look.
func (r *review) turnPage() {
	if r.moved {
		left := leftPage{r.position(), r.arranged.Item.Page, r.arranged.Round, r.whole, r.view}
		if r.form != prose {
			at := slices.IndexFunc(r.rows, func(row desk.Row) bool { return row.Line >= r.line() })
			left.position = position{rows: r.rows, at: at, top: at, opened: at}
		}
		r.left = append(r.left[max(len(r.left)-maxLeftPages+1, 0):], left)
	}
	page := r.page.value
	i := slices.IndexFunc(r.left, func(l leftPage) bool { return l.page == page.Item.Page })
	left := nth(r.left, i)
	if i >= 0 {
		r.left = slices.Delete(r.left, i, i+1)
	}
	r.form, r.pager, r.search, r.view = prose, pager{}, finder{}, readable.Options{}
	if i < 0 || left.round != page.Round {
		r.arrangeAt(position{at: nowhere, top: nowhere, opened: nowhere})
		r.start()
		return
	}
	r.whole, r.view, r.moved, r.pointed = left.whole, left.view, true, false
	r.arrangeAt(left.position)
}

// nowhere is the place of no row.
const nowhere = -1

func isHeading(row desk.Row) bool {
	return cmp.Or(row.SetAs, row.Kind) == desk.Heading && len(row.Target) > 0
}

// headings returns their places.
func (r *review) headings() (places []int) {
	for i := range r.shownPage.Rows {
		if isHeading(r.shownPage.Rows[i]) {
			places = append(places, i)
		}
	}
	return places
}

// section returns the index among headings of the one that the cursor is on or below, or -1.
func (r *review) section(headings []int) int { return sort.SearchInts(headings, r.block().place+1) - 1 }

// withHeadings runs a command that needs them.
func (r *review) withHeadings(run func(headings []int)) func() {
	return func() {
		if r.form != prose {
			r.toggle(r.form)
		}
		if headings := r.headings(); len(headings) > 0 && r.loaded() {
			run(headings)
		} else {
			r.ui.tell("This page has no headings.")
		}
	}
}

func (r *review) nextHeading(headings []int) {
	if next := r.section(headings) + 1; next < len(headings) {
		r.goToHeading(headings[next])
	} else {
		r.ui.tell("This is the last section.")
	}
}

func (r *review) previousHeading(headings []int) {
	if before := sort.SearchInts(headings, r.block().place) - 1; before >= 0 {
		r.goToHeading(headings[before])
	} else {
		r.point(0)
	}
}

func (r *review) goToHeading(place int) {
	r.goTo(place)
	r.pager.top, r.pager.skip = r.at, 0
}

// outline offers the headings, each with what its section has to look at.
func (r *review) outline(headings []int) {
	rows, was := r.shownPage.Rows, r.rows
	level := slices.Min(mapped(headings, func(place int) int { return rows[place].Depth }))
	choices := make([]line, len(headings))
	for i, place := range headings {
		end := len(rows)
		if i+1 < len(headings) {
			end = headings[i+1]
		}
		var checks []desk.Check
		changes := 0
		for n := place; n < end; n++ {
			checks = append(checks, rows[n].Checks...)
			if readable.Differs(&rows[n]) {
				changes++
			}
		}
		title := cat(gap(2*(rows[place].Depth-level)), headingWords(rows[place]).cut(r.ui.width-24))
		choices[i] = join(gap(2), title, put(bad|bold, nonZero("✗%d", blocking(checks))),
			put(caution|bold, nonZero("!%d", len(checks)-blocking(checks))), put(accent, nonZero("~%d", changes)))
	}
	page := r.item().Page
	r.ui.choose("Go to a heading", choices, max(r.section(headings), 0), func(i int) {
		if r.item().Page == page { // a newer version may have come meanwhile
			r.goToHeading(worddiff.Follow(was, r.rows, headings[i]))
		}
	})
}

func headingWords(row desk.Row) line {
	if len(row.AsRead) > 0 {
		return put(normal, row.AsRead.String())
	}
	return put(normal, row.Target.String())
}

// positionLine is below a long page: the section and column that the cursor is in, the ways to get about, and how far the view has come.
func (r *review) positionLine(w int) line {
	var where line
	headings := r.headings()
	if i := r.section(headings); i >= 0 && r.form == prose {
		where = headingWords(r.shownPage.Rows[headings[i]]).in(muted)
	}
	if b := r.block(); b.table != nil {
		where = join(put(muted, " › "), where.cut(w/4), put(muted, r.layout.columnName(b)))
	}
	if rightToLeft(where.String()) {
		where = nil
	}
	const all = 100
	percent := all
	if r.pager.more {
		percent = min(all*(r.pager.last+1)/len(r.blocks), all-1)
	}
	state := dotted(r.searchState(), r.checkState(), put(muted, itoa(percent)+"%"))
	keys := join(gap(2), keySearch.shown().onClick(r.askSearch), keyOutline.shown().onClick(r.withHeadings(r.outline)).shownIf(len(headings) > 1))
	if r.ui.dialog == nil && r.search.query == "" && keys.width()+state.width()+10 <= w {
		state = dotted(keys, state)
	}
	return titled(where.cut(w-state.width()-8), state.cut(w-4), w)
}

// checkState says which of the page's checks the cursor is on.
func (r *review) checkState() line {
	here, before, total := len(r.block().checks), 0, 0
	for i := range r.blocks {
		if i == r.at {
			before = total
		}
		total += len(r.blocks[i].checks)
	}
	switch here {
	case 0:
		return nil
	case 1:
		return put(normal, "check "+itoa(before+1)+" of "+itoa(total))
	}
	return put(normal, "checks "+itoa(before+1)+"–"+itoa(before+here)+" of "+itoa(total))
}
