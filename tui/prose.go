package tui

import (
	"regexp"
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// styled draws spans. A change is bracketed, so that it shows without colour.
func styled(text desk.Text, base ink) line {
	var l line
	for i, t := range text {
		hue, attributes := base&hues, base&^hues|emphasis(t)
		words := t.Text
		if t.URL {
			hue, attributes, words = muted, 0, " ("+words+")"
		} else if t.Link {
			attributes |= underline
		}
		if (t.Link || t.Code) && hue != muted {
			hue = accent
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

func emphasis(t desk.Span) (attributes ink) {
	if t.Bold {
		attributes |= bold
	}
	if t.Italic {
		attributes |= italic
	}
	if t.Strike {
		attributes |= strike
	}
	return attributes
}

var figure = regexp.MustCompile(`\p{Nd}+(?:[.,]\p{Nd}+)*`)

// flaggedFigures returns the range of each figure in text that a number check names.
func flaggedFigures(text string, checks []desk.Check) [][]int {
	var named []string
	for _, c := range checks {
		if c.Check == "number" {
			named = append(named, figure.FindAllString(c.Message, -1)...)
		}
	}
	return slices.DeleteFunc(figure.FindAllStringIndex(text, -1), func(at []int) bool { return !slices.Contains(named, text[at[0]:at[1]]) })
}

// highlightFigures makes the doubted figures stand out.
func highlightFigures(l line, checks []desk.Check) line {
	var out line
	for _, s := range l {
		from := 0
		for _, at := range flaggedFigures(s.text, checks) {
			out = append(out, s.with(s.text[from:at[0]]), span{ink: s.ink&strike | bad | bold | reverse}.with(s.text[at[0]:at[1]]))
			from = at[1]
		}
		out = append(out, s.with(s.text[from:]))
	}
	return out
}
