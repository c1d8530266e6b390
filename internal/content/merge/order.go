package merge

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/lists"
)

// An order is how one segment gets its wording: whole, or in parts.
type order struct {
	whole *page.Request
	parts []part // nil if it goes whole

	old       *Version // the wording of which parts are kept
	displaces bool     // a person's sentence is not among them
	replaces  bool     // adopted wording goes whole, though not all of it need have
}

// A part is a sentence of the new wording: one that is there already, or one to be translated.
type part struct {
	page.Slice         // the wording or, if it has no shares, its source
	shares     []Share // who worded it
	from       string  // the source whose answer it takes, if it is not kept
}

// minReused is the length in words from which a sentence means the same in any paragraph.
const minReused = 3

// A sourceText is what all of a master's copies ask of one of its segments, if that is no message.
type sourceText struct {
	request   *page.Request
	paragraph *sentence.Source
	open      []part // one for each sentence, if there are several
}

var sourcesOf = page.Memo(func(master *page.Page) []func() sourceText {
	all := make([]func() sourceText, len(master.Segments))
	for i := range all {
		all[i] = sync.OnceValue(func() sourceText {
			sentences := sentence.Split(master.Segments[i].Text)
			source := sourceText{request: master.Request(i, "", ""), paragraph: sentence.NewSource(sentences)}
			if len(sentences) > 1 {
				source.open = lists.Map(sentences, openPart)
			}
			return source
		})
	}
	return all
})

// order decides how a segment is translated. master is the copy's, or has its segments.
func (c Copy) order(master *page.Page, segment int, known Known) order {
	from := c.Lineage.Segments[segment].From
	if !isDivisible(master, from) {
		return order{whole: c.request(master, segment)}
	}
	source := sourcesOf(master)[from]()
	o := order{whole: source.request}
	o.keepWording(c, segment, source.paragraph.Sentences)
	if o.parts == nil && source.open == nil {
		return o
	}
	whole, hasWhole := known(o.whole.Sources[0])
	if o.parts == nil && remembersAny(source.open, whole, known) {
		o.parts = slices.Clone(source.open)
	}
	if !hasWhole || o.parts == nil {
		return o
	}
	o.takeFromWhole(master.Segments[from].Text, whole, known)
	isMissing := func(source string) bool { a, ok := known(source); return !ok || a.Wording == Pending }
	if (o.old == nil || whole.Wording == Pending) && slices.ContainsFunc(o.sources(), isMissing) { // nothing is paid for twice
		o.parts, o.old = nil, nil
	}
	return o
}

func openPart(s page.Slice) part { return part{Slice: s, from: s.Text.XML()} }

// remembersAny reports whether the memory has a wording for a sentence that the whole paragraph's answer, if any, lacks.
func remembersAny(sentences []part, whole Answer, known Known) bool {
	all, some := whole.Wording == "", false
	for _, s := range sentences {
		a, _ := known(s.from)
		all = all && a.Wording == Memory
		some = some || a.Wording == Memory && sentence.Words(s.Text.Plain()) >= minReused && !strings.Contains(whole.XML, a.XML)
	}
	return all || some
}

// takeFromWhole words open parts as the whole paragraph's answer does, unless the memory has them.
func (o *order) takeFromWhole(source page.Text, whole Answer, known Known) {
	answer, err := source.Fill(whole.XML)
	if err != nil {
		return
	}
	credit := Origin{Wording: whole.Wording, By: whole.By}
	for _, s := range credit.sentences(sentence.NewSource(sentence.Split(source)), answer) {
		k := slices.IndexFunc(o.parts, func(p part) bool { return p.shares == nil && p.Text.Equal(s.Source) })
		if k < 0 || !s.IsPaired() {
			continue
		}
		if own, _ := known(o.parts[k].from); own.Wording != Memory && (o.old == nil || own.Wording != whole.Wording) {
			o.parts[k] = part{sentence.Alone(s.Target), credit.sharesOf(s.Target), o.whole.Sources[0]}
		}
	}
}

// oldWording returns what a segment said for an earlier source, if its sentences may be kept.
func (c Copy) oldWording(segment int) *Version {
	switch o := c.Lineage.Segments[segment]; {
	case o.Loose || o.Conflict != nil && o.Conflict.Crossed:
		return nil
	case o.Wording != Pending:
		return c.version(segment)
	default:
		return o.Previous
	}
}

