package xliff

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDepth = 100
	maxNodes = 1_000_000
)

// node is an element, or text if it has no name.
type node struct {
	name     string
	text     string
	attrs    []xml.Attr
	children []*node
	line     int
}

// fault returns an error on a line.
func fault(line int, format string, args ...any) error {
	return fmt.Errorf("%d: %s", line, fmt.Sprintf(format, args...))
}

// parseTree returns the root element. Every error starts with its line.
func parseTree(src []byte) (*node, error) {
	dec := xml.NewDecoder(transform.NewReader(bytes.NewReader(src), unicode.BOMOverride(encoding.Nop.NewDecoder())))
	dec.Entity = xml.HTMLEntity
	dec.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return r, nil // the byte order mark has settled it
		}
		return charset.NewReaderLabel(label, r)
	}
	stack := []*node{{}}
	for count := 0; ; count++ {
		line, _ := dec.InputPos()
		token, err := dec.Token()
		if err != nil {
			return endOfDocument(dec, stack[0], err)
		}
		if len(stack) > maxDepth {
			return nil, fault(line, "the document nests too deeply, past %d levels; export it again", maxDepth)
		}
		if count > maxNodes {
			return nil, fault(line, "the document has more than %d tags and texts; split it", maxNodes)
		}
		parent := stack[len(stack)-1]
		switch t := token.(type) {
		case xml.StartElement:
			n := &node{name: t.Name.Local, attrs: t.Attr, line: line}
			parent.children = append(parent.children, n)
			stack = append(stack, n)
		case xml.EndElement:
			stack = stack[:len(stack)-1]
		case xml.CharData:
			if len(stack) > 1 {
				parent.children = append(parent.children, &node{text: string(t)})
			}
		case xml.Directive:
			if bytes.Contains(t, []byte("ENTITY")) {
				return nil, fault(line, "the document defines entities, which are not read; export it without a DOCTYPE")
			}
		}
	}
}

func endOfDocument(dec *xml.Decoder, document *node, err error) (*node, error) {
	line, _ := dec.InputPos()
	cause := strings.TrimPrefix(err.Error(), "xml: ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		cause = syntax.Msg
	}
	switch {
	case strings.HasPrefix(cause, "unexpected EOF"):
		return nil, fault(line, "the document is cut off; copy it again")
	case !errors.Is(err, io.EOF):
		return nil, fault(line, "the document is not valid XML (%s); export it again", cause)
	case len(document.children) == 0:
		return nil, fault(1, "the file holds no XML; export it again as XLIFF 1.2 or 2.0")
	case len(document.children) > 1:
		return nil, fault(document.children[1].line, "a second document starts here; give each a file of its own")
	}
	return document.children[0], nil
}

func (n *node) attr(name string) string {
	for _, a := range n.attrs {
		if a.Name.Local == name && a.Name.Space == "" {
			return a.Value
		}
	}
	return ""
}

// all returns the elements with this name that are n's children, or are reached
// through the containers.
func (n *node) all(name string, containers ...string) (found []*node) {
	for _, child := range n.children {
		if child.name == name {
			found = append(found, child)
		} else if slices.Contains(containers, child.name) {
			found = append(found, child.all(name, containers...)...)
		}
	}
	return found
}

// firstNonBlank returns the first child with this name that has content, or an empty node.
func (n *node) firstNonBlank(name string) *node {
	for _, child := range n.all(name) {
		if !child.blank() {
			return child
		}
	}
	return &node{}
}

func (n *node) blank() bool {
	for _, child := range n.children {
		if child.name != "" || strings.TrimSpace(child.text) != "" {
			return false
		}
	}
	return true
}

// content returns the text directly in n.
func (n *node) content() string {
	var b strings.Builder
	for _, child := range n.children {
		b.WriteString(child.text)
	}
	return b.String()
}
