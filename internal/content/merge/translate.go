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

// PendingPseudo returns the copy with its pseudo-translated segments and sentences waiting for translation again.
func PendingPseudo(c Copy) Copy {
	hasPseudo := func(o Origin) bool {
		return o.From != Local && (o.HasPseudo() || o.Previous != nil && o.Previous.origin(o.From).HasPseudo())
	}
	if !slices.ContainsFunc(c.Lineage.Segments, hasPseudo) {
		return c
	}
	c = c.editable()
	for i, o := range c.Lineage.Segments {
		if !hasPseudo(o) {
			continue
		}
		if o.Wording == Pseudo {
			o.Wording, o.Shares = Pending, nil
		}
		o.Shares = withPseudoPending(o.Shares)
		if o.Previous != nil {
			previous := *o.Previous
			previous.Shares, previous.Unsure = withPseudoPending(previous.Shares), previous.Unsure || previous.Wording == Pseudo
			o.Previous = &previous
		}
		c.Lineage.Segments[i] = o
	}
	return c
}

// Translate writes the answers, which are keyed by source XML, into the pending
// segments, and makes proposals of those for conflicts. A conflict ends if the master
// changed no sentence that the person worded. A segment that lacks an answer stays as it is.
// So does one with a damaged answer, which is flagged on it; damaged lists the sources of such answers.
func Translate(c Copy, t Target, answers map[string]Answer) (next Copy, damaged []string) {
	c = c.editable()
	if !slices.ContainsFunc(c.Lineage.Segments, c.needsTranslation) {
		return c, nil
	}
	return c.fulfil(c.orders(t.sources(c.Master), knownFrom(answers)), answers)
}

// fulfil is Translate for some orders of an editable copy.
func (c Copy) fulfil(wanted map[int]order, answers map[string]Answer) (next Copy, damaged []string) {
	origins := c.Lineage.Segments
	writing, proposing, failed := make(map[int]page.Text, len(wanted)), map[int]page.Text{}, map[int]error{}
	credits, suspects := make(map[int]Version, len(wanted)), make(map[int][]string, len(wanted))
	for i, o := range wanted {
		suspects[i] = o.sources()
		if slices.ContainsFunc(suspects[i], func(source string) bool { _, ok := answers[source]; return !ok }) {
			continue
		}
		text, credit, faulty, err := o.fill(answers)
		text, credit = c.swapAgain(i, text, credit)
		credits[i] = credit
		switch {
		case err != nil:
			failed[i], suspects[i] = err, []string{faulty}
		case origins[i].Conflict != nil && (o.parts == nil || o.displaces):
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
	for i, credit := range credits {
		_, isProposal := proposing[i]
		switch o, old := &origins[i], wanted[i].old; {
		case failed[i] != nil:
			o.Damage, damagedSources[i] = failed[i].Error(), suspects[i]
		case isProposal:
			credit.Text = excerpt(withLineBreaks(proposed, i, old), i)
			o.Conflict, o.Damage = &Conflict{o.Conflict.Was, &credit, o.Conflict.Crossed}, ""
		default:
			previous := o.Previous
			if o.Conflict != nil && !o.has(Pending) {
				previous = old
			}
			*o, written = credit.origin(o.From), withLineBreaks(written, i, old)
			o.Previous, o.Replaced = previous, wanted[i].replaces
		}
	}
	done := lists.Filter(slices.Collect(maps.Keys(writing)), func(i int) bool { return failed[i] == nil })
	return c.withPage(written.Complete(done)), lists.Distinct(slices.Concat(inOrder(damagedSources)...))
}

// A Pair is a source and its translation, as XML with the source's code numbers.
type Pair struct{ Source, Target string }

// Pairs returns what the translation memory may learn from a copy: its segments, and their sentences
// where those pair. It leaves out wording that is pending, pseudo, adopted or flagged, or has codes of its own.
func Pairs(c Copy) []Pair { return c.editable().pairs(Memory, Machine, Agency, Person) }

// AdoptedPairs is Pairs for adopted wording, which is fit only for suggestions.
func AdoptedPairs(c Copy) []Pair { return c.editable().pairs(Adopted) }

func (c Copy) pairs(of ...Wording) []Pair {
	var pairs []Pair
	add := func(source, wording page.Text) {
		if target, ok := wording.XMLLike(source); ok {
			pairs = append(pairs, Pair{source.XML(), target})
		}
	}
	for i, o := range c.Lineage.Segments {
		isWanted := slices.Contains(of, o.Wording)
		if o.From == Local || !isWanted && o.Shares == nil || o.flagged() || o.Loose || o.Unsure || c.isFuzzy(i) {
			continue
		}
		if c.Master.IsMessage(o.From) {
			if isWanted {
				pairs = append(pairs, c.messagePairs(i)...)
			}
			continue
		}
		isWhole := isWanted && !o.HasPseudo() && !o.has(Pending)
		if isWhole {
			add(c.Master.Segments[o.From].Text, c.Page.Segments[i].Text)
		}
		if sentences := c.Sentences(i); len(sentences) > 1 {
			for _, s := range sentences {
				if s.IsPaired() && (isWhole || slices.Contains(of, s.Wording)) {
					add(s.Source, s.Target)
				}
			}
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
			offered := suggested.version(i)
			offered.Unsure = true // so that none of its sentences is ever used unasked
			c.Lineage.Segments[i].Previous = offered
		}
	}
	return c
}
