package page

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A Title is a heading of a Markdown page, as a place that a link can lead to.
type Title struct {
	Segment int // -1 if it has no words, as when it is all code
	Depth   int
	Pins    Pins
	// Made has the id that each of the generator's slugs gives it. If it sets its own, each is that.
	Made []string

	heading
	rest string // what follows its words on their line, less its pins
	end  int    // of its pins
}

// Pins are the ids that are written with a heading, and so stay when its words change.
type Pins struct {
	Attribute string   // takes the place of the id that its words make
	Anchors   []string // in HTML, beside that id
	// Fixed is set for an attribute in a spelling that [Page.WithPins] leaves alone.
	Fixed bool
}

// IDs returns every id that may lead to the heading.
func (t Title) IDs() []string { return slices.Concat(t.Made, t.Pins.Anchors) }

// Words returns the heading as a reader sees it.
func (t Title) Words() string { return t.text.slugWords() }

// A heading is what the reader notes of one.
type heading struct {
	span
	depth int
	text  Text
}

const anchorPattern = `<a id="([^"\s<>]+)"></a>`

var (
	oneAnchor      = lazy.Regexp(anchorPattern)
	anchorsAtEnd   = lazy.Regexp(`\S((?:` + anchorPattern + `)+) ?$`)
	anchorsAtStart = lazy.Regexp(`^(?:` + anchorPattern + `)+`)
	anchorsBelow   = lazy.Regexp(`^(\r?\n\r?\n(?:` + anchorPattern + `)+)(?:\r?\n\r?\n|\r?\n?$)`)
	plainAttribute = lazy.Regexp(`^ \\?\{#([^\s{}]+)\}`)
	addedAttribute = lazy.Regexp(`^\s*\{[^{}]*\S( #([^\s{}]+))\}`)
	otherAttribute = lazy.Regexp(`(?:\{(?:[^{}]*[\s:*])?#|\{[^{}]*\bid=["']?)([^\s{}"'*]+)`)
	pinnable       = lazy.Regexp(`^[\pL\pM\pN_-]+$`)
)

