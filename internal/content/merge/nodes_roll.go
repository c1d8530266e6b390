package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// A stance is how a part of a copy takes its master's changes.
type stance int

const (
	following stance = iota // by a three-way merge
	cancelled               // not at all
	resumed                 // whole, as it may have missed any of them
)

// A nodeMerger holds one merge of an AEM page. It changes a clone of the copy's tree.
type nodeMerger struct {
	*merger
	// The old master as it is, then the merge's three pages.
	unlocalised, before, after, own nodePage
	isLive                          bool
	target                          Target

	basePath   map[string]string        // of each of the new master's nodes that the old one has
	tree       map[string]*docview.Node // the clone's nodes, by the paths that they had
	formerPath map[*docview.Node]string

	frozen   map[*docview.Node]bool // it is in a subtree whose inheritance is cancelled
	paired   map[*docview.Node]bool // it stands for one of the new master's
	pruned   map[*docview.Node]bool // its inherited children that the master lacks are to go
	wordings map[nodeProperty][]wording
}

type nodeProperty struct {
	node *docview.Node
	name string
}

// A nodeMatch is a node of the merged page, with the paths of its counterparts in the old and the new master.
type nodeMatch struct {
	*docview.Node
	base, theirs      *docview.Node // base is nil if the master has added it
	basePath, newPath string
}

func (m *merger) mergeNodes(t Target) (Copy, error) {
	c := m.old
	base, theirs := c.Master, m.master
	t.Name = cmp.Or(t.Name, c.Page.Name)
	if !m.inParallel { // else all three are versions of the copy
		var err error
		if base, err = t.localiseNodes(base); err != nil {
			return c, err
		}
		if theirs, err = t.localiseNodes(theirs); err != nil {
			return c, err
		}
	}
	m.base, m.theirs, m.ours, m.lineage = &layout{Page: base}, &layout{Page: theirs}, &layout{Page: c.Page}, c.Lineage
	m.lineage.Notes, m.lineage.Removed, m.unwanted = slices.Clone(c.Lineage.Notes), slices.Clone(c.Lineage.Removed), map[int]bool{}
	doc := c.Page.Nodes().Clone()
	n := &nodeMerger{
		merger: m, unlocalised: indexNodes(c.Master), before: indexNodes(base), after: indexNodes(theirs), own: indexNodes(c.Page),
		target: t, isLive: !m.inParallel && msm.IsLiveCopy(doc.Root), tree: nodesByPath(doc.Root), formerPath: pathsOf(doc.Root),
		frozen: map[*docview.Node]bool{}, paired: map[*docview.Node]bool{}, pruned: map[*docview.Node]bool{}, wordings: map[nodeProperty][]wording{},
	}
	n.pairMasters()
	m.segments = pairByProperty(n.before, n.after, func(path string) (string, bool) { was, ok := n.basePath[path]; return was, ok })
	m.decideOutcomes()
	n.freezeCancelled(doc.Root, t.suspends(c.Page))
	n.mergeNode(nodeMatch{Node: doc.Root, base: n.before.nodes[""], theirs: n.after.nodes[""]}, following)
	n.removeDropped(doc.Root)
	p, err := n.writeTree(doc)
	if err != nil {
		return c, err
	}
	m.noteLeftOut()
	m.lineage.Marked = n.movedMarks(doc.Root)
	return newCopy(m.master, p, m.lineage).clearIfCurrent(), nil
}

func pathsOf(root *docview.Node) map[*docview.Node]string {
	paths := map[*docview.Node]string{}
	for path, n := range root.All() {
		paths[n] = path
	}
	return paths
}

// generatedName matches a name that AEM has made unique, as in text_1679842506.
var generatedName = lazy.Regexp(`\d{6}`)

