package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/lists"
)

// Supplied is wording from a translator or the memory that no person has written, changed or chosen:
// a segment, a sentence of one, or a form of a message. Only such wording is ever translated again.
type Supplied struct {
	Pair    // a form that cannot be told from the others has no Target
	Segment int
	Wording Wording
	By      string

	sentence *page.Text // nil unless it is a part of its segment
}

func (s Share) isSupplied() bool { return Origin{Wording: s.Wording}.isMachines() }

func allSupplied(shares []Share) bool {
	return !slices.ContainsFunc(shares, func(s Share) bool { return !s.isSupplied() })
}

// SuppliedWording returns a copy's supplied wording in order. A segment comes before its sentences.
func SuppliedWording(c Copy) (all []Supplied) {
	c = c.editable()
	for i := range c.Lineage.Segments {
		all = append(all, c.supplied(i)...)
	}
	return all
}

func (c Copy) supplied(segment int) (found []Supplied) {
	o := c.Lineage.Segments[segment]
	if o.From == Local || o.isSource() || o.KeptBy != "" || o.Loose || o.olderSource() != nil {
		return nil
	}
	isWhole := o.isMachines() && allSupplied(o.Shares)
	if c.Master.IsMessage(o.From) {
		if !isWhole {
			return nil
		}
		targets := map[string]string{}
		for _, form := range c.messagePairs(segment) {
			targets[form.Source] = form.Target
		}
		return lists.Map(c.request(c.Master, segment).Sources, func(source string) Supplied {
			return Supplied{Pair{source, targets[source]}, segment, o.Wording, o.By, nil}
		})
	}
	if isWhole {
		found = append(found, Supplied{pairOf(c.Master.Segments[o.From].Text, c.Page.Segments[segment].Text), segment, o.Wording, o.By, nil})
	}
	if sentences := c.Sentences(segment); len(sentences) > 1 {
		for _, s := range sentences {
			if s.IsPaired() && allSupplied(o.sharesOf(s.Target)) {
				found = append(found, Supplied{pairOf(s.Source, s.Target), segment, s.Wording, s.By, &s.Target})
			}
		}
	}
	return found
}

func pairOf(source, wording page.Text) Pair {
	if target, ok := wording.XMLLike(source); ok {
		return Pair{source.XML(), target}
	}
	return Pair{source.XML(), wording.XML()}
}

// Reopen has the supplied wording that is wrong wait for translation again, and reports whether there was any.
// It stays in the page until then. Of a paragraph only the wrong sentences wait, if the others can be kept.
func Reopen(c Copy, isWrong func(Supplied) bool) (next Copy, reopened bool) {
	c = c.editable()
	for i := range c.Lineage.Segments {
		reopened = c.reopen(i, lists.Filter(c.supplied(i), isWrong)) || reopened
	}
	return c, reopened
}

// reopen is Reopen for one segment of an editable copy.
func (c Copy) reopen(segment int, wrong []Supplied) bool {
	was := c.Lineage.Segments[segment]
	partly := was
	for _, s := range wrong {
		if s.sentence != nil {
			partly.Shares = append(Origin{Wording: Pending}.sharesOf(*s.sentence), partly.Shares...)
		}
	}
	if len(partly.Shares) > len(was.Shares) {
		c.Lineage.Segments[segment] = partly
		if o := c.order(c.Master, segment, knownFrom(nil)); o.parts != nil && !o.displaces && len(o.sources()) > 0 {
			return true
		}
		c.Lineage.Segments[segment] = was
	}
	if len(wrong) == 0 || wrong[0].sentence != nil {
		return false
	}
	whole := Origin{From: was.From, Wording: Pending}
	if was.Previous != nil {
		previous := *was.Previous
		previous.Unsure = true // its sentences may be the wrong ones
		whole.Previous = &previous
	}
	c.Lineage.Segments[segment] = whole
	return true
}

// Resupply replaces supplied wording with the answer that correction has for it, if any. It returns the sources
// whose answers it wrote. Wording whose answer is damaged stays, and damaged has why by source.
func Resupply(c Copy, t Target, correction func(Supplied) (Answer, bool)) (next Copy, written []string, damaged map[string]string) {
	c, damaged = c.editable(), map[string]string{}
	var master *page.Page
	for _, planned := range SuppliedWording(c) {
		i := planned.Segment
		now := c.supplied(i) // an earlier correction may have changed the segment
		answer, ok := correction(planned)
		at := slices.IndexFunc(now, func(s Supplied) bool { return s.Pair == planned.Pair })
		trial := c.editable()
		if !ok || at < 0 || !trial.reopen(i, now[at:at+1]) {
			continue
		}
		answers := map[string]Answer{}
		if c.Master.IsMessage(c.Lineage.Segments[i].From) {
			for _, form := range now {
				answers[form.Source] = Answer{form.Target, form.Wording, form.By}
			}
		}
		answers[planned.Source] = answer
		if master == nil {
			master = t.sources(c.Master)
		}
		trial, _ = trial.fulfil(map[int]order{i: trial.order(master, i, knownFrom(answers))}, answers)
		switch o := trial.Lineage.Segments[i]; {
		case o.Damage != "":
			damaged[planned.Source] = o.Damage
		case !trial.needsTranslation(o):
			c, written = trial.editable(), append(written, planned.Source)
		}
	}
	return c, written, damaged
}

// A Place is where a copy has the translation of a source.
type Place struct {
	Segment int
	Codes   []page.Code // of the source, in the order of their ids; none for a message
}

// Places returns every source that a copy's translator could be asked for, with its first place.
func Places(c Copy) map[string]Place {
	c = c.editable()
	places := map[string]Place{}
	for i, o := range slices.Backward(c.Lineage.Segments) {
		switch {
		case o.From == Local:
		case c.Master.IsMessage(o.From):
			for _, source := range c.request(c.Master, i).Sources {
				places[source] = Place{Segment: i}
			}
		default:
			text := c.Master.Segments[o.From].Text
			for _, s := range append(sentence.Split(text), sentence.Alone(text)) {
				places[s.Text.XML()] = Place{i, s.Text.Codes()}
			}
		}
	}
	return places
}

// Earlier returns the source that a segment had before it changed, with its wording then, if there is one.
func (c Copy) Earlier(segment int) (Pair, bool) {
	o := c.Lineage.Segments[segment]
	source, hasSource := c.OldSource(segment)
	wording, hasWording := c.Previous(segment)
	if o.olderSource() != nil {
		wording, hasWording = c.Page.Segments[segment].Text, true
	}
	return pairOf(source, wording), hasSource && hasWording
}
