package merge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// An AEM page is a tree of named nodes. So a copy needs no alignment, as its text pairs with its
// master's by path, and it is merged node by node. What becomes of each wording is decided as for any page.

// areNodes reports whether all of them are AEM pages. Any may be nil.
func areNodes(pages ...*page.Page) bool {
	return !slices.ContainsFunc(pages, func(p *page.Page) bool { return p == nil || p.Nodes() == nil })
}

// A propertyKey is a property, with the path of its node from the page's root.
type propertyKey struct{ node, name string }

func propertyOf(s page.Segment) propertyKey {
	node, name, _ := page.SplitKey(s.Key)
	return propertyKey{node, name}
}

// A nodePage is an AEM page with its nodes by path, and its segments by property.
type nodePage struct {
	*page.Page
	nodes    map[string]*docview.Node
	segments map[propertyKey][]int
}

func indexNodes(p *page.Page) nodePage {
	n := nodePage{p, nodesByPath(p.Nodes().Root), map[propertyKey][]int{}}
	for i, s := range p.Segments {
		key := propertyOf(s)
		n.segments[key] = append(n.segments[key], i)
	}
	return n
}

func nodesByPath(root *docview.Node) map[string]*docview.Node {
	nodes := map[string]*docview.Node{}
	for path, n := range root.All() {
		nodes[path] = n
	}
	return nodes
}

// splitPath returns the path of a node's parent, and its name.
func splitPath(path string) (parent, name string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}

func (p nodePage) property(key propertyKey) (docview.Property, bool) {
	return p.nodes[key.node].Property(key.name)
}

// itemBreak stands between the items of a list, where they are taken as one text.
const itemBreak = "\x00"

// frames returns what a property's value has around its segments, of which there is one fewer.
func (p nodePage) frames(key propertyKey) (frames []string) {
	property, _ := p.property(key)
	whole, offsets, at := strings.Join(property.Items, itemBreak), slices.Concat(property.Offsets()...), 0
	for _, i := range p.segments[key] {
		start, _ := slices.BinarySearch(offsets, p.Segments[i].Start)
		frames = append(frames, whole[at:start])
		at, _ = slices.BinarySearch(offsets, p.Segments[i].End)
	}
	return append(frames, whole[at:])
}

// joinFrames returns a value of the same type as like, with a text between each two frames.
func joinFrames(like docview.Value, frames, texts []string) docview.Value {
	var b strings.Builder
	for k, text := range texts {
		b.WriteString(frames[k] + text)
	}
	b.WriteString(frames[len(texts)])
	like.Items = []string{b.String()}
	if like.List {
		like.Items = strings.Split(b.String(), itemBreak)
	}
	return like
}

// segmentValue returns a segment as the repository holds it.
func segmentValue(p *page.Page, i int) string {
	return docview.Unescape(string(p.Source[p.Segments[i].Start:p.Segments[i].End]))
}

// saysSame reports whether a property is alike in two pages, however its text is escaped, or is in neither.
func saysSame(a, b nodePage, key propertyKey) bool {
	x, inA := a.property(key)
	y, inB := b.property(key)
	if inA != inB || x.Equal(y.Value) {
		return inA == inB
	}
	isSame := func(i, j int) bool { return spelling(a.Segments[i].Text) == spelling(b.Segments[j].Text) }
	return len(a.segments[key]) > 0 && slices.EqualFunc(a.segments[key], b.segments[key], isSame) && slices.Equal(a.frames(key), b.frames(key))
}

// pairByProperty pairs the segments of two versions of a page. pathInA gives the path that a node of b has in a, if it has one.
func pairByProperty(a, b nodePage, pathInA func(path string) (string, bool)) pairing {
	p := newPairing(len(a.Segments), len(b.Segments))
	for key, inB := range b.segments {
		if node, ok := pathInA(key.node); ok {
			pairParagraphs(p, a.Page, b.Page, a.segments[propertyKey{node, key.name}], inB)
		}
	}
	return p
}

func samePath(path string) (string, bool) { return path, true }

