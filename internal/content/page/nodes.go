package page

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// A NodeKind says what one of AEM's .content.xml files describes.
type NodeKind string

// The kinds. Only the first two have text.
const (
	PageNode     NodeKind = "page" // experience fragments are pages too
	FragmentNode NodeKind = "content fragment"
	OtherNode    NodeKind = "other" // a folder, a tag, an asset, a workflow model
)

// KindOfNode returns the kind of a file with this root.
func KindOfNode(root *docview.Node) NodeKind {
	switch {
	case root.PrimaryType() == "cq:Page":
		return PageNode
	case root.PrimaryType() == "dam:Asset" && root.Find("jcr:content").Flag("contentFragment"):
		return FragmentNode
	}
	return OtherNode
}

// Nodes returns the tree of an AEM page, or nil for another format. Clone it to change it.
func (p *Page) Nodes() *docview.Document { return p.nodes }

// NodeKind returns what an AEM file describes, or "" for another format.
func (p *Page) NodeKind() NodeKind {
	if p.nodes == nil {
		return ""
	}
	return KindOfNode(p.nodes.Root)
}

// SplitKey cuts the key of a block, a segment or a reference of an AEM page, such as
// "jcr:content/root/byline/occupations[1]". The segments of one rich text share a key.
// item is -1 outside a list, and property is "" for the block that stands for the node.
func SplitKey(key string) (node, property string, item int) {
	node, property = path.Split(key)
	item = -1
	if i := strings.LastIndexByte(property, '['); i >= 0 && strings.HasSuffix(property, "]") {
		if n, err := strconv.Atoi(property[i+1 : len(property)-1]); err == nil {
			property, item = property[:i], n
		}
	}
	return strings.TrimSuffix(node, "/"), property, item
}

// A Prominence says when a reviewer needs to see a block. Only AEM's pages have any but the zero one.
type Prominence uint8

// The prominences.
const (
	Always    Prominence = iota
	Component            // it names a component, or a fragment's field, above its text
	Setting              // when it has changed, or is not as in the master
	Aside                // only when it has changed: it is each copy's own
)

// PartLabel is the Label of the block for a node that is no component.
const PartLabel = "part"

// A nodeAt is a node with its place in the file.
type nodeAt struct {
	*docview.Node
	parent    *nodeAt
	path      string // from the file's root
	component string // the path of the nearest node with a resource type, which may be this one
	isFrame   bool   // that component only holds others, and so is not shown by itself
	values    map[string]*docview.Property
	isAside   bool // it is, or is below, a node that is each copy's own
	hasText   bool // its properties may be text
}

// text is [docview.Node.Text] in constant time. n may be nil.
func (n *nodeAt) text(name string) string {
	if n == nil || n.values[name] == nil {
		return ""
	}
	return n.values[name].Text()
}

func (n *nodeAt) resourceType() string { return n.text("sling:resourceType") }

func (r *reader) nodesPage() error {
	if err := r.checkConflicts(span{r.body, len(r.src)}, nil); err != nil {
		return err
	}
	document, err := docview.Parse(r.src)
	if fault, ok := errors.AsType[*docview.Error](err); ok {
		return &Error{File: r.page.Name, Line: fault.Line, Message: fault.Message}
	}
	r.page.nodes = document
	r.addNodeProperties(document.Root)
	r.addNode(&nodeAt{Node: document.Root})
	return nil
}

// addNodeProperties makes the page's properties of its content node's, as AEM does, and adds a fragment's fields.
func (r *reader) addNodeProperties(root *docview.Node) {
	r.page.lists = map[string]bool{}
	content := cmp.Or(root.Find("jcr:content"), root)
	for _, below := range []string{"", "metadata", "data", "data/master"} {
		n := content.Find(below)
		if n == nil {
			continue
		}
		for _, p := range n.Properties {
			key := docview.Join(below, p.Name)
			r.page.lists[strings.ToLower(key)] = p.List
			for _, item := range p.Items {
				r.page.add(key, item)
			}
		}
	}
}

