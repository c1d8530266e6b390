package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

func itoa(n int) string { return strconv.Itoa(n) }

// labelled puts words before a value, and is empty if the value is.
func labelled(words, value string) string {
	if value == "" {
		return ""
	}
	return words + value
}

// nonZero writes a number by a format, and is empty for 0.
func nonZero(format string, n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

func mapped[T, U any](list []T, f func(T) U) []U {
	out := make([]U, len(list))
	for i, element := range list {
		out[i] = f(element)
	}
	return out
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(element T) bool { return !keep(element) })
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// shortDuration gives a length of time in its largest unit.
func shortDuration(d time.Duration) string {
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
		return shortDuration(d) + " ago"
	}
	return "just now"
}

func (ui *session) date(t time.Time) string {
	now := ui.now()
	t = t.In(now.Location())
	if t.Year() == now.Year() {
		return t.Format("Jan _2 15:04")
	}
	return t.Format("2006-01-02  ")
}

func titleOf(it desk.Item) string { return cmp.Or(it.Title, docview.BaseName(it.Page)) }

// mention names a page inside a sentence, where right-to-left text has no place.
func mention(title, page string) string {
	if title == "" || rightToLeft(title) {
		return docview.BaseName(page)
	}
	return "“" + put(normal, title).cut(40).String() + "”"
}

// say is put for signoff's own words and paths, in which an AEM page goes by its node.
func say(i ink, text string) line { return put(i, docview.NamePages(text)) }

// checkLines draws a check, whose mark tells its level without colour.
func checkLines(c desk.Check, w int) []line {
	mark, hue := "! ", caution
	if c.Level == desk.Block {
		mark, hue = "✗ ", bad
	}
	return hang(put(hue|bold, mark), cat(put(hue|bold, c.Check+": "), say(hue, c.Message)), w)
}

func isBlocking(c desk.Check) bool { return c.Level == desk.Block }

func blocking(checks []desk.Check) int { return lists.Count(checks, isBlocking) }