// pairParagraphs adds the pairs within one property.
func pairParagraphs(p pairing, a, b *page.Page, inA, inB []int) {
	if len(inA) == 1 && len(inB) == 1 {
		p.join(inA[0], inB[0])
		return
	}
	passagesOf := func(of *page.Page, numbers []int) *passages {
		return newPassages(lists.Map(numbers, func(i int) []page.Segment {
			s := of.Segments[i]
			s.Key = "" // which would pair a list's items by their positions
			return []page.Segment{s}
		}))
	}
	for k, l := range pairPassages(passagesOf(a, inA), passagesOf(b, inB)).to {
		if l != none {
			p.join(inA[k], inB[l])
		}
	}
}

// alignNodes is Align for an AEM page.
func alignNodes(master, p *page.Page) Copy {
	l := Lineage{Segments: slices.Repeat([]Origin{{From: Local, Wording: Adopted}}, len(p.Segments))}
	return bindNodes(newCopy(master, p, l))
}

// bindNodes gives each segment with no source the free one, if any, in the master's property of the same path.
func bindNodes(c Copy) Copy {
	if !areNodes(c.Master, c.Page) || c.Lineage.Unaligned {
		return c
	}
	origins := slices.Clone(c.Lineage.Segments)
	master, held := indexNodes(c.Master), holders(origins, len(c.Master.Segments))
	for key, own := range indexNodes(c.Page).segments {
		sources := master.segments[key]
		isBound := func(i int) bool { return origins[i].From != Local || origins[i].flagged() }
		if slices.ContainsFunc(own, isBound) || slices.ContainsFunc(sources, func(j int) bool { return held[j] != none }) {
			continue
		}
		pairs, isSure := pairTranslations(c.Master, c.Page, sources, own)
		for k, i := range own {
			if j := pairs[k]; j != none {
				origins[i].From, origins[i].Loose = j, !isSure && c.Master.Segments[j].Text.XML() != c.Page.Segments[i].Text.XML()
			}
		}
	}
	c.Lineage.Segments = origins
	return c
}

// pairTranslations returns the source of each of a property's segments. They are sure if they pair one for one.
func pairTranslations(master, p *page.Page, sources, own []int) (from []int, isSure bool) {
	isSame := func(k, l int) bool { return master.Segments[sources[k]].Text.XML() == p.Segments[own[l]].Text.XML() }
	pairs := newPairing(len(sources), len(own))
	pairs.anywhere(oneIf(isSame))
	pairs.between(func(k, l int) float64 {
		source, target := master.Segments[sources[k]], p.Segments[own[l]]
		if source.Kind != target.Kind && len(sources)+len(own) > 2 {
			return 0
		}
		x, y := float64(len(source.Text.Plain())+1), float64(len(target.Text.Plain())+1)
		return 1 + resemblance(source.Text, target.Text) + min(x, y)/max(x, y)
	})
	from = lists.Map(pairs.from, func(k int) int {
		if k == none {
			return none
		}
		return sources[k]
	})
	return from, len(own) == len(sources) && !slices.Contains(from, none)
}

// repeatsNodeSource reports whether a segment of an AEM page has its source's words. Whoever saved it, AEM's rollout will have put them there.
func (c Copy) repeatsNodeSource(i int) bool {
	from := c.Lineage.Segments[i].From
	return areNodes(c.Page) && from != Local && c.Page.Segments[i].Text.XML() == c.Master.Segments[from].Text.XML()
}

// localiseNodes is localise for an AEM page. The result has nothing that is the master's own.
func (t Target) localiseNodes(master *page.Page) (*page.Page, error) {
	doc := master.Nodes().Clone()
	msm.Localise(doc.Root, func(address string) string {
		if t.Relocate == nil {
			return address
		}
		return t.Relocate(master.Name, page.Pointer{Form: page.LinkPointer, Path: address}).Path
	}, t.Sync.Live)
	name := cmp.Or(t.Name, master.Name)
	p, err := reparse(name, doc.Bytes(), master)
	if err != nil {
		return nil, err
	}
	if src := p.Localised(t.Language, nil); !bytes.Equal(src, p.Source) {
		if p, err = reparse(name, src, master); err != nil {
			return nil, err
		}
	}
	if len(p.Segments) != len(master.Segments) {
		return nil, fmt.Errorf("%s would not read as %s does; see that the translation rules name no property that is a page's own", name, master.Name)
	}
	return p, nil
}

