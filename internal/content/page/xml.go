package page

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	codeTag   = lazy.Regexp(`(?i)<\s*(/?)\s*([gx])(\s[^<>]*?)?(/?)\s*>`)
	codeID    = lazy.Regexp(`(?i)\bid\s*=\s*["'“”„«»]?\s*(\d{1,9})`)
	brokenTag = lazy.Regexp(`(?i)<[gx]\s+id\b|</g\b`)
)

// Fill returns a translator's answer to XML, with this text's codes in it.
// Whatever else the answer holds is words, however much it looks like markup.
// Each code must come back exactly once.
func (t Text) Fill(xml string) (Text, error) {
	f, asides := filler{codes: t.codes()}, t.asides()
	f.used = make([]bool, len(f.codes))
	if asides != nil {
		f.worded, f.within = map[*Code]Text{}, map[*Code]*Code{}
	}
	for _, own := range asides {
		for _, a := range own {
			for _, c := range a.text.codes() {
				f.within[c] = a.code
			}
		}
	}
	at := 0
	for _, m := range findCodeTags(xml) {
		if err := f.addWords(xml[at:m[0]]); err != nil {
			return Text{}, err
		}
		at = m[1]
		var err error
		pair := strings.EqualFold(xml[m[4]:m[5]], "g")
		if m[2] == m[3] {
			err = f.start(xml[m[0]:m[1]], pair && m[8] == m[9])
		} else if pair {
			err = f.end()
		}
		if err != nil {
			return Text{}, err
		}
	}
	if err := f.addWords(xml[at:]); err != nil {
		return Text{}, err
	}
	if len(f.open) > 0 {
		return Text{}, fmt.Errorf("the translation never closes %s", f.name(f.open[len(f.open)-1]))
	}
	filled := f.text()
	if len(filled.parts) == 0 && len(t.parts) > 0 {
		return Text{}, errors.New("the translation is empty")
	}
	if i := slices.Index(f.used, false); i >= 0 {
		return Text{}, fmt.Errorf("the translation drops %s", f.name(i))
	}
	return filled.withAsides(asides, f.worded), nil
}

func findCodeTags(xml string) [][]int {
	if !strings.Contains(xml, "<") {
		return nil
	}
	return codeTag().FindAllStringSubmatchIndex(xml, -1)
}

type filler struct {
	builder
	codes   []*Code
	used    []bool
	open    []int
	control int // the last code that had to keep its order

	aside  *Code   // that is open; its words are kept apart, wherever they stand
	outer  builder // the rest of the text, meanwhile
	worded map[*Code]Text
	within map[*Code]*Code // the aside that a code belongs in
}

func (f *filler) name(i int) string { return fmt.Sprintf("code %d (%s)", i+1, f.codes[i].describe()) }

func (f *filler) addWords(s string) error {
	if strings.Contains(s, "<") && brokenTag().MatchString(s) {
		return fmt.Errorf("the translation has a broken tag that starts %s", printable(brokenTag().FindString(s)))
	}
	f.words(printable(decodeEntities(s)))
	return nil
}

func (f *filler) start(tag string, encloses bool) error {
	m := codeID().FindStringSubmatch(tag)
	if m == nil {
		return fmt.Errorf("the translation has a code with no id: %q", tag)
	}
	id, _ := strconv.Atoi(m[1]) // nine digits at most
	i := id - 1
	switch {
	case i < 0 || i >= len(f.codes):
		return fmt.Errorf("the translation has an unknown code %d, which the source does not", id)
	case f.used[i]:
		return fmt.Errorf("the translation doubles %s", f.name(i))
	case f.aside != f.within[f.codes[i]] && f.aside == nil:
		return fmt.Errorf("the translation takes %s out of its prop", f.name(i))
	case f.aside != f.within[f.codes[i]] && f.aside.Kind == PropCode:
		return fmt.Errorf("the translation puts %s inside a prop", f.name(i))
	case f.aside != f.within[f.codes[i]]:
		return fmt.Errorf("the translation puts %s inside a link's title", f.name(i))
	case encloses && f.codes[i].Close == "":
		return fmt.Errorf("the translation puts words inside %s, which holds none", f.name(i))
	case !encloses && f.codes[i].Close != "":
		return fmt.Errorf("the translation leaves %s with no words in it", f.name(i))
	}
	if f.codes[i].isControl() && f.aside == nil {
		if i < f.control {
			return fmt.Errorf("the translation reverses %s and %s", f.name(i), f.name(f.control))
		}
		f.control = i
	}
	f.used[i] = true
	switch {
	case f.codes[i].isAside():
		f.open, f.aside = append(f.open, i), f.codes[i]
		f.outer, f.builder = f.builder, builder{}
	case encloses:
		f.open = append(f.open, i)
		f.add(part{role: opens, code: f.codes[i]})
	default:
		f.add(part{role: alone, code: f.codes[i]})
	}
	return nil
}

