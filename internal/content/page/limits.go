package page

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

// MaxSize is the largest page, in bytes.
const MaxSize = 2 << 20

// The other limits, each far above real use. Within them, time and memory are linear.
const (
	maxDepth  = 100     // lists, quotes or values inside one another
	maxPieces = 200_000 // blocks, cells, values, tags and inline marks in a page
	maxMarks  = 2000    // inline marks in one segment
	maxSigns  = 20_000  // in one value: each may open a variable or a mark, and is tried as one
	maxReach  = 200e6   // summed over a page's marks: the bytes in which each may look for its partner
	maxLines  = 10_000  // in one paragraph or table
	maxPath   = 2000    // bytes in the keys that lead to a value, which every value under it repeats
)

// refuse records that a limit was passed. Reading may go on, but does less.
func (r *reader) refuse(offset int, format string, args ...any) {
	if r.err == nil {
		r.err = r.errorAt(offset, format, args...)
	}
}

// countPiece counts a piece of the page, and returns an error once any limit is passed.
func (r *reader) countPiece(offset, depth int) error {
	r.pieces++
	if r.pieces > maxPieces {
		r.refuse(offset, "the page has more than %d blocks, values and marks; split it", maxPieces)
	}
	if depth > maxDepth && r.err == nil {
		r.err = r.tooDeep(offset)
	}
	return r.err
}

// countSearch counts bytes in which the mark at offset may look for its end.
func (r *reader) countSearch(offset, bytes int) {
	r.reach += bytes
	if r.reach > maxReach {
		r.refuse(offset, "the page has too many marks such as [ and { that end far away or never; close them, and split long paragraphs")
	}
}

// countSigns reports whether a value may be read for its variables and marks.
func (r *reader) countSigns(offset int, value string) bool {
	const cost = 1000 // to try one sign takes as long as to search this many bytes
	signs := 0
	for _, sign := range "{<[%@$*&`" {
		signs += strings.Count(value, string(sign))
	}
	if signs > maxSigns {
		r.refuse(offset, "this text has more than %d signs such as { and %%; split it, or remove them", maxSigns)
	}
	r.countSearch(offset, signs*cost)
	return r.err == nil
}

func (r *reader) tooManyMarks(offset int) {
	r.refuse(offset, "this text has more than %d marks such as links and emphasis; split it into paragraphs", maxMarks)
}

// hasTooManyCodes reports whether the text has more codes than may be matched up,
// which takes quadratic time.
func (t Text) hasTooManyCodes() bool { return len(t.parts) > maxMarks && len(t.codes()) > maxMarks }

func (r *reader) tooDeep(offset int) error {
	return r.errorAt(offset, "this is nested more than %d deep; flatten it", maxDepth)
}

// checkBytes refuses what no format can read.
func (r *reader) checkBytes() error {
	if len(r.src) > MaxSize {
		return r.errorAt(0, "the page is larger than %d MiB; split it", MaxSize>>20)
	}
	if !utf8.Valid(r.src) {
		for at, c := range string(r.src) {
			if c == utf8.RuneError && !bytes.HasPrefix(r.src[at:], []byte(string(utf8.RuneError))) {
				return r.errorAt(at, "the file is not UTF-8; save it with the encoding UTF-8")
			}
		}
	}
	if nul := bytes.IndexByte(r.src, 0); nul >= 0 {
		return r.errorAt(nul, "the file is not UTF-8 text, since it has a NUL byte; remove it, or save the file with the encoding UTF-8")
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

// spaceInSyntax matches a no-break space in a line's indentation or after its key.
var spaceInSyntax = lazy.Regexp(`(?m)^[ \t-]*(?:["']?[\w.-]+["']? *(?:[:=] *)?)?\x{a0}`)

// explainNoBreakSpace attributes a syntax error to a no-break space on its line or
// the one before, if there is one. Pasted text brings them, and nobody can see them.
func (r *reader) explainNoBreakSpace(within span, err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	lineOf := r.lineCounter()
	for _, m := range spaceInSyntax().FindAllIndex(r.src[within.start:within.end], -1) {
		if line := lineOf(within.start + m[0]); line == e.Line || line == e.Line-1 {
			return r.errorAt(within.start+m[0], "the line has a no-break space before its key or its value; type an ordinary space there")
		}
	}
	return err
}
