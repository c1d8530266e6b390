package merge

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/text/lists"
)

// A generator makes a heading's id of its words, so translating a heading would
// end every link to it. A copy therefore pins its master's ids. A heading whose
// own id is linked to keeps that instead, and links are led to it by [Copy.IDFor].

// An IDRule says which ids a step must keep.
type IDRule struct {
	// All pins every heading that the step gave new words, whether or not anything links to it.
	All bool
	// PinsOnly leaves the page's links as they are.
	PinsOnly bool
	// Linked reports whether another page of the region has linked to an id of this one. It is nil if none has linked to any.
	Linked func(id string) bool
}

// KeepIDs returns the copy that a step made of before, with the pins that keep
// links to its headings working, and with its links to its own headings led to
// their ids. before is zero for a new copy. A second call changes nothing.
func KeepIDs(before, after Copy, rule IDRule) Copy {
	own := map[string]bool{}
	for _, p := range after.Page.Pointers() {
		if p.Path == "" {
			own[p.Fragment] = true
		}
	}
	if rule.Linked == nil {
		if !rule.All && len(own) == 0 {
			return after
		}
		rule.Linked = func(string) bool { return false }
	}
	k := idKeeper{before: before, rule: rule, own: own}
	titles := after.Page.Titles()
	// A pin can change the number of a later heading with the same words.
	for range 3 {
		pins := k.choosePins(after, titles)
		pinned, err := after.Page.WithPins(pins)
		if err != nil || len(pins) == 0 {
			break
		}
		after = after.withPage(pinned)
		titles = after.Page.Titles()
	}
	if pinned, err := after.Page.WithPins(k.pinsForWordless(after, titles)); err == nil && pinned != after.Page {
		after = after.withPage(pinned)
	}
	if len(own) == 0 || rule.PinsOnly {
		return after
	}
	idFor := after.IDFor()
	return after.WithFragments(func(p page.Pointer) string {
		if p.Path != "" {
			return ""
		}
		return idFor(p.Fragment)
	})
}

type idKeeper struct {
	before Copy
	rule   IDRule
	own    map[string]bool // the ids that the page itself links to
}

func (k idKeeper) isLinked(id string) bool { return k.own[id] || k.rule.Linked(id) }

func (k idKeeper) choosePins(c Copy, titles []page.Title) map[int]page.Pins {
	if len(titles) == 0 {
		return nil
	}
	pins, has := map[int]page.Pins{}, idsOf(titles)
	former, settled := k.lostIDs(c, has)
	sources, isGuess := c.sourceTitles(), c.Page.Options().Generator.Links.Syntax.IsGuess()
	stays := map[string]bool{} // the ids that another heading cannot take
	for _, t := range titles {
		if _, hasSource := sources[t.Segment]; !hasSource || t.Pins.Attribute != "" || settled[t.Words()] {
			stays[t.Made[0]] = true
		}
	}
	for _, t := range titles {
		id, source := former[t.Segment], sources[t.Segment]
		isNew := !settled[t.Words()]
		linked := slices.IndexFunc(source.Made, func(id string) bool { return isNew && k.isLinked(id) || isGuess && k.own[id] })
		switch {
		case id != "", source.Made == nil:
		case linked >= 0:
			id = source.Made[linked]
		case k.rule.All && isNew && t.Depth > 1:
			id = source.Made[0]
		}
		if id == "" || stays[id] || slices.Contains(t.IDs(), id) && (former[t.Segment] == "" || t.Pins.Attribute == id) {
			continue
		}
		next, ok := c.Page.Pin(t, id)
		// An attribute ends the id that the heading has.
		displaces := next.Attribute != t.Pins.Attribute && (t.Pins.Attribute != "" || slices.ContainsFunc(t.Made, k.rule.Linked))
		if ok && (!displaces || former[t.Segment] != "") {
			pins[t.Segment] = next
		}
	}
	return pins
}

