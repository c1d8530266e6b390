package page

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/message"
	"github.com/signoff/signoff/internal/text/cldr"
	"github.com/signoff/signoff/internal/text/lists"
)

// WithForms returns the page with the forms that formsOf gives for each of its plurals,
// in their sources' words, and for each of its segments the one that it is a copy of. A
// plural for which formsOf gives none stays as it is, as do all if the result would be misread.
func (p *Page) WithForms(formsOf func(*Plural) []message.Form) (*Page, []int) {
	same := make([]int, len(p.Segments))
	places := make([][]int, len(p.Segments)) // the sources of what stands in place of each segment
	for i := range same {
		same[i], places[i] = i, same[i:i+1]
	}
	var edits []edit
	for _, pl := range p.Plurals() {
		forms := formsOf(pl)
		if forms == nil || slices.EqualFunc(forms, pl.Branches, func(f message.Form, b message.Branch) bool { return f.Selector == b.Selector && f.From == b.Selector }) {
			continue
		}
		// The last entry takes all that are left over, so that whatever is removed has another after it.
		for k, segment := range pl.Segments {
			var own []message.Form
			if k == len(pl.Segments)-1 {
				own = forms
			} else if len(forms) > 1 {
				own, forms = forms[:1], forms[1:]
			}
			places[segment] = lists.Map(own, pl.Source)
			edits = append(edits, p.replaceEntry(segment, lists.Map(own, func(f message.Form) string { return p.entryAs(pl.Source(f), f.Selector) })))
		}
	}
	if edits == nil {
		return p, same
	}
	from := slices.Concat(places...)
	next, err := Parse(p.Name, splice(p.Source, edits), p.opts)
	if err != nil || !slices.EqualFunc(next.Segments, from, func(s Segment, i int) bool { return s.Text.Equal(p.Segments[i].Text) }) {
		return p, same
	}
	return next, from
}

// AddForm returns the page with one more form of the message that a segment is a form of.
// The new form says what a person typed, and takes that segment's number.
func (p *Page) AddForm(segment int, category, typed string) (*Page, error) {
	if segment < 0 || segment >= len(p.FormKeys()) || p.FormKeys()[segment].Category == "" || !slices.Contains(cldr.Categories, cldr.Category(category)) {
		return nil, fmt.Errorf("segment %d cannot have a plural form %q beside it", segment, category)
	}
	key := p.FormKeys()[segment]
	if slices.Contains(p.Categories(key.ID), category) {
		return nil, fmt.Errorf("the page has a key for the form %s already; edit its row", category)
	}
	entries := []string{p.entryAs(segment, category), p.entryAs(segment, key.Category)}
	next, err := Parse(p.Name, splice(p.Source, []edit{p.replaceEntry(segment, entries)}), p.opts)
	if err != nil || len(next.Segments) != len(p.Segments)+1 || next.FormKeys()[segment] != (FormKey{key.ID, category}) {
		return nil, errors.New("the form cannot be added here; edit the whole page")
	}
	return next.Retype(segment, typed)
}

// entryAs returns a form's key and value as they are written, with another category in the key.
func (p *Page) entryAs(segment int, category string) string {
	s, old := p.Segments[segment], p.FormKeys()[segment].Category
	key, rest, hasComment := strings.Cut(string(p.Source[s.form.keyStart:s.Start]), " #")
	at := strings.LastIndex(strings.Map(lowerASCII, key), old)
	if at < 0 { // it is spelled with escapes
		return string(p.Source[s.form.keyStart:s.End])
	}
	if key[at] != old[0] { // go-i18n takes "Other" too
		category = strings.ToUpper(category[:1]) + category[1:]
	}
	if hasComment {
		rest = " #" + rest
	}
	return key[:at] + category + key[at+len(old):] + rest + string(p.Source[s.Start:s.End])
}

func lowerASCII(c rune) rune {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// replaceEntry puts entries in place of a segment's key and value. With none, another entry must follow it.
func (p *Page) replaceEntry(segment int, entries []string) edit {
	s, src := p.Segments[segment], p.Source
	whole := span{s.form.keyStart, s.End}
	next := skipBlank(src, whole.end)
	comma := ""
	if next < len(src) && (src[next] == ',' || src[next] == '}') {
		comma = ","
	}
	lineStart := bytes.LastIndexByte(src[:whole.start], '\n') + 1
	indent := bytes.TrimPrefix(src[lineStart:whole.start], []byte(bom))
	startsLine := len(bytes.Trim(indent, " \t-")) == 0
	if len(entries) == 0 {
		end := next + len(comma)
		if comma != "" {
			end = skipBlank(src, end)
		}
		// Whole lines go where they can, so that a comment on the next entry stays.
		if lineEnd := whole.end + bytes.IndexByte(src[whole.end:end], '\n'); lineEnd >= whole.end && startsLine && !bytes.Contains(indent, []byte("-")) {
			return edit{span{whole.start - len(indent), lineEnd + 1}, ""}
		}
		return edit{span{whole.start, end}, ""}
	}
	between := ", "
	if startsLine {
		between = comma + p.eol + strings.ReplaceAll(string(indent), "-", " ")
	}
	return edit{whole, strings.Join(entries, between)}
}

// skipBlank passes white space and comments.
func skipBlank(src []byte, at int) int {
	for inComment := false; at < len(src); at++ {
		inComment = src[at] == '#' || inComment && src[at] != '\n'
		if !inComment && !isSpace(src[at]) {
			break
		}
	}
	return at
}
