package msm

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Digest stands for a tree of nodes, however its file spells it. The name of its top node is no part of it.
type Digest [sha256.Size]byte

// StateOf returns the digest of all but a tree's bookkeeping.
func StateOf(n *docview.Node) Digest { return digest(n, page.IsBookkeeping, page.IsBookkeepingMixin) }

// ContentOf returns the digest of what a tree's copies would inherit.
func ContentOf(n *docview.Node) Digest { return digest(n, IsOwn, page.IsOwnMixin) }

func digest(n *docview.Node, skips, skipsMixin func(string) bool) Digest {
	hash := sha256.New()
	var write func(w io.Writer, n *docview.Node)
	write = func(w io.Writer, n *docview.Node) {
		var lines []string
		for _, p := range n.Properties {
			if p.IsString() {
				p.Type = ""
			}
			if p.Name != Mixins && !skips(p.Name) {
				lines = append(lines, fmt.Sprintf("%q%s%t%q", p.Name, p.Type, p.List, p.Items))
			}
		}
		lines = append(lines, slices.DeleteFunc(slices.Clone(n.Values(Mixins)), skipsMixin)...)
		slices.Sort(lines)
		for _, line := range lines {
			_, _ = io.WriteString(w, line+"\n") // a hash never fails
		}
		for _, child := range n.Children {
			if !skips(child.Name) {
				_, _ = io.WriteString(w, "<"+child.Name+"\n")
				write(w, child)
				_, _ = io.WriteString(w, ">\n")
			}
		}
	}
	write(hash, n)
	return Digest(hash.Sum(nil))
}

// Conform makes a tree say what another does, and leaves it its bookkeeping and its spelling.
func Conform(n, to *docview.Node) {
	for _, p := range slices.Clone(n.Properties) {
		if _, stays := to.Property(p.Name); !stays && p.Name != Mixins && !page.IsBookkeeping(p.Name) {
			n.Delete(p.Name)
		}
	}
	for _, p := range to.Properties {
		if p.Name != Mixins && !page.IsBookkeeping(p.Name) {
			n.Put(p)
		}
	}
	for _, name := range slices.Concat(n.Values(Mixins), to.Values(Mixins)) {
		if !page.IsBookkeepingMixin(name) {
			SetMixin(n, name, hasMixin(to, name))
		}
	}
	own := ByName(n)
	n.Children = lists.Map(to.Children, func(child *docview.Node) *docview.Node {
		if own[child.Name] == nil || child.IsPlaceholder() != own[child.Name].IsPlaceholder() {
			return child.Clone()
		}
		Conform(own[child.Name], child)
		return own[child.Name]
	})
}

// ByName returns the children of a node, which may be nil.
func ByName(n *docview.Node) map[string]*docview.Node {
	if n == nil {
		return nil
	}
	children := make(map[string]*docview.Node, len(n.Children))
	for _, child := range n.Children {
		children[child.Name] = child
	}
	return children
}
