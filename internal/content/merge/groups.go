package merge

import (
	"slices"
	"sort"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// In a data page, a line's place decides its key. Translators keep keys in an
// order and an indentation of their own, and lack some. This file keeps each
// line under its own key all the same.

// nameGroups gives each piece of a data page the path of its value, and a name to the lines that only open or close a group.
func (l *layout) nameGroups() {
	pieceAt := func(offset int) *piece {
		return &l.pieces[max(0, sort.Search(len(l.pieces), func(i int) bool { return l.pieces[i].start > offset })-1)]
	}
	for _, g := range l.Groups() {
		inList := strings.Contains(g.Key, "[")
		if p := pieceAt(g.Open); p.key == "" && g.Key != "" && len(g.Key) > len(p.path) {
			p.path, p.opens = g.Key, true
			p.name = ""
			if !inList {
				p.name = "{" + g.Key
			}
		}
		if g.Close < 0 {
			continue
		}
		if p := pieceAt(g.Close); p.key == "" && p.path == "" && !inList {
			p.path, p.name = g.Key, "}"+g.Key
			if g.Key == "" && slices.ContainsFunc(l.pieces, func(o piece) bool { return o.name == p.name && o.start != p.start }) {
				p.name += "}" // the root key's, and then the page's
			}
		}
	}
}

// isWithin reports whether a path is a group's own, or leads through it.
func isWithin(path, group string) bool {
	rest, ok := strings.CutPrefix(path, group)
	return ok && path != "" && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// ancestors returns the paths that lead to a value, the shortest first.
func ancestors(path string) []string {
	var all []string
	for i, c := range path {
		if i > 0 && (c == '.' || c == '[') {
			all = append(all, path[:i])
		}
	}
	return all
}

func (p *piece) isBracket() bool {
	return p.path != "" && (strings.HasPrefix(p.name, "{") || strings.HasPrefix(p.name, "}"))
}

// reopenGroups lets the lines of a group that the copy lacks count as new, if the master has added a value to it.
func (m *merger) reopenGroups() {
	needed := map[string]bool{}
	for t, p := range m.theirs.pieces {
		if m.baseToTheirs.from[t] == none && m.theirsToOurs.to[t] == none {
			for _, group := range ancestors(p.path) {
				needed[group] = true
			}
		}
	}
	for t, p := range m.theirs.pieces {
		if b := m.baseToTheirs.from[t]; p.isBracket() && needed[p.path] && b != none && m.theirsToOurs.to[t] == none && !m.ours.hasPath(p.path) {
			m.baseToTheirs.from[t], m.baseToTheirs.to[b] = none, none
		}
	}
}

func (l *layout) hasPath(group string) bool {
	if l.paths == nil {
		l.paths = map[string]bool{}
		for _, p := range l.pieces {
			for _, path := range append(ancestors(p.path), p.path) {
				l.paths[path] = true
			}
		}
	}
	return l.paths[group]
}

// holdsLocalValue reports whether a group that the master has removed, and not renamed, still has a value of the copy's own.
func (m *merger) holdsLocalValue(group string) bool {
	if m.ours.localGroups == nil {
		m.ours.localGroups = map[string]bool{}
		renamed := map[string]bool{}
		for o := range m.ours.pieces {
			p := &m.ours.pieces[o]
			for _, path := range ancestors(p.path) {
				switch {
				case p.isBracket():
				case m.theirsToOurs.from[o] != none:
					renamed[path] = true
				case m.baseToOurs.from[o] == none || m.hasLocalWording(p):
					m.ours.localGroups[path] = true
				}
			}
		}
		for path := range renamed {
			delete(m.ours.localGroups, path)
		}
	}
	return m.ours.localGroups[group]
}

// indexAfterGroup moves the place for the master's piece t past the rest of the group that its
// predecessor is in, unless t belongs there too. The copy may have that group in another order.
func (m *merger) indexAfterGroup(staying []draft, at, t int) int {
	next := slices.IndexFunc(m.theirs.pieces[t:], func(p piece) bool { return p.path != "" })
	above := at - 1
	for above >= 0 && staying[above].piece.path == "" {
		above--
	}
	if next < 0 || above < 0 {
		return at
	}
	arriving, sibling := &m.theirs.pieces[t+next], ""
	path := staying[above].piece.path
	for _, group := range append(ancestors(path), path) {
		if !isWithin(arriving.path, group) {
			sibling = group
			break
		}
	}
	if strings.Contains(sibling, "[") { // positions in lists shift, so they tell nothing
		return at
	}
	// In TOML, a table's header takes every key below it.
	isTable := arriving.opens && strings.HasPrefix(strings.TrimSpace(arriving.text), "[")
	for i := at; i < len(staying); i++ {
		switch p := staying[i].piece; {
		case p.path == "":
		case sibling != "" && isWithin(p.path, sibling), isTable && !p.opens && !strings.Contains(arriving.path, "["):
			at = i + 1
		default:
			return at
		}
	}
	return at
}

// keepsOwnOrder reports whether the copy has a data page's keys in an order of its own, which the master's moves then leave alone.
func (m *merger) keepsOwnOrder(unmoved []bool) bool {
	for b, o := range m.baseToOurs.to {
		if o != none && !unmoved[b] && m.ours.pieces[o].path != "" && m.ours.pieces[o].name != "" {
			return page.FormatOf(m.ours.Name).Class == page.Data
		}
	}
	return false
}

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// indentedLike returns a data page with the indentation that the copy has for the same keys.
// It returns the page as it is if that would change a value.
func (l *layout) indentedLike(ours *layout) *layout {
	if page.FormatOf(l.Name).Class != page.Data {
		return l
	}
	id := func(p *piece) string {
		return listIndex().ReplaceAllString(p.path, "[]") + strings.TrimLeft(p.text, " \t")[:1]
	}
	own := map[string]string{}
	for i := range ours.pieces {
		if p := &ours.pieces[i]; p.path != "" {
			own[id(p)] = indentOf(p.text)
		}
	}
	// A line that the copy lacks follows a line of the same group, or else of the same depth, or else its parent.
	type level struct{ parent, indent string }
	levelOf := func(p *piece) level {
		parent := p.path[:max(0, strings.LastIndexAny(p.path, ".["))]
		return level{listIndex().ReplaceAllString(parent, "[]"), indentOf(p.text)}
	}
	byLevel, byDepth, differs := map[level]string{}, map[string]string{}, false
	for i := range l.pieces {
		if p := &l.pieces[i]; p.path != "" {
			if indent, ok := own[id(p)]; ok {
				byLevel[levelOf(p)], byDepth[indentOf(p.text)] = indent, indent
				differs = differs || indent != indentOf(p.text)
			}
		}
	}
	if !differs {
		return l
	}
	var src strings.Builder
	var parents [][2]string // the indentation of each line above that is less indented, and what it became
	src.WriteString(l.head)
	for i := range l.pieces {
		p := &l.pieces[i]
		old := indentOf(p.text)
		for len(parents) > 0 && len(parents[len(parents)-1][0]) >= len(old) {
			parents = parents[:len(parents)-1]
		}
		parent := [2]string{}
		if len(parents) > 0 {
			parent = parents[len(parents)-1]
		}
		indent, ok := byLevel[levelOf(p)]
		if !ok {
			indent, ok = byDepth[old]
			ok = ok && len(indent) > len(parent[1]) && !strings.Contains(p.path, "[")
		}
		if !ok {
			indent = parent[1] + old[len(parent[0]):]
		}
		parents = append(parents, [2]string{old, indent})
		src.WriteString(p.gap + indent + strings.ReplaceAll(p.text[len(old):], "\n"+old, "\n"+indent))
	}
	p, err := reparse(l.Name, []byte(src.String()+l.tail), l.Page)
	if err != nil || !slices.EqualFunc(p.Segments, l.Segments, func(a, b page.Segment) bool { return a.Key == b.Key && a.Text.Equal(b.Text) }) {
		return l
	}
	return cutIntoPieces(p)
}

// isUnderItsKey reports whether a value of the merged page has the key that it had, or its source's.
func (m *merger) isUnderItsKey(s page.Segment, w placed) bool {
	key := keyPath(s.Key)
	return s.Kind != page.Field || w.origin.From == Local || key == keyPath(w.key) || key == keyPath(m.master.Segments[w.origin.From].Key)
}
