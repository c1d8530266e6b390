package aem

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that is read, in bytes.
const MaxSize = 2 << 20

const maxDepth = 100

// An element is a JCR node as FileVault writes it. Names have no prefix. A
// nil element has no properties and no children.
type element struct {
	name     string
	line     int
	attrs    map[string]string
	children []*element
}

func parse(file string, src []byte) (*element, error) {
	if len(src) > MaxSize {
		return nil, errorf(file, 1, "the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	dec := xml.NewDecoder(transform.NewReader(bytes.NewReader(src), unicode.BOMOverride(transform.Nop)))
	dec.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // decoded by its byte order mark
		}
		return charset.NewReaderLabel(label, r)
	}
	document := &element{}
	for open := []*element{document}; ; {
		line, _ := dec.InputPos()
		token, err := dec.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, errorf(file, syntax.Line, "malformed XML: %s", syntax.Msg)
		}
		if err != nil {
			return nil, errorf(file, line, "%w", err)
		}
		switch t := token.(type) {
		case xml.Directive:
			if bytes.Contains(t, []byte("ENTITY")) {
				return nil, errorf(file, line, "the file declares XML entities, which are refused; remove its DOCTYPE")
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			if len(open) > maxDepth {
				return nil, errorf(file, line, "the elements nest more than %d deep", maxDepth)
			}
			e := &element{name: unescapeName(t.Name.Local), line: line, attrs: map[string]string{}}
			for _, a := range t.Attr {
				if a.Name.Space != "xmlns" {
					e.attrs[a.Name.Local] = a.Value
				}
			}
			parent := open[len(open)-1]
			parent.children = append(parent.children, e)
			open = append(open, e)
		}
	}
	switch len(document.children) {
	case 0:
		return nil, errorf(file, 1, "the file holds no XML element")
	case 1:
		return document.children[0], nil
	}
	return nil, errorf(file, document.children[1].line, "a second root element starts here; give it a file of its own")
}

func (e *element) all() []*element {
	if e == nil {
		return nil
	}
	return e.children
}

func (e *element) child(name string) *element {
	for _, c := range e.all() {
		if c.name == name {
			return c
		}
	}
	return nil
}

func (e *element) raw(name string) string {
	if e == nil {
		return ""
	}
	return e.attrs[name]
}

// text returns the first of the named properties that is not blank.
func (e *element) text(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(scalar(e.raw(name))); value != "" {
			return value
		}
	}
	return ""
}

func (e *element) has(name string) bool      { return e.text(name) != "" }
func (e *element) flag(name string) bool     { return strings.EqualFold(e.text(name), "true") }
func (e *element) list(name string) []string { return list(e.raw(name)) }

var (
	typePrefix  = regexp.MustCompile(`^\{(?:String|Long|Double|Decimal|Boolean|Date|Name|Path|URI)\}`)
	valueEscape = regexp.MustCompile(`\\(?:u[0-9a-fA-F]{4}|[\\,\[{0])`)
	listEntry   = regexp.MustCompile(`(?s)(?:\\.|[^,])+`)
	nameEscape  = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)
)

// scalar reads a FileVault value as one text.
func scalar(raw string) string { return unescape(typePrefix.ReplaceAllString(raw, "")) }

// list reads a FileVault value as a list, of one entry if it has no brackets.
// Blank entries are dropped.
func list(raw string) (entries []string) {
	raw = strings.TrimSpace(typePrefix.ReplaceAllString(raw, ""))
	parts := []string{raw}
	if strings.HasPrefix(raw, "[") && strings.HasSuffix(raw, "]") {
		parts = listEntry.FindAllString(raw[1:len(raw)-1], -1)
	}
	for _, part := range parts {
		part = strings.TrimSpace(unescape(part))
		if part != "" {
			entries = append(entries, part)
		}
	}
	return entries
}

// unescape leaves any other backslash, as in a regular expression typed by hand.
func unescape(raw string) string {
	return valueEscape.ReplaceAllStringFunc(raw, func(escape string) string {
		switch escape[1] {
		case '0':
			return ""
		case 'u':
			return character(escape[2:])
		}
		return escape[1:]
	})
}

func unescapeName(name string) string {
	return nameEscape.ReplaceAllStringFunc(name, func(escape string) string { return character(escape[2:6]) })
}

func character(hex string) string {
	code, _ := strconv.ParseUint(hex, 16, 16) // the patterns admit four hex digits only
	return string(rune(code))
}
