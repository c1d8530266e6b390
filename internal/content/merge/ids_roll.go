package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

// The pins that a copy has and its master has not are no change of the region's.
// So they are taken off for a merge, and put on again afterwards.

// A lifted pin is one that was taken off a heading.
type lifted struct {
	page.Pins
	source page.Title // the heading in the master that the copy followed
}

// liftPins returns the copy's page with its master's pins alone, and the others by segment.
func liftPins(c Copy) (*page.Page, map[int]lifted) {
	var sources map[int]page.Title
	all, left := map[int]lifted{}, map[int]page.Pins{}
	for _, t := range c.Page.Titles() {
		if t.Pins.Attribute == "" && t.Pins.Anchors == nil {
			continue
		}
		if sources == nil {
			sources = c.sourceTitles()
		}
		source, ok := sources[t.Segment]
		l, stays := lifted{source: source}, page.Pins{Attribute: t.Pins.Attribute}
		if source.Pins.Attribute == "" && !t.Pins.Fixed {
			l.Attribute, stays.Attribute = t.Pins.Attribute, ""
		}
		for _, id := range t.Pins.Anchors {
			if slices.Contains(source.Pins.Anchors, id) {
				stays.Anchors = append(stays.Anchors, id)
			} else {
				l.Anchors = append(l.Anchors, id)
			}
		}
		if ok && (l.Attribute != "" || l.Anchors != nil) {
			all[t.Segment], left[t.Segment] = l, stays
		}
	}
	bare, err := c.Page.WithPins(left)
	if err != nil {
		return c.Page, nil
	}
	return bare, all
}

// restorePins puts lifted pins on the merged copy, whose segments were those in was.
// A pin that was the old master's id becomes the new master's.
func restorePins(c Copy, all map[int]lifted, was []int) (Copy, error) {
	if len(all) == 0 {
		return c, nil
	}
	pins, sources := map[int]page.Pins{}, c.sourceTitles()
	for _, t := range c.Page.Titles() {
		if t.Segment < 0 {
			continue
		}
		l, ok := all[was[t.Segment]]
		if !ok {
			continue
		}
		// follow gives "" for an id that the heading now has without a pin.
		follow := func(id string) string {
			slug, source := slices.Index(l.source.Made, id), sources[t.Segment]
			switch {
			case slug < 0 || source.Made == nil || source.Made[slug] == id && t.Pins.Attribute == "":
				return id
			case t.Made[slug] == source.Made[slug]:
				return ""
			}
			return source.Made[slug]
		}
		if id := follow(l.Attribute); l.Attribute != "" && id != "" {
			t.Pins.Attribute = id
		}
		for _, old := range l.Anchors {
			if id := follow(old); id != "" && !slices.Contains(t.Pins.Anchors, id) {
				t.Pins.Anchors = append(t.Pins.Anchors, id)
			}
		}
		pins[t.Segment] = t.Pins
	}
	p, err := c.Page.WithPins(pins)
	if err != nil {
		return c, err
	}
	return c.withPage(p), nil
}

// formerSegments returns the segment of the copy that each of the merged page's was, or none.
func (m *merger) formerSegments(drafts []draft) (was []int) {
	for _, d := range drafts {
		for _, w := range d.wordings {
			if w.of == m.ours {
				was = append(was, w.segment)
			} else {
				was = append(was, m.oursBySource[w.segment])
			}
		}
	}
	return was
}

// idsPinnedBy returns, by segment, the ids that a master's headings have without a pin and that a copy pins.
// They show two headings to be one.
func idsPinnedBy(p, master *page.Page) map[int]string {
	pinned := map[string]bool{}
	for _, t := range p.Titles() {
		pinned[t.Pins.Attribute] = t.Pins.Attribute != ""
	}
	ids := map[int]string{}
	for _, t := range master.Titles() {
		i := slices.IndexFunc(t.Made, func(id string) bool { return pinned[id] })
		if i >= 0 && t.Segment >= 0 && t.Pins.Attribute == "" {
			ids[t.Segment] = t.Made[i]
		}
	}
	return ids
}
