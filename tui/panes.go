package tui

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
)

// titled is a rule with words set into its ends; the right one is dropped if both do not fit.
func titled(left, right line, w int) line {
	if len(left) > 0 {
		left = cat(rule(1), gap(1), left.cut(w-4), gap(1))
	}
	if len(right) > 0 {
		right = cat(gap(1), right, gap(1), rule(1))
	}
	if left.width()+right.width() > w {
		right = nil
	}
	return cat(left, rule(w-left.width()-right.width()), right)
}

// emptyPane fills a pane that has nothing to list with why, and what to do about it.
func emptyPane(w, h int, paragraphs ...line) []line {
	var lines []line
	for i, p := range paragraphs {
		if i == 1 && h > 5 {
			lines = append(lines, nil)
		}
		for _, l := range p.wrap(min(w, 64)) {
			lines = append(lines, cat(gap((w-l.width())/2), l))
		}
	}
	return append(make([]line, max(h-len(lines), 0)*2/5), lines...)
}

// loadingPane fills a pane whose answer has not come.
func loadingPane(w, h int, what string, err error) []line {
	if err == nil {
		return emptyPane(w, h, put(muted, "Loading "+what+"…"))
	}
	return emptyPane(w, h, put(bad|bold, "✗ Could not load "+what), put(normal, err.Error()), put(muted, "Trying again every second."))
}

// panes draws a list and the details of its cursor's entry side by side, the
// list lw cells wide, or else one above the other, the list lh lines tall.
func panes(w, h int, sideBySide bool, lw, lh int, list, details func(w, h int) []line) []line {
	if sideBySide {
		return beside(box(list(lw, h), lw, h), lw, put(muted, " │ "), details(w-lw-3, h))
	}
	return slices.Concat(box(list(w, lh), w, lh), []line{rule(w)}, details(w, max(h-lh-1, 0)))
}

// firstThatFit draws as many of n entries as fit in h lines, and counts the rest.
func firstThatFit(n, h int, set func(i int) []line) (lines []line) {
	for i := range n {
		next := set(i)
		if i > 0 && len(lines)+len(next)+min(n-1-i, 1) > h { // any later entry needs a line for the count
			return append(lines, put(muted, "  and "+itoa(n-i)+" more"))
		}
		lines = append(lines, next...)
	}
	return lines
}

// labelRow draws labels in a row, to be clicked, beginning late enough to show the current one.
func labelRow(labels []line, current, w int, pick func(i int)) line {
	for i, l := range labels {
		if i == current {
			l = put(reverse|bold, l.String())
		}
		labels[i] = l.onClick(func() { pick(i) })
	}
	from := current
	for from > 0 && join(gap(1), labels[from-1:current+1]...).width() <= w-4 {
		from--
	}
	return cat(put(muted, "… ").shownIf(from > 0), join(gap(1), labels[from:min(from+w/4, len(labels))]...)).cut(w)
}

// meter is a bar of progress, so many cells wide.
func meter(done, total, cells int) line {
	full := cells * min(done, total) / max(total, 1)
	return cat(put(good, strings.Repeat("█", full)), put(muted, strings.Repeat("░", cells-full)))
}

// A look is how a status shows: its mark alone tells it from the others.
type look struct {
	mark, word string
	hue        ink
}

func (l look) spelled() line { return put(l.hue, l.mark+" "+l.word) }

// shortPath shortens a path from the front, where its siblings are alike.
func shortPath(path string, w int) line {
	path = docview.PageName(path)
	l := put(normal, path)
	for rest, more := strings.TrimPrefix(path, "/"), true; l.width() > w && more; {
		_, rest, more = strings.Cut(rest, "/")
		if more {
			l = put(normal, "…/"+rest)
		}
	}
	return l
}

const pausedMark = "‖"

// entry draws a list's line in w cells, after the cursor's column.
func entry(l line, current bool, w int, click func()) line {
	cursor, bar := gap(1), normal
	if current {
		cursor, bar = put(normal, "▸"), selected
	}
	return cat(cursor, l).fit(w).alter(func(s *span) { s.ink, s.click = s.ink|bar, click })
}

// scrolling draws lines through a pager that the wheel moves.
func scrolling(p *pager, lines []line, w, h int) []line {
	view := p.page(w, h, len(lines), func(i int) []line { return lines[i : i+1] })
	return mapped(view, func(l line) line { return l.fit(w).each(func(sp *span) { sp.wheel = p.scroll }) })
}

// scrollArrows points to where there is more than the view shows.
func scrollArrows(above, below bool) string {
	return cat(put(normal, "↑").shownIf(above), put(normal, "↓").shownIf(below)).String()
}

// faultLines draws a fault after its mark. An empty one takes no lines.
func faultLines(text string, w int) []line { return hang(put(bad|bold, "✗ "), put(bad, text), w) }
