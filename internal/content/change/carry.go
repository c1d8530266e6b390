package change

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
)

// Counterpart returns the block of another page with the same change that stands for one of this page's, or nil:
// the one with the same difference or, for a block that has none or only a replaced phrase, the only one with the same words and source.
func (c Change) Counterpart(of *page.Block, other Change) *page.Block {
	if of == nil {
		return nil
	}
	i := slices.IndexFunc(c.edits, func(e edit) bool { return e.now != nil && e.now.Start == of.Start })
	if i >= 0 && !c.edits[i].isSwap() {
		isAlike := func(e edit) bool { return e.what == c.edits[i].what }
		nth, theirs := lists.Count(c.edits[:i], isAlike), lists.Filter(other.edits, isAlike)
		if nth < len(theirs) {
			return theirs[nth].now
		}
		return nil
	}
	wanted := c.describe(of)
	twins := lists.Filter(other.now.Page.Blocks(), func(b page.Block) bool { return b.Kind == of.Kind && other.describe(&b) == wanted })
	if len(twins) != 1 {
		return nil
	}
	return &twins[0]
}

func (c Change) describe(b *page.Block) [3]string {
	if !isProse(b) {
		return [3]string{b.Key, c.now.Page.RawBlock(*b)}
	}
	described := [3]string{b.Key, spell(c.now.Page.Segments[b.Segment].Text)}
	if from := sourceOf(c.now, b); from >= 0 {
		described[2] = spell(c.now.Master.Segments[from].Text)
	}
	return described
}

func (c Change) findBlock(wanted func(page.Block) bool) *page.Block {
	blocks := c.now.Page.Blocks()
	if i := slices.IndexFunc(blocks, wanted); i >= 0 {
		return &blocks[i]
	}
	return nil
}

// Carry returns the edit that does to another page with the same change what e does to this one,
// as far as that page has the same sentences. It reports false if that is nothing.
func (c Change) Carry(e desk.Edit, other Change) (desk.Edit, bool) {
	switch {
	case e.Kind == desk.EditPage:
		return c.carryPage(e, other)
	case e.Kind == desk.EditRow:
		mine := c.findBlock(func(b page.Block) bool { return b.Start == e.Start })
		theirs := c.Counterpart(mine, other)
		if theirs == nil {
			return e, false
		}
		e.Start = theirs.Start
		return e, c.describe(mine) == other.describe(theirs)
	case e.Segment == desk.NoSegment:
		return e, true
	}
	mine := e.Segment
	theirs := c.Counterpart(c.findBlock(func(b page.Block) bool { return b.Segment == mine }), other)
	if !isProse(theirs) {
		return e, false
	}
	e.Segment = theirs.Segment
	if e.Kind != desk.EditSegment {
		return e, true
	}
	typed, err := c.now.Page.Retype(mine, e.Text)
	if err != nil {
		return e, false
	}
	next := reword(other.now.Page, theirs.Segment, c.now.Page, mine, typed, mine)
	e.Text = next.Raw(theirs.Segment)
	return e, next != other.now.Page
}

// carryPage carries the blocks that an edit of the whole file has rewritten.
func (c Change) carryPage(e desk.Edit, other Change) (desk.Edit, bool) {
	typed, err := page.Parse(c.now.Page.Name, []byte(e.Text), c.now.Page.Options())
	if err != nil {
		return e, false
	}
	type rewrite struct{ mine, typed, theirs *page.Block }
	var rewrites []rewrite
	for _, made := range comparePages(c.now.Page, typed) {
		if theirs := c.Counterpart(made.was, other); theirs != nil && made.now != nil {
			rewrites = append(rewrites, rewrite{made.was, made.now, theirs})
		}
	}
	slices.SortFunc(rewrites, func(a, b rewrite) int { return b.theirs.Start - a.theirs.Start }) // so that offsets hold
	next := other.now.Page
	for _, r := range rewrites {
		if isProse(r.mine) && isProse(r.typed) && isProse(r.theirs) {
			next = reword(next, r.theirs.Segment, c.now.Page, r.mine.Segment, typed, r.typed.Segment)
		} else if c.describe(r.mine) == other.describe(r.theirs) {
			if retyped, err := next.RetypeBlock(r.theirs.Start, typed.RawBlock(*r.typed)); err == nil {
				next = retyped
			}
		}
	}
	e.Text = string(next.Source)
	return e, next != other.now.Page
}

// reword makes in a segment of p the edit by which a segment of was became one of now. It returns p itself if it cannot.
func reword(p *page.Page, segment int, was *page.Page, from int, now *page.Page, to int) *page.Page {
	own, before := p.Segments[segment].Text, was.Segments[from].Text
	if spell(own) == spell(before) {
		if next, err := p.Retype(segment, now.Raw(to)); err == nil {
			return next
		}
		return p
	}
	text := page.Join(spliceSentences(sentence.Phrases(own), sentence.Phrases(before), sentence.Phrases(now.Segments[to].Text)))
	if spell(text) == spell(own) {
		return p
	}
	next, failed := p.Amend(map[int]page.Text{segment: text})
	if failed != nil {
		return p
	}
	return next
}

// spliceSentences makes in own each change from was to now whose sentences it has just once.
func spliceSentences(own, was, now []page.Slice) []page.Slice {
	replace := func(old, with []page.Slice) bool {
		var places []int
		for i := 0; len(old) > 0 && i+len(old) <= len(own); i++ {
			if slices.EqualFunc(own[i:i+len(old)], old, func(a, b page.Slice) bool { return spellSlice(a) == spellSlice(b) }) {
				places = append(places, i)
			}
		}
		if len(places) == 1 {
			own = slices.Concat(own[:places[0]], with, own[places[0]+len(old):])
		}
		return len(places) == 1
	}
	for _, h := range worddiff.Edits(lists.Map(was, spellSlice), lists.Map(now, spellSlice)) {
		old, with := was[h.Start:h.End], now[h.ReplStart:h.ReplEnd]
		switch before, after := was[max(h.Start-1, 0):h.Start], was[h.End:min(h.End+1, len(was))]; {
		case len(old) == 0: // new sentences go with the one before them, or else the one after
			if !replace(before, slices.Concat(before, with)) {
				replace(after, slices.Concat(with, after))
			}
		case len(old) == len(with):
			for i := range old {
				replace(old[i:i+1], with[i:i+1])
			}
		default:
			replace(old, with)
		}
	}
	return own
}
