package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// An AEM page is a tree of nodes, whose properties are in the order of their names. This file
// puts them in reading order, and keeps all but its text and its changes out of the reviewer's way.

// readingRanks order the properties of one node. Any other text comes after these, and then the rest.
var readingRanks = map[string]int{
	"": 1, "cq:panelTitle": 2, "pretitle": 3, "jcr:title": 4, "title": 4, "heading": 4, "headline": 4, "name": 4, "firstName": 4, "lastName": 4,
	"pageTitle": 5, "navTitle": 5, "subtitle": 5, "fileReference": 6, "jcr:description": 7, "description": 7, "text": 7,
}

func (p *piece) node() string {
	node, _, _ := page.SplitKey(p.Key)
	return node
}

// isNode reports whether the piece stands for a node of an AEM page.
func (p *piece) isNode() bool { return p.page.Nodes() != nil && strings.HasSuffix(p.Key, "/") }

func (p *piece) isAside() bool { return p != nil && p.Prominence == page.Aside }

// readingRank puts rich text that has a caption last, so that nothing else stands below that.
func (p *piece) readingRank(captioned map[string]bool) int {
	const text, other, rich = 8, 9, 10
	switch node, property, _ := page.SplitKey(p.Key); {
	case captioned[node+"/"+property]:
		return rich
	case p.Kind == page.Property:
		return cmp.Or(readingRanks[property], other)
	default:
		return cmp.Or(readingRanks[property], text)
	}
}

// sortForReading orders the pieces of each node.
func sortForReading(pieces []*piece) {
	captioned := map[string]bool{}
	for _, p := range pieces {
		if p.Prominence == page.Component && !p.isNode() {
			captioned[p.Key] = true
		}
	}
	for start, end := 0, 0; start < len(pieces); start = end {
		for node := pieces[start].node(); end < len(pieces) && pieces[end].node() == node; {
			end++
		}
		slices.SortStableFunc(pieces[start:end], func(a, b *piece) int { return a.readingRank(captioned) - b.readingRank(captioned) })
	}
	for i, p := range pieces {
		p.index = i
	}
}

// setForNodes adjusts a row of an AEM page, whose keys mean nothing to a person.
func (p *piece) setForNodes(row *desk.Row) {
	row.Label = p.Label
	switch p.Prominence {
	case page.Component:
		row.Kind = desk.Component
	case page.Setting:
		row.Minor = desk.Setting
	case page.Aside:
		row.Minor = desk.Own
	}
}

// showOwnSettings brings forward the settings that a copy does not have as its master does. Of a
// node that only one of them has, it shows the node alone, and only if the node above is in both.
func (pc *pairedCopy) showOwnSettings(rows []desk.Row) {
	if pc.Master == nil || pc.Page.Nodes() == nil {
		return
	}
	inBoth := map[string]bool{"": true, ".": true, "jcr:content": true}
	for _, p := range pc.pairs {
		if p.source != nil && p.target != nil && p.target.isNode() {
			inBoth[p.target.node()] = true
		}
	}
	for i, p := range pc.pairs {
		one := cmp.Or(p.target, p.source)
		holder := one.node()
		if one.isNode() {
			holder = path.Dir(holder)
		}
		if rows[i].Minor == desk.Setting && inBoth[holder] && !slices.Equal(rows[i].Source, rows[i].Target) {
			rows[i].Minor = ""
		}
	}
}

// matchNodes matches two revisions of an AEM page by node and property, wherever those are.
func matchNodes(before, after []*piece) revisionMatch {
	s := newRevisionMatch()
	byKey := func(pieces []*piece) map[string][]*piece {
		groups := map[string][]*piece{}
		for _, p := range pieces {
			node, property, _ := page.SplitKey(p.Key)
			groups[node+"/"+property] = append(groups[node+"/"+property], p)
		}
		return groups
	}
	old := byKey(before)
	for key, group := range byKey(after) {
		s.matchInOrder(old[key], group)
	}
	s.findMoves(before, after)
	s.findImplied(before, s.now)
	s.findImplied(after, s.was)
	return s
}

// findMoves finds the fewest nodes that must have moved among their siblings.
func (s revisionMatch) findMoves(before, after []*piece) {
	siblings := func(pieces []*piece, other map[*piece]*piece) map[string][]*piece {
		byParent := map[string][]*piece{}
		for _, p := range pieces {
			if p.isNode() && other[p] != nil && !isUnordered(p.node()) {
				byParent[path.Dir(p.node())] = append(byParent[path.Dir(p.node())], p)
			}
		}
		return byParent
	}
	old := siblings(before, s.now)
	for parent, now := range siblings(after, s.was) {
		for _, e := range worddiff.Edits(lists.Map(old[parent], (*piece).node), lists.Map(now, (*piece).node)) {
			for _, p := range now[e.ReplStart:e.ReplEnd] {
				s.moved[p] = openingWords(p, after[p.index:])
			}
		}
	}
}

// openingWords quotes the first text of a node, by which a reviewer knows it. pieces start at the node.
func openingWords(node *piece, pieces []*piece) string {
	for _, p := range pieces {
		if !strings.HasPrefix(p.Key, node.Key) {
			break
		}
		if p.isProse() {
			return " “" + check.Shorten(p.segment().Text.Plain()) + "”"
		}
	}
	return ""
}

// isUnordered reports whether a node is one of AEM's own, such as cq:responsive, whose place says nothing.
func isUnordered(node string) bool { return strings.Contains("/"+node, "/cq:") }

// findImplied finds what needs no line of its own: the settings of a component that has come
// or gone, and a bare node that has come or gone with something in it.
func (s revisionMatch) findImplied(pieces []*piece, other map[*piece]*piece) {
	within := "\x00" // the key of the outermost such component so far
	for i, p := range pieces {
		switch isWithin := strings.HasPrefix(p.Key, within); {
		case other[p] != nil:
		case isWithin:
			s.implied[p] = p.Prominence == page.Setting || p.Prominence == page.Aside
		case p.isNode() && p.Label == page.PartLabel:
			s.implied[p] = i+1 < len(pieces) && strings.HasPrefix(pieces[i+1].Key, p.Key)
		case p.isNode():
			within = p.Key
		}
	}
}
