package merge

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// arrange returns the pieces of the merged page in order: the copy's, less what
// the master removed, with what it added or moved after its predecessor there.
func (m *merger) arrange() []draft {
	m.base, m.theirs = m.base.indentedLike(m.ours), m.theirs.indentedLike(m.ours)
	m.reopenGroups()
	moved := m.moves()
	var staying []draft
	moving := map[int][]draft{} // by the master's piece: itself and what goes with it
	movedPiece := none
	for o := range m.ours.pieces {
		d, stays := m.reconcile(o)
		switch {
		case !stays:
			continue
		case moved[o]:
			movedPiece = d.theirs
		case d.theirs != none || !m.continues(d) && !m.nextMoves(o, moved):
			movedPiece = none
		}
		if movedPiece != none {
			moving[movedPiece] = append(moving[movedPiece], d)
		} else {
			staying = append(staying, d)
		}
	}
	position := map[int]int{}
	for i, d := range staying {
		position[d.theirs] = i
	}

	before := make([][]draft, len(staying)+1) // what goes in ahead of each staying piece
	at, placed := 0, false
	for t := range m.theirs.pieces {
		arriving := moving[t]
		switch b := m.baseToTheirs.from[t]; {
		case arriving != nil:
		case m.theirsToOurs.to[t] != none:
			at, placed = position[t]+1, false
			continue
		case b == none:
			arriving = []draft{m.draftTheirs(t)}
		default:
			if base, theirs := &m.base.pieces[b], &m.theirs.pieces[t]; base.count() == 0 && base.kind != "" && base.shape() != theirs.shape() {
				m.noteConflict(base, theirs, nil)
			}
			continue
		}
		if !placed {
			at, placed = m.indexAfterGroup(staying, m.indexAfterAdditions(staying, at, arriving[0]), t), true
		}
		before[at] = append(before[at], arriving...)
	}

	var drafts []draft
	for i, d := range staying {
		drafts = append(append(drafts, before[i]...), d)
	}
	drafts = append(drafts, before[len(staying)]...)
	matchBullets(drafts)
	return drafts
}

// moves marks the copy's pieces that the master has moved. One that the copy
// has moved as well stays where it is.
func (m *merger) moves() []bool {
	moved := make([]bool, len(m.ours.pieces))
	inMaster, inCopy, agreed := m.baseToTheirs.unmoved(), m.baseToOurs.unmoved(), m.theirsToOurs.unmoved()
	if m.keepsOwnOrder(inCopy) {
		return moved
	}
	for b, t := range m.baseToTheirs.to {
		switch o := m.baseToOurs.to[b]; {
		case t == none || o == none || inMaster[b]:
		case inCopy[b]:
			moved[o] = true
		case !agreed[t] && m.theirs.pieces[t].name == "":
			text := m.theirs.pieces[t].displayText()
			m.lineage.addNote(Note{Cause: BothMoved, Was: text, Now: text})
		}
	}
	return moved
}

// continues reports whether a draft is a further part of a paragraph that the copy splits.
func (m *merger) continues(d draft) bool {
	return d.theirs == none && len(d.wordings) > 0 && d.wordings[0].origin.From != Local
}

// nextMoves reports whether the next piece after o that the master has is moved.
func (m *merger) nextMoves(o int, moved []bool) bool {
	k := slices.IndexFunc(m.theirsToOurs.from[o:], func(t int) bool { return t != none })
	return k >= 0 && moved[o+k]
}

// indexAfterAdditions returns where a piece goes among the local additions that follow
// its predecessor. They stay with that predecessor, except for a section of their
// own, prose that ends the page, and what would part a list or a table.
func (m *merger) indexAfterAdditions(staying []draft, at int, arriving draft) int {
	endsPage := !slices.ContainsFunc(staying[at:], func(d draft) bool { return d.theirs != none && d.piece.count() > 0 })
	tight := !isBlank(m.theirs.pieces[arriving.theirs].gap)
	for ; at < len(staying) && staying[at].theirs == none; at++ {
		d := staying[at]
		if m.continues(d) || at > 0 && !isBlank(d.piece.gap) {
			continue
		}
		if tight || endsPage || d.piece.kind == page.Heading {
			break
		}
	}
	return at
}

func isBlank(gap string) bool { return strings.Count(gap, "\n") > 1 }

// matchBullets gives a new list item the bullet of its neighbours in the copy,
// since in Markdown another bullet starts another list.
func matchBullets(drafts []draft) {
	bullet := func(d draft) int {
		if at := listMarker().FindStringSubmatchIndex(d.frame[0]); at != nil && d.piece.kind == page.ListItem && at[3]-at[2] == 1 {
			return at[2]
		}
		return none
	}
	for i, d := range drafts {
		at := bullet(d)
		if d.ours != none || at == none {
			continue
		}
		for _, step := range []int{1, -1} {
			for k := i + step; k >= 0 && k < len(drafts) && drafts[k].piece.kind == page.ListItem; k += step {
				if n := drafts[k]; n.ours != none && n.piece.depth == d.piece.depth && bullet(n) != none {
					drafts[i].frame = slices.Clone(d.frame)
					drafts[i].frame[0] = d.frame[0][:at] + string(n.frame[0][bullet(n)]) + d.frame[0][at+1:]
					break
				}
			}
		}
	}
}
