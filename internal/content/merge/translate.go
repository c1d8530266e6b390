package merge

import (
	"maps"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// An Answer is a translation of a source's XML.
type Answer struct {
	XML     string
	Wording Wording
	By      string
}

// PendingPseudo returns the copy with its pseudo-translated segments waiting for translation again.
func PendingPseudo(c Copy) Copy {
	isPseudo := func(o Origin) bool { return o.Wording == Pseudo && o.From != Local }
	if !slices.ContainsFunc(c.Lineage.Segments, isPseudo) {
		return c
	}
	c = c.editable()
	for i, o := range c.Lineage.Segments {
		if isPseudo(o) {
			c.Lineage.Segments[i].Wording = Pending
		}
	}
	return c
}

// Translate writes the answers, which are keyed by source XML, into the pending
// segments, and makes proposals of those for conflicts. A segment with no answer
// stays as it is. So does one with a damaged answer, which is flagged on it;
// damaged lists the sources of such answers.
func Translate(c Copy, t Target, answers map[string]Answer) (next Copy, damaged []string) {
	c = c.editable()
	if !slices.ContainsFunc(c.Lineage.Segments, c.needsTranslation) {
		return c, nil
	}
	origins, wanted := c.Lineage.Segments, c.requests(t.sources(c.Master))
	writing, proposing, failed := map[int]page.Text{}, map[int]page.Text{}, map[int]error{}
	credits, suspects := map[int]Answer{}, map[int][]string{}
	for i, r := range wanted {
		xml, credit, ok := answersTo(r, answers)
		if !ok {
			continue
		}
		credits[i], suspects[i] = credit, r.Sources
		switch text, faulty, err := r.Fill(xml); {
		case err != nil:
			failed[i], suspects[i] = err, r.Sources[faulty:faulty+1]
		case origins[i].Conflict != nil:
			proposing[i] = text
		default:
			writing[i] = text
		}
	}
	written, unwritten := c.Page.Replace(writing)
	proposed, unproposed := written.Replace(proposing)
	maps.Copy(failed, unwritten)
	maps.Copy(failed, unproposed)

	damagedSources := map[int][]string{}
	for i, answer := range credits {
		switch o := &origins[i]; {
		case failed[i] != nil:
			o.Damage, damagedSources[i] = failed[i].Error(), suspects[i]
		case o.Conflict != nil:
			proposal := &Version{Text: excerpt(proposed, i), Wording: answer.Wording, By: answer.By}
			o.Conflict, o.Damage = &Conflict{o.Conflict.Was, proposal, o.Conflict.Crossed}, ""
		default:
			*o = Origin{From: o.From, Wording: answer.Wording, By: answer.By, Previous: o.Previous}
		}
	}
	done := lists.Filter(slices.Collect(maps.Keys(writing)), func(i int) bool { return failed[i] == nil })
	return c.withPage(written.Complete(done)), lists.Distinct(slices.Concat(inOrder(damagedSources)...))
}

// A Pair is a source and its translation, as XML with the source's code numbers.
type Pair struct{ Source, Target string }

// Pairs returns what the translation memory may learn from a copy. It leaves out
// wording that is pending, pseudo, adopted or flagged, or has codes of its own.
func Pairs(c Copy) []Pair { return c.editable().pairs(Memory, Machine, Person) }

// AdoptedPairs is Pairs for adopted wording, which is fit only for suggestions.
func AdoptedPairs(c Copy) []Pair { return c.editable().pairs(Adopted) }

func (c Copy) pairs(of ...Wording) []Pair {
	var pairs []Pair
	for i, o := range c.Lineage.Segments {
		if o.From == Local || !slices.Contains(of, o.Wording) || o.flagged() || o.Loose || o.Unsure || c.isFuzzy(i) {
			continue
		}
		if c.Master.IsMessage(o.From) {
			pairs = append(pairs, c.messagePairs(i)...)
			continue
		}
		source := c.Master.Segments[o.From].Text
		if target, ok := c.Page.Segments[i].Text.XMLLike(source); ok {
			pairs = append(pairs, Pair{source.XML(), target})
		}
	}
	return pairs
}

// Suggest gives each pending segment that has no previous wording the one that
// suggestion returns for its source, for a reviewer to take. The page stays as it is.
func Suggest(c Copy, t Target, suggestion func(source string) string) Copy {
	answers := map[string]Answer{}
	for _, source := range Sources(c) {
		if xml := suggestion(source); xml != "" {
			answers[source] = Answer{XML: xml, Wording: Adopted}
		}
	}
	if len(answers) == 0 {
		return c
	}
	suggested, _ := Translate(c, t, answers)
	c = c.editable()
	for i, o := range c.Lineage.Segments {
		if o.Wording == Pending && o.Previous == nil && suggested.Lineage.Segments[i].Wording == Adopted {
			c.Lineage.Segments[i].Previous = suggested.version(i)
		}
	}
	return c
}
