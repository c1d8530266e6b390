package vault

import (
	"bytes"
	"errors"
	"path"
	"slices"

	"github.com/signoff/signoff/internal/text/docview"
)

// A graft makes a package's node file into what the site is to have. It starts from the
// package's bytes, puts back what the filters leave to the site, and drops what they exclude.
type graft struct {
	filters filterSet
	top     string // the file's node
	// hasChild reports whether the site has a file for a node below top.
	hasChild func(node string) bool
	err      error // the first
}

// bytes returns the result for the file src, given the site's own, which may be nil.
func (g *graft) bytes(src, held []byte) ([]byte, error) {
	doc, err := docview.Parse(src)
	if err != nil {
		return nil, err
	}
	var own *docview.Node
	if heldDoc, err := docview.Parse(held); err == nil && !isBare(heldDoc.Root) {
		own = heldDoc.Root
	}
	if g.firstMode(g.top, doc.Root) == "" { // an ancestor comes whole, or not at all
		return src, g.err
	}
	g.node(g.top, doc.Root, own)
	grafted := doc.Bytes()
	if own != nil && !bytes.Equal(grafted, src) && isSameNode(doc.Root, own) {
		return held, g.err
	}
	return grafted, g.err
}

func (g *graft) mode(node string) Mode {
	mode, err := g.filters.mode(node)
	g.err = errors.Join(g.err, err)
	if g.err != nil {
		g.filters = nil // a slow pattern is tried only once
	}
	return mode
}

// firstMode returns the mode of the first node in a tree that a filter takes in, or "".
func (g *graft) firstMode(node string, n *docview.Node) Mode {
	for rel, below := range n.All() {
		if below.IsPlaceholder() {
			continue
		}
		if mode := g.mode(path.Join(node, rel)); mode != "" {
			return mode
		}
	}
	return ""
}

// node changes next, which is the package's. own is the site's, or nil.
func (g *graft) node(at string, next, own *docview.Node) {
	mode := g.mode(at)
	g.properties(at, mode, next, own)
	var owned []*docview.Node
	if own != nil {
		owned = own.Children
	}
	byName := make(map[string]*docview.Node, len(owned))
	for _, child := range owned {
		byName[child.Name] = child
	}
	var packed []*docview.Node
	for _, child := range next.Children {
		if kept := g.child(path.Join(at, child.Name), child, byName[child.Name]); kept != nil {
			packed = append(packed, kept)
			byName[child.Name] = kept
		}
	}
	isPacked := namesOf(packed)
	var staying []*docview.Node
	for _, child := range owned {
		if isPacked[child.Name] || g.stays(path.Join(at, child.Name), child) {
			staying = append(staying, byName[child.Name])
		}
	}
	if mode.keeps() || mode == "" && at != g.top {
		next.Children = weave(staying, packed)
	} else {
		next.Children = weave(packed, staying)
	}
}

// child returns what takes the place of one of the package's nodes, or nil.
func (g *graft) child(at string, next, own *docview.Node) *docview.Node {
	switch {
	case next.IsPlaceholder() && (own == nil || own.IsPlaceholder()):
		return next
	case next.IsPlaceholder(), g.firstMode(at, next) == "":
		return own
	case own.IsPlaceholder():
		own = nil
	}
	g.node(at, next, own)
	return next
}

// stays reports whether a node that only the site has is kept. A page and its content always are, since an install deletes none.
func (g *graft) stays(at string, own *docview.Node) bool {
	if own.IsPlaceholder() {
		return g.mode(at) != ReplaceMode && g.hasChild(at)
	}
	return g.mode(at) != ReplaceMode || own.PrimaryType() == pageType || at == path.Join(g.top, contentNode)
}

func (g *graft) properties(at string, mode Mode, next, own *docview.Node) {
	isTaken := func(name string) bool {
		if mode == "" {
			return own == nil
		}
		excluded, err := g.filters.excludesProperty(path.Join(at, name))
		if err != nil {
			g.err, g.filters = err, nil
		}
		return !excluded || own == nil && name == "jcr:primaryType"
	}
	for _, p := range slices.Clone(next.Properties) {
		if _, owned := own.Property(p.Name); !owned && !isTaken(p.Name) {
			next.Delete(p.Name)
		}
	}
	if own == nil {
		return
	}
	for _, p := range own.Properties {
		if _, packed := next.Property(p.Name); mode.keeps() || mode == updateMode && !packed || !isTaken(p.Name) {
			next.Put(p)
		}
	}
}

func namesOf(nodes []*docview.Node) map[string]bool {
	names := make(map[string]bool, len(nodes))
	for _, n := range nodes {
		names[n.Name] = true
	}
	return names
}

// weave returns base with each of the others that it lacks, after the node that precedes it among the others.
func weave(base, others []*docview.Node) []*docview.Node {
	inBase, after, last := namesOf(base), map[string][]*docview.Node{}, ""
	for _, n := range others {
		if inBase[n.Name] {
			last = n.Name
		} else {
			after[last] = append(after[last], n)
		}
	}
	woven := after[""]
	for _, n := range base {
		woven = append(append(woven, n), after[n.Name]...)
	}
	return woven
}

func isSameNode(a, b *docview.Node) bool {
	differs := func(p docview.Property) bool {
		other, ok := b.Property(p.Name)
		return !ok || !other.Equal(p.Value)
	}
	return a.Name == b.Name && len(a.Properties) == len(b.Properties) && !slices.ContainsFunc(a.Properties, differs) &&
		slices.EqualFunc(a.Children, b.Children, isSameNode)
}
