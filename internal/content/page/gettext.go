package page

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/cldr"
	"github.com/signoff/signoff/internal/text/gettext"
)

// A Gettext is a .po or .pot page as gettext has it. Each msgstr is a segment. One that
// is empty reads as its msgid, which is what the site shows, so a template is a master like any other.
type Gettext struct {
	gettext.File
	Categories []cldr.Category // of the numbered forms
	// Segments has the segment of each entry's forms, or -1 for one without words. It is nil for the header and obsolete entries.
	Segments [][]int
	Live     map[gettext.Key]int // the entries that are messages

	entryOf, formOf []int          // by segment
	uses            map[string]int // how many messages have each msgid
}

// Gettext returns nil for a page of another format, and for a nil page.
func (p *Page) Gettext() *Gettext {
	if p == nil {
		return nil
	}
	return p.gettext
}

// Category returns the plural category of an entry's form. That of a message with one form is "other".
func (g *Gettext) Category(e gettext.Entry, form int) cldr.Category {
	if e.IsPlural && form < len(g.Categories) {
		return g.Categories[form]
	}
	return cldr.Other
}

// Shown returns a form's translation or, if it has none, its source.
func (g *Gettext) Shown(e gettext.Entry, form int) string {
	if !e.IsPlural || g.Category(e, form) == cldr.One {
		return cmp.Or(e.Forms[form].Value, e.ID)
	}
	return cmp.Or(e.Forms[form].Value, e.Plural)
}

// Filled returns the entry with its source in each empty form. Beside a translated form, an empty one would show as nothing.
func (g *Gettext) Filled(e gettext.Entry) gettext.Entry {
	values := e.Values()
	for form := range values {
		values[form] = g.Shown(e, form)
	}
	return e.WithValues(values)
}

// Value returns a segment's msgstr, which a template leaves empty.
func (g *Gettext) Value(segment int) string {
	return g.Entries[g.entryOf[segment]].Forms[g.formOf[segment]].Value
}

// IsEmpty reports whether a segment's msgstr is. g may be nil.
func (g *Gettext) IsEmpty(segment int) bool { return g != nil && g.Value(segment) == "" }

// IsFuzzy reports whether a segment has a translation that gettext does not use. g may be nil.
func (g *Gettext) IsFuzzy(segment int) bool {
	return g != nil && !g.IsEmpty(segment) && g.Entries[g.entryOf[segment]].IsFuzzy()
}

// IsPrintf reports whether a segment is flagged as a format for printf. g may be nil.
func (g *Gettext) IsPrintf(segment int) bool {
	return g != nil && g.Entries[g.entryOf[segment]].IsPrintf()
}

var withoutBrackets = strings.NewReplacer("(", " ", ")", " ", "（", " ", "）", " ")

// hint returns a segment's context if only that tells it from another message, so that
// the two are translated and remembered apart. g may be nil.
func (g *Gettext) hint(segment int) string {
	if g == nil || g.uses[g.Entries[g.entryOf[segment]].ID] < 2 {
		return ""
	}
	return oneLine(withoutBrackets.Replace(g.Entries[g.entryOf[segment]].Context))
}

// note returns a segment's context and the programmer's comments on it. g may be nil.
func (g *Gettext) note(segment int) string {
	if g == nil {
		return ""
	}
	e := g.Entries[g.entryOf[segment]]
	if e.Context == "" {
		return e.Note()
	}
	return strings.TrimSpace("Context: " + oneLine(e.Context) + ". " + e.Note())
}

// Complete returns the page with no empty form in the entries of the given segments, since those
// are now translated. The page has the same segments, and one of another format stays as it is.
func (p *Page) Complete(segments []int) *Page { return p.editEntries(segments, p.gettext.Filled) }

// Confirm is Complete for a segment that a person has settled, which also ends its being fuzzy.
func (p *Page) Confirm(segment int) *Page {
	return p.editEntries([]int{segment}, func(e gettext.Entry) gettext.Entry { return p.gettext.Filled(e).WithFuzzy(false) })
}

