package merge

import (
	"iter"
	"maps"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

func (c Copy) needsTranslation(o Origin) bool {
	return o.From != Local && (o.Wording == Pending || o.has(Pending) && o.Conflict == nil ||
		o.Conflict != nil && o.Conflict.Proposal == nil && untranslated(c.Master, o.From).Wording == Pending)
}

// Known returns the translation of a source that needs no translator, if there is one.
// An answer whose wording is Pending has been asked for, and is on its way.
type Known func(source string) (Answer, bool)

func knownFrom(answers map[string]Answer) Known {
	return func(source string) (Answer, bool) {
		a, ok := answers[source]
		return a, ok
	}
}

// orders returns the order of each segment that needs translating. master is the copy's, or has its segments.
func (c Copy) orders(master *page.Page, known Known) map[int]order {
	wanted := make(map[int]order, countPending(c.Lineage))
	maps.Insert(wanted, c.eachOrder(master, known))
	return wanted
}

func (c Copy) eachOrder(master *page.Page, known Known) iter.Seq2[int, order] {
	return func(yield func(int, order) bool) {
		for i, o := range c.Lineage.Segments {
			if !c.needsTranslation(o) {
				continue
			}
			ordered := c.order(master, i, known)
			if (ordered.parts != nil || o.Wording == Pending || o.Conflict != nil) && !yield(i, ordered) {
				return
			}
		}
	}
}

func (c Copy) request(master *page.Page, segment int) *page.Request {
	from := c.Lineage.Segments[segment].From
	if !master.IsMessage(from) {
		return sourcesOf(master)[from]().request
	}
	return master.Request(from, c.Category(segment), c.Lineage.Language)
}

func inOrder[T any](bySegment map[int]T) []T {
	return lists.Map(slices.Sorted(maps.Keys(bySegment)), func(i int) T { return bySegment[i] })
}

// A Need is a text whose translation a copy needs: a segment, a sentence of one, or one form of a message.
type Need struct {
	Source    string // as XML
	Segment   int
	Paragraph string // the words around a sentence
	Note      string // for a person who translates it
}

// Needs yields what pending segments and conflicts with no proposal need, in the page's order and with
// any repeats. That depends on what is known, since a paragraph with a known sentence needs only its others.
func Needs(c Copy, known Known) iter.Seq[Need] {
	c = Restore(c.Master, c.Page, c.Lineage)
	return func(yield func(Need) bool) {
		for i, o := range c.eachOrder(c.Master, known) {
			for k, source := range o.sources() {
				need := Need{Source: source, Segment: i}
				if o.parts == nil {
					need.Note = o.whole.Note(k)
				} else if source != o.whole.Sources[0] {
					need.Paragraph = c.Master.Segments[c.Lineage.Segments[i].From].Text.Plain()
				}
				if !yield(need) {
					return
				}
			}
		}
	}
}

// Sources returns the distinct XML of what a copy needs if nothing is known.
func Sources(c Copy) []string {
	return lists.Distinct(lists.Map(slices.Collect(Needs(c, knownFrom(nil))), func(n Need) string { return n.Source }))
}

// answersTo returns the XML that answers a request, and the answer that its wording is
// credited to: the memory only if all is from there.
func answersTo(r *page.Request, answers map[string]Answer) (xml []string, credit Answer) {
	credit.Wording = Memory
	for _, source := range r.Sources {
		answer := answers[source]
		xml = append(xml, answer.XML)
		if credit.Wording == Memory {
			credit = answer
		}
	}
	if xml == nil { // it has no words but its library's
		credit.Wording = Copied
	}
	return xml, credit
}

// messagePairs returns a pair for each form of a message that is asked for by itself.
func (c Copy) messagePairs(segment int) (pairs []Pair) {
	from, language := c.Lineage.Segments[segment].From, c.Lineage.Language
	if language == "" && (c.Master.PluralOf(from) != nil || c.Master.HasChoice(from)) { // so nothing would tell its forms apart
		return nil
	}
	asked := c.request(c.Master, segment).Sources
	for _, one := range c.Master.Compare(from, c.Category(segment), language, c.Page.Raw(segment)).Cases {
		if source, target, ok := c.Master.CaseXML(from, one); ok && slices.Contains(asked, source) {
			pairs = append(pairs, Pair{source, target})
		}
	}
	return pairs
}
