package tui

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/cells"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// A span is text in one ink. Text enters only through put, which makes it safe.
type span struct {
	text   string
	width  int
	ink    ink
	unsure bool // terminals may draw it narrower
	edge   bool // it ends a column
	click  func()
	wheel  func(by int)
}

// A line is a row of the screen or, before it is wrapped, a paragraph.
type line []span

func put(i ink, text string) line {
	if text == "" {
		return nil
	}
	return line{safeSpan(i, text)}
}

// safeSpan is apart so that put is inlined, and a line that is only measured or copied is not allocated.
func safeSpan(i ink, text string) span { return span{ink: i}.with(termsafe.Text(text)) }

func (s span) with(text string) span {
	s.text = text
	s.width, s.unsure = cells.Measure(text)
	return s
}

func gap(n int) line {
	n = max(n, 0)
	return line{{text: strings.Repeat(" ", n), width: n}}
}

func rule(n int) line {
	n = max(n, 0)
	return line{{text: strings.Repeat("─", n), width: n, ink: muted}}
}

func cat(parts ...line) line { return slices.Concat(parts...) }

// join puts sep between the parts that are not empty.
func join(sep line, parts ...line) line {
	spans := 0
	for _, part := range parts {
		if len(part) > 0 {
			spans += len(sep) + len(part)
		}
	}
	l := slices.Grow(line(nil), max(spans-len(sep), 0))
	for _, part := range parts {
		if len(l) > 0 && len(part) > 0 {
			l = append(l, sep...)
		}
		l = append(l, part...)
	}
	return slices.Clip(l)
}

func dotted(parts ...line) line { return join(put(muted, " · "), parts...) }

func (l line) width() int {
	w := 0
	for i := range l {
		w += l[i].width
	}
	return w
}

func (l line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// cut shortens l to w cells, ending in an ellipsis if anything is lost.
func (l line) cut(w int) line {
	if l.width() <= w {
		return l
	}
	if w <= 0 {
		return nil
	}
	var out line
	room := w - 1
	for _, s := range l {
		if s.width > room {
			return append(out, s.with(cells.Prefix(s.text, room)+"…"))
		}
		out, room = append(out, s), room-s.width
	}
	return out
}

// fit makes l a column of exactly w cells.
func (l line) fit(w int) line {
	if l.width() == w && nth(l, len(l)-1).edge { // each box around a line fits it again
		return slices.Clip(l)
	}
	l = l.cut(w)
	n := max(w-l.width(), 0)
	return cat(l, line{{text: strings.Repeat(" ", n), width: n, edge: true}})
}

// right is fit, aligned to the right.
func (l line) right(w int) line {
	if l.width() >= w {
		return l.fit(w)
	}
	return cat(gap(w-l.width()), l, line{{edge: true}})
}

// spread puts left and right at the ends of w cells; left is cut if both do not fit.
func spread(left, right line, w int) line {
	if len(right) == 0 {
		return left.fit(w)
	}
	right = right.cut(w - 1)
	return cat(left.fit(w-right.width()-1), gap(1), right)
}

func (l line) each(change func(*span)) line { return slices.Clone(l).alter(change) }

// alter is each without the copy, for a line that cat has just made and nothing else holds.
func (l line) alter(change func(*span)) line {
	for i := range l {
		change(&l[i])
	}
	return l
}

func (l line) in(attributes ink) line { return l.each(func(s *span) { s.ink |= attributes }) }

// shownIf drops a part that does not apply. cat, join and flow skip it.
func (l line) shownIf(applies bool) line {
	if !applies {
		return nil
	}
	return l
}

func (l line) onClick(click func()) line { return l.each(func(s *span) { s.click = click }) }

// at returns the span in column x.
func (l line) at(x int) span {
	for _, s := range l {
		x -= s.width
		if x < 0 {
			return s
		}
	}
	return span{}
}

// box makes lines exactly w by h.
func box(lines []line, w, h int) []line {
	out := make([]line, max(h, 0))
	for i := range out {
		out[i] = nth(lines, i).fit(w)
	}
	return out
}

// beside draws two blocks side by side, the left one w cells wide.
func beside(left []line, w int, sep line, right []line) []line {
	out := make([]line, max(len(left), len(right)))
	for i := range out {
		out[i] = cat(nth(left, i).fit(w), sep, nth(right, i))
	}
	return out
}

// nth returns the zero value beyond either end.
func nth[T any](list []T, i int) (element T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return element
}
