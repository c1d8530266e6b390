package aem

import (
	"errors"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
)

// MaxSize is the largest file that is read, in bytes.
const MaxSize = docview.MaxSize

// An element is a JCR node as FileVault writes it. Names have no prefix. A
// nil element has no properties and no children.
type element struct {
	name     string
	line     int
	attrs    map[string]string
	children []*element
}

// parse forgives what FileVault would not, since models and launchers are also typed by hand.
func parse(file string, src []byte) (*element, error) {
	document, err := docview.ParseLoosely(src)
	if fault, ok := errors.AsType[*docview.Error](err); ok {
		return nil, errorf(file, fault.Line, "%s", fault.Message)
	}
	return newElement(document.Root), nil
}

func newElement(n *docview.Node) *element {
	e := &element{name: withoutPrefix(n.Name), line: n.Line, attrs: map[string]string{}}
	for _, p := range n.Properties {
		e.attrs[withoutPrefix(p.Name)] = p.Attribute
	}
	for _, child := range n.Children {
		e.children = append(e.children, newElement(child))
	}
	return e
}

func withoutPrefix(name string) string { return name[strings.IndexByte(name, ':')+1:] }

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
	typePrefix  = lazy.Regexp(`^\{(?:String|Long|Double|Decimal|Boolean|Date|Name|Path|URI)\}`)
	valueEscape = lazy.Regexp(`\\(?:u[0-9a-fA-F]{4}|[\\,\[{0])`)
	listEntry   = lazy.Regexp(`(?s)(?:\\.|[^,])+`)
)

// scalar reads a FileVault value as one text.
func scalar(raw string) string { return unescape(typePrefix().ReplaceAllString(raw, "")) }

// list reads a FileVault value as a list, of one entry if it has no brackets.
// Blank entries are dropped.
func list(raw string) (entries []string) {
	raw = strings.TrimSpace(typePrefix().ReplaceAllString(raw, ""))
	parts := []string{raw}
	if strings.HasPrefix(raw, "[") && strings.HasSuffix(raw, "]") {
		parts = listEntry().FindAllString(raw[1:len(raw)-1], -1)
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
	return valueEscape().ReplaceAllStringFunc(raw, func(escape string) string {
		switch escape[1] {
		case '0':
			return ""
		case 'u':
			code, _ := strconv.ParseUint(escape[2:], 16, 16) // the pattern admits four hex digits only
			return string(rune(code))
		}
		return escape[1:]
	})
}
