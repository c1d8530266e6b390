package merge

import (
	"maps"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

func (c Copy) needsTranslation(o Origin) bool {
	return o.From != Local && (o.Wording == Pending || o.Conflict != nil && o.Conflict.Proposal == nil && untranslated(c.Master, o.From).Wording == Pending)
}

// requests returns the request of each segment that needs translating. master is the copy's, or has its segments.
func (c Copy) requests(master *page.Page) map[int]*page.Request {
	wanted := map[int]*page.Request{}
	for i, o := range c.Lineage.Segments {
		if c.needsTranslation(o) {
			wanted[i] = c.request(master, i)
		}
	}
	return wanted
}

func (c Copy) request(master *page.Page, segment int) *page.Request {
	return master.Request(c.Lineage.Segments[segment].From, c.Category(segment), c.Lineage.Language)
}

func inOrder[T any](bySegment map[int]T) []T {
	return lists.Map(slices.Sorted(maps.Keys(bySegment)), func(i int) T { return bySegment[i] })
}

// Sources returns the distinct XML that needs translating, in the page's order: that
// of pending segments, and of conflicts that have no proposal. A message with
// plural forms has a source for each form of the copy's language.
func Sources(c Copy) []string {
	c = c.editable()
	var sources []string
	for _, r := range inOrder(c.requests(c.Master)) {
		sources = append(sources, r.Sources...)
	}
	return lists.Distinct(sources)
}

// Notes returns, for those of Sources that need one, a note for a person who translates them.
func Notes(c Copy) map[string]string {
	c = c.editable()
	notes := map[string]string{}
	for _, r := range inOrder(c.requests(c.Master)) {
		for k, source := range r.Sources {
			if notes[source] == "" {
				notes[source] = r.Note(k)
			}
		}
	}
	return notes
}

// answersTo returns the XML that answers a request, and the answer that its wording is
// credited to: the memory only if all is from there. ok is false if any is missing.
func answersTo(r *page.Request, answers map[string]Answer) (xml []string, credit Answer, ok bool) {
	credit.Wording = Memory
	for _, source := range r.Sources {
		answer, found := answers[source]
		if !found {
			return nil, Answer{}, false
		}
		xml = append(xml, answer.XML)
		if credit.Wording == Memory {
			credit = answer
		}
	}
	if xml == nil { // it has no words but its library's
		credit.Wording = Copied
	}
	return xml, credit, true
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
