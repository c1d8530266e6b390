package page

import (
	"strconv"
	"strings"
	"unicode"
)

// XML returns the text as a translator gets it: one line, escaped once, with
// <g id="1">…</g> and <x id="2"/> numbered in order, and links' titles last.
// Texts that differ only in what their codes stand for have the same XML.
func (t Text) XML() string { return t.xml(func(n int) int { return n }) }

// xml gives the nth code, from 0, the id of code number(n).
func (t Text) xml(number func(n int) int) string {
	var text, titles strings.Builder
	b, n := &text, 0
	for _, p := range t.parts {
		switch p.role {
		case words:
			b.WriteString(markupEscaper.Replace(printable(p.words)))
		case opens:
			if p.opensTitle() {
				b = &titles
				b.WriteByte(' ')
			}
			b.WriteString(`<g id="` + strconv.Itoa(number(n)+1) + `">`)
			n++
		case closes:
			b.WriteString("</g>")
			b = &text
		case alone:
			b.WriteString(`<x id="` + strconv.Itoa(number(n)+1) + `"/>`)
			n++
		}
	}
	return text.String() + titles.String()
}

var markupEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// printable drops the characters that XML or YAML cannot hold.
func printable(s string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && !unicode.IsSpace(c) || c == 0xfeff || c == 0xfffe || c == 0xffff {
			return -1
		}
		return c
	}, s)
}
