// Package docview reads and writes FileVault's Document View: the .content.xml
// files in which AEM keeps a tree of JCR nodes.
//
// A [Document] keeps every byte, so [Document.Bytes] gives back what [Parse] was
// given, apart from the nodes and properties that were changed. The package knows
// the notation only, and nothing of pages, workflows or packages.
package docview

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// FileName is the name of the file that describes the node of its folder.
const FileName = ".content.xml"

// A Document is a parsed file.
type Document struct {
	Root *Node

	spaces  map[string]string // the address of each prefix that is declared, by the prefix in names
	written map[string]string // how the root's declarations spell those prefixes
	lineEnd string
	indent  string // one level
	trailer string // what follows the root
}

// A Node is an element. The methods that only read may be called on a nil Node.
//
// Names are the repository's: without XML's escapes, and with the usual prefixes
// (jcr, cq, sling) whatever the file calls them. Offsets and lines are those of the
// parsed source, and do not follow changes.
type Node struct {
	Name string
	// Properties are in file order. Change them with Set, Put and Delete only.
	Properties []Property
	// Children may be changed freely, and may come from other documents.
	Children []*Node

	Line       int
	Start, End int // the whole element
	TagEnd     int // past its start tag

	from    *Document // nil if it was not parsed
	before  string    // the space and comments above it
	tag     string    // its name as written
	spaces  string    // the declarations that follow its name
	tagTail string    // the space before > or />
	inside  string    // what follows its last child
	endTag  string    // empty for <name/>
}

// A Property is an attribute.
type Property struct {
	Name string
	Value
	// Attribute is the value with XML's escapes read, and FileVault's not.
	Attribute string

	Line                 int
	Start, End           int // from its name to past its closing quote
	ValueStart, ValueEnd int // between its quotes

	from   *Document
	before string // the space before it
	name   string // as written
	equals string // through the opening quote
	raw    string
	spaces string // the declarations that follow it
}

// An Error is a fault in a file.
type Error struct {
	Line    int
	Message string // the cause, then the remedy
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Property returns the property of that name.
func (n *Node) Property(name string) (Property, bool) {
	if i := n.index(name); i >= 0 {
		return n.Properties[i], true
	}
	return Property{}, false
}

func (n *Node) index(name string) int {
	if n == nil {
		return -1
	}
	for i := range n.Properties {
		if n.Properties[i].Name == name {
			return i
		}
	}
	return -1
}

// Values returns the values of a property, or nil if there is none.
func (n *Node) Values(name string) []string {
	p, _ := n.Property(name)
	return p.Items
}

// Text returns a property's first value, or "".
func (n *Node) Text(name string) string {
	p, _ := n.Property(name)
	return p.Text()
}

// Flag reports whether a property is true, with or without its type.
func (n *Node) Flag(name string) bool { return strings.EqualFold(n.Text(name), "true") }

// PrimaryType returns the node's jcr:primaryType.
func (n *Node) PrimaryType() string { return n.Text("jcr:primaryType") }

// IsPlaceholder reports whether the element is empty, as in <magazine/>. It then
// gives only the order of a node that another file describes.
func (n *Node) IsPlaceholder() bool { return n != nil && len(n.Properties)+len(n.Children) == 0 }

// Find returns the node at a relative path such as "jcr:content/root", or nil. "" is n itself.
func (n *Node) Find(path string) *Node {
	for name := range strings.SplitSeq(path, "/") {
		if n == nil || name == "" {
			continue
		}
		i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Name == name })
		if i < 0 {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

// All yields n and every node below it in file order, each with its path from n. That of n is "".
func (n *Node) All() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if n != nil {
			n.walk("", yield)
		}
	}
}

func (n *Node) walk(path string, yield func(string, *Node) bool) bool {
	if !yield(path, n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(Join(path, child.Name), yield) {
			return false
		}
	}
	return true
}

// Join adds a name to a relative path, which may be "".
func Join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "/" + name
}
