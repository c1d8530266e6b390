package tui

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/readable"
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
	also    []*desk.Row     // further settled properties, which share its line
	table   *readable.Table // that the row is a cell of
	line    int             // among the table's
	checks  []desk.Check
	threads []desk.Thread // those that are under no row
}

func flagged(b block) bool { return len(b.checks) > 0 }

func changed(b block) bool { return b.row != nil && readable.Differs(b.row) }

// isPlainProperty reports whether a block is a short property with nothing about it to decide.
func isPlainProperty(b block) bool {
	const short = 40
	if b.row == nil || b.row.Kind != desk.Property || b.row.Inherited || discussed(b) || flagged(b) || changed(b) || len(b.row.Source) == 0 || len(b.row.Target) == 0 || b.row.Target[0].Picture != "" {
		return false
	}
	both := b.row.Source.String() + b.row.Target.String()
	return len(both) <= 2*short && !strings.Contains(both, "\n") && !rightToLeft(both)
}

// arrange makes the blocks, and keeps the person's place in the page.
func (r *review) arrange() { r.arrangeAt(r.position()) }

func (r *review) arrangeAt(p position) {
	page := r.page.value.Review
	r.arranged = page
	if r.isNewerVersion() {
		page.Rows = worddiff.Rows(r.earlier.Rows, page.Rows)
	}
	if r.form == prose {
		p = p.in(page.Rows)
	}
	page = r.withThreads(page)
	r.commentsShown = countComments(page)
	r.rows, r.usual = page.Rows, readable.UsualWording(page.Rows)
	if r.view.AsRead {
		page.Rows = readable.AsRead(page.Rows)
	}
	r.shownPage = page
	r.buildBlocks(p)
	if r.addedTo != "" && r.addedTo != page.Item.ID {
		r.addedTo = ""
		isNew := func(b block) bool { return b.place > p.at && isSegment(b) && len(r.rows[b.place].Source) == 0 }
		if i := slices.IndexFunc(r.blocks, isNew); i >= 0 {
			r.at, r.needsScroll = i, true
		}
	}
	r.search.texts = nil
	r.findMatches()
}

// buildBlocks makes the blocks of the rows at hand, and goes to a position in them.
func (r *review) buildBlocks(p position) {
	page := &r.shownPage
	r.opened = p.opened
	switch r.form {
	case rawPage:
		r.blocks = rawBlocks(page.Raw, page.Item.Checks)
	case rawMaster:
		r.blocks = rawBlocks(page.RawMaster, nil)
	default:
		r.blocks = r.rowBlocks()
	}
	r.at, r.pager.top, r.pager.skip, r.stale = r.blockAt(p.at), r.blockAt(p.top), p.skip, true
}

// layOut returns how the blocks are drawn at the width of the last frame.
func (r *review) layOut() rowLayout {
	if r.stale {
		r.stale, r.layout = false, r.rowLayout(max(r.drawnWidth, minWidth/2)-2)
		r.pager.fill(len(r.blocks), r.layout.draw)
		if top := r.head(r.pager.top); top != r.pager.top {
			r.pager.top, r.pager.skip = top, 0
		}
		r.pager.skip = clamp(r.pager.skip, 0, len(r.pager.block(r.pager.top))-1)
	}
	return r.layout
}

// head returns the block whose lines show block i.
func (r *review) head(i int) int {
	from, _ := r.layOut().drawnWith(i)
	return from
}

