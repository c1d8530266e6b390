package tui

import (
	"context"
	"slices"
)

// toEnd is a move to the very end.
const toEnd = 1 << 30

// A pager scrolls through blocks of lines, laying out only those that come into view.
type pager struct {
	blocks int
	layOut func(i int) []line
	cache  map[int][]line

	top, skip int // the first block in view, and how many of its lines are above
	height    int // as last drawn
	last      int // the last block in view
	more      bool
}

// fill gives the pager new content, and keeps its place.
func (p *pager) fill(blocks int, layOut func(i int) []line) {
	p.blocks, p.layOut, p.cache = blocks, layOut, map[int][]line{}
	p.top = clamp(p.top, 0, blocks-1)
}

func (p *pager) block(i int) []line {
	lines, ok := p.cache[i]
	if !ok && i < p.blocks {
		lines = p.layOut(i)
		p.cache[i] = lines
	}
	return lines
}

// ending returns the place at which block i ends at the foot of the view, or
// a little above it if the view would otherwise begin with the last lines of another block.
func (p *pager) ending(i int) (top, skip int) {
	room := p.height
	for top = i; top >= 0; top-- {
		switch n := len(p.block(top)); {
		case n > room && top < i && room <= p.height/3:
			return top + 1, 0
		case n >= room:
			return top, n - room
		default:
			room -= n
		}
	}
	return 0, 0
}

// exceeds reports whether the blocks take more lines than height, less the empty one that may end them.
func (p *pager) exceeds(height int) bool {
	for i := 0; i < p.blocks; i++ {
		for _, l := range p.block(i) {
			height--
			if height < 0 && len(l) > 0 {
				return true
			}
		}
	}
	return false
}

func (p *pager) above(top, skip int) bool { return p.top < top || p.top == top && p.skip < skip }

func (p *pager) scroll(by int) {
	if by >= toEnd {
		p.top, p.skip, by = p.blocks, 0, 0
	}
	if by <= -toEnd {
		p.top, p.skip, by = 0, 0, 0
	}
	for p.skip += by; p.skip < 0 && p.top > 0; {
		p.top--
		p.skip += len(p.block(p.top))
	}
	for p.skip = max(p.skip, 0); p.top < p.blocks && p.skip >= len(p.block(p.top)); p.top++ {
		p.skip -= len(p.block(p.top))
	}
	if p.overflows() { // so the end need not be laid out
		return
	}
	if top, skip := p.ending(p.blocks - 1); !p.above(top, skip) {
		p.top, p.skip = top, skip
	}
}

// overflows reports whether there are lines below the view.
func (p *pager) overflows() bool {
	lines := -p.skip
	for i := p.top; i < p.blocks && lines <= p.height; i++ {
		lines += len(p.block(i))
	}
	return lines > p.height
}

// reveal scrolls as little as it can to show all of block i, or else its start.
func (p *pager) reveal(i int) {
	if top, skip := p.ending(i); p.above(top, skip) {
		p.top, p.skip = top, skip
	}
	if !p.above(i, 0) {
		p.top, p.skip = i, 0
	}
}

// view returns the lines in view, each passed through decorate.
func (p *pager) view(decorate func(block int, l line) line) []line {
	p.scroll(0)
	var out []line
	p.more = false
	for i, skip := p.top, p.skip; i < p.blocks && !p.more; i, skip = i+1, 0 {
		for _, l := range p.block(i)[skip:] {
			if len(out) < p.height {
				out, p.last = append(out, decorate(i, l)), i
			} else if len(l) > 0 {
				p.more = true
			}
		}
	}
	return out
}

// page draws blocks that have no cursor.
func (p *pager) page(w, h, blocks int, layOut func(i int) []line) []line {
	p.height = h
	p.fill(blocks, layOut)
	lines := p.view(func(_ int, l line) line { return l })
	if p.more && h > 1 {
		p.height--
		lines = append(lines[:h-1], put(accent, "↓ more").right(w))
	}
	return lines
}

// A cursor stays on its entry while others come and go.
type cursor[ID comparable] struct {
	id    ID
	index int
	top   int
}

func (c *cursor[ID]) set(ids []ID, index int) {
	c.index = clamp(index, 0, len(ids)-1)
	c.id = nth(ids, c.index)
}

func (c *cursor[ID]) find(ids []ID) {
	if i := slices.Index(ids, c.id); i >= 0 {
		c.index = i
	}
	c.set(ids, c.index)
}

// window returns the range of n entries to show in room places.
func (c *cursor[ID]) window(n, room int) (from, to int) {
	room = max(room, 1)
	c.top = clamp(clamp(c.top, c.index-room+1, c.index), 0, n-room)
	return c.top, min(c.top+room, n)
}

// pageSize is how many entries a list asks for at first.
const pageSize = 200

// A listing is a list from the desk, with a cursor on one of its entries.
type listing[Q, ID comparable, T any] struct {
	feed[Q, []T]
	at      cursor[ID]
	id      func(T) ID
	doubled int // how often it has doubled the entries that it asks for
}

func (l *listing[Q, ID, T]) limit() int { return pageSize << l.doubled }

func (l *listing[Q, ID, T]) ids() []ID { return mapped(l.value, l.id) }

func (l *listing[Q, ID, T]) selected() T { return nth(l.value, l.at.index) }

// load is want, and keeps the cursor on its entry.
func (l *listing[Q, ID, T]) load(ui *session, q Q, request func(context.Context, Desk) ([]T, error)) {
	l.want(ui, q, request, func([]T) { l.at.find(l.ids()) })
}

// move moves the cursor. It asks for more if the view then goes past the entries at hand, and those may not be all.
func (l *listing[Q, ID, T]) move(by, height int) {
	l.at.set(l.ids(), l.at.index+by)
	if l.at.index+height > len(l.value) && len(l.value) == l.limit() {
		l.doubled++
	}
}

// replace shows a changed entry before the next answer comes.
func (l *listing[Q, ID, T]) replace(changed T) {
	if i := slices.Index(l.ids(), l.id(changed)); i >= 0 {
		l.value[i] = changed
	}
	l.drop()
}

// draw draws the entries that are in view. A click moves the cursor to one.
func (l *listing[Q, ID, T]) draw(w, h int, move func(by int), draw func(T) line) (lines []line) {
	for i, to := l.at.window(len(l.value), h); i < to; i++ {
		lines = append(lines, entry(draw(l.value[i]), i == l.at.index, w, func() { move(i - l.at.index) }))
	}
	return lines
}
