package page

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"
)

// The limits, each far above real use. Within them, time and memory are linear.
const (
	// MaxSize is the largest page, in bytes.
	MaxSize = 4 << 20

	maxDepth = 100  // lists, quotes, elements or values inside one another
	maxMarks = 2000 // pieces of inline markup in one paragraph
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
}

func newReader(name string, src []byte, opts Options) *reader {
	r := &reader{src: src, page: &Page{Name: name, Source: src, opts: opts, eol: "\n"}}
	if i := bytes.IndexByte(src, '\n'); i > 0 && src[i-1] == '\r' {
		r.page.eol = "\r\n"
	}
	if bytes.HasPrefix(src, []byte(bom)) {
		r.body = len(bom)
	}
	return r
}

func (r *reader) text(s span) string { return string(r.src[s.start:s.end]) }

func (r *reader) lineAt(offset int) int {
	return 1 + bytes.Count(r.src[:min(offset, len(r.src))], []byte{'\n'})
}

// lineFrom returns the line that starts at offset, with its line end.
func (r *reader) lineFrom(offset int) span {
	if i := bytes.IndexByte(r.src[offset:], '\n'); i >= 0 {
		return span{offset, offset + i + 1}
	}
	return span{offset, len(r.src)}
}

func (r *reader) lineStart(offset int) int { return bytes.LastIndexByte(r.src[:offset], '\n') + 1 }

func (r *reader) errorAt(offset int, format string, args ...any) error {
	return &Error{File: r.page.Name, Line: r.lineAt(offset), Message: fmt.Sprintf(format, args...)}
}

func (r *reader) tooDeep(offset int) error {
	return r.errorAt(offset, "this is nested more than %d deep; flatten it", maxDepth)
}

// checkBytes refuses what no format can read.
func (r *reader) checkBytes() error {
	if len(r.src) > MaxSize {
		return r.errorAt(0, "the page is larger than %d MB; split it", MaxSize>>20)
	}
	bad := bytes.IndexByte(r.src, 0)
	if bad < 0 && !utf8.Valid(r.src) {
		for bad = 0; ; {
			c, size := utf8.DecodeRune(r.src[bad:])
			if c == utf8.RuneError && size == 1 {
				break
			}
			bad += size
		}
	}
	if bad >= 0 {
		return r.errorAt(bad, "the file is not UTF-8; save it with the encoding UTF-8")
	}
	if bytes.IndexByte(r.src, '\r') >= 0 && bytes.IndexByte(r.src, '\n') < 0 {
		return r.errorAt(0, "lines end with a carriage return alone; save the file with LF or CRLF line ends")
	}
	return nil
}

// checkConflicts refuses a merge conflict within the given bytes. It takes both
// outer markers to make one, since a row of = or > is ordinary Markdown. A
// conflict that lies wholly inside one of the examples is let through.
func (r *reader) checkConflicts(within span, examples []span) error {
	if !bytes.Contains(r.src[within.start:within.end], []byte("<<<<<<<")) {
		return nil
	}
	opened := -1
	for at := within.start; at < within.end; {
		line := r.lineFrom(at)
		at = line.end
		switch text := r.src[line.start:line.end]; {
		case opened < 0 && isMarker(text, "<<<<<<<"):
			opened = line.start
		case opened >= 0 && isMarker(text, ">>>>>>>"):
			for len(examples) > 0 && examples[0].end < line.start {
				examples = examples[1:]
			}
			if len(examples) == 0 || examples[0].start > opened {
				return r.errorAt(opened, "the page has git conflict markers; resolve the conflict and save it again")
			}
			opened = -1
		}
	}
	return nil
}

func isMarker(line []byte, marker string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(marker))
	return ok && (len(rest) == 0 || isSpace(rest[0]))
}

// prose adds a segment or, if its text has no words, shows its bytes as they are.
func (r *reader) prose(s Segment) {
	if !s.Text.hasWords() {
		r.verbatim(span{s.Start, s.End})
		return
	}
	r.page.Segments = append(r.page.Segments, s)
	r.page.blocks = append(r.page.blocks, Block{Start: s.Start, End: s.End, Kind: s.Kind, Key: s.Key})
}

func (r *reader) verbatim(s span) {
	if s = s.trim(r.src); s.start < s.end {
		r.page.blocks = append(r.page.blocks, Block{Start: s.start, End: s.end, Segment: -1, Kind: Verbatim})
	}
}

// gaps calls f with each line, or part of one, that is within the given bytes
// and in no block.
func (r *reader) gaps(within span, f func(span)) {
	r.sortBlocks()
	at := within.start
	upTo := func(end int) {
		for at < end {
			line := span{at, end}
			if i := bytes.IndexByte(r.src[at:end], '\n'); i >= 0 {
				line.end = at + i + 1
			}
			at = line.end
			if line = line.trim(r.src); line.start < line.end {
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
	r.sortBlocks()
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
