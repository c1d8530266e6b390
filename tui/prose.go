package tui

import (
	"regexp"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// styled sets spans. A change is bracketed, so that it shows without colour.
func styled(text desk.Text, base ink) line {
	var l line
	for i, t := range text {
		hue, attributes := base&hues, base&^hues|either(t.Bold, bold, 0)|either(t.Italic, italic, 0)|either(t.Strike, strike, 0)
		words := t.Text
		switch {
		case t.URL:
			hue, attributes, words = muted, 0, " ("+words+")"
		case t.Link:
			hue, attributes = either(hue == muted, muted, accent), attributes|underline
		case t.Code:
			hue = either(hue == muted, muted, accent)
		}
		var sign string
		switch t.Change {
		case desk.Added:
			hue, attributes, sign = good, attributes|bold, "[+"
		case desk.Removed:
			hue, attributes, sign = bad, attributes|strike, "[−"
		}
		if t.Change != nth(text, i-1).Change {
			l = append(l, put(hue, sign)...)
		}
		l = append(l, put(hue|attributes, words)...)
		if sign != "" && t.Change != nth(text, i+1).Change {
			l = append(l, put(hue, "]")...)
		}
	}
	return l
}

var figure = regexp.MustCompile(`\p{Nd}+(?:[.,]\p{Nd}+)*`)

// doubted returns the range of each figure in text that a number check names.
func doubted(text string, checks []desk.Check) [][]int {
	var named []string
	for _, c := range checks {
		if c.Check == "number" {
			named = append(named, figure.FindAllString(c.Message, -1)...)
		}
	}
	if named == nil {
		return nil
	}
	return slices.DeleteFunc(figure.FindAllStringIndex(text, -1), func(at []int) bool { return !slices.Contains(named, text[at[0]:at[1]]) })
}

// spotlight makes the doubted figures stand out.
func spotlight(l line, checks []desk.Check) line {
	var out line
	for _, s := range l {
		from := 0
		for _, at := range doubted(s.text, checks) {
			out = append(out, s.with(s.text[from:at[0]]), span{ink: s.ink&strike | bad | bold | reverse}.with(s.text[at[0]:at[1]]))
			from = at[1]
		}
		out = append(out, s.with(s.text[from:]))
	}
	return out
}
