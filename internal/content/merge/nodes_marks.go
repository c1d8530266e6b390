package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lists"
)

// AEM's rollout overwrites whatever a live copy has not marked as cancelled, so signoff marks each
// local edit. The lineage lists those marks. They are only for AEM: here the edit is merged as in any
// page, so that a reviewer still learns of a change to its source. Any other mark is obeyed.

// A Mark is a part of a live copy that does not follow its source.
type Mark struct {
	Kind     MarkKind `json:"kind"`
	Node     string   `json:"node"`
	Property string   `json:"property,omitempty"`
	// Missing is the node whose deletion the mark is for: Node itself, which is then a ghost, or one below it.
	Missing string `json:"missing,omitempty"`
	// Waits is set for a removed mark that takes effect only with the source's next change.
	Waits bool `json:"waits,omitempty"`
}

// A MarkKind says what a mark covers.
type MarkKind string

const (
	onProperty MarkKind = "property"
	onNode     MarkKind = "node" // its properties, and the order of its children
	onSubtree  MarkKind = "subtree"
	onAddition MarkKind = "addition" // a node of the copy's own, which is marked by having no live relationship
)

// Marks are never changed in place, since revisions share them.
type Marks []Mark

func (m Mark) isLike(other Mark) bool {
	return m.Kind == other.Kind && m.Node == other.Node && m.Property == other.Property
}

func (m Mark) cancelsNode(path string) bool {
	return m.Node == path && (m.Kind == onNode || m.Kind == onSubtree)
}

func (all Marks) has(mark Mark) bool { return slices.ContainsFunc(all, mark.isLike) }

func (all Marks) hasNode(path string) bool {
	return slices.ContainsFunc(all, func(m Mark) bool { return m.cancelsNode(path) })
}

func (all Marks) without(test func(Mark) bool) Marks {
	return lists.Filter(all, func(m Mark) bool { return !test(m) })
}

// marksIn returns the marks that a page has, but for its suspension.
func marksIn(p nodePage) (marks Marks) {
	for path, n := range p.nodes[""].All() {
		switch {
		case path == msm.Content:
		case msm.IsGhost(n) || msm.IsCancelledForChildren(n):
			marks = append(marks, Mark{Kind: onSubtree, Node: path})
		case msm.IsCancelled(n):
			marks = append(marks, Mark{Kind: onNode, Node: path})
		}
		for _, name := range msm.CancelledProperties(n) {
			marks = append(marks, Mark{Kind: onProperty, Node: path, Property: name})
		}
	}
	return marks
}

// listEdits returns a mark for each change between two versions of a page's content.
func listEdits(was, now nodePage) (edits Marks) {
	for path, n := range now.nodes[""].All() {
		old := was.nodes[path]
		switch {
		case !msm.IsInContent(path) || msm.IsGhost(n) || isOwnNode(path):
			continue
		case old == nil:
			edits = append(edits, Mark{Kind: onAddition, Node: path})
			continue
		}
		for _, name := range propertyNames(n, old) {
			if name != msm.Mixins && !msm.IsOwn(name) && !was.value(path, name).is(now.value(path, name)) {
				edits = append(edits, Mark{Kind: onProperty, Node: path, Property: name})
			}
		}
		// Cancelling the content itself would suspend the page.
		if path != msm.Content && !isInSameOrder(childNames(old), childNames(n)) {
			edits = append(edits, Mark{Kind: onNode, Node: path})
		}
		for _, child := range old.Children {
			missing := docview.Join(path, child.Name)
			if now.nodes[missing] == nil && !child.IsPlaceholder() && !msm.IsGhost(child) && !msm.IsOwn(child.Name) {
				edits = append(edits, Mark{Kind: onSubtree, Node: componentOf(was, missing), Missing: missing})
			}
		}
	}
	return edits
}

func isOwnNode(path string) bool {
	parent, name := splitPath(path)
	return path != "" && (msm.IsOwn(name) || isOwnNode(parent))
}

func childNames(n *docview.Node) []string {
	return lists.Map(n.Children, func(child *docview.Node) string { return child.Name })
}

// componentOf returns the path of the component that a node is, or is a part of. Where there is none, that is the node's own.
func componentOf(p nodePage, path string) string {
	for at := path; at != ""; at = parentPath(at) {
		if msm.IsComponent(p.nodes[at]) {
			return at
		}
	}
	return path
}

// withEdits returns the lineage of now with those edits to be marked that no mark of somebody else's covers.
func (l Lineage) withEdits(now nodePage, edits Marks) Lineage {
	if !msm.IsLiveCopy(now.nodes[""]) {
		return l
	}
	others := marksIn(now).without(func(m Mark) bool { return l.Marked.has(m) })
	isCovered := func(edit Mark) bool {
		for path := edit.Node; path != ""; path = parentPath(path) {
			if others.has(Mark{Kind: onSubtree, Node: path}) {
				return true
			}
		}
		return others.has(edit) || others.hasNode(edit.Node)
	}
	l.Marked = slices.Clip(l.Marked)
	known := setOf(l.Marked)
	for _, edit := range edits {
		if !known[edit] && (edit.Kind == onAddition || !isCovered(edit)) {
			l.Marked = append(l.Marked, edit)
		}
	}
	l.Resumed = l.Resumed.without(edits.has)
	return l
}

