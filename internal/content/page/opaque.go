package page

import (
	"bytes"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/sys/disk"
)

// MaxShownText is the size of the largest opaque file whose text is cut into blocks.
const MaxShownText = 256 << 10

// These stand for the generator of a page that was not read, and of one whose bytes are not even at hand.
var opaque, standIn = new(*generator.Unknown), new(*generator.Unknown)

// IsOpaque reports whether the page comes from [Opaque] or [StandIn].
func (p *Page) IsOpaque() bool { return p.opts.Generator == opaque || p.IsStandIn() }

// StandIn is [Opaque] for a file that is not in memory. Its source is no text, and differs as the file does.
func StandIn(name string, hash disk.Hash) *Page {
	return newReader(name, []byte("\x00"+hash), Options{Generator: standIn}).finish()
}

// IsStandIn reports whether the page comes from [StandIn].
func (p *Page) IsStandIn() bool { return p.opts.Generator == standIn }

// Hash returns the hash of the page's file.
func (p *Page) Hash() disk.Hash {
	if p.IsStandIn() {
		return disk.Hash(p.Source[1:])
	}
	return disk.Sum(p.Source)
}

// Opaque returns any file as a page with no segments, properties or references.
// If the file is text, each run of lines between blank ones is a verbatim block.
func Opaque(name string, src []byte) *Page {
	r := newReader(name, src, Options{Generator: opaque})
	if !IsShownAsText(src) {
		return r.finish()
	}
	const maxLines = 20 // keeps a change to a long list near its marks
	block, lines := span{r.body, r.body}, 0
	for line := range bytes.Lines(src[r.body:]) {
		block.end += len(line)
		lines++
		if len(bytes.TrimSpace(line)) == 0 || lines == maxLines {
			r.addVerbatim(block)
			block.start, lines = block.end, 0
		}
	}
	r.addVerbatim(block)
	return r.finish()
}

// IsShownAsText reports whether a file is text, and short enough for a person to read through.
func IsShownAsText(src []byte) bool {
	return len(src) <= MaxShownText && utf8.Valid(src) && bytes.IndexByte(src, 0) < 0
}
