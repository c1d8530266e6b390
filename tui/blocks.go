package tui

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
)

// A block is a place for the review's cursor: a row, a line of a raw file, a
// run of unchanged rows, or the checks that belong to no row.
type block struct {
	row     *desk.Row
	place   int // among the rows, or among a raw file's lines
	raw     string
	folded  int
	also    []*desk.Row // further settled properties, which share its line
	bracket string      // for a table's cell, its place in the table's row
	checks  []desk.Check
}

func flagged(b block) bool { return len(b.checks) > 0 }

func changed(b block) bool { return b.row != nil && differs(b.row) }

func differs(row *desk.Row) bool { return row.Changed || len(row.SourceDiff)+len(row.TargetDiff) > 0 }

// isPlainProperty reports whether a block is a short property with nothing about it to decide.
func isPlainProperty(b block) bool {
	const short = 40
	if b.row == nil || b.row.Kind != desk.Property || b.row.Inherited || flagged(b) || changed(b) || len(b.row.Source) == 0 || len(b.row.Target) == 0 {
		return false
	}
	both := b.row.Source.String() + b.row.Target.String()
	return len(both) <= 2*short && !strings.Contains(both, "\n") && !rightToLeft(both)
}

// bracket ties together the cells that share a line of the file.
func bracket(rows []desk.Row, i int) string {
	beside := func(other desk.Row) bool {
		return other.Kind == desk.Cell && other.Line == rows[i].Line && other.Line > 0
	}
	switch before, after := beside(nth(rows, i-1)), beside(nth(rows, i+1)); {
	case before && after:
		return "├"
	case before:
		return "└"
	case after:
		return "┌"
	}
	return "▫"
}

// arrange makes the blocks, and keeps the cursor where it was on the page.
func (r *review) arrange() {
	page, was := r.page.value.Review, r.block()
	r.arranged = page
	if r.isNewerVersion() {
		page.Rows = worddiff.Rows(r.earlier.Rows, page.Rows)
	}
	switch r.form {
	case rawPage:
		r.blocks = rawBlocks(page.Raw, page.Item.Checks)
	case rawMaster:
		r.blocks = rawBlocks(page.RawMaster, nil)
	default:
		r.blocks = rowBlocks(page, page.Compared && page.MovedFrom == "" && !r.whole)
	}
	r.at = max(slices.IndexFunc(r.blocks, func(b block) bool { return b.place+max(b.folded, 1+len(b.also)) > was.place }), 0)
	if r.addedTo != "" && r.addedTo != page.Item.ID {
		r.addedTo = ""
		if i := slices.IndexFunc(r.blocks, func(b block) bool { return b.place > was.place && isSegment(b) && len(b.row.Source) == 0 }); i >= 0 {
			r.at, r.needsScroll = i, true
		}
	}
	r.drawnWidth = 0
}

func rawBlocks(file string, checks []desk.Check) []block {
	var blocks []block
	for text := range strings.Lines(strings.TrimPrefix(file, "\ufeff")) {
		blocks = append(blocks, block{place: len(blocks), raw: strings.TrimRight(text, "\r\n")})
	}
	for _, c := range checks {
		if i := max(c.Line-1, 0); i < len(blocks) {
			blocks[i].checks = append(blocks[i].checks, c)
		}
	}
	return blocks
}

func rowBlocks(page desk.Review, fold bool) []block {
	var blocks []block
	placed := map[[2]string]bool{}
	for i := range page.Rows {
		b := block{row: &page.Rows[i], place: i, checks: page.Rows[i].Checks, bracket: bracket(page.Rows, i)}
		for _, c := range b.checks {
			placed[[2]string{c.Check, c.Message}] = true
		}
		switch last := len(blocks) - 1; {
		case !fold && isPlainProperty(b) && isPlainProperty(nth(blocks, last)):
			blocks[last].also = append(blocks[last].also, b.row)
		case !fold || flagged(b) || changed(b) || b.row.Lack != nil:
			blocks = append(blocks, b)
		case last >= 0 && blocks[last].folded > 0:
			blocks[last].folded++
		default:
			blocks = append(blocks, block{place: i, folded: 1})
		}
	}
	loose := slices.DeleteFunc(slices.Clone(page.Item.Checks), func(c desk.Check) bool { return placed[[2]string{c.Check, c.Message}] })
	if len(loose) > 0 {
		blocks = slices.Insert(blocks, 0, block{place: -1, checks: loose})
	}
	return blocks
}

