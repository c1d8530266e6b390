package docview

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
)

// NewDocument returns a file as FileVault starts one, with a root of that type.
func NewDocument(primaryType string) *Document {
	d := &Document{lineEnd: "\n", indent: "    ", trailer: "\n"}
	d.Root = &Node{Name: "jcr:root", before: `<?xml version="1.0" encoding="UTF-8"?>` + "\n"}
	d.Root.Set("jcr:primaryType", String(primaryType))
	return d
}

// Clone returns a document that can be changed without changing d.
func (d *Document) Clone() *Document {
	clone := *d
	clone.Root = d.Root.Clone()
	for _, n := range clone.Root.All() {
		if n.from == d {
			n.from = &clone
		}
		for i := range n.Properties {
			if n.Properties[i].from == d {
				n.Properties[i].from = &clone
			}
		}
	}
	return &clone
}

// Clone returns a copy of the node and of all below it.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Properties, clone.Children = slices.Clone(n.Properties), slices.Clone(n.Children)
	for i, child := range clone.Children {
		clone.Children[i] = child.Clone()
	}
	return &clone
}

// Set gives a property a value. One that has that value already keeps its bytes.
func (n *Node) Set(name string, v Value) {
	n.Put(Property{Name: name, Value: v, equals: `="`, raw: v.encode(false)})
}

// Put sets a property to that of another node, spelled as it is there. A new
// one goes where FileVault puts it: by name, those with a prefix first.
func (n *Node) Put(p Property) {
	if i := n.index(p.Name); i >= 0 {
		if own := &n.Properties[i]; !own.Equal(p.Value) {
			own.Value, own.Attribute, own.equals, own.raw = p.Value, p.Attribute, p.equals, p.raw
		}
		return
	}
	p.before, p.name, p.spaces = "", "", ""
	at := slices.IndexFunc(n.Properties, func(other Property) bool { return compareNames(other.Name, p.Name) > 0 })
	if at < 0 {
		at = len(n.Properties)
	}
	if len(n.Properties) == 1 && n.spaces == "" && n.Properties[0].before == " " {
		n.Properties[0].before = "" // only a property that is alone shares its node's line
	}
	n.Properties = slices.Insert(n.Properties, at, p)
}

func compareNames(a, b string) int {
	rank := func(name string) int { return -min(1, strings.Count(name, ":")) }
	return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(strings.ToLower(a), strings.ToLower(b)))
}

// Delete removes a property, if the node has it.
func (n *Node) Delete(name string) {
	if i := n.index(name); i >= 0 {
		n.spaces += n.Properties[i].spaces
		n.Properties = slices.Delete(n.Properties, i, i+1)
	}
}

// Bytes writes the document. What is new in it, or comes from another document, takes
// this one's line ends, indentation and prefixes, and a prefix that it lacks is declared.
func (d *Document) Bytes() []byte {
	w := &writer{doc: d, missing: map[string]string{}}
	w.node(d.Root, "")
	w.WriteString(d.trailer)
	var declarations []byte
	for _, prefix := range slices.Sorted(maps.Keys(w.missing)) {
		declarations = append(declarations, ` xmlns:`+prefix+`="`+Escape(w.missing[prefix], Place{})+`"`...)
	}
	return slices.Insert(w.Bytes(), w.rootNameEnd, declarations...)
}

type writer struct {
	bytes.Buffer
	doc         *Document
	missing     map[string]string // the address of each prefix to declare
	rootNameEnd int
}

func (w *writer) node(n *Node, indent string) {
	isRoot, isOwn := n == w.doc.Root, n.from == w.doc
	before, tag, inside, endTag := n.before, n.tag, n.inside, n.endTag
	if !isOwn {
		tag, inside, endTag = w.spell(n.Name, n.from), "", ""
	}
	if !isOwn && !isRoot {
		before = w.doc.lineEnd + indent
	}
	if endTag == "" && len(n.Children) > 0 {
		inside, endTag = w.doc.lineEnd+indent, "</"+tag+">"
	}
	w.WriteString(before + "<" + tag)
	if isRoot {
		w.rootNameEnd = w.Len()
	}
	w.properties(n, indent+w.doc.indent)
	if endTag == "" {
		w.WriteString("/>")
		return
	}
	w.WriteByte('>')
	for _, child := range n.Children {
		w.node(child, indent+w.doc.indent)
	}
	w.WriteString(inside + endTag)
}

func (w *writer) properties(n *Node, indent string) {
	isOwn := n.from == w.doc
	if isOwn {
		w.WriteString(n.spaces)
	}
	space := w.doc.lineEnd + indent // before a new property
	if len(n.Properties) == 1 && n != w.doc.Root {
		space = " "
	}
	for _, p := range n.Properties {
		if isOwn && p.before != "" {
			space = p.before
		}
	}
	for _, p := range n.Properties {
		before, name, spaces := cmp.Or(p.before, space), p.name, p.spaces
		if !isOwn {
			before, spaces = space, ""
		}
		if !isOwn || name == "" {
			name = w.spell(p.Name, p.from)
		}
		if p.Type == "Name" || p.Name == "jcr:primaryType" || p.Name == "jcr:mixinTypes" {
			w.needPrefixes(p)
		}
		w.WriteString(before + name + p.equals + p.raw + p.equals[len(p.equals)-1:] + spaces)
	}
	if isOwn {
		w.WriteString(n.tagTail)
	}
}

// needPrefixes declares those that a changed value uses, as in nt:unstructured.
func (w *writer) needPrefixes(p Property) {
	if p.from == w.doc {
		return
	}
	for _, name := range p.Items {
		w.spell(name, p.from)
	}
}

// spell returns a name as this document writes it, and sees that its prefix is declared.
func (w *writer) spell(name string, from *Document) string {
	prefix, local, qualified := strings.Cut(EscapeName(name), ":")
	if !qualified {
		return prefix
	}
	if written := w.doc.written[prefix]; written != "" {
		return written + ":" + local
	}
	address := usualSpaces[prefix]
	if from != nil {
		address = cmp.Or(from.spaces[prefix], address)
	}
	if address != "" {
		w.missing[prefix] = address
	}
	return prefix + ":" + local
}
