// Package change says what differs between a copy's approved version and its next, in a form that is equal
// for pages with the same change, and takes an edit of one such page to another. It is pure, and where it
// cannot tell that two changes are the same, they are not.
package change

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/text/lists"
)

// A Version is a revision of a copy, with all that goes live with it.
type Version struct {
	merge.Copy
	Parents []merge.Copy      // those of the regions that it follows, nearest first
	Files   map[string]string // the hash of each, by path
	Dates   string            // stands for when it is live
}

// A Change is all that differs between two versions.
type Change struct {
	// Sum is equal for the same change, wherever in whichever page. It is empty if nothing differs.
	Sum string

	now   merge.Copy
	edits []edit // of the page, in its order
}

// An edit is one difference in a page.
type edit struct {
	what     string // equal for the same difference
	was, now *page.Block
	// recurs is set if it is no other change for a page to have it several times.
	recurs  bool
	rewords bool       // only the text of a segment differs
	swap    merge.Swap // the replacement that it is, if any
}

// Between returns the change from one version to another.
func Between(was, now Version) Change {
	swaps := swapsBetween(was, now)
	sourceEdits := nameSwaps(comparePages(was.Master, now.Master), was.Master, now.Master, func(_ int, from, to page.Text) []merge.Swap {
		return findSwap(from, to, swaps)
	})
	c := Change{now: now.Copy}
	c.edits = nameSwaps(comparePages(was.Page, now.Page), was.Page, now.Page, func(segment int, from, to page.Text) []merge.Swap {
		if one := findSwap(from, to, swaps); one != nil {
			return one
		}
		return now.SwapsSince(segment, from)
	})
	for i, e := range c.edits {
		if !e.isSwap() {
			c.edits[i].bindToSource(was.Copy, now.Copy, sourceEdits)
		}
	}
	var all, recurring []string
	for side, edits := range [][]edit{sourceEdits, c.edits} {
		for _, e := range edits {
			if e.recurs {
				recurring = append(recurring, fmt.Sprint(side, " ", e.what))
			} else {
				all = append(all, fmt.Sprint(side, " ", e.what))
			}
		}
	}
	slices.Sort(recurring)
	all = slices.Concat(all, slices.Compact(recurring), compareFiles(was.Files, now.Files))
	if was.Dates != now.Dates {
		all = append(all, "dates "+was.Dates+" "+now.Dates)
	}
	if len(all) > 0 {
		c.Sum = fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", all)))
	}
	return c
}

// Lines returns where each piece of the page that is new or differs starts.
func (c Change) Lines() (lines []int) {
	for _, e := range c.edits {
		if e.now != nil {
			lines = append(lines, e.now.Line)
		}
	}
	return lines
}

func compareFiles(was, now map[string]string) (all []string) {
	for path, hash := range now {
		if was[path] != hash {
			all = append(all, fmt.Sprintf("file %q %s %s", path, was[path], hash))
		}
	}
	for path, hash := range was {
		if _, kept := now[path]; !kept {
			all = append(all, fmt.Sprintf("file %q %s", path, hash))
		}
	}
	slices.Sort(all)
	return all
}

func isProse(b *page.Block) bool { return b != nil && b.Segment >= 0 }

// sourceOf returns the master's segment that a block was made from, or [merge.Local].
func sourceOf(c merge.Copy, b *page.Block) int {
	if !isProse(b) || c.Master == nil {
		return merge.Local
	}
	return c.Lineage.Segments[b.Segment].From
}

// bindToSource adds to an edit of wording what it is the wording of: the edit of its source or, if there is none, the sentences of that.
func (e *edit) bindToSource(was, now merge.Copy, sourceEdits []edit) {
	from, to := sourceOf(was, e.was), sourceOf(now, e.now)
	i := slices.IndexFunc(sourceEdits, func(s edit) bool {
		return isProse(s.now) && s.now.Segment == to || isProse(s.was) && s.was.Segment == from
	})
	switch {
	case i >= 0:
		e.what += " for " + sourceEdits[i].what
	case isProse(e.was) && isProse(e.now):
		e.what += fmt.Sprintf(" of %q", rewordedSources(was, e.was.Segment, now.Page.Segments[e.now.Segment].Text))
		e.recurs = len(sentence.Phrases(was.Page.Segments[e.was.Segment].Text)) == len(sentence.Phrases(now.Page.Segments[e.now.Segment].Text))
	case from != merge.Local:
		e.what += " of " + spell(was.Master.Segments[from].Text)
	case to != merge.Local:
		e.what += " of " + spell(now.Master.Segments[to].Text)
	}
}

// rewordedSources returns the source of each sentence of a segment that its next wording lacks.
func rewordedSources(c merge.Copy, segment int, next page.Text) (sources []string) {
	kept := spellSentences(next)
	for _, s := range c.Sentences(segment) {
		if s.IsPaired() && slices.ContainsFunc(spellSentences(s.Target), func(one string) bool { return !slices.Contains(kept, one) }) {
			sources = append(sources, spell(s.Source))
		}
	}
	return sources
}

// spell is equal for texts with the same words and the same markup, however their lines are broken.
func spell(t page.Text) string {
	spelled := t.XML()
	for _, c := range t.Codes() {
		spelled += fmt.Sprintf("\x00%q%q%q", c.Open, c.Close, c.URL)
	}
	return spelled
}

func spellSlice(s page.Slice) string { return spell(s.Text) }

func spellSentences(t page.Text) []string { return lists.Map(sentence.Phrases(t), spellSlice) }

// comparePages returns the edits that make one page of another, of which either may be nil. No byte
// differs without one, other than white space beside a piece that comes, goes or is reworded.
func comparePages(was, now *page.Page) (edits []edit) {
	if was != nil && now != nil {
		if bytes.Equal(was.Source, now.Source) {
			return nil
		}
		if was.LineEnd() != now.LineEnd() {
			edits = append(edits, edit{what: fmt.Sprintf("line ends %q", now.LineEnd())})
		}
	}
	from, to := tokensOf(was), tokensOf(now)
	i, j := 0, 0
	keepUntil := func(end int, followsEdit bool) {
		for ; i < end; i, j, followsEdit = i+1, j+1, false {
			if a, b := from[i].space, to[j].space; a != b && (!followsEdit || isIndentedOtherwise(a, b)) {
				edits = append(edits, edit{what: fmt.Sprintf("space %q %q before %q", a, b, to[j].text), now: to[j].block})
			}
		}
	}
	hunks := worddiff.Edits(lists.Map(from, token.identity), lists.Map(to, token.identity))
	for n, h := range hunks {
		keepUntil(h.Start, n > 0)
		edits = append(edits, compareStretches(from[h.Start:h.End], to[h.ReplStart:h.ReplEnd])...)
		i, j = h.End, h.ReplEnd
	}
	keepUntil(len(from), len(hunks) > 0)
	return edits
}
