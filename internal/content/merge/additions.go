package merge

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/lists"
)

// matchAdditions finds the master's new pieces that the copy has already, so that they
// are not inserted a second time.
func (m *merger) matchAdditions() {
	isNew := func(t int) bool { return m.baseToTheirs.from[t] == none && m.theirsToOurs.to[t] == none }
	isLocal := func(o int) bool { return m.baseToOurs.from[o] == none && m.theirsToOurs.from[o] == none }
	for j, i := range m.oursBySource { // a source that came back
		if i != none && isNew(m.theirs.pieceOf[j]) && isLocal(m.ours.pieceOf[i]) {
			m.theirsToOurs.join(m.theirs.pieceOf[j], m.ours.pieceOf[i])
		}
	}
	m.matchAddedProps()
	var fresh, local []int
	for t := range m.theirs.pieces {
		if isNew(t) {
			fresh = append(fresh, t)
		}
	}
	for o, p := range m.ours.pieces {
		if isLocal(o) && !slices.ContainsFunc(m.outcomes[p.first:p.first+p.count()], hasSource) {
			local = append(local, o)
		}
	}
	if len(fresh) == 0 || len(local) == 0 {
		return
	}

	named := map[string]int{}
	for _, o := range local {
		named[m.ours.pieces[o].name] = o
	}
	for _, t := range fresh {
		if name := m.theirs.pieces[t].name; name != "" {
			if o, ok := named[name]; ok {
				m.theirsToOurs.join(t, o)
			}
		}
	}
	scale := m.scale()
	m.theirsToOurs.between(func(t, o int) float64 {
		if _, ok := slices.BinarySearch(local, o); !ok || !isNew(t) {
			return 0
		}
		return m.sameAddition(t, o, scale)
	})
	if m.inParallel { // the two may not have put it in quite the same place
		m.theirsToOurs.anywhere(oneIf(func(t, o int) bool {
			_, added := slices.BinarySearch(local, o)
			return added && isNew(t) && isSameAddedTag(&m.theirs.pieces[t], &m.ours.pieces[o])
		}))
	}
	for _, t := range fresh {
		if o := m.theirsToOurs.to[t]; o != none {
			m.matchAddition(t, o)
		}
	}
}

func hasSource(w wording) bool { return w.origin.From != Local || w.origin.olderSource() != nil }

// scale is how much longer the copy's wording is than its source.
func (m *merger) scale() float64 {
	source, target := 1.0, 1.0
	for i, o := range m.old.Lineage.Segments {
		if o.From != Local && !o.Loose && !o.isSource() {
			source += sentence.Length(m.base.Segments[o.From].Text.Plain())
			target += sentence.Length(m.ours.Segments[i].Text.Plain())
		}
	}
	return target / source
}

// sameAddition scores a new piece of the master against a local addition in the
// same place. What a person added is most likely their own, so there it takes a
// link or code in common. A translation that was adopted may simply have been
// ahead of the master, so there the length is enough.
func (m *merger) sameAddition(t, o int, scale float64) float64 {
	theirs, ours := &m.theirs.pieces[t], &m.ours.pieces[o]
	switch {
	case theirs.kind != ours.kind || theirs.count() != ours.count() || theirs.key != ours.key:
		return 0
	case m.isSameAddedKey(t, o):
		return 10
	case theirs.displayText() == ours.displayText() && (theirs.kind == page.Verbatim || theirs.count() > 0):
		if len(theirs.displayText()) > 3 && !m.theirs.repeats(t) {
			return 10
		}
		return 0
	case isSameAddedTag(theirs, ours):
		return 10
	case theirs.count() == 0 && m.inParallel && theirs.kind == page.Verbatim:
		// Code or a component may have been added with its comments and labels translated.
		const translatedCode = 0.3
		if r := profileOf(theirs.shape()).resemblance(profileOf(ours.shape())); r >= translatedCode {
			return r
		}
		return 0
	case theirs.count() == 0, theirs.kind == page.Prop && (!isSameTag(theirs, ours) || m.outcomes[ours.first].origin.Wording != Adopted):
		return 0
	}
	source, target := traitsOf(m.theirs, t), traitsOf(m.ours, o)
	if m.outcomes[ours.first].origin.Wording != Adopted && shared(source.codes, target.codes) == 0 {
		return 0
	}
	return max(0, evidence(&source, &target, scale))
}

// isSameAddedKey reports whether two additions with the same key are properties of one item of a list, which can have only one.
func (m *merger) isSameAddedKey(t, o int) bool {
	if p := &m.theirs.pieces[t]; p.kind != page.Property || p.key == "" {
		return false
	}
	// Each goes back to a piece that both have, which it must reach within its item.
	for ; t > 0 && m.theirsToOurs.to[t] == none; t-- {
		if !m.theirs.pieces[t].continuesItem() {
			return false
		}
	}
	for ; o > 0 && m.theirsToOurs.from[o] == none; o-- {
		if !m.ours.pieces[o].continuesItem() {
			return false
		}
	}
	return m.theirsToOurs.to[t] == o
}

func (p *piece) continuesItem() bool {
	return p.key != "" && !listMarker().MatchString(p.text) && !strings.HasPrefix(strings.TrimSpace(p.text), "{")
}

// repeats reports whether another piece has the same text, as a closing tag does.
func (l *layout) repeats(i int) bool {
	return lists.Count(l.pieces, func(p piece) bool { return p.text == l.pieces[i].text }) > 1
}

// matchAddition lets the copy's piece o stand for the master's new piece t.
func (m *merger) matchAddition(t, o int) {
	theirs, ours := &m.theirs.pieces[t], &m.ours.pieces[o]
	if theirs.count() == 0 || theirs.count() != ours.count() {
		if theirs.shape() != ours.shape() {
			m.noteConflict(nil, theirs, ours)
		}
		return
	}
	for k := range theirs.count() {
		if i, j := ours.first+k, theirs.first+k; m.oursBySource[j] == none {
			m.oursBySource[j], m.outcomes[i].origin.From = i, j
			m.outcomes[i].origin.Claimed = !isSameAddedTag(theirs, ours)
		}
	}
}