// pinsLength measures the attribute and the anchors that end a heading's line, and are not its words.
func pinsLength(line []byte) int {
	n := 0
	if bytes.HasSuffix(line, []byte("}")) {
		n = len(headingID().Find(line[max(bytes.LastIndexByte(line, '{')-len(`\`), 0):]))
	}
	if !bytes.HasSuffix(line, []byte("}")) && !bytes.HasSuffix(line, []byte(">")) || !bytes.Contains(line, []byte("</a>")) {
		return n
	}
	if found := anchorsAtEnd().FindSubmatchIndex(line[:len(line)-n]); found != nil {
		return len(line) - found[2]
	}
	return n
}

func (p *Page) headingRules() *generator.Headings {
	return cmp.Or(p.opts.Headings, &p.opts.Generator.Links.Headings)
}

// Titles returns the page's Markdown headings, in order.
func (p *Page) Titles() []Title { return titlesOf(p) }

var titlesOf = Memo((*Page).findTitles)

func (p *Page) findTitles() []Title {
	titles := make([]Title, len(p.headings))
	for i, h := range p.headings {
		titles[i] = p.readPins(h)
	}
	for _, slug := range p.headingRules().Slugs {
		name := slug.Namer()
		for i, t := range titles {
			words := t.Words()
			if slug.OfSource {
				words = string(p.Source[t.start:t.span.end])
			}
			titles[i].Made = append(t.Made, name(words, t.Pins.Attribute))
		}
	}
	return titles
}

func (p *Page) readPins(h heading) Title {
	t := Title{Segment: -1, Depth: h.depth, heading: h, end: len(p.Source)}
	if i, ok := slices.BinarySearchFunc(p.Segments, h.start, func(s Segment, start int) int { return s.Start - start }); ok {
		t.Segment = i
	}
	if n := bytes.IndexAny(p.Source[h.end:], "\r\n"); n >= 0 {
		t.end = h.end + n
	}
	t.rest = string(p.Source[h.end:t.end])
	if t.rest == "" && !t.hasAnchorsBelow() {
		return t
	}
	anchors := anchorsAtStart().FindString(t.rest)
	t.rest = t.rest[len(anchors):]
	if t.hasAnchorsBelow() {
		if found := anchorsBelow().FindSubmatch(p.Source[t.end:]); found != nil {
			anchors, t.end = anchors+string(found[1]), t.end+len(found[1])
		}
	}
	for _, found := range oneAnchor().FindAllStringSubmatch(anchors, -1) {
		t.Pins.Anchors = append(t.Pins.Anchors, found[1])
	}
	if found := plainAttribute().FindStringSubmatch(t.rest); found != nil {
		t.Pins.Attribute, t.rest = found[1], t.rest[len(found[0]):]
	} else if at := addedAttribute().FindStringSubmatchIndex(t.rest); at != nil && !strings.Contains(t.rest, "/*") {
		t.Pins.Attribute, t.rest = t.rest[at[4]:at[5]], t.rest[:at[2]]+t.rest[at[3]:]
	} else if found := otherAttribute().FindStringSubmatch(t.rest); found != nil {
		t.Pins.Attribute, t.Pins.Fixed = found[1], true
	}
	return t
}

// hasAnchorsBelow is for a top heading, whose line generators copy into the page's title and menus.
func (t Title) hasAnchorsBelow() bool { return t.Depth == 1 }

// slugWords returns the text that a generator makes an id of.
func (t Text) slugWords() string {
	var words strings.Builder
	hidden := 0
	for _, p := range t.parts {
		switch c := p.code; {
		case c == nil && hidden == 0:
			words.WriteString(p.words)
		case c == nil:
		case p.role == opens && (c.Kind == ImageCode || c.Kind == TitleCode):
			hidden++
		case p.role == closes && (c.Kind == ImageCode || c.Kind == TitleCode):
			hidden--
		case p.role != alone || c.Kind == ImageCode || c.Kind == FootnoteCode:
		case c.isTag():
			words.WriteString(anyTag().ReplaceAllString(c.Open, ""))
		default:
			words.WriteString(c.content())
		}
	}
	return words.String()
}

var anyTag = lazy.Regexp(`<[^<>]*>`)

// Pin returns a heading's pins with one more id, in the form that the generator
// understands. It is false if the heading has no room for it.
func (p *Page) Pin(t Title, id string) (Pins, bool) {
	rules, pins := p.headingRules(), t.Pins
	isPlain := strings.TrimSpace(t.rest) == "" && !t.hasAnchorsBelow() && (rules.Refuses == nil || !rules.Refuses().MatchString(id))
	switch {
	case !pinnable().MatchString(id) || t.Segment < 0:
		return pins, false
	case rules.DropsHTML && pins.Fixed:
		return pins, false
	case rules.DropsHTML, rules.Attribute != "" && isPlain:
		pins.Attribute = id
	default:
		pins.Anchors = append(slices.Clip(pins.Anchors), id)
	}
	return pins, true
}

// WithPins returns the page with other pins for some headings, by segment. All segments stay as they are.
func (p *Page) WithPins(pins map[int]Pins) (*Page, error) {
	if len(pins) == 0 {
		return p, nil
	}
	var edits []edit
	for _, h := range p.headings {
		t := p.readPins(h)
		if want, ok := pins[t.Segment]; ok {
			edits = append(edits, edit{span{h.end, t.end}, p.spellPins(t, want)})
		}
	}
	next, err := Parse(p.Name, splice(p.Source, edits), p.opts)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(p.Segments, next.Segments, func(a, b Segment) bool { return a.Kind == b.Kind && a.Text.Equal(b.Text) }) {
		return nil, errors.New("a heading's id would change the page's words")
	}
	return next, nil
}

// spellPins returns all that is to follow a heading's words.
func (p *Page) spellPins(t Title, pins Pins) string {
	rest, anchors := t.rest, ""
	for _, id := range pins.Anchors {
		anchors += `<a id="` + id + `"></a>`
	}
	opening := p.headingRules().Attribute
	if own := plainAttribute().Find(p.Source[t.span.end:t.end]); own != nil {
		opening = string(own[:bytes.IndexByte(own, '#')+1])
	} else if opening == "" {
		opening = " {#"
	}
	switch brace := strings.LastIndexByte(rest, '}'); {
	case pins.Attribute == "" || t.Pins.Fixed:
	case brace >= 0:
		rest = rest[:brace] + " #" + pins.Attribute + rest[brace:]
	default:
		rest = opening + pins.Attribute + "}" + rest
	}
	isUnderlined := !bytes.HasSuffix(bytes.TrimRight(p.Source[:t.start], " \t"), []byte("#"))
	if anchors != "" && t.hasAnchorsBelow() && !isUnderlined {
		if below := p.Source[t.end:]; len(bytes.TrimSpace(below)) > 0 && !endsParagraph(bytes.TrimLeft(below, "\r")[1:]) {
			anchors += p.eol // what follows must not join the anchors' paragraph
		}
		return rest + p.eol + p.eol + anchors
	}
	return anchors + rest
}

// IsPin reports whether a block is nothing but the pins of a heading.
func (p *Page) IsPin(b Block) bool {
	i, _ := slices.BinarySearchFunc(p.headings, b.Start, func(h heading, start int) int { return h.start - start })
	if b.Kind != Verbatim || i == 0 {
		return false
	}
	t := p.readPins(p.headings[i-1])
	return b.Start >= t.span.end && b.End <= t.end && strings.Trim(t.rest, " \t#") == ""
}

var writtenID = lazy.Regexp(`\b(?:id|name)=(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'<>{}]+))|\{(?:[^{}\n]*[\s:])?#([^\s{}]+)`)

// IDs returns each id that the built page may have from its own file, sorted.
func (p *Page) IDs() []string {
	var ids []string
	for _, t := range p.Titles() {
		ids = append(ids, t.IDs()...)
	}
	if bytes.Contains(p.Source, []byte("id=")) || bytes.Contains(p.Source, []byte("name=")) || bytes.Contains(p.Source, []byte("{")) {
		for _, found := range writtenID().FindAllSubmatch(p.Source, -1) {
			ids = append(ids, string(bytes.Join(found[1:], nil)))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
