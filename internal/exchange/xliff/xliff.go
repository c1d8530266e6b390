// Package xliff writes XLIFF 1.2 for a translation agency, and reads the 1.2 or
// 2.0 that comes back. It knows nothing of pages, or of where the files are kept.
package xliff

import (
	"path"
	"slices"
	"strings"
)

// MaxSize is the largest document that Read takes, in bytes.
const MaxSize = 32 << 20

// IsName reports whether a file is named as XLIFF is, also by a tool that has its own
// extension for it, such as .sdlxliff, .mqxliff or .txlf.
func IsName(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return slices.ContainsFunc([]string{"xlf", "xliff", "xlif"}, func(end string) bool { return strings.HasSuffix(ext, end) })
}

// File is the units of one page. A unit's ID is unique only within its File.
type File struct {
	Original       string // the page
	Source, Target string // languages; a tool may leave Target out
	Notes          []string
	Units          []Unit

	// Job and Glossary are written, and not read.
	Job      string
	Glossary []Term
}

// A Term is a glossary's entry, in plain text.
type Term struct{ Source, Target string }

// Unit is one segment. Source and Target are one line each and XML-escaped,
// with inline codes as <g id="1">…</g> and <x id="2"/>. Read numbers the codes
// in the order that Source has them; [Unit.Match] gives them their own numbers back.
type Unit struct {
	ID     string
	Source string
	// Target is "" until the whole unit is translated. Tools often leave the
	// state as it was, so any target that differs from its source counts. One
	// that is the same counts only if its state says that it is done.
	Target string
	// Unchanged is set if the target is the source, and does not count.
	Unchanged bool
	Notes     []string // plain text
	// Alternatives are written, and not read.
	Alternatives []Alternative

	// asProse is the unit as it reads if what looks like codes in its text is words. It is nil if that makes no difference.
	asProse *Unit
}

// An Alternative is an earlier translation, of the unit's source or of one like it. Its sides are as a unit's.
type Alternative struct {
	Source, Target string
	Origin         string
	Percent        int // how close its source is; 0 for the unit's own previous version
}
