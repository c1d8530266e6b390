package page

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/search"
)

// Words returns the text's words in one string. A character that is no letter stands for
// each code that parts them, so that no phrase is found across one.
func (t Text) Words() string {
	if len(t.parts) == 1 && t.parts[0].role == words {
		return t.parts[0].words
	}
	words, _ := t.wordsAndStarts()
	return words
}

func (t Text) wordsAndStarts() (string, []int) {
	var flat strings.Builder
	starts := make([]int, len(t.parts))
	for i, p := range t.parts {
		starts[i] = flat.Len()
		flat.WriteString(p.words)
		if p.role == alone || p.role != words && (p.code.Kind == ImageCode || p.code.isAside()) {
			flat.WriteRune('\ufffc')
		}
	}
	return flat.String(), starts
}

// Reword makes changes, which are in order, to [Text.Words], and leaves every code as it is.
// It counts those that it cannot make, because markup begins or ends within what they change.
func (t Text) Reword(changes []search.Change) (next Text, divided int) {
	flat, starts := t.wordsAndStarts()
	parts := slices.Clone(t.parts)
	apply := func(c search.Change) bool {
		for i, p := range t.parts {
			if from, to := c.Start-starts[i], c.End-starts[i]; p.role == words && from >= 0 && to <= len(p.words) {
				changed := parts[i].words[:from] + c.New + parts[i].words[to:]
				if strings.TrimSpace(changed) != "" {
					parts[i].words = changed
					return true
				}
			}
		}
		return false
	}
	for _, c := range slices.Backward(changes) {
		if !apply(c) && !apply(narrow(c, flat[c.Start:c.End])) {
			divided++
		}
	}
	var b builder
	for _, p := range parts {
		b.add(p)
	}
	return b.text(), divided
}

// narrow leaves out of a change the words that it keeps at either end.
func narrow(c search.Change, old string) search.Change {
	was, now := strings.SplitAfter(old, " "), strings.SplitAfter(c.New, " ")
	for len(was) > 1 && len(now) > 1 && was[0] == now[0] {
		c.Start, was, now = c.Start+len(was[0]), was[1:], now[1:]
	}
	old, c.New = strings.Join(was, ""), strings.Join(now, "")
	for {
		i, j := strings.LastIndexByte(old, ' '), strings.LastIndexByte(c.New, ' ')
		if i < 0 || j < 0 || old[i:] != c.New[j:] {
			break
		}
		old, c.New = old[:i], c.New[:j]
	}
	c.End = c.Start + len(old)
	return c
}

// Refill returns another translation of source, given as XML, with this one's codes in it: its own
// links and spelling of markup. It reports false if the codes of the three do not correspond.
func (t Text) Refill(source Text, xml string) (Text, bool) {
	mine, theirs := t.codes(), source.codes()
	from := counterparts(mine, theirs, sameCode, sameTarget, localised, hasOwnFragment)
	filled, err := source.Fill(xml)
	if err != nil || len(mine) != len(theirs) || slices.Contains(from, -1) {
		return t, false
	}
	return filled.mapCodes(func(c *Code) Code {
		k := slices.Index(from, slices.Index(theirs, c))
		if k < 0 || c.isAside() || (mine[k].Close == "") != (c.Close == "") {
			return *c
		}
		return *mine[k]
	}), true
}

// Amend is [Page.Replace] for small changes: the words that stay keep their line breaks and escapes.
func (p *Page) Amend(texts map[int]Text) (*Page, map[int]error) {
	return p.replace(texts, p.spellAmended)
}

// spacing parts the words of a segment's bytes, with the markers of a quote's next line.
var spacing = lazy.Regexp(`[ \t]*\r?\n[ \t>]*|[ \t]+`)

// spellAmended returns the segment's own bytes, with those words respelled that differ in t.
func (p *Page) spellAmended(s Segment, t Text) []spelling {
	raw, plain := p.written(s.Start, s.End), p.spellings(s.form, t)[0]
	own, gaps := spacing().Split(raw, -1), append(spacing().FindAllString(raw, -1), " ")
	was, now := spacing().Split(p.spellings(s.form, s.Text)[0].raw, -1), spacing().Split(plain.raw, -1)
	if len(own) != len(was) {
		return nil
	}
	numbers := map[string]rune{}
	numbered := func(words []string) (all []rune) {
		for _, word := range words {
			if numbers[word] == 0 {
				numbers[word] = utf8.RuneSelf + rune(len(numbers))
			}
			all = append(all, numbers[word])
		}
		return all
	}
	var b strings.Builder
	at := 0
	keepUntil := func(end int) {
		for ; at < end; at++ {
			b.WriteString(own[at] + gaps[at])
		}
	}
	for _, d := range lcs.DiffRunes(numbered(was), numbered(now)) {
		keepUntil(d.Start)
		for k, word := range now[d.ReplStart:d.ReplEnd] {
			gap := " "
			if old := d.End - (d.ReplEnd - d.ReplStart) + k; old >= d.Start { // the last new word takes the last old one's
				gap = gaps[old]
			}
			b.WriteString(word + gap)
		}
		at = d.End
	}
	keepUntil(len(own))
	return []spelling{{strings.TrimSuffix(b.String(), " "), plain.isReadBack}}
}
