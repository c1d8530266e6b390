package merge

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lazy"
)

const bom = "\ufeff"

// A layout is a page cut into pieces, which are what the merge inserts, removes
// and moves. Its head, its pieces with their gaps, and its tail are the whole file.
type layout struct {
	*page.Page
	head, tail  string
	pieces      []piece
	pieceOf     []int           // by segment
	paths       map[string]bool // see hasPath
	localGroups map[string]bool // see holdsLocalValue
}

// A piece is one or more whole lines: a paragraph, a list item, a table row, a
// property, a code block, a line of syntax.
type piece struct {
	gap   string // the line end and blank lines before it
	text  string
	first int       // its first segment
	frame []string  // the text around its segments, of which it has one fewer
	kind  page.Kind // of its first segment or block, and Prop only if it has no other segment; empty for a line of syntax
	depth int
	key   string // of a value, as keyPath gives it
	name  string // what no other piece can be called: a key outside any list, a link's label

	start int
	path  string // in a data page, its value's key with positions in lists
	opens bool   // it only opens the group at path
}

func (p *piece) count() int { return len(p.frame) - 1 }

var (
	definition = lazy.Regexp(`^\[[^\]^][^\]]*\]:`)
	underline  = lazy.Regexp(`^[ >]*(=+|-+)\s*$`)
	listMarker = lazy.Regexp(`^[\s>]*([-*+]|\d+[.)])\s+`)
	rule       = lazy.Regexp(`-+`)
)

// cutIntoPieces divides a page into pieces.
func cutIntoPieces(p *page.Page) *layout {
	l := &layout{Page: p, pieceOf: make([]int, 0, len(p.Segments))}
	src, blocks := p.Source, p.Blocks()
	l.pieces = make([]piece, 0, len(blocks)+2) // about one for each, and the fences of the front matter
	if bytes.HasPrefix(src, []byte(bom)) {
		l.head = bom
	}
	entryEnds := map[int]int{} // a gettext entry is one piece
	if g := p.Gettext(); g != nil {
		for _, e := range g.Entries {
			entryEnds[e.Start] = e.End
		}
	}
	last := len(l.head)
	for at := last; at < len(src); {
		end, next := lineEnd(src, max(at, entryEnds[at]))
		n := 0
		for ; n < len(blocks) && blocks[n].Start < next; n++ {
			if reach := max(blocks[n].End, blocks[n].TagEnd); reach > end {
				end, next = lineEnd(src, reach-1)
			}
		}
		if n == 1 && blocks[0].Kind == page.Heading && !bytes.Contains(src[at:blocks[0].Start], []byte("#")) {
			if below, after := lineEnd(src, next); underline().Match(src[next:below]) {
				end, next = below, after
			}
		}
		if n > 0 || len(bytes.Trim(src[at:end], " \t>")) > 0 {
			l.add(string(src[last:at]), at, end, blocks[:n])
			last = end
		}
		at, blocks = next, blocks[n:]
	}
	l.tail = string(src[last:])
	if len(l.pieces) > 0 {
		l.nameGroups()
	}
	return l
}

// lineEnd returns where the line around at ends, and where the next starts.
func lineEnd(src []byte, at int) (end, next int) {
	i := bytes.IndexByte(src[at:], '\n')
	if i < 0 {
		return len(src), len(src)
	}
	end = at + i
	if end > 0 && src[end-1] == '\r' {
		return end - 1, end + 1
	}
	return end, end + 1
}

func (l *layout) add(gap string, start, end int, blocks []page.Block) {
	p := piece{gap: gap, text: string(l.Source[start:end]), first: len(l.pieceOf), start: start}
	at := start
	for i, b := range blocks {
		if b.Kind == page.Prop {
			if p.frame == nil {
				p.kind, p.key, p.name = page.Prop, "", ""
			}
		} else if i == 0 || b.Segment >= 0 && (p.frame == nil || p.kind == page.Prop) {
			p.kind, p.key, p.name = b.Kind, keyPath(b.Key), ""
			if len(l.Groups()) > 0 && b.Key != page.RootKey {
				p.path = b.Key
			}
			if !strings.Contains(b.Key, "[") {
				p.name = p.key
			}
			if b.Segment >= 0 {
				p.depth = l.Segments[b.Segment].Depth
			} else if label := definition().Find(l.Source[b.Start:b.End]); label != nil && b.Key == "" {
				p.name = strings.ToLower(string(label[:len(label)-1]))
			}
		}
		if b.Segment >= 0 {
			p.frame = append(p.frame, string(l.Source[at:b.Start]))
			l.pieceOf = append(l.pieceOf, len(l.pieces))
			at = b.End
		}
	}
	p.frame = append(p.frame, string(l.Source[min(at, end):end]))
	l.pieces = append(l.pieces, p)
}

// shape is equal for frames that differ only in spacing, list markers and a
// final comma.
func (p *piece) shape() string {
	switch {
	case p.count() > 0:
		frame := listMarker().ReplaceAllString(strings.Join(p.frame, "\x00"), "-")
		return fmt.Sprint(p.kind, p.depth, strings.TrimSuffix(squeeze(frame), ","))
	case p.kind == "":
		return strings.TrimSuffix(rule().ReplaceAllString(squeeze(p.text), "-"), ",")
	}
	return strings.TrimRight(strings.ReplaceAll(p.text, "\r\n", "\n"), " \t,")
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

// displayText is the piece as a note quotes it.
func (p *piece) displayText() string {
	return strings.TrimSuffix(strings.TrimSpace(strings.ReplaceAll(p.text, "\r\n", "\n")), ",")
}

// prose returns the numbers of the pieces that have segments.
func (l *layout) prose() []int {
	var found []int
	for i := range l.pieces {
		if l.pieces[i].count() > 0 {
			found = append(found, i)
		}
	}
	return found
}

func (l *layout) segments(piece int) []page.Segment {
	p := &l.pieces[piece]
	return l.Segments[p.first : p.first+p.count()]
}
