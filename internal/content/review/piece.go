package review

import (
	"fmt"
	"strings"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
)

// A piece is a block of a page: a segment, a property or something verbatim.
type piece struct {
	page.Block
	page  *page.Page
	index int // among the page's pieces
}

// piecesOf returns nil for a nil page.
func piecesOf(p *page.Page) []*piece {
	if p == nil {
		return nil
	}
	blocks := p.Blocks()
	all, pieces := make([]piece, len(blocks)), make([]*piece, len(blocks))
	for i, b := range blocks {
		all[i], pieces[i] = piece{b, p, i}, &all[i]
	}
	if p.Nodes() != nil {
		sortForReading(pieces)
	}
	return pieces
}

// isProse reports whether there is a piece and it is a segment.
func (p *piece) isProse() bool { return p != nil && p.Segment >= 0 }

func (p *piece) segment() page.Segment { return p.page.Segments[p.Segment] }

func (p *piece) depth() int {
	if !p.isProse() {
		return 0
	}
	return p.segment().Depth
}

// literal is what a piece that is not prose holds.
func (p *piece) literal() string {
	if p.Kind == page.Property {
		return p.Value
	}
	return strings.TrimRight(p.page.RawBlock(p.Block), "\n")
}

// text returns the piece for display, or nil if there is none.
func (p *piece) text() desk.Text {
	switch {
	case p == nil:
		return nil
	case p.isProse():
		return styled(p.segment().Text)
	case p.literal() == "":
		return nil
	}
	return desk.Text{{Text: p.literal(), Code: p.Kind == page.Verbatim}}
}

// signature is the same for pieces that a reader could not tell apart.
func (p *piece) signature() string {
	return fmt.Sprintf("%s %d %q %#v", p.Kind, p.depth(), p.Key, p.text())
}

func styled(t page.Text) desk.Text { return deskText(t.Spans()) }

func deskText(spans []page.Span) (text desk.Text) {
	for _, s := range spans {
		span := desk.Span{Text: s.Text, Bold: s.Bold, Italic: s.Italic, Strike: s.Strike, Code: s.Code, Link: s.Link, Picture: s.Picture}
		if s.URL != "" {
			span = desk.Span{Text: s.URL, URL: true}
		}
		text = append(text, span)
	}
	return text
}

// checkable returns pieces as one side of a check.
func checkable(pieces ...*piece) check.Text {
	var prose []page.Text
	var code []string
	for _, p := range pieces {
		if p.isProse() {
			prose = append(prose, p.segment().Text)
		} else {
			code = append(code, p.literal())
		}
	}
	text := check.TextOf(prose...)
	text.Code = strings.Join(append(code, text.Code), "\n")
	return text
}