func (r *reader) addNode(n *nodeAt) {
	if r.countPiece(n.Start, 0) != nil {
		return
	}
	n.values = make(map[string]*docview.Property, len(n.Properties))
	for i := range n.Properties {
		n.values[n.Properties[i].Name] = &n.Properties[i]
	}
	if n.resourceType() != "" {
		n.component = n.path
		n.isFrame = n.path != "jcr:content" && n.text("cq:panelTitle")+n.text("jcr:title") == "" && frames[path.Base(n.resourceType())]
	}
	if n.parent != nil && n.path != "jcr:content" {
		r.page.blocks = append(r.page.blocks, nodeBlock(n))
	}
	for _, p := range n.Properties {
		if r.countPiece(p.Start, 0) == nil && !IsBookkeeping(p.Name) && !IsInheritanceMark(p.Name) {
			r.addNodeProperty(n, p)
		}
	}
	for _, child := range n.Children {
		below := &nodeAt{Node: child, parent: n, path: docview.Join(n.path, child.Name), component: n.component, isFrame: n.isFrame}
		below.isAside = n.isAside || ownNodes[child.Name] || n.parent == nil && child.IsPlaceholder()
		below.hasText = !below.isAside && !settingNodes[child.Name] && (n.hasText || n.parent == nil && KindOfNode(n.Node) != OtherNode)
		r.addNode(below)
	}
}

// nodeBlock returns the block that stands for a node, so that it is seen to come, go or move.
func nodeBlock(n *nodeAt) Block {
	b := Block{Start: n.Start, End: n.Start + len("<"), Segment: -1, Kind: Property, Key: n.path + "/", Label: PartLabel, Value: n.Name, Prominence: Setting}
	switch {
	case n.parent.parent == nil && n.IsPlaceholder():
		b.Label, b.Prominence = "child page", Aside
	case n.isAside:
		b.Prominence = Aside
	case n.parent.path == "jcr:content/data":
		b.Label, b.Value, b.Prominence = "variation", n.Name+" variation", Component
	case n.resourceType() != "":
		b.Label, b.Value = "component", componentName(n.resourceType())
		if !n.isFrame {
			b.Prominence = Component
		}
		if b.Value == "container" && n.text("cq:panelTitle") != "" {
			b.Value = "panel"
		}
		if b.Value == "ghost" {
			b.Value = "deleted here"
		}
	}
	return b
}

func (r *reader) addNodeProperty(n *nodeAt, p docview.Property) {
	b := Block{
		Start: p.Start, End: p.End, Segment: -1, Kind: Property, Key: docview.Join(n.path, p.Name),
		Label: propertyLabel(n, p.Name), Value: strings.Join(p.Items, ", "), Prominence: Setting, typed: strings.Join(p.Items, "\n"),
	}
	switch {
	case p.Name == "jcr:primaryType" && b.Value == "nt:unstructured":
		return
	case p.Name == "jcr:mixinTypes":
		b.Value = strings.Join(lists.Filter(p.Items, isShownMixin), ", ")
		if b.Value == "" && slices.Contains(p.Items, "cq:LiveSyncCancelled") {
			b.Label, b.Value, b.Prominence = "inheritance", "cancelled", Aside
		}
		if b.Value == "" {
			return
		}
	case n.isAside || ownProperties[p.Name] || isFlattenedFragment(n, p.Name):
		b.Prominence = Aside
	case r.isNodeLanguage(n, p):
		b.Prominence = Aside
		at := p.Offsets()[0]
		r.page.languages = append(r.page.languages, slot{span{at[0], at[len(at)-1]}, form{syntax: nodeValue}})
	case r.isNodeText(n, p) && r.addNodeText(n, p, b):
		return
	case r.addNodeReferences(n, p, b.Key) || isContent(n, p):
		b.Prominence = Always
	}
	r.page.blocks = append(r.page.blocks, b)
}

// addNodeText adds each value of a property as prose, and reports whether that made any block.
func (r *reader) addNodeText(n *nodeAt, p docview.Property, whole Block) bool {
	first, isRich := len(r.page.blocks), false
	for i, at := range p.Offsets() {
		text, key, from := p.Items[i], itemKey(whole.Key, p, i), len(r.page.blocks)
		if r.countPiece(at[0], 0) != nil {
			break
		}
		f := form{syntax: nodeValue, value: text, inNode: true, place: p.Place()}
		f.place.First = !p.List
		if isRichText(n, p.Name, text) {
			r.addRichText(text, at, key, f)
			isRich = true
			continue
		}
		r.addPlainText(text, at, key, f)
		for j := from; j < len(r.page.blocks); j++ {
			r.page.blocks[j].Label = whole.Label
		}
	}
	if len(r.page.blocks) == first {
		return false
	}
	if isRich && p.Name != "text" && p.Name != "jcr:description" { // which their component names well enough
		caption := Block{Start: p.Start, End: p.ValueStart, Segment: -1, Kind: Property, Key: whole.Key, Label: "field", Value: whole.Label, Prominence: Component}
		r.page.blocks = append(r.page.blocks, caption)
	}
	return true
}

