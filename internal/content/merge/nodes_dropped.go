package merge

import (
	"errors"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/msm"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
)

// removeDropped removes the nodes below n that the master has dropped, unless the copy has something of its own in them.
func (m *nodeMerger) removeDropped(n *docview.Node) {
	n.Children = slices.DeleteFunc(n.Children, func(child *docview.Node) bool {
		switch {
		case m.paired[child]:
			if !m.frozen[child] {
				m.removeDropped(child)
			}
			return false
		case m.before.nodes[m.formerPath[child]] != nil:
			return !m.keepOrphan(child)
		}
		return m.pruned[n] && m.wasMissedRemoval(child)
	})
}

// wasMissedRemoval reports whether a node that neither master has went while its inheritance was cancelled.
func (m *nodeMerger) wasMissedRemoval(n *docview.Node) bool {
	for _, below := range n.All() {
		isPersons := slices.ContainsFunc(m.segmentsOf(below), func(i int) bool { return m.old.Lineage.Segments[i].Wording == Person })
		if !below.IsPlaceholder() && !msm.IsInherited(below) || msm.IsCancelled(below) || isPersons {
			return false
		}
	}
	return !n.IsPlaceholder()
}

// keepOrphan reports whether a node that the master has dropped must stay, and makes it the copy's own if so.
func (m *nodeMerger) keepOrphan(n *docview.Node) bool {
	switch {
	case msm.IsGhost(n):
		return false
	case m.isCancelled(n):
		m.freezeCancelled(n, true)
		return true
	case m.frozen[n]:
		return true
	}
	path := m.formerPath[n]
	hasWording := slices.ContainsFunc(m.segmentsOf(n), func(i int) bool { return !m.outcomes[i].dropped })
	setting, hasSetting := m.findOwnSetting(n)
	isEdited := hasWording || hasSetting
	var own []string
	kept := lists.Filter(n.Children, func(child *docview.Node) bool {
		if m.before.nodes[m.formerPath[child]] != nil {
			return m.keepOrphan(child)
		}
		if !msm.IsOwn(child.Name) {
			own = append(own, child.Name)
		}
		return !msm.IsOwn(child.Name)
	})
	if !isEdited && len(kept) == 0 {
		return false
	}
	// A component stays whole, with its links and its layout. A container keeps only what is the copy's.
	isKept := setOf(kept)
	n.Children = slices.DeleteFunc(n.Children, func(child *docview.Node) bool {
		return !isKept[child] && msm.IsComponent(child)
	})
	for _, below := range n.All() {
		if m.isLive && !m.frozen[below] {
			msm.SetInherited(below, false)
		}
	}
	if hasSetting {
		own = append(own, setting)
	}
	if len(own) > 0 {
		m.lineage.addNote(Note{Cause: BothChanged, Name: path, Was: nodeLabel(path), Own: own[0]})
	}
	return true
}

// withoutText is without for an AEM page. The last of a person's text in a component that the master has dropped takes that with it.
func (c Copy) withoutText(segment int) (Copy, error) {
	own, master, doc := indexNodes(c.Page), indexNodes(c.Master), c.Page.Nodes().Clone()
	key := propertyOf(c.Page.Segments[segment])
	gone := ""
	for path := key.node; master.nodes[path] == nil && c.holdsOnlyOrphans(own, path, segment); path = parentPath(path) {
		gone = path
	}
	n, siblings := doc.Root.Find(key.node), own.segments[key]
	switch {
	case gone != "":
		parent, name := splitPath(gone)
		n = doc.Root.Find(parent)
		n.Children = slices.DeleteFunc(n.Children, func(child *docview.Node) bool { return child.Name == name })
	case len(siblings) == 1:
		n.Delete(key.name)
	default:
		k, frames := slices.Index(siblings, segment), own.frames(key)
		texts := lists.Map(siblings, func(i int) string { return segmentValue(c.Page, i) })
		property, _ := own.property(key)
		n.Set(key.name, joinFrames(property.Value, slices.Replace(frames, k, k+2, closeGap(frames[k], frames[k+1])), slices.Delete(texts, k, k+1)))
	}
	p, err := reparse(c.Page.Name, doc.Bytes(), c.Page)
	var origins []Origin
	for i, s := range c.Page.Segments {
		if i != segment && (gone == "" || !strings.HasPrefix(s.Key, gone+"/")) {
			origins = append(origins, c.Lineage.Segments[i])
		}
	}
	if err != nil || len(origins) != len(p.Segments) {
		return c, errors.New("this text cannot be removed on its own; edit the whole page")
	}
	c.Lineage.Segments = origins
	return c.withPage(p), nil
}

// holdsOnlyOrphans reports whether a subtree has nothing worth keeping but one segment.
func (c Copy) holdsOnlyOrphans(own nodePage, path string, segment int) bool {
	for i, o := range c.Lineage.Segments {
		if i != segment && strings.HasPrefix(own.Segments[i].Key, path+"/") && (o.Outdated == nil || o.Wording == Person) {
			return false
		}
	}
	return !slices.ContainsFunc(c.Lineage.Notes, func(n Note) bool { return strings.HasPrefix(n.Name+"/", path+"/") })
}

var (
	lastOpening  = lazy.Regexp(`<(\w+)[^<>]*>\s*$`)
	firstClosing = lazy.Regexp(`^\s*</(\w+)\s*>\s*`)
)

// closeGap joins what was around a text, without the elements or the list's item that it leaves empty.
func closeGap(before, after string) string {
	for {
		opening, closing := lastOpening().FindStringSubmatch(before), firstClosing().FindStringSubmatch(after)
		if opening == nil || closing == nil || opening[1] != closing[1] || opening[1] == "td" || opening[1] == "th" {
			break
		}
		before, after = strings.TrimSuffix(before, opening[0]), after[len(closing[0]):]
	}
	if rest, ok := strings.CutPrefix(after, itemBreak); ok {
		return before + rest
	}
	return strings.TrimSuffix(before, itemBreak) + after
}