func (p *Page) editEntries(segments []int, change func(gettext.Entry) gettext.Entry) *Page {
	g := p.gettext
	if g == nil || len(segments) == 0 {
		return p
	}
	file := g.File
	file.Entries = slices.Clone(file.Entries)
	for _, segment := range segments {
		e := &file.Entries[g.entryOf[segment]]
		*e = change(*e)
	}
	src := file.ForWriting("").String()
	if src == string(p.Source) {
		return p
	}
	next, err := Parse(p.Name, []byte(src), p.opts)
	if err != nil { // it has outgrown a limit, and its entries go on being flagged
		return p
	}
	return next
}

func (r *reader) gettextPage() error {
	if err := r.checkConflicts(span{r.body, len(r.src)}, nil); err != nil {
		return err
	}
	file, err := gettext.Read(string(r.src))
	if fault, ok := errors.AsType[*gettext.SyntaxError](err); ok {
		return r.errorAt(fault.Offset, "%s", fault.Message)
	}
	forms, err := file.PluralForms()
	if err != nil {
		header := file.Header()
		return r.errorAt(header.SourceStart+max(0, strings.Index(r.text(span{header.SourceStart, header.End}), "Plural-Forms")), "%v", err)
	}
	language := file.Language()
	if IsLanguage(language) {
		r.page.add("lang", language)
	}
	g := &Gettext{File: file, Categories: forms.Categories(language), Segments: make([][]int, len(file.Entries)), Live: map[gettext.Key]int{}, uses: map[string]int{}}
	r.page.gettext, r.page.catalog = g, &catalog{}
	for i, e := range file.Entries {
		if err := r.countPiece(e.Start, 0); err != nil {
			return err
		}
		if e.Obsolete {
			continue
		}
		r.addComments(e)
		if e.IsHeader() {
			// The checks would take a formula's n%10 for a percentage.
			fields := strings.ReplaceAll(strings.TrimSpace(e.Forms[0].Value), "%", " mod ")
			r.page.blocks = append(r.page.blocks, Block{Start: e.SourceStart, End: e.End, Segment: -1, Kind: Property, Key: "header", Value: fields})
			continue
		}
		g.Live[e.Key] = i
		g.uses[e.ID]++
		for form := range e.Forms {
			g.Segments[i] = append(g.Segments[i], r.addForm(g, i, form))
		}
	}
	return nil
}

// addComments adds each run of the comments that people wrote as a block.
func (r *reader) addComments(e gettext.Entry) {
	run := span{e.Start, e.Start}
	for _, comment := range e.Comments {
		next := run.end + len(comment)
		if !gettext.IsForPeople(comment) {
			r.addVerbatim(run)
			run.start = next
		}
		run.end = next
	}
	r.addVerbatim(run)
}

// addForm adds a msgstr, and returns its segment or -1.
func (r *reader) addForm(g *Gettext, entry, n int) int {
	e := g.Entries[entry]
	// A msgid may hold anything, such as the brackets and dots that mean something in a key.
	sum := sha256.Sum256(fmt.Appendf(nil, "%t %q %s", e.HasContext, e.Context, e.ID))
	key, label := fmt.Sprintf("%x", sum[:8]), cmp.Or(oneLine(e.Context), "message")
	switch {
	case n >= len(g.Categories):
		key += "_" + strconv.Itoa(n)
	case e.IsPlural:
		key += "_" + string(g.Categories[n])
	}
	written, shown := e.Forms[n], g.Shown(e, n)
	if !r.countSigns(written.Start, shown) {
		return -1
	}
	text := messageText(shown)
	if !text.hasWords() {
		if written.Value != "" {
			r.page.blocks = append(r.page.blocks, Block{Start: written.Start, End: written.End, Segment: -1, Kind: Property, Key: key, Label: label, Value: shown})
		}
		return -1
	}
	r.addSegment(Segment{
		Kind: Field, Key: key, Start: written.Start, End: written.End, Text: text,
		form: form{syntax: gettextString, prefix: strings.Repeat(" ", written.Column()), value: shown, isMessage: true},
	})
	r.page.blocks[len(r.page.blocks)-1].Label = label
	g.entryOf, g.formOf = append(g.entryOf, entry), append(g.formOf, n)
	return len(r.page.Segments) - 1
}
