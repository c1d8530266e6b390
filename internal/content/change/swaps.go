package change

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
)

// swapsBetween returns the replacements that may have made one version of another: those
// that it has had, and the reverse of those that the earlier one had, which may have been taken back.
func swapsBetween(was, now Version) (all []merge.Swap) {
	for i, v := range []Version{now, was} {
		for _, c := range append([]merge.Copy{v.Copy}, v.Parents...) {
			for _, o := range c.Lineage.Segments {
				for _, s := range o.Swaps {
					if i == 1 {
						s.Old, s.New = s.New, s.Old
					}
					if !slices.Contains(all, s) {
						all = append(all, s)
					}
				}
			}
		}
	}
	return all
}

// findSwap returns the first replacement that turns one text into the other, if any.
func findSwap(was, now page.Text, candidates []merge.Swap) []merge.Swap {
	for i, s := range candidates {
		if next, _ := was.Reword(s.Replacer().Changes(was.Words())); spell(next) == spell(now) {
			return candidates[i : i+1]
		}
	}
	return nil
}

// nameSwaps puts in place of each edit that replacements explain, to the letter, one edit for each
// of those. Then the sentence around the words does not count. explain returns nil for any other.
func nameSwaps(edits []edit, was, now *page.Page, explain func(segment int, was, now page.Text) []merge.Swap) (named []edit) {
	for _, e := range edits {
		var swaps []merge.Swap
		if e.rewords {
			swaps = explain(e.now.Segment, was.Segments[e.was.Segment].Text, now.Segments[e.now.Segment].Text)
		}
		if swaps == nil {
			named = append(named, e)
		}
		for _, s := range swaps {
			named = append(named, edit{what: fmt.Sprintf("swap %q %q", s.Old, s.New), was: e.was, now: e.now, recurs: true, swap: s})
		}
	}
	return named
}

// Swaps returns the replacements that are part of the change, whose sentences may be others on another page.
func (c Change) Swaps() (all []merge.Swap) {
	for _, e := range c.edits {
		if e.isSwap() && !slices.Contains(all, e.swap) {
			all = append(all, e.swap)
		}
	}
	return all
}

func (e edit) isSwap() bool { return e.swap != merge.Swap{} }
