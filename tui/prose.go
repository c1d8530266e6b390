package tui

import (
	"regexp"
	"slices"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
)

// styled draws spans. A change is bracketed, so that it shows without colour.
func styled(text desk.Text, base ink) line { return styledSpans(text, base, true) }

func styledSpans(text desk.Text, base ink, bracketed bool) line {
	var l line
	for i, t := range readable.NamePictures(text) {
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
		case desk.Familiar:
			hue, attributes, sign = muted, attributes&^bold, "[✓ "
		}
		if !bracketed {
			sign = ""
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
	if !slices.ContainsFunc(checks, func(c desk.Check) bool { return c.Check == "number" }) {
		return l
	}
	return cat(mapped(l, func(s span) line { return highlight(line{s}, flaggedFigures(s.text, checks), bad|bold|reverse) })...)
}

// highlight gives another ink to ranges of a paragraph's bytes, which must be in order.
func highlight(l line, ranges [][]int, with ink) (out line) {
	start := 0
	for _, s := range l {
		from, end := 0, start+len(s.text)
		for len(ranges) > 0 && ranges[0][0] < end {
			first, last := max(ranges[0][0]-start, from), min(ranges[0][1], end)-start
			out = append(out, s.with(s.text[from:first]), span{ink: s.ink&strike | with}.with(s.text[first:last]))
			from = last
			if ranges[0][1] > end {
				break
			}
			ranges = ranges[1:]
		}
		out, start = append(out, s.with(s.text[from:])), end
	}
	return out
}
