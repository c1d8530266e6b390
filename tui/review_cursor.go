package tui

import "slices"

func (r *review) block() block { return nth(r.blocks, r.at) }

// start puts the cursor on what most deserves a look.
func (r *review) start() {
	r.at, r.pointed, r.needsScroll = 0, false, true
	blocks := func(b block) bool { return blocking(b.checks) > 0 }
	for _, wanted := range []func(block) bool{blocks, flagged, changed, editable} {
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
