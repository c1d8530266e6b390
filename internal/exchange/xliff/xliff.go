// Package xliff writes XLIFF 1.2 for a translation agency, and reads the 1.2 or
// 2.0 that comes back. It knows nothing of pages, or of where the files are kept.
package xliff

// MaxSize is the largest document that Read takes, in bytes.
const MaxSize = 32 << 20

// File is the units of one page. A unit's ID is unique only within its File.
type File struct {
	Original       string // the page
	Source, Target string // languages; a tool may leave Target out
	Units          []Unit
}

// Unit is one segment. Source and Target are one line each and XML-escaped,
// with inline codes as <g id="1">…</g> and <x id="2"/>, numbered in the order
// that Source has them. Note is plain text.
type Unit struct {
	ID     string
	Source string
	// Target is "" until the whole unit is translated. Tools often leave the
	// state as it was, so any target that differs from its source counts. One
	// that is the same counts only if its state says that it is done.
	Target string
	Note   string
}
