package page

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

const bom = "\ufeff"

// A span is a range of bytes.
type span struct{ start, end int }

// trim returns s without the white space at its ends.
func (s span) trim(src []byte) span {
	for s.start < s.end && isSpace(src[s.start]) {
		s.start++
	}
	for s.start < s.end && isSpace(src[s.end-1]) {
		s.end--
	}
	return s
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// A reader gathers a page. Formats add to it in any order.
type reader struct {
	page  *Page
	src   []byte
	body  int // where the content starts: past the BOM and, once read, the front matter
	front int // where the front matter ends; 0 without any

	tables tableTracker

	pieces int   // counted against maxPieces
	reach  int   // counted against maxReach
	err    error // the first limit that was passed
}

func newReader(name string, src []byte, opts Options) *reader {
	r := &reader{src: src, page: &Page{Name: name, Source: src, Properties: Properties{values: map[string][]string{}}, opts: opts, eol: "\n"}}
	if i := bytes.IndexByte(src, '\n'); i > 0 && src[i-1] == '\r' {
		r.page.eol = "\r\n"
	}
	if bytes.HasPrefix(src, []byte(bom)) {
		r.body = len(bom)
	}
	return r
}

func (r *reader) text(s span) string { return string(r.src[s.start:s.end]) }

// lineFrom returns the line that starts at offset, with its line end.
func (r *reader) lineFrom(offset int) span {
	if i := bytes.IndexByte(r.src[offset:], '\n'); i >= 0 {
		return span{offset, offset + i + 1}
	}
	return span{offset, len(r.src)}
}

func (r *reader) lineStart(offset int) int { return bytes.LastIndexByte(r.src[:offset], '\n') + 1 }

func (r *reader) errorAt(offset int, format string, args ...any) error {
	line := r.lineCounter()(min(offset, len(r.src)))
	return &Error{File: r.page.Name, Line: line, Message: fmt.Sprintf(format, args...)}
}

// addSegment adds a segment or, if its text has no words, a verbatim block.
func (r *reader) addSegment(s Segment) {
	if s.Text.hasTooManyCodes() {
		r.tooManyMarks(s.Start)
	}
	if s.Kind == Heading && s.form.syntax == markdownProse {
		r.page.headings = append(r.page.headings, heading{span{s.Start, s.End}, s.Depth, s.Text})
	}
	if !s.Text.hasWords() {
		r.noteWordless(s)
		r.addVerbatim(span{s.Start, s.End})
		return
	}
	if !s.form.holdsValue() && r.err == nil {
		s.Text = r.page.opts.withProps(s.Text)
	}
	if r.page.Segments == nil { // most pages have about one for every two lines
		room := min(bytes.Count(r.src, []byte{'\n'})/2+1, 32)
		r.page.Segments, r.page.blocks = make([]Segment, 0, room), slices.Grow(r.page.blocks, room)
	}
	r.page.Segments = append(r.page.Segments, s)
	r.page.blocks = append(r.page.blocks, Block{Start: s.Start, End: s.End, Kind: s.Kind, Key: s.Key})
}

func (r *reader) addVerbatim(s span) {
	s = s.trim(r.src)
	if s.start < s.end {
		r.page.blocks = append(r.page.blocks, Block{Start: s.start, End: s.end, Segment: -1, Kind: Verbatim})
	}
}

// forEachGap calls f with each line, or part of one, that is within the given bytes
// and in no block.
func (r *reader) forEachGap(within span, f func(span)) {
	r.sortBlocks()
	at := within.start
	upTo := func(end int) {
		for text := range bytes.Lines(r.src[min(at, end):end]) {
			line := span{at, at + len(text)}.trim(r.src)
			at += len(text)
			if line.start < line.end {
				f(line)
			}
		}
	}
	for _, b := range r.page.blocks {
		upTo(min(b.Start, within.end))
		at = max(at, b.End)
	}
	upTo(within.end)
}

func (r *reader) sortBlocks() {
	slices.SortFunc(r.page.blocks, func(a, b Block) int { return cmp.Compare(a.Start, b.Start) })
}

// finish puts everything in file order and numbers it.
func (r *reader) finish() *Page {
	p := r.page
	if p.nodes == nil {
		r.addProps()
	}
	r.sortBlocks()
	slices.SortFunc(p.doubts, func(a, b Doubt) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortFunc(p.Segments, func(a, b Segment) int { return cmp.Compare(a.Start, b.Start) })
	slices.SortStableFunc(p.references, func(a, b Reference) int { return cmp.Compare(a.Start, b.Start) })
	lineOf, segments := r.lineCounter(), 0
	for i := range p.blocks {
		b := &p.blocks[i]
		b.Line, b.Front = lineOf(b.Start), b.Start < r.front
		if b.Segment < 0 {
			continue
		}
		s := &p.Segments[segments]
		b.Segment, s.Line = segments, b.Line
		segments++
		if s.Kind == Heading && p.heading == "" {
			p.heading = s.Text.label()
		}
	}
	lineOf = r.lineCounter()
	for i := range p.references {
		p.references[i].Line = lineOf(p.references[i].Start)
	}
	p.memos = &memos{}
	p.Segments, p.blocks, p.references = slices.Clip(p.Segments), slices.Clip(p.blocks), slices.Clip(p.references)
	return p
}

// lineCounter returns the line of each offset, which must be asked in order.
func (r *reader) lineCounter() func(offset int) int {
	line, at := 1, 0
	return func(offset int) int {
		line += bytes.Count(r.src[at:offset], []byte{'\n'})
		at = offset
		return line
	}
}
