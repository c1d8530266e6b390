package xliff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// side gathers a source or a target.
type side struct {
	pieces  []piece
	partial bool              // one of its segments is empty
	natives map[string]string // 2.0's original data, by id
}

type piece struct {
	kind  kind
	value string // text, or a code's id
}

type kind int

const (
	text kind = iota
	opening
	closing
	standalone
)

func (s *side) put(k kind, value string) { s.pieces = append(s.pieces, piece{k, value}) }

// add takes the content of n, in either version's elements.
func (s *side) add(n *node) {
	for _, c := range n.children {
		id := cmp.Or(c.attr("id"), c.attr("rid"))
		switch c.name {
		case "":
			s.put(text, c.text)
		case "g", "pc":
			s.put(opening, id)
			s.add(c)
			s.put(closing, "")
		case "bx", "bpt", "sc":
			s.code(c, opening, id)
		case "ex", "ept", "ec":
			s.code(c, closing, "")
		case "it":
			if c.attr("pos") == "open" {
				s.code(c, opening, id)
			} else {
				s.code(c, closing, "")
			}
		case "x", "ph":
			s.code(c, standalone, id)
		case "cp":
			if r, err := strconv.ParseInt(c.attr("hex"), 16, 32); err == nil {
				s.put(text, string(rune(r)))
			}
		default: // an annotation, around text that may or may not be the translation's
			s.partial = s.partial || c.attr("mtype") == "seg" && c.blank()
			if !strings.HasSuffix(c.attr("mtype"), "deleted") {
				s.add(c)
			}
		}
	}
}

// ourTag finds one of our codes that a tool has turned into text.
var ourTag = regexp.MustCompile(`<([gx]) id=["'](\d+)["'] ?/?>|</g>`)

func tagPiece(match []string) piece {
	switch match[1] {
	case "g":
		return piece{opening, match[2]}
	case "x":
		return piece{standalone, match[2]}
	}
	return piece{closing, ""}
}

// code adds a code. A tool that wraps our tags in codes of its own keeps each
// as the native data, which then says what the code is.
func (s *side) code(n *node, k kind, id string) {
	native := cmp.Or(n.content(), s.natives[n.attr("dataRef")])
	if m := ourTag.FindStringSubmatch(native); m != nil && m[0] == native {
		s.pieces = append(s.pieces, tagPiece(m))
		return
	}
	s.put(k, id)
}

// recoverCodes recovers the codes of a side that a tool treated as plain text.
func (s *side) recoverCodes() []piece {
	if slices.ContainsFunc(s.pieces, func(p piece) bool { return p.kind != text }) {
		return s.pieces
	}
	var all strings.Builder
	for _, p := range s.pieces {
		all.WriteString(p.value)
	}
	var pieces []piece
	rest := all.String()
	for _, m := range ourTag.FindAllStringSubmatch(rest, -1) {
		var before string
		before, rest, _ = strings.Cut(rest, m[0])
		pieces = append(pieces, piece{text, before}, tagPiece(m))
	}
	return append(pieces, piece{text, rest})
}

var (
	outerBreak = regexp.MustCompile(`^[ \t]*[\r\n]\s*|\s*[\r\n][ \t]*$`)
	innerBreak = regexp.MustCompile(`[ \t]*[\r\n]\s*`)
)

// render numbers each code as it first appears, which undoes a tool's
// renumbering. A code that was dropped, doubled or invented stays so, for the
// caller to flag. Line breaks are a tool's indentation, as our texts have none.
func (s *side) render(numbers map[string]int) string {
	var b strings.Builder
	for _, p := range s.recoverCodes() {
		if (p.kind == opening || p.kind == standalone) && numbers[p.value] == 0 {
			numbers[p.value] = len(numbers) + 1
		}
		switch p.kind {
		case text:
			b.WriteString(escape(p.value))
		case opening:
			fmt.Fprintf(&b, `<g id="%d">`, numbers[p.value])
		case closing:
			b.WriteString("</g>")
		case standalone:
			fmt.Fprintf(&b, `<x id="%d"/>`, numbers[p.value])
		}
	}
	return innerBreak.ReplaceAllString(outerBreak.ReplaceAllString(b.String(), ""), " ")
}