// pinsForWordless is for a heading that is all code, and so takes no pin. Its id loses its
// number when another with the same words is translated. The heading above it then keeps that id.
func (k idKeeper) pinsForWordless(c Copy, titles []page.Title) map[int]page.Pins {
	if c.Master == nil || c.Page.Options().Generator.Links.Headings.DropsHTML || !slices.ContainsFunc(titles, isWordless) {
		return nil
	}
	sources := map[string][]page.Title{}
	for _, t := range lists.Filter(c.Master.Titles(), isWordless) {
		sources[t.Words()] = append(sources[t.Words()], t)
	}
	pins, has := map[int]page.Pins{}, idsOf(titles)
	above := page.Title{Segment: none}
	for _, t := range titles {
		if !isWordless(t) {
			above = t
		} else if same := sources[t.Words()]; len(same) > 0 {
			id := same[0].Made[0]
			sources[t.Words()] = same[1:]
			if above.Segment != none && !has[id] && (k.rule.All || k.isLinked(id)) && (k.before.Page == nil || slices.Contains(k.before.Page.IDs(), id)) {
				above.Pins.Anchors = append(slices.Clip(above.Pins.Anchors), id)
				pins[above.Segment] = above.Pins
			}
		}
	}
	return pins
}

func isWordless(t page.Title) bool { return t.Segment < 0 }

func idsOf(titles []page.Title) map[string]bool {
	ids := map[string]bool{}
	for _, t := range titles {
		for _, id := range t.IDs() {
			ids[id] = true
		}
	}
	return ids
}

// lostIDs returns, by c's segment, an id that is linked to and that the step has
// taken from the page. settled has the headings that were worded before it.
func (k idKeeper) lostIDs(c Copy, has map[string]bool) (lost map[int]string, settled map[string]bool) {
	if k.before.Page == nil {
		return nil, nil
	}
	lost, settled = map[int]string{}, map[string]bool{}
	var successors []int
	for _, t := range k.before.Page.Titles() {
		if t.Segment < 0 {
			continue
		}
		if !k.before.Lineage.Segments[t.Segment].isSource() {
			settled[t.Words()] = true
		}
		ids := t.IDs()
		if i := slices.IndexFunc(ids, func(id string) bool { return !has[id] && k.isLinked(id) }); i >= 0 {
			if successors == nil {
				successors = successorsIn(k.before, c)
			}
			lost[successors[t.Segment]] = ids[i]
		}
	}
	delete(lost, none)
	return lost, settled
}

// successorsIn returns the segment of after that each of before's has become.
func successorsIn(before, after Copy) []int {
	next := compare(cutIntoPieces(before.Page), cutIntoPieces(after.Page)).to
	if before.Master == nil || after.Master == nil || before.Lineage.Unaligned || after.Lineage.Unaligned {
		return next
	}
	held := holders(after.Lineage.Segments, len(after.Master.Segments))
	for i, o := range originsFor(before, after.Master) {
		if o.From != Local {
			next[i] = held[o.From]
		} else if before.Lineage.Segments[i].From != Local && after.Lineage.Segments[max(next[i], 0)].From != Local {
			next[i] = none // it went with its source
		}
	}
	return next
}

// sourceTitles returns the master's heading of each of the copy's, by segment.
func (c Copy) sourceTitles() map[int]page.Title {
	if c.Master == nil || c.Lineage.Unaligned {
		return nil
	}
	sources, held := map[int]page.Title{}, holders(c.Lineage.Segments, len(c.Master.Segments))
	for _, t := range c.Master.Titles() {
		if t.Segment >= 0 && held[t.Segment] != none {
			sources[held[t.Segment]] = t
		}
	}
	return sources
}

// IDFor returns a function that gives the copy's own id for a heading that has another
// in the master. It gives "" where the master's id will do, or no other is known for sure.
func (c Copy) IDFor() func(id string) string {
	own, sources, has := map[string]string{}, c.sourceTitles(), c.Page.IDs()
	isGuess := c.Page.Options().Generator.Links.Syntax.IsGuess()
	for _, t := range c.Page.Titles() {
		for slug, id := range sources[t.Segment].Made {
			isSure := !isGuess || !slices.ContainsFunc(t.Made, func(other string) bool { return other != t.Made[0] })
			if _, found := slices.BinarySearch(has, id); !found && isSure {
				own[id] = cmp.Or(own[id], t.Made[slug])
			}
		}
	}
	return func(id string) string { return own[id] }
}

// WithFragments returns the copy with each link's fragment replaced by what lead gives, unless that is "".
func (c Copy) WithFragments(lead func(page.Pointer) string) Copy {
	src := c.Page.Repointed(func(p page.Pointer) page.Pointer {
		if p.Fragment != "" {
			p.Fragment = cmp.Or(lead(p), p.Fragment)
		}
		return p
	})
	if slices.Equal(src, c.Page.Source) {
		return c
	}
	p, err := page.Parse(c.Page.Name, src, c.Page.Options())
	if err != nil || len(p.Segments) != len(c.Page.Segments) {
		return c
	}
	return c.withPage(p)
}