func itemKey(key string, p docview.Property, i int) string {
	if p.List {
		return key + "[" + strconv.Itoa(i) + "]"
	}
	return key
}

// addPlainText adds a value as one segment. at has the offset in the file of each of its bytes.
func (r *reader) addPlainText(text string, at []int, key string, f form) {
	prose, from := fieldText(text), 0
	for _, c := range prose.codes() {
		for _, t := range c.targets() {
			if i := strings.Index(text[from:], t.url); i >= 0 && t.url != "" {
				from += i + len(t.url)
				r.addNodeReference(key, t.kind, t.url, span{at[from-len(t.url)], at[from]})
			}
		}
	}
	if prose.hasWords() {
		r.addSegment(Segment{Kind: Field, Key: key, Start: at[0], End: at[len(text)], Text: prose, form: f})
	} else if strings.TrimSpace(text) != "" {
		r.page.blocks = append(r.page.blocks, Block{Start: at[0], End: at[len(text)], Segment: -1, Kind: Verbatim, Key: key})
	}
}

// addRichText reads a value as a page of HTML, and moves what that has to its place in the file.
func (r *reader) addRichText(text string, at []int, key string, f form) {
	inner := newReader(r.page.Name, []byte(text), Options{Generator: r.page.opts.Generator, Keys: []string{}})
	inner.pieces, inner.reach, inner.tables.count = r.pieces, r.reach, r.tables.count
	h := htmlReader{reader: inner, clean: inner.src, outside: Segment{Kind: Paragraph}}
	h.read(inner.src)
	r.pieces, r.reach, r.tables.count = inner.pieces, inner.reach, inner.tables.count
	if fault, ok := errors.AsType[*Error](inner.err); ok {
		r.refuse(at[0], "%s", fault.Message)
	}
	moved := func(s Segment) Segment {
		s.form = form{syntax: htmlProse, inNode: true, place: f.place}
		s.form.place.First = f.place.First && s.Start == 0
		s.Key, s.Start, s.End = key, at[s.Start], at[s.End]
		return s
	}
	for _, s := range inner.page.Segments {
		r.page.Segments = append(r.page.Segments, moved(s))
	}
	for _, s := range inner.page.wordless {
		r.noteWordless(moved(s))
	}
	for _, b := range inner.page.blocks {
		if b.Kind == Property { // a <meta>, which is none of the page's
			b.Kind = Verbatim
		}
		if b.Segment < 0 && onlyLayoutTags().MatchString(text[b.Start:b.End]) {
			b.Prominence = Setting
		}
		b.Key, b.Start, b.End = key, at[b.Start], at[b.End]
		r.page.blocks = append(r.page.blocks, b)
	}
	for _, ref := range inner.page.references {
		r.addNodeReference(key, ref.Kind, ref.URL, span{at[ref.Start], at[ref.End]})
	}
	for _, mark := range inner.page.tableMarks {
		r.markTable(at[mark.start], mark.inside, mark.Place)
	}
	if inner.tables.depth > 0 {
		r.markTable(at[len(text)], false, Place{})
	}
}

// addNodeReferences adds the values of a property that are addresses, and reports whether a reader of the page would meet one.
func (r *reader) addNodeReferences(n *nodeAt, p docview.Property, key string) (isMet bool) {
	var offsets [][]int
	isAsset := r.page.opts.Rules.namesAsset(n, p.Name)
	for i, value := range p.Items {
		kind := nodeReferenceKind(p.Name, value, isAsset)
		if kind == "" {
			continue
		}
		if offsets == nil {
			offsets = p.Offsets()
		}
		r.addNodeReference(itemKey(key, p, i), kind, value, span{offsets[i][0], offsets[i][len(value)]})
		isMet = isMet || kind != Template
	}
	return isMet
}

func (r *reader) addNodeReference(key string, kind ReferenceKind, url string, at span) {
	if r.countPiece(at.start, 0) == nil {
		r.page.references = append(r.page.references, Reference{Kind: kind, URL: url, Key: key, Start: at.start, End: at.end})
	}
}