func (f *filler) end() error {
	if len(f.open) == 0 {
		for i, c := range f.codes {
			if c.Close != "" && !f.used[i] {
				return fmt.Errorf("the translation reverses %s: it is closed before it is opened", f.name(i))
			}
		}
		return errors.New("the translation closes a code that it has not opened")
	}
	i := f.open[len(f.open)-1]
	f.open = f.open[:len(f.open)-1]
	if f.aside == f.codes[i] {
		f.worded[f.aside] = f.text()
		f.builder, f.aside = f.outer, nil
		if worded := f.worded[f.codes[i]]; len(worded.parts) == 0 || f.codes[i].Kind == PropCode && !worded.hasWords() {
			return fmt.Errorf("the translation leaves %s with no words in it", f.name(i))
		}
		return nil
	}
	if last := f.parts[len(f.parts)-1]; last.role == opens && strings.Trim(string(f.run), " ") == "" {
		return fmt.Errorf("the translation leaves %s with no words in it", f.name(i))
	}
	f.add(part{role: closes, code: f.codes[i]})
	return nil
}

// describe names a code for a person.
func (c Code) describe() string {
	switch {
	case c.URL != "":
		return string(c.Kind) + " " + shorten(c.URL)
	case c.isEmphasis() || c.Kind == BreakCode || c.isAside():
		return string(c.Kind)
	}
	return string(c.Kind) + " " + shorten(strings.ReplaceAll(c.Open, hole, "…"))
}

func shorten(s string) string {
	short := []rune(strings.Join(strings.Fields(printable(s)), " "))
	if len(short) > 60 {
		return string(short[:59]) + "…"
	}
	return string(short)
}

// XML returns the text as a translator gets it: one line, escaped once, with
// <g id="1">…</g> and <x id="2"/> numbered in order, and titles and props last.
// Texts that differ only in what their codes stand for have the same XML.
func (t Text) XML() string { return t.xml(func(n int) int { return n }) }

// xml gives the nth code, from 0, the id of code number(n).
func (t Text) xml(number func(n int) int) string {
	if len(t.parts) == 1 && t.parts[0].role == words {
		return markupEscaper.Replace(printable(t.parts[0].words))
	}
	var text, asides strings.Builder
	text.Grow(t.size())
	b, n := &text, 0
	for _, p := range t.parts {
		switch p.role {
		case words:
			b.WriteString(markupEscaper.Replace(printable(p.words)))
		case opens:
			if p.opensAside() {
				b = &asides
				b.WriteByte(' ')
			}
			b.WriteString(`<g id="` + strconv.Itoa(number(n)+1) + `">`)
			n++
		case closes:
			b.WriteString("</g>")
			if p.code.isAside() {
				b = &text
			}
		case alone:
			b.WriteString(`<x id="` + strconv.Itoa(number(n)+1) + `"/>`)
			n++
		}
	}
	return text.String() + asides.String()
}

var markupEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// printable drops the characters that XML or YAML cannot hold.
func printable(s string) string {
	if !mayHaveControls(s) {
		return s
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && !unicode.IsSpace(c) || c == 0xfeff || c == 0xfffe || c == 0xffff {
			return -1
		}
		return c
	}, s)
}

// mayHaveControls looks for the first byte of any character that printable drops.
func mayHaveControls(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == 0x7f || c == 0xc2 || c == 0xef {
			return true
		}
	}
	return !utf8.ValidString(s)
}
