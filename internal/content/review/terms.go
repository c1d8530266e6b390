package review

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/check"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/search"
)

// A Glossary is a region's terms.
type Glossary struct {
	checker  *check.Checker
	language string
}

// GlossaryOf returns a region's glossary.
func GlossaryOf(s *site.Settings, region string) Glossary {
	r, _ := s.Region(region)
	return Glossary{check.New(check.Rules{Keep: s.Glossary.Keep, Terms: s.Glossary.For(r.Language)}), r.Language}
}

// Terms returns the terms in a segment's source. For [merge.WholePage] they are those of all the page's sources.
func (g Glossary) Terms(c merge.Copy, segment int) []desk.Term {
	if c.Master == nil {
		return nil
	}
	if segment == merge.WholePage {
		return g.checker.Terms(checkable(lists.Filter(piecesOf(c.Master), (*piece).isProse)...), checkable(lists.Filter(piecesOf(c.Page), (*piece).isProse)...))
	}
	from := c.Lineage.Segments[segment].From
	if from == merge.Local {
		return nil
	}
	return g.checker.Terms(check.TextOf(c.Master.Segments[from].Text), check.TextOf(c.Page.Segments[segment].Text))
}

// Missing returns those of [Glossary.Terms] that a translation lacks.
func (g Glossary) Missing(c merge.Copy, segment int) []desk.Term {
	if segment != merge.WholePage && slices.Contains([]merge.Wording{merge.Pending, merge.Pseudo}, c.Lineage.Segments[segment].Wording) {
		return nil
	}
	return lists.Filter(g.Terms(c, segment), func(t desk.Term) bool { return t.Missing })
}

// Lacks returns a test for the segments of a copy that lack a source term's wording.
func (g Glossary) Lacks(c merge.Copy, term string) func(segment int) bool {
	return func(segment int) bool {
		return slices.ContainsFunc(g.Missing(c, segment), func(t desk.Term) bool { return t.Source == term })
	}
}

// Swap returns the swap of some words for a term's wording.
func (g Glossary) Swap(old string, t desk.Term) merge.Swap {
	return merge.Swap{Old: old, New: t.Target, Language: g.language}
}

// word matches a word or, where there are no spaces, a run of one script.
var word = lazy.Regexp(`\p{Han}+|[\p{Katakana}ー]+|\p{Hiragana}+|(?:[^\P{L}\p{Han}\p{Katakana}\p{Hiragana}]|\p{M})+(?:-\p{L}+)*`)

// Suspects returns the phrases of a segment that may stand where a missing term belongs, likeliest first. It goes by their
// spelling, their place, and whether the page has them just where it lacks the term.
func (g Glossary) Suspects(c merge.Copy, segment int, t desk.Term) []string {
	const most, longestPhrase, longWord = 9, 4, 7
	var lacking, others []string
	lacks := g.Lacks(c, t.Source)
	for i, s := range c.Page.Segments {
		switch {
		case i == segment:
		case lacks(i):
			lacking = append(lacking, strings.ToLower(s.Text.Words()))
		default:
			others = append(others, strings.ToLower(s.Text.Words()))
		}
	}
	share := func(texts []string, phrase string) float64 {
		return float64(lists.Count(texts, func(text string) bool { return strings.Contains(text, phrase) })) / float64(len(texts)+2) // a few texts say little
	}
	source := search.Fold(c.Master.Segments[c.Lineage.Segments[segment].From].Text.Words())
	place := (float64(max(strings.Index(source, search.Fold(t.Source)), 0)) + float64(len(t.Source))/2) / float64(max(len(source), 1))
	text, length := strings.ToLower(c.Page.Segments[segment].Text.Words()), len(strings.Fields(t.Source))
	words, scores := word().FindAllStringIndex(text, -1), map[string]float64{}
	for i, first := range words {
		for n, last := range words[i:min(i+longestPhrase, len(words))] {
			phrase := text[first[0]:last[1]]
			if strings.ContainsAny(phrase, "\ufffc.,;:!?。、") {
				break
			}
			score := 2*max(sharedPairs(phrase, t.Source), sharedPairs(phrase, t.Target)) + share(lacking, phrase) - share(others, phrase) -
				math.Abs(float64(first[0]+last[1])/2/float64(len(text))-place) - math.Abs(float64(n+1-length))/3
			score += float64(min(first[1]-first[0], last[1]-last[0], longWord)) / longWord // articles and the like are short
			if best, seen := scores[phrase]; !seen || score > best {
				scores[phrase] = score
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b)) })
	return ranked[:min(len(ranked), most)]
}

// sharedPairs is the share of pairs of letters that two phrases have in common, squared so that chance counts for little.
func sharedPairs(a, b string) float64 {
	letters, b, shared := []rune(search.Fold(a)), search.Fold(b), 0
	for i := 1; i < len(letters); i++ {
		if strings.Contains(b, string(letters[i-1:i+1])) {
			shared++
		}
	}
	return math.Pow(float64(shared)/float64(max(len(letters), utf8.RuneCountInString(b), 2)-1), 2)
}
