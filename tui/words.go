package tui

import (
	"cmp"
	"path"
	"strconv"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func itoa(n int) string { return strconv.Itoa(n) }

func either[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func mapped[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, element := range list {
		out[i] = f(element)
	}
	return out
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// short gives a length of time in its largest unit.
func short(d time.Duration) string {
	d = d.Abs()
	switch {
	case d < time.Minute:
		return "<1m"
	case d < time.Hour:
		return itoa(int(d/time.Minute)) + "m"
	case d < 48*time.Hour:
		return itoa(int(d/time.Hour)) + "h"
	}
	return itoa(int(d/(24*time.Hour))) + "d"
}

func (ui *session) ago(t time.Time) string {
	if d := ui.now().Sub(t); d >= time.Minute {
		return short(d) + " ago"
	}
	return "just now"
}

func (ui *session) date(t time.Time) string {
	now := ui.now()
	t = t.In(now.Location())
	return t.Format(either(t.Year() == now.Year(), "Jan _2 15:04", "2006-01-02  "))
}

func titleOf(it desk.Item) string { return cmp.Or(it.Title, path.Base(it.Page)) }

// mention names a page inside a sentence, where right-to-left text has no place.
func mention(title, page string) string {
	if title == "" || rightToLeft(title) {
		return path.Base(page)
	}
	return "“" + put(normal, title).cut(40).String() + "”"
}

func blocking(checks []desk.Check) (n int) {
	for _, c := range checks {
		if c.Level == desk.Block {
			n++
		}
	}
	return n
}

// checkLines sets a check, whose mark tells its level without colour.
func checkLines(c desk.Check, w int) []line {
	mark, hue := "! ", caution
	if c.Level == desk.Block {
		mark, hue = "✗ ", bad
	}
	return hang(put(hue|bold, mark), cat(put(hue|bold, c.Check+": "), put(hue, c.Message)), w)
}