// newNodes is New for an AEM page.
func newNodes(master *page.Page, t Target) (Copy, error) {
	local, err := t.localiseNodes(master)
	if err != nil {
		return Copy{}, err
	}
	origins := make([]Origin, len(local.Segments))
	for i := range origins {
		origins[i] = untranslated(master, i)
	}
	doc := local.Nodes().Clone()
	msm.Establish(doc.Root, master.Nodes().Root, t.Language, t.Sync)
	c, err := newCopy(master, local, Lineage{Segments: origins}).withNodes(doc)
	if err != nil || len(t.Excluded) == 0 {
		return c, err
	}
	return c.withoutNodes(t.Excluded)
}

// withoutNodes returns the copy without the components at some paths, as if they had been deleted in it.
func (c Copy) withoutNodes(paths []string) (Copy, error) {
	doc := c.Page.Nodes().Clone()
	for _, path := range paths {
		if n := doc.Root.Find(path); n != nil && path != msm.Content {
			parent := doc.Root.Find(parentPath(path))
			parent.Children = slices.DeleteFunc(parent.Children, func(child *docview.Node) bool { return child == n })
		}
	}
	p, err := reparse(c.Page.Name, doc.Bytes(), c.Page)
	if err != nil {
		return c, err
	}
	return c.withSameText(p)
}

// withNodes returns the copy with another tree, which has the same text in each property, in any order.
func (c Copy) withNodes(doc *docview.Document) (Copy, error) {
	src := doc.Bytes()
	if bytes.Equal(src, c.Page.Source) {
		return c, nil
	}
	p, err := reparse(c.Page.Name, src, c.Page)
	if err != nil {
		return c, err
	}
	if len(p.Segments) != len(c.Page.Segments) {
		return c, errMisread
	}
	if c.Lineage.Segments == nil { // it is a master
		c.Page = p
		return c, nil
	}
	return c.withSameText(p)
}

// withSameText returns the copy with another page, each of whose properties has the text that it has in the copy.
func (c Copy) withSameText(p *page.Page) (Copy, error) {
	origins, was := make([]Origin, len(p.Segments)), indexNodes(c.Page).segments
	for key, now := range indexNodes(p).segments {
		if len(now) != len(was[key]) {
			return c, errMisread
		}
		for k, i := range now {
			origins[i] = c.Lineage.Segments[was[key][k]]
		}
	}
	c.Lineage.Segments = origins
	return c.withPage(p), nil
}

// DiffersInBookkeeping reports whether two versions of an AEM page differ at most in what
// AEM records by itself, and in how their files spell the rest. It is false for other formats.
func DiffersInBookkeeping(a, b *page.Page) bool {
	return areNodes(a, b) && msm.StateOf(a.Nodes().Root) == msm.StateOf(b.Nodes().Root)
}

// WithBookkeepingOf returns an AEM page as it is to be written over file: with that file's bookkeeping and spelling.
func WithBookkeepingOf(c Copy, file *page.Page) (Copy, error) {
	doc := file.Nodes().Clone()
	msm.Conform(doc.Root, c.Page.Nodes().Root)
	return c.withNodes(doc)
}

// WithIdentityOf returns a new copy with the identity and sync settings of the page that it replaces, if they are AEM pages.
func WithIdentityOf(c Copy, old *page.Page) (Copy, error) {
	if !areNodes(c.Page, old) {
		return c, nil
	}
	doc := c.Page.Nodes().Clone()
	msm.TakeIdentity(doc.Root, old.Nodes().Root)
	return c.withNodes(doc)
}
