package page

import (
	"errors"
	"maps"
	"slices"
)

// tryWrite writes the first spelling of each pending segment, and returns the
// new page or the segments that failed. Unless careful is set, one failure fails all.
func (p *Page) tryWrite(pending map[int][]spelling, careful bool) (*Page, map[int]error) {
	edited := slices.Sorted(maps.Keys(pending))
	var edits []edit
	for _, i := range edited {
		edits = append(edits, edit{span{p.Segments[i].Start, p.Segments[i].End}, pending[i][0].raw})
	}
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
