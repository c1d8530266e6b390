package page

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// isWordInterior reports whether c, beside a delimiter, makes it the inside of a word.
func isWordInterior(c rune) bool { return !util.IsSpaceRune(c) && !util.IsPunctRune(c) }

// tidyEmphasis moves out of emphasis what CommonMark does not let it start or
// end with: spaces, and a stop that runs straight on into the next word, as in
// "**注意：**今すぐ".
func (t Text) tidyEmphasis() Text {
	if t.isBare() {
		return t
	}
	var b builder
	var held []part // openings that wait for the spaces after them to pass
	carried := ""   // what waits for the closings after it to pass
	for i, p := range t.parts {
		emphasis := p.role != words && p.code.isEmphasis()
		if emphasis && p.role == closes {
			b.add(p)
			continue
		}
		b.words(carried)
		carried = ""
		if emphasis {
			held = append(held, p)
			continue
		}
		if p.role == words && len(held) > 0 {
			if rest := strings.TrimLeftFunc(p.words, unicode.IsSpace); rest != "" || t.parts[i+1].role != closes {
				b.words(p.words[:len(p.words)-len(rest)])
				p.words = rest
				if rest == "" {
					continue
				}
			}
		}
		for _, opening := range held {
			b.add(opening)
		}
		held = nil
		if p.role == words {
			kept := t.keptInside(i, p.words)
			p.words, carried = kept, p.words[len(kept):]
		}
		b.add(p)
	}
	b.words(carried)
	return b.text()
}

// keptInside returns how much of the words of part i may stay before the
// closings of emphasis that follow it.
func (t Text) keptInside(i int, s string) string {
	next := i + 1
	for next < len(t.parts) && t.parts[next].role == closes && t.parts[next].code.isEmphasis() {
		next++
	}
	if next == i+1 {
		return s
	}
	kept := strings.TrimRightFunc(s, unicode.IsSpace)
	if kept == s && next < len(t.parts) && isWordInterior(firstRune(t.parts[next].words)) {
		kept = strings.TrimRightFunc(strings.TrimRight(s, ".,:;!?。、，：；！？"), unicode.IsSpace)
	}
	if kept == "" && t.parts[i-1].role == opens {
		return s
	}
	return kept
}

// chooseDelimiters writes * for _ inside a word, where _ means nothing. If
// thorough, it also alternates the two wherever delimiters would run together.
func (t Text) chooseDelimiters(thorough bool) Text {
	chosen := map[*Code]string{}
	mark := func(c *Code) string { return cmp.Or(chosen[c], c.Open[:1]) }
	for i, p := range t.parts {
		if p.role == words || !p.code.isEmphasis() || p.code.Kind == StrikeCode {
			continue
		}
		if p.role == opens && i > 0 {
			before := t.parts[i-1]
			if thorough && before.role != words && before.code.isEmphasis() && mark(before.code) == mark(p.code) {
				chosen[p.code] = strings.Trim("*_", mark(p.code))
			} else if !thorough && isWordInterior(lastRune(before.words)) {
				chosen[p.code] = "*"
			}
		}
		if p.role == closes && !thorough && i+1 < len(t.parts) && isWordInterior(firstRune(t.parts[i+1].words)) {
			chosen[p.code] = "*"
		}
	}
	return t.mapCodes(func(c *Code) Code {
		code := *c
		if m, ok := chosen[c]; ok {
			code.Open = strings.Repeat(m, len(c.Open))
			code.Close = code.Open
		}
		return code
	})
}

// encodeFlankingLetters writes the letter beside emphasis as an entity where CommonMark would
// otherwise ignore the emphasis: with punctuation inside and a letter outside,
// as in "**「注意」**を". An entity reads the same, and is punctuation to the parser.
func (t Text) encodeFlankingLetters(spelled []string) {
	isDelimiter := func(i int, r role) bool {
		return i >= 0 && i < len(t.parts) && t.parts[i].role == r && t.parts[i].code.isEmphasis()
	}
	// needs reports whether the run of delimiters from i on, in the given direction, has no letter inside it.
	needs := func(i, step int, r role, edge func(string) rune) bool {
		mark := t.parts[i].code.Open[0]
		for isDelimiter(i, r) && t.parts[i].code.Open[0] == mark {
			i += step
		}
		return mark == '_' || !isWordInterior(edge(spelled[i]))
	}
	for i := range t.parts {
		if c := firstRune(spelled[i]); isWordInterior(c) && isDelimiter(i-1, closes) && needs(i-1, -1, closes, lastRune) {
			spelled[i] = asEntity(c) + spelled[i][utf8.RuneLen(c):]
		}
	}
	for i := range slices.Backward(t.parts) {
		if c := lastRune(spelled[i]); isWordInterior(c) && isDelimiter(i+1, opens) && needs(i+1, 1, opens, firstRune) {
			spelled[i] = spelled[i][:len(spelled[i])-utf8.RuneLen(c)] + asEntity(c)
		}
	}
}
