package xliff

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/xmlfile"
)

const maxNodes = 1_000_000

// node is an element, or text if it has no name.
type node struct {
	name     string
	text     string
	attrs    []xml.Attr
	children []*node
	line     int
}

// parseTree returns the root element. Every error starts with its line.
func parseTree(src []byte) (*node, error) {
	r, stack := xmlfile.NewReader(bytes.NewReader(src)), []*node{{}}
	for count := 0; ; count++ {
		token, err := r.Next()
		if errors.Is(err, io.EOF) {
			return rootOf(stack[0])
		} else if err != nil {
			return nil, err
		}
		line := r.Line
		if count > maxNodes {
			return nil, xmlfile.Fault(line, "the document has more than %d tags and texts; split it", maxNodes)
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
		}
	}
}

func rootOf(document *node) (*node, error) {
	switch {
	case len(document.children) == 0:
		return nil, xmlfile.Fault(1, "the file holds no XML; export it again as XLIFF 1.2 or 2.0")
	case len(document.children) > 1:
		return nil, xmlfile.Fault(document.children[1].line, "a second document starts here; give each a file of its own")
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