// identitiesOf returns what a component is known by in another place.
func identitiesOf(n *docview.Node) (identities []string) {
	if !msm.IsComponent(n) {
		return nil
	}
	if generatedName().MatchString(n.Name) {
		identities = append(identities, n.Name+" "+n.Text(msm.ResourceType))
	}
	return append(identities, fmt.Sprint(msm.ContentOf(n)))
}

// pairMasters finds each of the new master's nodes in the old one: in its place, or else where it was moved from.
func (m *nodeMerger) pairMasters() {
	gone := map[string][]string{}
	for path, n := range m.before.nodes[""].All() {
		if m.after.nodes[path] == nil {
			for _, identity := range identitiesOf(n) {
				gone[identity] = append(gone[identity], path)
			}
		}
	}
	m.basePath = map[string]string{"": ""}
	taken := map[string]bool{"": true}
	take := func(path, was string) bool {
		isFree := m.before.nodes[was] != nil && !taken[was]
		if isFree {
			m.basePath[path], taken[was] = was, true
		}
		return isFree
	}
	for path, n := range m.after.nodes[""].All() {
		parent, name := splitPath(path)
		was, hasParent := m.basePath[parent]
		if path == "" || hasParent && take(path, docview.Join(was, name)) || len(gone) == 0 {
			continue
		}
		for _, identity := range identitiesOf(n) {
			if len(gone[identity]) == 1 && take(path, gone[identity][0]) {
				break
			}
		}
	}
}

// isCancelled reports whether somebody has cancelled a node's inheritance. A mark of signoff's own is only for AEM.
func (m *nodeMerger) isCancelled(n *docview.Node) bool {
	path := m.formerPath[n]
	return !m.inParallel && (msm.IsCancelled(n) || msm.IsGhost(n) && !msm.IsGhost(m.before.nodes[path])) && !m.lineage.Marked.hasNode(path)
}

// freezeCancelled finds the subtrees that stay as they are.
func (m *nodeMerger) freezeCancelled(n *docview.Node, isFrozen bool) {
	isFrozen = isFrozen || slices.Contains(m.target.Excluded, m.formerPath[n])
	isFrozen = isFrozen && !m.inParallel || m.isCancelled(n) && (msm.IsCancelledForChildren(n) || msm.IsGhost(n))
	if isFrozen {
		m.frozen[n] = true
		for _, p := range n.Properties {
			m.freezeText(n, p.Name)
		}
	}
	for _, child := range n.Children {
		m.freezeCancelled(child, isFrozen)
	}
}

// mergeNode merges a node and all below it. above is the stance that its parent gives its children.
func (m *nodeMerger) mergeNode(n nodeMatch, above stance) {
	m.paired[n.Node] = true
	path, existed := m.formerPath[n.Node]
	if m.frozen[n.Node] {
		m.passOverTree(n)
		return
	}
	if msm.IsGhost(n.Node) && m.lineage.Marked.hasNode(path) {
		return
	}
	own, below := above, above
	switch {
	case !existed:
	case m.lineage.Resumed.has(Mark{Node: path, Kind: onSubtree}):
		own, below = resumed, resumed
	case m.lineage.Resumed.has(Mark{Node: path, Kind: onNode}):
		own = resumed
	}
	if existed && m.isCancelled(n.Node) {
		own = cancelled
	}
	m.mergeProperties(n, own)
	m.pruned[n.Node] = below == resumed
	m.orderChildren(n, m.mergeChildren(n, below), own)
}

// passOverTree notes that the copy wants no text at or below one of the master's nodes.
func (m *nodeMerger) passOverTree(n nodeMatch) {
	for below, theirs := range n.theirs.All() {
		for _, p := range theirs.Properties {
			m.passOver(propertyKey{joinPaths(n.newPath, below), p.Name})
		}
	}
}

func joinPaths(path, below string) string {
	if below == "" {
		return path
	}
	return docview.Join(path, below)
}

