package page

import (
	"errors"
	"fmt"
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
	lines := strings.Split(strings.ReplaceAll(string(p.Source[s.Start:s.End]), "\r\n", "\n"), "\n")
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
	if s.form.holdsValue() {
		way = spelling{s.form.quote(typed, p.eol), func(got Segment) bool { return got.form.reads(typed) }}
	}
	next, culprits := p.attempt(map[int][]spelling{i: {way}}, true)
	switch err := culprits[i]; {
	case err == nil:
		return next, nil
	case !errors.Is(err, errStructure):
		return nil, unwritable(err)
	case s.form.cell:
		return nil, errors.New(`the text would not stay one cell of the table; keep it on one line, and type \| for a bar`)
	case s.Kind == Heading && strings.Contains(typed, "\n"):
		return nil, errors.New("the text would not stay one heading; keep it on one line")
	}
	return nil, errors.New("the text would change the structure of the page; leave out blank lines and the marks of headings, lists and blocks, or edit the whole page")
}