// canFold reports whether the page can be shown by its changes alone.
func (r *review) canFold() bool {
	return r.shownPage.Compared && r.shownPage.MovedFrom == "" && r.form == prose && !r.view.AsRead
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

// everyRow returns a block for each row, and which of them stay out of a fold.
// A table's cell stays with the rest of its line, and with the table's header.
func (r *review) everyRow() (all []block, kept []bool) {
	rows := r.shownPage.Rows
	all, kept = make([]block, len(rows)), make([]bool, len(rows))
	for i := range rows {
		all[i] = block{row: &rows[i], place: i, checks: rows[i].Checks}
		kept[i] = discussed(all[i]) || flagged(all[i]) || changed(all[i]) || rows[i].Lack != nil || i == r.opened
	}
	component := nowhere // a change is shown with the name of its component
	for i := range rows {
		if rows[i].Kind == desk.Component {
			component = i
		} else if kept[i] && component != nowhere && rows[i].Asset == nil && rows[i].Included == rows[component].Included {
			kept[component] = true
		}
	}
	keep := func(l readable.Line) {
		for i := l.From; i < l.To; i++ {
			kept[i] = true
		}
	}
	for _, t := range readable.Tables(rows) {
		for n, l := range t.Lines {
			for i := l.From; i < l.To; i++ {
				if !rows[i].Place.Markup {
					all[i].table, all[i].line = &t, n
				}
			}
			if slices.Contains(kept[l.From:l.To], true) {
				keep(l)
				if t.Lines[0].Header {
					keep(t.Lines[0])
				}
			}
		}
	}
	return all, kept
}

func (r *review) rowBlocks() []block {
	page, fold := &r.shownPage, r.canFold() && !r.whole
	all, kept := r.everyRow()
	blocks := all[:0]
	placed := map[[2]string]bool{}
	for i, b := range all {
		for _, c := range b.checks {
			placed[[2]string{c.Check, c.Message}] = true
		}
		switch last := len(blocks) - 1; {
		case r.view.Hides(page, b.row):
		case !fold && isPlainProperty(b) && isPlainProperty(nth(blocks, last)):
			blocks[last].also = append(blocks[last].also, b.row)
		case !fold || kept[i]:
			blocks = append(blocks, b)
		case last >= 0 && blocks[last].folded > 0:
			blocks[last].folded++
		default:
			blocks = append(blocks, block{place: i, folded: 1})
		}
	}
	loose := slices.DeleteFunc(slices.Clone(page.Item.Checks), func(c desk.Check) bool { return placed[[2]string{c.Check, c.Message}] })
	if len(loose)+len(page.Threads) > 0 {
		blocks = slices.Insert(blocks, 0, block{place: nowhere, checks: loose, threads: page.Threads})
	}
	return blocks
}

func (r *review) block() block { return nth(r.blocks, r.at) }

// start puts the cursor on what most deserves a look.
func (r *review) start() {
	r.at, r.pointed, r.moved, r.needsScroll = 0, false, false, true
	blocks := func(b block) bool { return blocking(b.checks) > 0 && !r.revisable() }
	listsMember := func(b block) bool { return b.row != nil && b.row.Kind == desk.MemberRow }
	for _, wanted := range []func(block) bool{blocks, discussed, flagged, listsMember, changed, isUnfamiliar, isSegment} {
		if i := slices.IndexFunc(r.blocks, wanted); i >= 0 {
			r.at = i
			return
		}
	}
}

func (r *review) point(i int) {
	r.at, r.pointed, r.moved, r.needsScroll = clamp(i, 0, len(r.blocks)-1), true, true, true
	if r.head(r.at) == r.pager.top {
		r.pager.skip = 0
	}
	r.acknowledge()
}

func (r *review) move(by int) {
	// A block taller than the screen is read to its end before the cursor leaves it.
	p, head := &r.pager, r.head(r.at)
	top, skip := 0, 0
	if p.height > 0 {
		top, skip = p.ending(head)
	}
	isScreenful := by > 1 && by < toEnd && p.more || by < -1 && by > -toEnd && p.top+p.skip > 0
	switch tall := !r.needsScroll && p.top == head; {
	case tall && by == 1 && top == head && skip > p.skip+1, tall && by == -1 && p.skip > 0:
		p.scroll(by * max(p.height/2, 1))
	case by == 1 || by == -1:
		r.point(r.neighbour(by))
	case isScreenful:
		r.scroll(clamp(by, -1, 1) * max(p.height-2, 1))
	default:
		r.point(r.at + clamp(by, -1, 1)*len(r.blocks))
	}
}

// scroll moves the view; the cursor comes along only so as not to be left outside.
func (r *review) scroll(by int) {
	if r.pager.height == 0 {
		return
	}
	r.acknowledge()
	head := r.head(r.at)
	r.needsScroll, r.moved = false, true
	r.pager.scroll(by)
	r.pager.view(func(_ int, l line) line { return l })
	if at := clamp(head, r.pager.top, r.pager.last); at != head {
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
func (r *review) nextChange()  { r.jump(r.at+1, r.isNews, noChanges) }
func (r *review) firstCheck()  { r.jump(0, flagged, noChecks) }
func (r *review) firstChange() { r.jump(0, r.isNews, noChanges) }

func (r *review) toggleWhole() { r.flip(&r.whole) }

// flip switches one of the ways to show the page's rows.
func (r *review) flip(setting *bool) {
	if r.form != prose {
		r.toggle(r.form)
	}
	*setting, r.opened, r.needsScroll = !*setting, nowhere, true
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
		return b.row.CommentLine()
	}
	return 0
}