// followMarks returns the lineage of a saved page with its edits to be marked, and with the marks that it has removed to be resumed.
//
// A save may lack signoff's marks only because an editor has not read the file again. So they are put back
// if it has any other change, and otherwise resume nothing before the source next changes.
func followMarks(last, saved *page.Page, l Lineage) Lineage {
	if !areNodes(last, saved) {
		return l
	}
	was, now := indexNodes(last), indexNodes(saved)
	edits, has := listEdits(was, now), marksIn(now)
	for _, mark := range marksIn(was).without(has.has) {
		isDeleted := now.nodes[mark.Node] == nil && !msm.IsGhost(was.nodes[mark.Node])
		isRemoved := func(own Mark) bool { return own.isLike(mark) || mark.Kind != onProperty && own.cancelsNode(mark.Node) }
		mark.Waits = slices.ContainsFunc(l.Marked, isRemoved)
		if !isDeleted && !msm.IsOwn(mark.Property) && (!mark.Waits || len(edits) == 0) {
			l.Marked, l.Resumed = l.Marked.without(isRemoved), append(slices.Clip(l.Resumed), mark)
		}
	}
	return l.withEdits(now, edits)
}

// suspends reports whether no change of its master is to reach a copy.
func (t Target) suspends(p *page.Page) bool {
	return areNodes(p) && (t.Suspended || msm.IsSuspended(p.Nodes().Root))
}

// Resumes reports whether a copy is to take again what it had cancelled, even if its master is as it was.
func Resumes(c Copy, t Target) bool {
	return !t.suspends(c.Page) && slices.ContainsFunc(c.Lineage.Resumed, func(m Mark) bool { return !m.Waits })
}

// resumedAfter returns what is left to be resumed once a copy has been rolled out.
func resumedAfter(c Copy, t Target) Marks {
	whole := Mark{Kind: onSubtree}
	if !t.suspends(c.Page) {
		return nil
	}
	return append(c.Lineage.Resumed.without(whole.isLike), whole)
}

// MarkEdits returns the live copy that a step made of before, with the marks that keep AEM's rollout from
// undoing its edits, and without those of signoff's that are no longer needed. It leaves any other page as it is.
func MarkEdits(before *page.Page, c Copy, t Target) (Copy, error) {
	if !areNodes(before, c.Master, c.Page) || c.Lineage.Unaligned {
		return c, nil
	}
	own := indexNodes(c.Page)
	c.Lineage = c.Lineage.withEdits(own, listEdits(indexNodes(before), own))
	if len(c.Lineage.Marked) == 0 || !msm.IsLiveCopy(own.nodes[""]) {
		return c, nil
	}
	local, err := t.localiseNodes(c.Master)
	if err != nil {
		return c, err
	}
	source, doc := indexNodes(local), c.Page.Nodes().Clone()
	tree := nodesByPath(doc.Root)
	var needed Marks
	for _, mark := range c.Lineage.Marked {
		if mark.isNeeded(own, source) {
			needed = append(needed, mark)
		} else if n := tree[mark.Node]; n != nil {
			mark.erase(n)
		}
	}
	for _, mark := range needed {
		mark.write(tree, source)
	}
	c.Lineage.Marked = needed
	return c.withNodes(doc)
}

// isNeeded reports whether the copy differs from its source where the mark is.
func (m Mark) isNeeded(own, source nodePage) bool {
	n, theirs := own.nodes[m.Node], source.nodes[m.Node]
	switch m.Kind {
	case onAddition:
		return n != nil && theirs == nil
	case onSubtree:
		parent, missing := own.nodes[parentPath(m.Missing)], own.nodes[m.Missing]
		return source.nodes[m.Missing] != nil && parent != nil && !msm.IsGhost(parent) && (missing == nil || msm.IsGhost(missing))
	case onNode:
		return n != nil && theirs != nil && !isInSameOrder(childNames(n), childNames(theirs))
	}
	return n != nil && theirs != nil && !msm.IsGhost(n) && !saysSame(own, source, propertyKey{m.Node, m.Property})
}

func (m Mark) erase(n *docview.Node) {
	switch {
	case m.Kind == onProperty:
		msm.SetPropertyCancelled(n, m.Property, false)
	case m.Kind == onAddition: // the source has it too
		msm.SetInherited(n, true)
	case m.Node != m.Missing:
		msm.Resume(n)
	}
}

func (m Mark) write(tree map[string]*docview.Node, source nodePage) {
	n := tree[m.Node]
	switch {
	case m.Kind == onProperty:
		msm.SetPropertyCancelled(n, m.Property, true)
	case m.Kind == onAddition:
		msm.SetInherited(n, false)
	case n != nil:
		msm.Cancel(n, m.Kind == onSubtree)
	default:
		path, name := splitPath(m.Node)
		parent := tree[path]
		tree[m.Node] = msm.NewGhost(name)
		inOrder := lists.Map(source.nodes[path].Children, func(child *docview.Node) *docview.Node { return tree[docview.Join(path, child.Name)] })
		parent.Children = weave(parent.Children, lists.Filter(inOrder, func(child *docview.Node) bool { return child != nil }))
	}
}
