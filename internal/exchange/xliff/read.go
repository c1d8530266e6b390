package xliff

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/xmlfile"
)

// Read reads an XLIFF 1.2 or 2.0 document. An error is one line that starts
// with name and, where there is one, the line at fault.
func Read(name string, r io.Reader) ([]File, error) {
	src, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(src) > MaxSize {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB; split it", name, MaxSize>>20)
	}
	files, err := readDocument(src)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return files, nil
}

func readDocument(src []byte) ([]File, error) {
	root, err := parseTree(src)
	if err != nil {
		return nil, err
	}
	if root.name != "xliff" {
		return nil, xmlfile.Fault(root.line, "the document is <%s>, not <xliff>; export it as XLIFF 1.2 or 2.0", root.name)
	}
	unitName, readUnit := "trans-unit", readUnit12
	switch version := root.attr("version"); {
	case strings.HasPrefix(version, "2."):
		unitName, readUnit = "unit", readUnit20
	case !strings.HasPrefix(version, "1."):
		return nil, xmlfile.Fault(root.line, "the XLIFF version is %q; export it as 1.2 or 2.0", version)
	}
	var files []File
	comments := tradosComments(root)
	for _, f := range root.all("file") {
		file := File{
			Original: cmp.Or(f.attr("original"), f.attr("id")),
			Source:   cmp.Or(f.attr("source-language"), root.attr("srcLang")),
			Target:   cmp.Or(f.attr("target-language"), root.attr("trgLang")),
			Notes:    notesOf(f, "header", "notes"),
		}
		for _, u := range f.all(unitName, "body", "group") {
			if u.attr("id") == "" {
				return nil, xmlfile.Fault(u.line, "this unit has no id; keep the ids of the file that was sent")
			}
			file.Units = append(file.Units, readUnit(u).unit(u, comments))
		}
		files = append(files, file)
	}
	if files == nil {
		return nil, xmlfile.Fault(root.line, "the document has no <file>; export it again")
	}
	return files, nil
}

// pair is a unit's two sides, with the tool's own ids.
type pair struct {
	source, target side
	done           bool // the state says so
}

func (p pair) unit(n *node, comments map[string][]string) Unit {
	u := p.reading(p.source.recoverCodes(), p.target.recoverCodes())
	if prose := p.reading(p.source.pieces, p.target.pieces); prose.Source != u.Source {
		u.asProse = &prose
	}
	u.ID, u.Notes = n.attr("id"), notesOf(n, "notes")
	for _, mark := range slices.Concat(p.source.marks, p.target.marks) {
		u.Notes = append(u.Notes, commentsOn(mark, comments)...)
	}
	return u
}

func (p pair) reading(source, target []piece) Unit {
	numbers := map[string]int{}
	u := Unit{Source: render(source, numbers)}
	switch wording := render(target, numbers); {
	case p.target.partial || wording == "":
	case p.done || !sameWords(wording, u.Source):
		u.Target = wording
	default:
		u.Unchanged = true
	}
	return u
}

func sameWords(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

var doneStates = []string{"translated", "reviewed", "signed-off", "final"}

func readUnit12(u *node) pair {
	target := u.firstNonBlank("target")
	p := pair{done: u.attr("approved") == "yes" || slices.Contains(doneStates, target.attr("state"))}
	p.done = p.done || isConfirmedInTrados(u)
	p.source.add(u.firstNonBlank("source"))
	p.target.add(target)
	return p
}

func readUnit20(u *node) pair {
	natives := map[string]string{}
	for _, data := range u.all("data", "originalData") {
		natives[data.attr("id")] = data.content()
	}
	p := pair{source: side{natives: natives}, target: side{natives: natives}, done: true}
	type placed struct {
		order int
		*node
	}
	var targets []placed
	for _, part := range u.children {
		if part.name != "segment" && part.name != "ignorable" {
			continue
		}
		source, target := &node{}, part.firstNonBlank("target")
		for _, source = range part.all("source") {
			p.source.add(source)
		}
		switch {
		case part.name == "segment" && !source.blank():
			p.done = p.done && slices.Contains(doneStates, part.attr("state"))
			p.target.partial = p.target.partial || target.blank()
		case target.blank():
			// The space between sentences is the source's, unless a target drops it.
			target = source
			if own := part.all("target"); len(own) > 0 {
				target = own[0]
			}
		}
		order, _ := strconv.Atoi(target.attr("order"))
		targets = append(targets, placed{cmp.Or(order, len(targets)+1), target})
	}
	slices.SortStableFunc(targets, func(a, b placed) int { return cmp.Compare(a.order, b.order) })
	for _, t := range targets {
		p.target.add(t.node)
	}
	return p
}

// side gathers a source or a target.
type side struct {
	pieces  []piece
	partial bool              // one of its segments is empty
	natives map[string]string // 2.0's original data, by id
	marks   []*node           // its annotations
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
			s.marks = append(s.marks, c)
			if !strings.HasSuffix(c.attr("mtype"), "deleted") {
				s.add(c)
			}
		}
	}
}

// ourTag finds one of our codes that a tool has turned into text.
var ourTag = lazy.Regexp(`<([gx]) id=["'](\d+)["'] ?/?>|</g>`)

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
	if m := ourTag().FindStringSubmatch(native); m != nil && m[0] == native {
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
	for _, m := range ourTag().FindAllStringSubmatch(rest, -1) {
		var before string
		before, rest, _ = strings.Cut(rest, m[0])
		pieces = append(pieces, piece{text, before}, tagPiece(m))
	}
	return append(pieces, piece{text, rest})
}

var (
	outerBreak = lazy.Regexp(`^[ \t]*[\r\n]\s*|\s*[\r\n][ \t]*$`)
	innerBreak = lazy.Regexp(`[ \t]*[\r\n]\s*`)
)

// render numbers each code as it first appears, which undoes a tool's
// renumbering. A code that was dropped, doubled or invented stays so, for the
// caller to flag. Line breaks are a tool's indentation, as our texts have none.
func render(pieces []piece, numbers map[string]int) string {
	var b strings.Builder
	for _, p := range pieces {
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
	return innerBreak().ReplaceAllString(outerBreak().ReplaceAllString(b.String(), ""), " ")
}