func (r *review) block() block { return nth(r.blocks, r.at) }

// start puts the cursor on what most deserves a look.
func (r *review) start() {
	r.at, r.pointed, r.needsScroll = 0, false, true
	blocks := func(b block) bool { return blocking(b.checks) > 0 }
	for _, wanted := range []func(block) bool{blocks, flagged, changed, isSegment} {
		if i := slices.IndexFunc(r.blocks, wanted); i >= 0 {
			r.at = i
			return
		}
	}
}

func (r *review) point(i int) {
	r.at, r.pointed, r.needsScroll = clamp(i, 0, len(r.blocks)-1), true, true
	r.acknowledge()
}

func (r *review) move(by int) {
	// A block taller than the screen is read to its end before the cursor leaves it.
	p := &r.pager
	top, skip := 0, 0
	if r.drawnWidth > 0 {
		top, skip = p.ending(r.at)
	}
	switch tall := !r.needsScroll && p.top == r.at; {
	case tall && by == 1 && top == r.at && skip > p.skip+1, tall && by == -1 && p.skip > 0:
		p.scroll(by * max(p.height/2, 1))
	case by > 1 && by < toEnd:
		r.point(max(p.last, r.at) + max(p.last-p.top, 1))
	case by < -1 && by > -toEnd:
		r.point(min(p.top, r.at) - max(p.last-p.top, 1))
	default:
		r.point(r.at + by)
	}
}

// scroll moves the view; the cursor comes along only so as not to be left outside.
func (r *review) scroll(by int) {
	if r.drawnWidth == 0 {
		return
	}
	r.acknowledge()
	r.needsScroll = false
	r.pager.scroll(by)
	r.pager.view(func(_ int, l line) line { return l })
	if at := clamp(r.at, r.pager.top, r.pager.last); at != r.at {
		r.at, r.pointed = at, false
	}
}

// jump goes to the first wanted block at or after from, around the end if need be.
func (r *review) jump(from int, wanted func(block) bool, none string) {
	for n := range r.blocks {
		if i := (from + n) % len(r.blocks); r.loaded() && wanted(r.blocks[i]) {
			r.point(i)
			return
		}
	}
	r.ui.tell(none)
}

const noChecks, noChanges = "No check found anything on this page.", "There is no change to jump to."

func (r *review) nextCheck()   { r.jump(r.at+1, flagged, noChecks) }
func (r *review) nextChange()  { r.jump(r.at+1, changed, noChanges) }
func (r *review) firstCheck()  { r.jump(0, flagged, noChecks) }
func (r *review) firstChange() { r.jump(0, changed, noChanges) }

func (r *review) toggleWhole() {
	r.whole, r.needsScroll = !r.whole, true
	r.arrange()
}

// toggle goes to a raw file or back from it, staying on the same line of the page.
func (r *review) toggle(to form) {
	line := r.line()
	if r.form == to {
		to = prose
	}
	r.form, r.pager, r.needsScroll = to, pager{}, true
	r.arrange()
	r.at = 0
	for i, b := range r.blocks {
		if n := r.lineOf(b); n > 0 && n <= line {
			r.at = i
		}
	}
}

// line is the line of the page that the cursor is on, or 0.
func (r *review) line() int { return r.lineOf(r.block()) }

func (r *review) lineOf(b block) int {
	switch {
	case r.form == rawPage:
		return b.place + 1
	case b.row != nil:
		return b.row.Line
	}
	return 0
}
