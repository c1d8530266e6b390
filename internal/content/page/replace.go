package page

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

type edit struct {
	span
	text string
}

func splice(src []byte, edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	out := make([]byte, 0, len(src)+len(src)/4)
	at := 0
	for _, e := range edits {
		out = append(append(out, src[at:e.start]...), e.text...)
		at = e.end
	}
	return append(out, src[at:]...)
}

// A spelling is one way to write a segment, with the test of whether it was
// read back as meant.
type spelling struct {
	raw        string
	isReadBack func(Segment) bool
}

var (
	errNoWords   = errors.New("it has no words")
	errMarkup    = errors.New("its markup would not be read as it is meant")
	errStructure = errors.New("it would change the structure of the page")
)

// maxCarefulRounds is how many times Replace rebuilds a page to tell a faulty segment
// from those that are only damaged by it.
const maxCarefulRounds = 12

// Replace returns the page with the given segments' texts, by segment number.
// The result is parsed again. A segment that would not be read back as it is
// meant, or would disturb anything else, keeps its bytes and has an entry in the
// map, which is otherwise nil. The new page has the same segments in the same order.
func (p *Page) Replace(texts map[int]Text) (*Page, map[int]error) {
	return p.replace(texts, p.spellWithNewCodes)
}

// replace tries the spellings that sparing returns before those that write a segment anew.
func (p *Page) replace(texts map[int]Text, sparing func(Segment, Text) []spelling) (*Page, map[int]error) {
	var failed map[int]error
	fail := func(i int, err error) {
		if failed == nil {
			failed = map[int]error{}
		}
		failed[i] = err
	}
	pending := make(map[int][]spelling, len(texts))
	for i, t := range texts {
		switch {
		case i < 0 || i >= len(p.Segments):
			fail(i, fmt.Errorf("the page has no segment %d", i))
		case !t.hasWords():
			fail(i, unwritable(errNoWords))
		case !t.Equal(p.Segments[i].Text):
			pending[i] = append(sparing(p.Segments[i], t), p.spellings(p.Segments[i].form, t)...)
			for k := range pending[i] {
				pending[i][k].raw = p.Segments[i].form.inFile(pending[i][k].raw)
			}
		}
	}
	for round := 0; len(pending) > 0; round++ {
		next, faults := p.tryWrite(pending, round < maxCarefulRounds)
		if len(faults) == 0 {
			return next, failed
		}
		for i, err := range faults {
			pending[i] = pending[i][1:]
			if len(pending[i]) == 0 {
				delete(pending, i)
				fail(i, unwritable(err))
			}
		}
	}
	return p, failed
}

func unwritable(cause error) error { return fmt.Errorf("the text cannot be written here: %w", cause) }

// spellWithNewCodes returns the segment's own bytes with t's codes, if only those differ,
// so that a changed link leaves a paragraph's wrapping and escapes alone.
func (p *Page) spellWithNewCodes(s Segment, t Text) []spelling {
	if !slices.EqualFunc(s.Text.parts, t.parts, func(a, b part) bool { return a.role == b.role && a.words == b.words }) {
		return nil
	}
	s.Text, t = s.Text.withPropsWritten(), t.withPropsWritten()
	var raw strings.Builder
	rest := p.written(s.Start, s.End)
	for i, old := range s.Text.parts {
		if before, after, found := strings.Cut(rest, old.markup()); found {
			raw.WriteString(before + t.parts[i].markup())
			rest = after
		}
	}
	return []spelling{{raw.String() + rest, t.readAs}}
}

// spellings returns the ways to write t, the most natural first.
func (p *Page) spellings(f form, t Text) []spelling {
	markup := t.propMarkup()
	t = t.withPropsWritten().withSpacedCodes()
	readAs := func(got Segment) bool { return t.readAs(got) && slices.Equal(got.Text.propMarkup(), markup) }
	switch {
	case f.holdsValue():
		value := fieldValue(f.fit(t))
		return []spelling{{f.quote(value, p.eol), func(got Segment) bool {
			return got.form.reads(value) && !f.gainsMarkup(t, got.Text)
		}}}
	case f.syntax == htmlProse:
		raw := t.write(p.eol+f.prefix, func(i int, inTag bool) string { return escapeHTML(t.parts[i].words, inTag) })
		return []spelling{{raw, readAs}}
	}
	t = t.tidyEmphasis()
	return []spelling{{f.markdown(t, p.eol, false), readAs}, {f.markdown(t, p.eol, true), readAs}}
}

func (f form) reads(value string) bool {
	return strings.TrimSpace(strings.ReplaceAll(f.value, "\r\n", "\n")) == strings.TrimSpace(value)
}

// gainsMarkup reports whether words of meant would act as markup in the value
// that was written. A site may render any value, and only an HTML attribute
// can escape them.
func (f form) gainsMarkup(meant, written Text) bool {
	active := meant.activeCodes()
	if f.syntax == htmlAttribute && active == nil {
		return false
	}
	return !slices.Equal(written.activeCodes(), active) || written.tagOpenings() > fieldText(f.value).tagOpenings()
}

// tagOpening is what a browser takes for the start of a tag, however it goes on.
var tagOpening = lazy.Regexp(`<[a-zA-Z/!?]`)

// tagOpenings counts those among the words, outside any code.
func (t Text) tagOpenings() (n int) {
	for _, p := range t.parts {
		n += len(tagOpening().FindAllStringIndex(p.words, -1))
	}
	return n
}

