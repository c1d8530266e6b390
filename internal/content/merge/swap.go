package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/search"
)

// A Swap is a phrase that somebody replaced in a segment. The segment stays its translator's, so that it
// goes on following its source, and the swap is made again in each new translation of it.
type Swap struct {
	Old      string `json:"old"`
	New      string `json:"new"`
	Language string `json:"language,omitempty"`
}

// Replacer returns what makes the swap.
func (s Swap) Replacer() *search.Replacer { return search.NewReplacer(s.Old, s.New, s.Language) }

// SwapWords makes a swap in the translated segments for which wanted is true. left has those in which the
// old phrase stays, because markup divides it or the new one cannot be written there.
func SwapWords(c Copy, s Swap, r *search.Replacer, wanted func(segment int) bool) (next Copy, left []int) {
	c = c.editable()
	texts := map[int]page.Text{}
	for i, segment := range c.Page.Segments {
		changes := r.Changes(segment.Text.Words())
		if changes == nil || c.Lineage.Segments[i].Wording == Pending || !wanted(i) {
			continue
		}
		text, divided := segment.Text.Reword(changes)
		if divided > 0 {
			left = append(left, i)
		}
		if divided < len(changes) {
			texts[i] = text
		}
	}
	written, failed := c.Page.Amend(texts)
	for i := range texts {
		if failed[i] != nil {
			left = append(left, i)
			continue
		}
		o := &c.Lineage.Segments[i]
		o.Shares = o.sharesAfterSwap(c.Page.Segments[i].Text, written.Segments[i].Text)
		reverse := Swap{s.New, s.Old, s.Language}
		o.Swaps = append(slices.DeleteFunc(slices.Clone(o.Swaps), func(earlier Swap) bool { return earlier == s || earlier == reverse }), s)
	}
	slices.Sort(left)
	return c.withPage(written), slices.Compact(left)
}

// sharesAfterSwap keeps each sentence its author's. If they no longer pair, all count as the segment's, which is the most protected.
func (o Origin) sharesAfterSwap(was, now page.Text) []Share {
	if o.Shares == nil {
		return nil
	}
	shares, sentences := o.sharesOf(was), sentence.Split(now)
	if len(shares) != len(sentences) {
		return nil
	}
	for k := range shares {
		shares[k].Sum = sum(sentences[k].Text)
	}
	return o.othersAmong(shares)
}

// othersAmong returns the shares that are not by the segment's own author.
func (o Origin) othersAmong(shares []Share) (others []Share) {
	for _, s := range shares {
		if s.Wording != o.Wording || s.By != o.By {
			others = append(others, s)
		}
	}
	return others
}

// standingSwaps returns the swaps of a segment's wording, or of its last, that nobody has typed over since.
func (c Copy) standingSwaps(segment int) []Swap {
	o := c.Lineage.Segments[segment]
	swaps, text := o.Swaps, c.Page.Segments[segment].Text
	if o.Wording == Pending {
		if o.Previous == nil {
			return swaps
		}
		swaps, text = o.Previous.Swaps, page.Text{}
		if swaps != nil {
			text = o.Previous.Text.text(c.Page)
		}
	}
	return slices.DeleteFunc(slices.Clone(swaps), func(s Swap) bool { return s.Replacer().HasOld(text.Words()) })
}

func withSwaps(t page.Text, swaps []Swap) page.Text {
	for _, s := range swaps {
		t, _ = t.Reword(s.Replacer().Changes(t.Words()))
	}
	return t
}

// swapAgain makes a segment's swaps in a new translation of it.
func (c Copy) swapAgain(segment int, translated page.Text, credit Version) (page.Text, Version) {
	credit.Swaps = c.standingSwaps(segment)
	if len(credit.Swaps) == 0 {
		return translated, credit
	}
	swapped := withSwaps(translated, credit.Swaps)
	credit.Shares = credit.origin(Local).sharesAfterSwap(translated, swapped)
	return swapped, credit
}

// SwapsSince returns the swaps that turn a segment's earlier wording into the present one, or nil if it has changed in any other way.
func (c Copy) SwapsSince(segment int, earlier page.Text) (made []Swap) {
	for _, s := range c.Lineage.Segments[segment].Swaps {
		if next := withSwaps(earlier, []Swap{s}); !next.Equal(earlier) {
			earlier, made = next, append(made, s)
		}
	}
	if spelling(earlier) != spelling(c.Page.Segments[segment].Text) {
		return nil
	}
	return made
}
