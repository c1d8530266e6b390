package page

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Slice is a part of a text that can stand alone.
type Slice struct {
	Text Text
	// Spaced says that a space parts it from the slice after it.
	Spaced bool
}

// standIn is a part as the finder of boundaries reads it. Most codes that enclose nothing take a name's place.
func (p part) standIn() string {
	switch {
	case p.role == words:
		return p.words
	case p.role != alone || p.code.Kind == FootnoteCode || p.code.Kind == EmojiCode:
		return ""
	case p.code.Kind == BreakCode:
		return " "
	}
	return "Code"
}

// standIn is the text as the finder of boundaries reads it, and where each part starts in that, and the last ends.
func (t Text) standIn() (string, []int) {
	starts := make([]int, len(t.parts)+1)
	if len(t.parts) == 1 {
		starts[1] = len(t.parts[0].standIn())
		return t.parts[0].standIn(), starts
	}
	var flat strings.Builder
	flat.Grow(t.size())
	inAside := false
	for i, p := range t.parts {
		inAside = p.opensAside() || inAside && (p.role != closes || !p.code.isAside())
		if !inAside {
			flat.WriteString(p.standIn())
		}
		starts[i+1] = flat.Len()
	}
	return flat.String(), starts
}

// LastRune returns the last character of [Text.Plain].
func (t Text) LastRune() rune {
	if len(t.parts) > 0 {
		if last, size := utf8.DecodeLastRuneInString(t.parts[len(t.parts)-1].words); size > 0 && !unicode.IsSpace(last) {
			return last
		}
	}
	last, _ := utf8.DecodeLastRuneInString(t.Plain())
	return last
}

// Cut divides the text where find says, which gets its words and returns rising offsets in them.
// It never cuts inside a code, nor between two that belong together, and every slice has words.
func (t Text) Cut(find func(words string) []int) []Slice {
	flat, starts := t.standIn()
	offsets := find(flat)
	if len(offsets) == 0 {
		return []Slice{{Text: t}}
	}
	firstControl, lastControl := len(t.parts), -1
	for i, p := range t.parts {
		if p.role == alone && p.code.isControl() {
			firstControl, lastControl = min(firstControl, i), i
		}
	}
	var all []Slice
	var b builder
	depth := 0
	cut := func(i int) {
		if depth > 0 || firstControl < i && i <= lastControl {
			return
		}
		sofar := Text{append(slices.Clip(b.parts), part{words: string(b.run)})}
		if sofar.hasWords() {
			spaced := strings.HasSuffix(string(b.run), " ")
			all, b = append(all, Slice{b.text(), spaced}), builder{}
		}
	}
	for i, p := range t.parts {
		for len(offsets) > 0 && offsets[0] < starts[i] {
			offsets = offsets[1:]
		}
		switch {
		case p.role == words:
			from := 0
			for ; len(offsets) > 0 && offsets[0] < starts[i+1]; offsets = offsets[1:] {
				b.words(p.words[from : offsets[0]-starts[i]])
				from = offsets[0] - starts[i]
				cut(i)
			}
			p.words = p.words[from:]
		case len(offsets) > 0 && offsets[0] == starts[i] && (p.role == opens && !p.opensAside() || starts[i+1] > starts[i]):
			cut(i)
		}
		b.add(p)
		switch p.role {
		case opens:
			depth++
		case closes:
			depth--
		}
	}
	last := Slice{Text: b.text()}
	if n := len(all) - 1; n >= 0 && !last.Text.hasWords() {
		return append(all[:n], Slice{Text: Join([]Slice{all[n], last})})
	}
	return append(all, last)
}

// Join returns slices as one text. They may come from different texts.
func Join(all []Slice) Text {
	if len(all) == 1 && all[0].Text.isBare() {
		return all[0].Text
	}
	var b builder
	for _, s := range all {
		b.parts = slices.Grow(b.parts, len(s.Text.parts))
		for _, p := range s.Text.mapCodes(func(c *Code) Code { return *c }).parts {
			b.add(p)
		}
		if s.Spaced {
			b.words(" ")
		}
	}
	return b.text()
}