// mergeChildren returns the node's children that stand for the new master's, in its order.
func (m *nodeMerger) mergeChildren(parent nodeMatch, how stance) (merged []nodeMatch) {
	own := msm.ByName(parent.Node)
	for _, theirs := range parent.theirs.Children {
		child := nodeMatch{theirs: theirs, newPath: docview.Join(parent.newPath, theirs.Name)}
		if was, ok := m.basePath[child.newPath]; ok {
			child.base, child.basePath, child.Node = m.before.nodes[was], was, m.tree[was]
		}
		how := how
		switch {
		case slices.Contains(m.target.Excluded, child.newPath) && (child.Node == nil || child.Node != own[theirs.Name]):
			m.passOverTree(child)
			continue
		case child.Node != nil && m.frozen[m.tree[parentPath(child.basePath)]]: // it cannot leave its place
			child.base, child.Node, how = nil, nil, resumed
		case child.Node == nil && child.base != nil && m.comesBack(child.basePath, how):
			child.base, how = nil, resumed
		case child.Node == nil && child.base != nil:
			continue
		}
		if namesake := own[theirs.Name]; namesake == nil || namesake != child.Node {
			child.Node = m.placeChild(parent.Node, child, namesake, own)
		}
		m.mergeNode(child, how)
		merged = append(merged, child)
	}
	return merged
}

// comesBack reports whether a node that the copy lacks is to be made again.
func (m *nodeMerger) comesBack(path string, how stance) bool {
	isDeleted := slices.ContainsFunc(m.lineage.Marked, func(mark Mark) bool { return mark.Missing == path })
	return !isDeleted && (how == resumed || m.lineage.Resumed.has(Mark{Node: path, Kind: onSubtree}))
}

// placeChild gives parent a node that the master has added or moved there, and returns it.
// A component of the copy's own that has the name gets another, as in AEM.
func (m *nodeMerger) placeChild(parent *docview.Node, child nodeMatch, namesake *docview.Node, siblings map[string]*docview.Node) *docview.Node {
	n, isInherited := child.Node, m.isLive && msm.IsInContent(child.newPath) && !child.theirs.IsPlaceholder()
	if n == nil && namesake != nil && m.isSameAddition(namesake, child.theirs) {
		if isInherited && !m.frozen[namesake] {
			msm.SetInherited(namesake, true)
		}
		return namesake
	}
	if namesake != nil {
		name, wanted := namesake.Name, msm.ByName(m.after.nodes[parentPath(child.newPath)])
		for siblings[name] != nil || wanted[name] != nil {
			name += "_msm_moved"
		}
		rename(namesake, name)
		siblings[name] = namesake
	}
	if n == nil {
		n = child.theirs.Clone()
		n.Children = nil
		if isInherited {
			msm.SetInherited(n, true)
		}
	} else {
		from := m.tree[parentPath(child.basePath)]
		from.Children = slices.DeleteFunc(from.Children, func(other *docview.Node) bool { return other == n })
		rename(n, child.theirs.Name)
	}
	parent.Children, siblings[n.Name] = append(parent.Children, n), n
	return n
}

func parentPath(path string) string {
	parent, _ := splitPath(path)
	return parent
}

// rename also has the node laid out anew, for its place.
func rename(n *docview.Node, name string) {
	*n = docview.Node{Name: name, Properties: n.Properties, Children: n.Children}
}

// isSameAddition reports whether a node of the copy is the one that the master has now added under the same name.
func (m *nodeMerger) isSameAddition(own, theirs *docview.Node) bool {
	switch {
	case m.inParallel || !msm.IsComponent(own) || !msm.IsComponent(theirs):
		return true
	case own.Text(msm.ResourceType) != theirs.Text(msm.ResourceType):
		return false
	case generatedName().MatchString(own.Name) || msm.ContentOf(own) == msm.ContentOf(theirs):
		return true
	}
	isPersons := func(i int) bool { return m.old.Lineage.Segments[i].Wording == Person }
	for _, n := range own.All() {
		if slices.ContainsFunc(m.segmentsOf(n), isPersons) {
			return false
		}
	}
	return !m.isLive || msm.IsInherited(own)
}

