package page

import (
	"slices"
	"strings"
)

// A Markdown link's title is prose within markup. It is held as a pair of its
// own, with words alone in it, straight after its link: [a](/u "t") is a link
// that closes with `](/u`, then a title from ` "` to `")`. So is a prop of
// a tag within a sentence, straight after the tag. A translator gets these asides
// after the rest of the text, where they interrupt no sentence.

// cutTitle cuts the closing of an inline link before a title that is plain
// words. Any other closing is returned whole, with no words.
func cutTitle(closing string) (rest string, title Code, text string) {
	quoted := Code{Close: closing}.title()
	if len(quoted) < len(`"a"`) {
		return closing, Code{}, ""
	}
	var b builder
	b.scan(quoted[1:len(quoted)-1], markdownText, nil)
	t := b.text()
	if len(t.parts) != 1 || !t.hasWords() {
		return closing, Code{}, ""
	}
	start := strings.LastIndex(closing, quoted)
	rest = strings.TrimRight(closing[:start], " \t")
	return rest, Code{Kind: TitleCode, Open: closing[len(rest) : start+1], Close: closing[start+len(quoted)-1:]}, t.parts[0].words
}

// An aside is a title or a prop: prose that belongs to the code before it.
type aside struct {
	code *Code
	text Text
}

func (c Code) isAside() bool { return c.Kind == TitleCode || c.Kind == PropCode }

func (p part) opensAside() bool { return p.role == opens && p.code.isAside() }
func (p part) opensTitle() bool { return p.role == opens && p.code.Kind == TitleCode }
func (p part) opensProp() bool  { return p.role == opens && p.code.Kind == PropCode }

// titleQuotes returns the characters that would end the title whose words are part i, or "" for other words.
func (t Text) titleQuotes(i int) string {
	if i == 0 || !t.parts[i-1].opensTitle() {
		return ""
	}
	c := t.parts[i-1].code
	return c.Open[len(c.Open)-1:] + c.Close[:1]
}

// closingOf returns the part that closes the pair which part i opens.
func (t Text) closingOf(i int) int {
	return i + slices.Index(t.parts[i:], part{role: closes, code: t.parts[i].code})
}

// asides returns those of each code that has any.
func (t Text) asides() (asides map[*Code][]aside) {
	var owner *Code
	for i := 0; i < len(t.parts); i++ {
		p := t.parts[i]
		if !p.opensAside() {
			owner = p.code
			continue
		}
		if asides == nil {
			asides = map[*Code][]aside{}
		}
		end := t.closingOf(i)
		asides[owner], i = append(asides[owner], aside{p.code, Text{t.parts[i+1 : end]}}), end
	}
	return asides
}

// without returns the text less the pairs whose openings pass a test, and all that is in them.
func (t Text) without(test func(part) bool) Text {
	if !slices.ContainsFunc(t.parts, test) {
		return t
	}
	var parts []part
	for i := 0; i < len(t.parts); i++ {
		if test(t.parts[i]) {
			i = t.closingOf(i)
		} else {
			parts = append(parts, t.parts[i])
		}
	}
	return Text{parts}
}

func (t Text) withoutAsides() Text { return t.without(part.opensAside) }

// withAsides returns a text that has no asides with those of its source's codes, each in the given words.
func (t Text) withAsides(asides map[*Code][]aside, worded map[*Code]Text) Text {
	if len(asides) == 0 {
		return t
	}
	var parts []part
	for _, p := range t.parts {
		parts = append(parts, p)
		for _, a := range asides[p.code] {
			if p.role == alone || (p.role == opens) == (a.code.Kind == PropCode) {
				parts = append(append(append(parts, part{role: opens, code: a.code}), worded[a.code].parts...), part{role: closes, code: a.code})
			}
		}
	}
	return Text{parts}
}