// keepWording makes the parts, if the old wording has a sentence whose source is still there. local is the new source, with the copy's links.
func (o *order) keepWording(c Copy, segment int, local []page.Slice) {
	old := c.oldWording(segment)
	if old == nil {
		return
	}
	source, target := old.Source.text(c.Master), old.Text.text(c.Page)
	now := sentence.Split(c.Master.Segments[c.Lineage.Segments[segment].From].Text)
	if old.Unsure || !old.Source.is(source) || !old.Text.is(target) || len(now) != len(local) {
		o.replaces = old.Wording == Adopted && len(sentence.Split(target)) > 1 && !old.Source.is(page.Join(now))
		return
	}
	k := keeping{origin: old.origin(Local), now: now, slots: lists.Map(local, func(s page.Slice) []part { return []part{openPart(s)} })}
	k.place(k.origin.sentences(sentence.NewSource(sentence.Split(source)), target))
	if !k.keepsAny || k.mayDouble {
		o.replaces = old.Wording == Adopted && k.wastes
		return
	}
	o.parts, o.old, o.displaces = slices.Concat(k.slots...), old, k.displaces
}

// A keeping puts a segment's old sentences in the places of their sources.
type keeping struct {
	origin Origin
	now    []page.Slice
	slots  [][]part // by sentence of now
	taken  []bool   // likewise

	keepsAny  bool
	displaces bool // a person's sentence has no place
	wastes    bool // some wording is more than the translation of a sentence that has changed
	mayDouble bool // an adopted sentence with no source stands where the master has a new one, and may say it already
}

func (k *keeping) place(old []Sentence) {
	k.taken = make([]bool, len(k.now))
	starts, next := make([]int, len(old)), 0
	for i, s := range old {
		starts[i] = k.keep(s, next)
		switch {
		case starts[i] != none:
			next = starts[i] + len(s.pair.Source)
			k.keepsAny, k.wastes = k.keepsAny || s.IsPaired(), true
		case len(s.pair.Source) == 0:
			k.wastes = true
		default:
			k.displaces = k.displaces || s.Wording == Person
			k.wastes = k.wastes || len(s.pair.Source) > 1 && (len(s.pair.Source) != len(s.pair.Target) || slices.ContainsFunc(s.pair.Source, k.isStillThere))
		}
	}
	// A sentence of the region's own follows the one before it or, if that has gone, comes before the next.
	var waiting []part
	anchor := none
	for i, s := range old {
		switch {
		case len(s.pair.Source) == 0 && anchor != none:
			k.slots[anchor] = append(k.slots[anchor], k.keptPart(s, s.Target))
			k.noteNeighbour(s, anchor+1)
		case len(s.pair.Source) == 0 && i == 0:
			k.slots[0] = slices.Insert(k.slots[0], 0, k.keptPart(s, s.Target))
			k.noteNeighbour(s, 0)
		case len(s.pair.Source) == 0:
			waiting = append(waiting, k.keptPart(s, s.Target))
			k.mayDouble = k.mayDouble || s.Wording == Adopted && slices.Contains(k.taken, false)
		case starts[i] == none:
			anchor = none
		default:
			k.slots[starts[i]], waiting = append(waiting, k.slots[starts[i]]...), nil
			anchor = starts[i] + len(s.pair.Source) - 1
		}
	}
	k.slots = append(k.slots, waiting)
}

func (k *keeping) noteNeighbour(own Sentence, slot int) {
	k.mayDouble = k.mayDouble || own.Wording == Adopted && slot < len(k.taken) && !k.taken[slot]
}

func isSameWording(a, b page.Slice) bool { return a.Text.XML() == b.Text.XML() }

func (k *keeping) isStillThere(s page.Slice) bool {
	return slices.ContainsFunc(k.now, func(other page.Slice) bool { return isSameWording(s, other) })
}

// keep gives an old sentence the first free place of its source, looking from a slot on and then before it, and returns that or none.
func (k *keeping) keep(s Sentence, from int) int {
	n := len(s.pair.Source)
	if n == 0 || s.Wording == Pending {
		return none
	}
	for offset := range k.now {
		at := (from + offset) % len(k.now)
		if at+n > len(k.now) || slices.Contains(k.taken[at:at+n], true) || !slices.EqualFunc(s.pair.Source, k.now[at:at+n], isSameWording) {
			continue
		}
		recoded, err := s.Target.Recode(s.Source, page.Join(k.now[at:at+n]))
		if err != nil && s.IsPaired() {
			return none
		}
		for i := at; i < at+n; i++ {
			k.taken[i], k.slots[i] = true, nil
		}
		if s.IsPaired() {
			k.slots[at] = []part{k.keptPart(s, recoded)}
		}
		return at
	}
	return none
}

