package merge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
)

// A Correction is a sentence as a person has worded it, beside its source.
type Correction struct {
	Pair
	// Label is set for a few words, which may mean something else on another page.
	Label bool
	// Swapped is set if the person only replaced a phrase in it.
	Swapped bool
}

// isLabel reports whether a source is too short to mean the same wherever it stands.
func isLabel(source page.Text) bool {
	const longestLabel = 4
	plain := source.Plain()
	ending := plain[len(strings.TrimRightFunc(plain, unicode.IsPunct)):]
	words := sentence.Words(plain)
	return words < minReused || words <= longestLabel && !strings.ContainsFunc(ending, func(c rune) bool { return unicode.Is(unicode.Sentence_Terminal, c) })
}

// isPlainTranslation reports whether a segment is known to say what one source says, in one form.
func (c Copy) isPlainTranslation(segment int) bool {
	o := c.Lineage.Segments[segment]
	if o.From == Local || o.isSource() || o.flagged() || o.Loose || o.Unsure || c.isFuzzy(segment) {
		return false
	}
	return c.Master.PluralOf(o.From) == nil && !c.Master.HasChoice(o.From)
}

// Corrections returns the sentences of a copy that people have worded, in the page's order.
func Corrections(c Copy) (all []Correction) {
	if !slices.ContainsFunc(c.Lineage.Segments, func(o Origin) bool { return o.Wording == Person || o.Swaps != nil }) {
		return nil
	}
	c = c.editable()
	for i, o := range c.Lineage.Segments {
		if o.Wording != Person && o.Swaps == nil || !c.isPlainTranslation(i) {
			continue
		}
		for _, s := range c.Sentences(i) {
			isSwapped := s.Wording != Pseudo && s.Wording != Adopted && slices.ContainsFunc(o.Swaps, func(swap Swap) bool { return swap.Replacer().HasNew(s.Target.Words()) })
			target, ok := s.Target.XMLLike(s.Source)
			if ok && s.IsPaired() && (s.Wording == Person || isSwapped) && s.Target.Plain() != s.Source.Plain() {
				all = append(all, Correction{Pair{s.Source.XML(), target}, isLabel(s.Source), s.Wording != Person})
			}
		}
	}
	return all
}

// Correct gives each sentence that a translator or the memory worded the wording that corrected returns
// for its source, if any, as the memory's with the label by. All other wording stays. sources has those that changed anything.
func Correct(c Copy, by string, corrected func(source string) string) (next Copy, sources []string) {
	c = c.editable()
	texts, shares, used := map[int]page.Text{}, map[int][]Share{}, map[int][]string{}
	for i, o := range c.Lineage.Segments {
		if !c.isPlainTranslation(i) || o.KeptBy != "" {
			continue
		}
		var parts []page.Slice
		for rest := c.Sentences(i); len(rest) > 0; {
			wording, source, n := correctFirst(rest, corrected)
			author := Origin{Wording: Memory, By: by}
			old := joinTargets(rest[:max(n, 1)])
			if n > 0 {
				wording = withSwaps(wording, c.standingSwaps(i))
			}
			if n == 0 || wording.Equal(old.Text) {
				wording, author = old.Text, o
			} else {
				used[i] = append(used[i], source)
			}
			rest = rest[max(n, 1):]
			if wording.Words() != "" {
				parts, shares[i] = append(parts, page.Slice{Text: wording, Spaced: old.Spaced}), append(shares[i], author.sharesOf(wording)...)
			}
		}
		if used[i] != nil {
			texts[i] = page.Join(parts)
		}
	}
	written, failed := c.Page.Amend(texts)
	for i := range texts {
		if failed[i] != nil {
			delete(used, i)
			continue
		}
		o := &c.Lineage.Segments[i]
		if main := slices.MaxFunc(shares[i], byPrecedence); o.Wording != Person { // who may have left a sentence out
			o.Wording, o.By = main.Wording, main.By
		}
		o.Shares = o.othersAmong(shares[i])
	}
	return c.withPage(written), slices.Concat(inOrder(used)...)
}

// longestRun is how many sentences a correction that has joined or divided them may span.
const longestRun = 8

// correctFirst returns the corrected wording of the first n sentences, and their source. n is 0 if the first has none, or must keep its own.
func correctFirst(sentences []Sentence, corrected func(source string) string) (wording page.Text, from string, n int) {
	var sources []page.Slice
	for k, s := range sentences[:min(len(sentences), longestRun)] {
		if !s.IsPaired() || !(Share{Wording: s.Wording}).isSupplied() {
			break
		}
		sources = append(sources, s.pair.Source...)
		source := page.Join(sources)
		if xml := corrected(source.XML()); xml != "" {
			if filled, ok := joinTargets(sentences[:k+1]).Text.Refill(source, xml); ok {
				wording, from, n = filled, source.XML(), k+1
			}
		}
	}
	return wording, from, n
}

func joinTargets(sentences []Sentence) (joined page.Slice) {
	var all []page.Slice
	for _, s := range sentences {
		for _, one := range s.pair.Target {
			all, joined.Spaced = append(all, one), one.Spaced
		}
	}
	joined.Text = page.Join(all)
	return joined
}
