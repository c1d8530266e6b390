package page

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	raw      string
	survives func(Segment) bool
}

var (
	errNoWords   = errors.New("it has no words")
	errMarkup    = errors.New("its markup would not be read as it is meant")
	errStructure = errors.New("it would change the structure of the page")
)

// patience is how many times Replace rebuilds a page while sparing segments
// that may only have been hit by a neighbour's damage.
const patience = 12

// Replace returns the page with the given segments' texts, by segment number.
// The result is parsed again. A segment that would not be read back as it is
// meant, or would disturb anything else, keeps its bytes and has an entry in the
// map, which is otherwise nil. The new page has the same segments in the same order.
func (p *Page) Replace(texts map[int]Text) (*Page, map[int]error) {
	var failed map[int]error
	fail := func(i int, err error) {
		if failed == nil {
			failed = map[int]error{}
		}
		failed[i] = err
	}
	pending := map[int][]spelling{}
	for i, t := range texts {
		switch {
		case i < 0 || i >= len(p.Segments):
			fail(i, fmt.Errorf("the page has no segment %d", i))
		case !t.hasWords():
			fail(i, unwritable(errNoWords))
		case !t.Equal(p.Segments[i].Text):
			pending[i] = p.spellings(p.Segments[i].form, t)
		}
	}
	for round := 0; len(pending) > 0; round++ {
		next, culprits := p.attempt(pending, round < patience)
		if len(culprits) == 0 {
			return next, failed
		}
		for i, err := range culprits {
			if pending[i] = pending[i][1:]; len(pending[i]) == 0 {
				delete(pending, i)
				fail(i, unwritable(err))
			}
		}
	}
	return p, failed
}

func unwritable(cause error) error { return fmt.Errorf("the text cannot be written here: %w", cause) }

// spellings returns the ways to write t, the most natural first.
func (p *Page) spellings(f form, t Text) []spelling {
	t = t.partAddresses()
	switch {
	case f.holdsValue():
		value := fieldValue(t)
		return []spelling{{f.quote(value, p.eol), func(got Segment) bool {
			return got.form.reads(value) && slices.Equal(got.Text.activeCodes(), t.activeCodes())
		}}}
	case f.syntax == htmlProse:
		raw := t.write(p.eol+f.prefix, func(i int, inTag bool) string { return escapeHTML(t.parts[i].words, inTag) })
		return []spelling{{raw, t.readAs}}
	}
	t = t.tidyEmphasis()
	return []spelling{{f.markdown(t, p.eol, false), t.readAs}, {f.markdown(t, p.eol, true), t.readAs}}
}

func (f form) reads(value string) bool {
	return strings.TrimSpace(strings.ReplaceAll(f.value, "\r\n", "\n")) == strings.TrimSpace(value)
}

// activeCodes returns the tags and shortcodes. A value has no way to escape
// them, so words that would become one are refused.
func (t Text) activeCodes() []string {
	var active []string
	for _, c := range t.codes() {
		if c.Kind == ShortcodeCode || c.isTag() || c.isBracketed() {
			active = append(active, c.Open+c.Close)
		}
	}
	return active
}

// partAddresses puts a space between a bare address and words that would be
// read as part of it.
func (t Text) partAddresses() Text {
	parts := slices.Clone(t.parts)
	for i, p := range parts {
		if p.role != alone || p.code.Kind != AddressCode || p.code.Open != p.code.content() {
			continue
		}
		if i > 0 && parts[i-1].role == words && isAlnum(parts[i-1].words[len(parts[i-1].words)-1]) {
			parts[i-1].words += " "
		}
		if i+1 < len(parts) && parts[i+1].role == words && addressLength(p.code.Open+parts[i+1].words) > len(p.code.Open) {
			parts[i+1].words = " " + parts[i+1].words
		}
	}
	return Text{parts}
}

// readAs reports whether a reader would see t in the segment: the same words in
// the same styles, and the same other codes.
func (t Text) readAs(got Segment) bool { return slices.Equal(t.rendering(), got.Text.rendering()) }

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

// attempt writes the first spelling of each pending segment, and returns the
// new page or the segments to blame.
func (p *Page) attempt(pending map[int][]spelling, spare bool) (*Page, map[int]error) {
	edited := slices.Sorted(maps.Keys(pending))
	var edits []edit
	for _, i := range edited {
		edits = append(edits, edit{span{p.Segments[i].Start, p.Segments[i].End}, pending[i][0].raw})
	}
	next, err := Parse(p.Name, splice(p.Source, edits), p.opts)
	culprits := map[int]error{}
	switch {
	case err == nil:
		culprits = p.blame(next, pending, spare)
	case len(edited) > 1: // the parser does not say whose fault it is, so each half is tried
		for half := range slices.Chunk(edited, (len(edited)+1)/2) {
			some := map[int][]spelling{}
			for _, i := range half {
				some[i] = pending[i]
			}
			if spare {
				_, found := p.attempt(some, spare)
				maps.Copy(culprits, found)
			}
		}
	}
	if err != nil && len(culprits) == 0 {
		for _, i := range edited {
			culprits[i] = errors.New(cause(err))
		}
	}
	return next, culprits
}

func cause(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Message
	}
	return err.Error()
}

// blame compares next with the page block by block. Damage runs forwards, as
// from an unclosed fence, so each run of it is laid at the last edit before it.
func (p *Page) blame(next *Page, pending map[int][]spelling, spare bool) map[int]error {
	culprits := map[int]error{}
	last := slices.Min(slices.Collect(maps.Keys(pending)))
	accuse := func(err error) {
		if culprits[last] == nil {
			culprits[last] = err
		}
	}
	rest, shift, damaged := next.blocks, 0, false
	for _, b := range p.blocks {
		want := span{b.Start + shift, b.End + shift}
		for len(rest) > 0 && rest[0].Start < want.start {
			rest = rest[1:]
			accuse(errStructure)
		}
		found := len(rest) > 0 && rest[0].Start == want.start
		spellings, isEdited := pending[b.Segment]
		if isEdited {
			want.end = want.start + len(spellings[0].raw)
			shift = want.end - b.End
			if found || !damaged || !spare {
				last = b.Segment
			}
		}
		damaged = !found || rest[0].End != want.end || rest[0].Kind != b.Kind || rest[0].Key != b.Key ||
			b.Segment >= 0 && next.Segments[rest[0].Segment].Depth != p.Segments[b.Segment].Depth
		switch {
		case damaged:
			accuse(errStructure)
		case isEdited && !spellings[0].survives(next.Segments[rest[0].Segment]):
			accuse(errMarkup)
		case !isEdited && b.Segment >= 0 && !next.Segments[rest[0].Segment].Text.Equal(p.Segments[b.Segment].Text):
			accuse(errStructure)
		}
		if found {
			rest = rest[1:]
		}
	}
	if len(rest) > 0 {
		accuse(errStructure)
	}
	if len(culprits) > 0 && !spare { // out of patience: an end must come
		for i := range pending {
			last = i
			accuse(errStructure)
		}
	}
	return culprits
}