// keptPart is an old sentence as a part. wording differs from its own at most in the codes.
func (k *keeping) keptPart(s Sentence, wording page.Text) part {
	shares := k.origin.sharesOf(s.Target)
	for i, one := range sentence.Split(wording) {
		shares[min(i, len(shares)-1)].Sum = sum(one.Text)
	}
	return part{Slice: page.Slice{Text: wording, Spaced: s.pair.Target[len(s.pair.Target)-1].Spaced}, shares: shares}
}

// sources returns the XML whose answers the order needs.
func (o order) sources() (sources []string) {
	if o.parts == nil {
		return o.whole.Sources
	}
	for _, p := range o.parts {
		if p.from != "" && (p.shares == nil || !slices.Contains(sources, p.from)) {
			sources = append(sources, p.from)
		}
	}
	return sources
}

// fill returns the segment's wording, given an answer for each source, and who it is by. With an error, faulty is the source whose answer caused it.
func (o order) fill(answers map[string]Answer) (text page.Text, credit Version, faulty string, err error) {
	if o.parts == nil {
		xml, answer := answersTo(o.whole, answers)
		text, k, err := o.whole.Fill(xml)
		if err != nil {
			faulty = o.whole.Sources[k]
		}
		return text, Version{Wording: answer.Wording, By: answer.By}, faulty, err
	}
	var wordings []page.Slice
	var shares []Share
	for _, p := range o.parts {
		if p.shares == nil {
			answer := answers[p.from]
			filled, err := p.Text.Fill(answer.XML)
			if err != nil {
				return text, credit, p.from, err
			}
			p.Slice, p.shares = sentence.Alone(filled), Origin{Wording: answer.Wording, By: answer.By}.sharesOf(filled)
		}
		wordings, shares = append(wordings, p.Slice), append(shares, p.shares...)
	}
	main := shares[0]
	if worded := lists.Filter(shares, func(s Share) bool { return s.Wording != Pending }); len(worded) > 0 {
		main = slices.MaxFunc(worded, byPrecedence)
	}
	if o.old != nil && o.old.Wording == Person { // also if all that they did was to leave a sentence out
		main.Wording, main.By = Person, o.old.By
	}
	credit = Version{Wording: main.Wording, By: main.By}
	if o.old != nil {
		credit.Corrects = o.old.Corrects
	}
	for _, s := range shares {
		if s.Wording != main.Wording || s.By != main.By {
			credit.Shares = append(credit.Shares, s)
		}
	}
	return page.Join(wordings), credit, "", nil
}

// KeepSentences is for a copy that no translator will finish. Each changed paragraph gets back the wording of its
// unchanged sentences, and has its others as known or else in the master's words, which wait for translation.
func KeepSentences(c Copy, t Target, known Known) Copy {
	if !slices.ContainsFunc(c.Lineage.Segments, c.hasChangedSource) {
		return c
	}
	c = c.editable()
	wanted, answers := c.orders(t.sources(c.Master), known), map[string]Answer{}
	maps.DeleteFunc(wanted, func(i int, o order) bool {
		origin := c.Lineage.Segments[i]
		return o.old == nil || o.displaces || origin.Wording != Pending && origin.Conflict == nil
	})
	for _, o := range wanted {
		for _, source := range o.sources() {
			answer, ok := known(source)
			if !ok || answer.XML == "" {
				answer = Answer{XML: source, Wording: Pending}
			}
			answers[source] = answer
		}
	}
	next, _ := c.fulfil(wanted, answers)
	return next
}

func (c Copy) hasChangedSource(o Origin) bool {
	return (o.Previous != nil || o.Conflict != nil) && c.needsTranslation(o)
}

// rearrangeSentences finishes the segments that need no translator, because their sentences were only removed or reordered.
func rearrangeSentences(c Copy) Copy {
	if !slices.ContainsFunc(c.Lineage.Segments, c.hasChangedSource) {
		return c
	}
	wanted := c.orders(c.Master, knownFrom(nil)) // kept parts have the copy's own links
	maps.DeleteFunc(wanted, func(_ int, o order) bool { return o.parts == nil || len(o.sources()) > 0 })
	if len(wanted) == 0 {
		return c
	}
	next, _ := c.editable().fulfil(wanted, nil)
	return next
}
