package tmx

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/xmlfile"
)

// The limits of a document.
const (
	MaxSize      = 256 << 20
	maxCodes     = 200           // of a segment
	maxLanguages = 500           // of a unit
	maxText      = 64 << 10      // bytes of a segment
	maxPieces    = 10 * maxCodes // of a segment, past which the rest is not kept
)

// A Unit is one text in several languages.
type Unit struct {
	Line     int
	Variants []Variant
}

// A Variant is a unit's text in one language.
type Variant struct {
	Language string
	pieces   []piece
}

type kind int

const (
	text kind = iota
	opening
	closing
	standalone
)

type piece struct {
	kind kind
	text string // of a code, what it stands for
	// i ties a closing to its opening, and x a code to its like in the other languages.
	i, x string
}

// Read calls found with each unit of a document. An error is one line that starts with name and the line at fault.
func Read(name string, r io.Reader, found func(Unit)) error {
	if err := readUnits(xmlfile.NewReader(r), found); err != nil {
		return fmt.Errorf("%s:%w", name, err)
	}
	return nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name { // so that "lang" is also xml:lang
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func readUnits(r *xmlfile.Reader, found func(Unit)) error {
	var unit Unit
	for isTMX := false; ; {
		token, err := r.Next()
		switch {
		case errors.Is(err, io.EOF) && isTMX:
			return nil
		case errors.Is(err, io.EOF):
			return xmlfile.Fault(1, "the file holds no XML; export it again as TMX")
		case err != nil:
			return err
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "tu" {
			found(unit)
			unit = Unit{}
		}
		e, ok := token.(xml.StartElement)
		switch name := e.Name.Local; {
		case !ok:
		case r.Depth == 1 && name != "tmx":
			return xmlfile.Fault(r.Line, "the document is <%.40s>, not <tmx>; export it as TMX", name)
		case r.Depth == 1:
			isTMX = true
		case name == "tu":
			unit = Unit{Line: r.Line}
		case name == "tuv" && attribute(e, "lang") == "":
			return xmlfile.Fault(r.Line, `this <tuv> names no language; give it one, as in xml:lang="fr"`)
		case name == "tuv" && len(unit.Variants) == maxLanguages:
			return xmlfile.Fault(r.Line, "this unit has more than %d languages; export only the site's", maxLanguages)
		case name == "tuv":
			unit.Variants = append(unit.Variants, Variant{Language: attribute(e, "lang")})
		case name == "seg" && len(unit.Variants) == 0:
			return xmlfile.Fault(r.Line, "this <seg> is in no <tuv>; export the file again")
		case name == "seg":
			if unit.Variants[len(unit.Variants)-1].pieces, err = readSegment(r); err != nil {
				return err
			}
		}
	}
}

// readSegment reads up to the end of the <seg> that has just begun.
func readSegment(r *xmlfile.Reader) (pieces []piece, _ error) {
	inCode := 0 // the depth of the code whose content is being read
	for top := r.Depth; ; {
		token, err := r.Next()
		if err != nil || r.Depth < top {
			return pieces, err
		}
		if len(pieces) > maxPieces {
			continue
		}
		switch t := token.(type) {
		case xml.CharData:
			if inCode == 0 {
				pieces = append(pieces, piece{text: string(t)})
			} else if inCode == r.Depth && len(pieces[len(pieces)-1].text) < 1000 {
				pieces[len(pieces)-1].text += string(t)
			}
		case xml.StartElement:
			p := piece{kind: standalone, i: attribute(t, "i"), x: attribute(t, "x")}
			switch name := t.Name.Local; {
			case inCode > 0:
				continue
			case name == "hi":
				p.kind, p.i = opening, "<hi>"
			case name == "bpt":
				p.kind, inCode = opening, r.Depth
			case name == "ept":
				p.kind, inCode = closing, r.Depth
			default:
				inCode = r.Depth
			}
			pieces = append(pieces, p)
		case xml.EndElement:
			if inCode == 0 {
				pieces = append(pieces, piece{kind: closing, i: "<hi>"})
			} else if r.Depth < inCode {
				inCode = 0
			}
		}
	}
}

// Pair returns two variants as an [Entry] has them. The error says why they cannot be used.
func Pair(source, target Variant) (sourceXML, targetXML string, err error) {
	mine, theirs := target.codes(), source.codes()
	if len(theirs) > maxCodes || max(len(source.pieces), len(target.pieces)) > maxPieces {
		return "", "", fmt.Errorf("it has more than %d inline codes", maxCodes)
	}
	if max(source.size(), target.size()) > maxText {
		return "", "", fmt.Errorf("it has more than %d KiB of text", maxText>>10)
	}
	ids, ok := matchCodes(mine, theirs)
	if !ok {
		return "", "", errors.New("its two sides have different inline codes")
	}
	sourceXML, err = source.render(func(n int) int { return n + 1 })
	if err == nil {
		targetXML, err = target.render(func(n int) int { return ids[n] })
	}
	return sourceXML, targetXML, err
}

func (v Variant) size() (bytes int) {
	for _, p := range v.pieces {
		if p.kind == text {
			bytes += len(p.text)
		}
	}
	return bytes
}

func (v Variant) codes() []piece {
	return slices.DeleteFunc(slices.Clone(v.pieces), func(p piece) bool { return p.kind == text || p.kind == closing })
}

// matchCodes returns the id, from 1, of each code's like among the source's.
func matchCodes(codes, source []piece) (ids []int, ok bool) {
	if len(codes) != len(source) {
		return nil, false
	}
	ids, taken := make([]int, len(codes)), make([]bool, len(source))
	for _, alike := range []func(a, b piece) bool{
		func(a, b piece) bool { return a.x != "" && a.x == b.x },
		func(a, b piece) bool { return a.text != "" && a.text == b.text },
		func(a, b piece) bool { return (a.x == "" || b.x == "") && a.i == b.i },
		func(a, b piece) bool { return a.x == "" || b.x == "" },
	} {
		for n, c := range codes {
			for k := 0; ids[n] == 0 && k < len(source); k++ {
				if !taken[k] && c.kind == source[k].kind && alike(c, source[k]) {
					ids[n], taken[k] = k+1, true
				}
			}
		}
	}
	return ids, !slices.Contains(ids, 0)
}

var (
	spaces     = lazy.Regexp(`[\s\x{85}\x{2028}\x{2029}]+`)
	escapeText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	errNesting = errors.New("its inline codes overlap, or are not closed")
)

func (v Variant) render(id func(n int) int) (string, error) {
	var b strings.Builder
	var open []string
	n, hasText := 0, false
	for _, p := range v.pieces {
		switch p.kind {
		case text:
			b.WriteString(escapeText(p.text))
			hasText = hasText || strings.TrimSpace(p.text) != ""
		case opening:
			fmt.Fprintf(&b, `<g id="%d">`, id(n))
			open, n = append(open, p.i), n+1
		case standalone:
			fmt.Fprintf(&b, `<x id="%d"/>`, id(n))
			n++
		case closing:
			if len(open) == 0 || cmp.Or(p.i, open[len(open)-1]) != open[len(open)-1] {
				return "", errNesting
			}
			b.WriteString("</g>")
			open = open[:len(open)-1]
		}
	}
	switch {
	case len(open) > 0:
		return "", errNesting
	case !hasText:
		return "", errors.New("one of its sides is empty")
	}
	return strings.Trim(spaces().ReplaceAllString(b.String(), " "), " "), nil
}
