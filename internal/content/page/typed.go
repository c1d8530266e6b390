package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Raw returns segment i as a person would type it: its Markdown or HTML without
// the markers of the list or quote around it, or a field's value without quotes.
// Lines end in "\n".
func (p *Page) Raw(i int) string {
	s := p.Segments[i]
	if s.form.holdsValue() {
		return strings.TrimSpace(strings.ReplaceAll(s.form.value, "\r\n", "\n"))
	}
	lines := strings.Split(strings.ReplaceAll(p.written(s.Start, s.End), "\r\n", "\n"), "\n")
	for n := 1; n < len(lines); n++ {
		lines[n] = strings.TrimLeft(lines[n], " \t")
		for range strings.Count(s.form.prefix, ">") {
			lines[n] = strings.TrimLeft(strings.TrimPrefix(lines[n], ">"), " \t")
		}
	}
	return strings.Join(lines, "\n")
}

// Retype returns the page with segment i replaced by what a person typed, in
// the notation of Raw. It refuses text that would alter anything else.
func (p *Page) Retype(i int, typed string) (*Page, error) {
	if i < 0 || i >= len(p.Segments) {
		return nil, fmt.Errorf("the page has no segment %d", i)
	}
	typed = strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	if typed == strings.TrimSpace(p.Raw(i)) {
		return p, nil
	}
	if !strings.ContainsFunc(typed, isWordRune) {
		return nil, errors.New("the text has no words; to remove it, edit the whole page")
	}
	s := p.Segments[i]
	way := spelling{strings.ReplaceAll(typed, "\n", p.eol+s.form.prefix), func(Segment) bool { return true }}
	if s.form.syntax == liquidString || s.form.syntax == fenceTitle {
		typed = fieldValue(s.form.fit(fieldText(typed)))
	}
	if s.form.holdsValue() {
		way = spelling{s.form.quote(typed, p.eol), func(got Segment) bool { return got.form.reads(typed) }}
	}
	way.raw = s.form.inFile(way.raw)
	next, faults := p.tryWrite(map[int][]spelling{i: {way}}, true)
	switch err := faults[i]; {
	case err == nil:
		return next, nil
	case !errors.Is(err, errStructure):
		return nil, unwritable(err)
	case s.Kind == Prop:
		return nil, errors.New("the text would not stay inside its tag; keep it on one line, and leave out the marks that end a tag")
	case s.form.cell:
		return nil, errors.New(`the text would not stay one cell of the table; keep it on one line, and type \| for a bar`)
	case s.Kind == Heading && strings.Contains(typed, "\n"):
		return nil, errors.New("the text would not stay one heading; keep it on one line")
	}
	return nil, errors.New("the text would change the structure of the page; leave out blank lines and the marks of headings, lists and blocks, or edit the whole page")
}

// placesTried bounds the parses of one insertion.
const placesTried = 50

// AddParagraph returns the page with what a person typed as a paragraph of its
// own below segment i, or below the list, quote or table that has it. typed is
// Markdown in Markdown, and plain text in HTML.
func (p *Page) AddParagraph(i int, typed string) (*Page, error) {
	if i < 0 || i >= len(p.Segments) {
		return nil, fmt.Errorf("the page has no segment %d", i)
	}
	typed = strings.Join(strings.FieldsFunc(strings.TrimSpace(typed), func(r rune) bool { return r == '\r' || r == '\n' }), " ")
	if !strings.ContainsFunc(typed, isWordRune) {
		return nil, errors.New("the paragraph has no words")
	}
	format, s := FormatOf(p.Name), p.Segments[i]
	if s.form.inNode && !s.form.holdsValue() {
		return p.addRichParagraph(s, typed)
	}
	syntax := format.paragraphs
	if syntax == nil {
		return nil, errors.New("a page of keys and values has no paragraphs; add the text to one of its values")
	}
	block := strings.Repeat(p.eol, syntax.lineEnds) + format.Paragraph(syntax.escape(typed))
	from := s.End
	for _, match := range syntax.blockEnd().FindAllSubmatchIndex(p.Source[from:], placesTried) {
		at := from + match[2]
		next, err := Parse(p.Name, slices.Concat(p.Source[:at], []byte(block), p.Source[at:]), p.opts)
		if err == nil && p.gainsParagraph(next, at) {
			return next, nil
		}
	}
	return nil, errNoParagraph
}

var errNoParagraph = errors.New("the text would not be a paragraph of its own here; leave out the marks of headings, lists and blocks, or add it below another paragraph")

// gainsParagraph reports whether next is p with one more paragraph, at an offset, that parts no list.
func (p *Page) gainsParagraph(next *Page, at int) bool {
	n := slices.IndexFunc(next.Segments, func(s Segment) bool { return s.Start >= at })
	if n < 1 || len(next.Segments) != len(p.Segments)+1 || next.Segments[n].Kind != Paragraph {
		return false
	}
	if n < len(p.Segments) && p.Segments[n-1].Kind == ListItem && p.Segments[n].Kind == ListItem {
		return false
	}
	return slices.EqualFunc(p.Segments, slices.Delete(slices.Clone(next.Segments), n, n+1), func(a, b Segment) bool {
		return a.Kind == b.Kind && a.Depth == b.Depth && string(p.Source[a.Start:a.End]) == string(next.Source[b.Start:b.End])
	})
}
