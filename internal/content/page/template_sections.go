package page

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lazy"
)

// templates are the template tags of a page, and the components whose bodies are kept. A site
// generator takes them out before it reads the Markdown or HTML, and masking them does the same.
type templates struct {
	masked    []byte           // the source, with the inside of each made one word
	at        map[int]template // by where they start
	fileLists []span
}

type template struct {
	end        int
	structural bool // it opens or closes a section, so it is no part of a sentence
	body       span // if it runs from an opening to its closing, what is between the two
	unsure     bool // that body may be prose
}

// A tagSyntax says which tags a page can have.
type tagSyntax uint8

const (
	htmlTags tagSyntax = iota
	markdownTags
	mdxTags // components, and no template tags
)

// A sectionFinder pairs the openings and closings of a page's tags.
type sectionFinder struct {
	*reader
	templates
	examples []span               // nil until they are needed
	open     map[string][]opening // by name
}

type opening struct {
	call
	span
}

var componentOpening = lazy.Regexp(`^</?(?:[A-Z]+[a-z]|[a-z]+-)`)

func (r *reader) findTemplates(tags tagSyntax) templates {
	const longestStart = 24
	f := sectionFinder{reader: r, templates: templates{masked: r.src}, open: map[string][]opening{}}
	if tags == htmlTags {
		f.examples = []span{}
	}
	openings, closed := map[int]string{}, map[string]bool{}
	for at := r.body; r.err == nil; {
		i := bytes.IndexAny(r.src[at:], "{<")
		if i < 0 {
			break
		}
		start := at + i
		at = start + 1
		if componentOpening().Match(r.src[start:min(len(r.src), start+longestStart)]) {
			f.addComponent(start)
		}
		n := templateTag(r.src[start:])
		if n == 0 || tags == mdxTags {
			continue
		}
		at = start + n
		t := parseTag(r.text(span{start, at}))
		if t.closing {
			closed[t.name] = true
		} else if !t.selfClosing {
			openings[start] = t.name
		}
		f.mask(start, template{end: at, structural: t.closing || isStatement(t.raw)})
		f.pair(span{start, at})
	}
	for start, name := range openings {
		if t := f.at[start]; closed[name] {
			t.structural = true
			f.at[start] = t
		}
	}
	slices.SortFunc(f.fileLists, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return f.templates
}

func (f *sectionFinder) addComponent(start int) {
	ahead := f.src[start:min(len(f.src), start+maxTag)]
	if n := jsxLength(ahead); n > 0 {
		f.countSearch(start, n)
		f.pair(span{start, start + n})
	} else {
		f.countSearch(start, len(ahead))
	}
}

func (f *sectionFinder) mask(start int, t template) {
	if f.at == nil {
		f.masked, f.at = bytes.Clone(f.src), map[int]template{}
	}
	f.at[start] = t
	f.masked[start], f.masked[t.end-1] = '{', '}'
	for j := start + 1; j < t.end-1; j++ {
		f.masked[j] = 'x'
	}
}

// pair takes in a tag. If it closes a body of code or data, all from the opening on is masked.
func (f *sectionFinder) pair(tag span) {
	if f.examples == nil {
		f.examples = f.findExamples()
	}
	if isWithin(f.examples, tag.start) {
		return
	}
	c := parseCall(f.text(tag))
	name := f.text(span{tag.start, tag.start + 1}) + strings.ToLower(c.name)
	waiting := f.open[name]
	switch {
	case c.kind == noCall || c.selfClosing:
	case !c.closing:
		f.open[name] = append(waiting, opening{c, tag})
	case len(waiting) > 0:
		f.open[name] = waiting[:len(waiting)-1]
		f.closeSection(waiting[len(waiting)-1], tag)
	}
}

func (f *sectionFinder) closeSection(o opening, closing span) {
	if o.end > closing.start || f.masked[o.start] == 'x' { // the closing is in a prop, or the opening in a kept body
		return
	}
	inside := span{o.end, closing.start}
	f.countSearch(o.start, inside.end-inside.start)
	body := f.page.opts.bodyOf(o.call)
	if body == "" {
		body = f.judgeBody(o.call, f.masked, inside)
	}
	switch body {
	case generator.FileList:
		f.fileLists = append(f.fileLists, inside)
	case generator.Code, unsureBody:
		f.mask(o.start, template{end: closing.end, structural: true, body: inside, unsure: body == unsureBody})
	}
}