// activeCodes returns the tags, links and shortcodes.
func (t Text) activeCodes() []string {
	active := lists.Filter(t.codes(), func(c *Code) bool { return c.Kind == ShortcodeCode || c.isTag() || c.isBracketed() })
	return lists.Map(active, func(c *Code) string { return c.Open + c.Close })
}

// withSpacedCodes separates a bare address, a formula or an emoji from words that would run into it.
func (t Text) withSpacedCodes() Text {
	parts := slices.Clone(t.parts)
	for i, p := range parts {
		if p.role != alone {
			continue
		}
		address := p.code.Kind == AddressCode && p.code.Open == p.code.content()
		formula := p.code.Kind == MathCode && p.code.Open[0] == '$'
		if (address || formula || p.code.Kind == EmojiCode) && i > 0 && parts[i-1].role == words && isAlnum(parts[i-1].words[len(parts[i-1].words)-1]) {
			parts[i-1].words += " "
		}
		if i+1 == len(parts) || parts[i+1].role != words {
			continue
		}
		if after := parts[i+1].words; formula && isAlnum(after[0]) || address && addressLength(p.code.Open+after) > len(p.code.Open) {
			parts[i+1].words = " " + after
		}
	}
	return Text{parts}
}

// readAs reports whether a reader would see t in the segment: the same words in
// the same styles, and the same other codes.
func (t Text) readAs(got Segment) bool {
	written := got.Text.withPropsWritten()
	return t.Equal(written) || slices.Equal(t.rendering(), written.rendering())
}

type rendered struct {
	text  string
	role  role
	style Span
}

func (t Text) rendering() []rendered {
	out := make([]rendered, 0, len(t.parts))
	styles := []Span{{}}
	for _, p := range t.parts {
		style := styles[len(styles)-1]
		switch {
		case p.role == words:
			out = append(out, rendered{p.words, words, style})
		case !p.code.isEmphasis():
			out = append(out, rendered{strings.Join(strings.Fields(p.code.Open+p.code.Close), " "), p.role, style})
		case p.role == opens:
			styles = append(styles, style.within(p.code.Kind))
		default:
			styles = styles[:len(styles)-1]
		}
	}
	return out
}

// tryWrite writes the first spelling of each pending segment, and returns the
// new page or the segments that failed. Unless careful is set, one failure fails all.
func (p *Page) tryWrite(pending map[int][]spelling, careful bool) (*Page, map[int]error) {
	edited := slices.Sorted(maps.Keys(pending))
	edits := lists.Map(edited, func(i int) edit { return edit{span{p.Segments[i].Start, p.Segments[i].End}, pending[i][0].raw} })
	next, err := Parse(p.Name, splice(p.Source, edits), p.opts)
	faults := map[int]error{}
	switch {
	case err == nil:
		faults = p.findDamage(next, pending, careful)
	case len(edited) > 1 && careful: // the parser does not say whose fault it is, so each half is tried
		for half := range slices.Chunk(edited, (len(edited)+1)/2) {
			some := map[int][]spelling{}
			for _, i := range half {
				some[i] = pending[i]
			}
			_, found := p.tryWrite(some, careful)
			maps.Copy(faults, found)
		}
	}
	if fault, ok := errors.AsType[*Error](err); ok && len(faults) == 0 {
		for _, i := range edited {
			faults[i] = errors.New(fault.Message)
		}
	}
	return next, faults
}

// findDamage compares next with the page block by block. Damage runs forwards, as
// from an unclosed fence, so each run of it is attributed to the last edit before it.
func (p *Page) findDamage(next *Page, pending map[int][]spelling, careful bool) map[int]error {
	faults := map[int]error{}
	last := slices.Min(slices.Collect(maps.Keys(pending)))
	fail := func(err error) {
		if faults[last] == nil {
			faults[last] = err
		}
	}
	rest, shift, damaged := next.blocks, 0, false
	for _, b := range p.blocks {
		want := span{b.Start + shift, b.End + shift}
		for len(rest) > 0 && rest[0].Start < want.start {
			rest = rest[1:]
			fail(errStructure)
		}
		found := len(rest) > 0 && rest[0].Start == want.start
		spellings, isEdited := pending[b.Segment]
		if isEdited {
			want.end = want.start + len(spellings[0].raw)
			shift = want.end - b.End
			if found || !damaged || !careful {
				last = b.Segment
			}
		}
		damaged = !found || rest[0].End != want.end || rest[0].Kind != b.Kind || rest[0].Key != b.Key ||
			b.Segment >= 0 && next.Segments[rest[0].Segment].Depth != p.Segments[b.Segment].Depth
		switch {
		case damaged:
			fail(errStructure)
		case isEdited && !spellings[0].isReadBack(next.Segments[rest[0].Segment]):
			fail(errMarkup)
		case !isEdited && b.Segment >= 0 && !next.Segments[rest[0].Segment].Text.Equal(p.Segments[b.Segment].Text):
			fail(errStructure)
		}
		if found {
			rest = rest[1:]
		}
	}
	if len(rest) > 0 {
		fail(errStructure)
	}
	if len(faults) > 0 && !careful { // the last rounds fail every segment, so that Replace ends
		for i := range pending {
			last = i
			fail(errStructure)
		}
	}
	return faults
}