// segmentsOf returns the copy's segments in a node's own properties.
func (m *nodeMerger) segmentsOf(n *docview.Node) (segments []int) {
	for _, p := range n.Properties {
		segments = append(segments, m.ownSegments(n, p.Name)...)
	}
	return segments
}

func (m *nodeMerger) ownSegments(n *docview.Node, name string) []int {
	if path, existed := m.formerPath[n]; existed {
		return m.own.segments[propertyKey{path, name}]
	}
	return nil
}

// orderChildren puts the children in the master's order, unless the copy has one of its own.
// Each child that only the other order has follows its predecessor there.
func (m *nodeMerger) orderChildren(parent nodeMatch, merged []nodeMatch, how stance) {
	path, existed := m.formerPath[parent.Node]
	theirs := lists.Map(merged, func(child nodeMatch) *docview.Node { return child.Node })
	isThere := setOf(parent.Children)
	inOrderOf := func(p nodePage, path string) []*docview.Node {
		all := lists.Map(p.nodes[path].Children, func(child *docview.Node) *docview.Node { return m.tree[docview.Join(path, child.Name)] })
		return lists.Filter(all, func(child *docview.Node) bool { return isThere[child] })
	}
	var ours, base []*docview.Node
	if existed {
		ours = inOrderOf(m.own, path)
	}
	if parent.base != nil {
		base = inOrderOf(m.before, parent.basePath)
	}
	isReordered := !isInSameOrder(ours, base) && !isInSameOrder(ours, theirs)
	if how != cancelled && !isReordered || how == resumed && !m.lineage.Marked.hasNode(path) {
		parent.Children = weave(theirs, ours)
		return
	}
	parent.Children = weave(ours, theirs)
	if how != cancelled && !isInSameOrder(base, theirs) {
		m.lineage.addNote(Note{Cause: BothMoved, Name: parent.newPath, Now: "a part of " + nodeLabel(parent.newPath)})
	}
}

// isInSameOrder reports whether the items that two lists share are in the same order in both.
func isInSameOrder[T comparable](a, b []T) bool {
	inA, inB := setOf(a), setOf(b)
	return slices.Equal(lists.Filter(a, func(x T) bool { return inB[x] }), lists.Filter(b, func(x T) bool { return inA[x] }))
}

func setOf[T comparable](items []T) map[T]bool {
	has := make(map[T]bool, len(items))
	for _, item := range items {
		has[item] = true
	}
	return has
}

// weave returns the nodes of first in their order, with each that only second has after its predecessor there.
func weave(first, second []*docview.Node) []*docview.Node {
	inFirst, after := setOf(first), map[*docview.Node][]*docview.Node{}
	var last *docview.Node
	for _, n := range second {
		if inFirst[n] {
			last = n
		} else {
			after[last] = append(after[last], n)
		}
	}
	woven := after[nil]
	for _, n := range first {
		woven = append(append(woven, n), after[n]...)
	}
	return woven
}

// nodeLabel names a node in a note.
func nodeLabel(path string) string {
	if _, name := splitPath(path); name != "" {
		return name
	}
	return "the page"
}

// movedMarks returns signoff's marks with the paths that their nodes have now.
func (m *nodeMerger) movedMarks(root *docview.Node) Marks {
	paths := pathsOf(root)
	var moved func(path string) string
	moved = func(path string) string {
		if now, ok := paths[m.tree[path]]; ok || path == "" {
			return now
		}
		parent, name := splitPath(path)
		return docview.Join(moved(parent), name)
	}
	return lists.Map(m.lineage.Marked, func(mark Mark) Mark {
		mark.Node, mark.Missing = moved(mark.Node), moved(mark.Missing)
		return mark
	})
}
