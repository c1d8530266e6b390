package page

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// RawBlock returns a block that is no segment as the file has it, a property with its key. Lines end in "\n".
func (p *Page) RawBlock(b Block) string {
	if p.nodes != nil {
		return p.rawNodeBlock(b)
	}
	return strings.ReplaceAll(string(p.Source[b.Start:b.End]), "\r\n", "\n")
}

// RetypeBlock returns the page with the property, code or tag that starts at an offset replaced by what
// a person typed, in the notation of RawBlock. Nothing typed removes it. It refuses what would break the page.
func (p *Page) RetypeBlock(start int, typed string) (*Page, error) {
	i := slices.IndexFunc(p.blocks, func(b Block) bool { return b.Start == start && b.Segment < 0 })
	if i < 0 {
		return nil, errors.New("the page has no property, code or tag there")
	}
	if p.nodes != nil {
		return p.retypeNodeBlock(p.blocks[i], strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n")))
	}
	old := span{start, p.blocks[i].End}
	typed = strings.ReplaceAll(strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n")), "\n", p.eol)
	if typed == "" {
		old = p.withOwnLine(old)
	}
	next, err := Parse(p.Name, splice(p.Source, []edit{{old, typed}}), p.opts)
	if fault, ok := errors.AsType[*Error](err); ok {
		return nil, fmt.Errorf("line %d would be broken: %s", fault.Line, fault.Message)
	}
	if len(next.repeats) > len(p.repeats) {
		return nil, errors.New(next.repeats[0].Message())
	}
	now := span{old.start, old.start + len(typed)}
	for _, check := range []func(next *Page, old, now span) error{p.checkCalls, p.checkBodies, p.checkOtherBlocks} {
		if err := check(next, old, now); err != nil {
			return nil, err
		}
	}
	return next, nil
}

// withOwnLine widens s to its lines, if it has them to itself.
func (p *Page) withOwnLine(s span) span {
	r := reader{src: p.Source}
	lines := span{r.lineStart(s.start), r.lineFrom(s.end).end}
	if lines.trim(p.Source) == s {
		return lines
	}
	return s
}

// checkCalls refuses a tag that a generator could not read, or one that has lost its other half.
func (p *Page) checkCalls(next *Page, _, now span) error {
	for _, c := range next.calls {
		if c.broken && c.start < now.end && !slices.ContainsFunc(p.calls, func(old placedCall) bool { return old.broken && old.name == c.name }) {
			return fmt.Errorf("the parameters of %s could not be read; close each quote, and give either names or positions", c.name)
		}
	}
	was, is := p.countCalls(), next.countCalls()
	for _, name := range slices.Sorted(maps.Keys(is)) {
		a, b := was[name], is[name]
		if b.openings != b.closings && b.openings-b.closings != a.openings-a.closings && (a.closings+b.closings > 0 || b.mustClose) {
			return fmt.Errorf("%s would no longer be opened and closed in pairs; keep its name, and the marks at its ends", name)
		}
	}
	return nil
}

type callCount struct {
	openings, closings int
	mustClose          bool // it never stands alone, as a shortcode may
}

func (p *Page) countCalls() map[string]callCount {
	counts := map[string]callCount{}
	for _, c := range p.calls {
		n := counts[c.name]
		switch {
		case c.kind == elementCall || c.selfClosing:
			continue
		case c.closing:
			n.closings++
		default:
			n.openings++
		}
		n.mustClose = c.kind == componentCall || pairedTags[c.name]
		counts[c.name] = n
	}
	return counts
}

var pairedTags = set("if unless case for capture comment raw highlight")

// checkBodies refuses JSON that is no longer JSON.
func (p *Page) checkBodies(next *Page, old, now span) error {
	for _, body := range p.bodies {
		if body.start < old.start || body.end > old.end || !json.Valid(p.Source[body.start:body.end]) {
			continue
		}
		i := slices.IndexFunc(next.bodies, func(s span) bool { return s.start >= now.start && s.end <= now.end })
		if i < 0 && now.start < now.end || i >= 0 && !json.Valid(next.Source[next.bodies[i].start:next.bodies[i].end]) {
			return errors.New("the data would no longer be JSON; check its quotes, commas and brackets")
		}
	}
	return nil
}

// checkOtherBlocks refuses an edit that changes how anything else is read, or makes text of markup.
func (p *Page) checkOtherBlocks(next *Page, old, now span) error {
	outside := func(of *Page, edited span, shift int) (blocks []Block) {
		for _, b := range of.blocks {
			if b.Start >= edited.end && b.End > edited.end {
				b.Start, b.End = b.Start+shift, b.End+shift
			} else if b.End > edited.start {
				continue
			}
			if b.Segment >= 0 { // the others may be joined or parted by the edit
				blocks = append(blocks, Block{Start: b.Start, End: b.End, Kind: b.Kind, Front: b.Front})
			}
		}
		return blocks
	}
	if !slices.Equal(outside(p, old, now.end-old.end), outside(next, now, 0)) || next.unclosedFences > p.unclosedFences {
		return errors.New("the rest of the page would be read differently; close each quote, tag and fence, and keep the indentation")
	}
	hadBody := slices.ContainsFunc(p.bodies, func(body span) bool { return body.start >= old.start && body.end <= old.end })
	for _, s := range next.Segments {
		if s.Start < now.end && s.End > now.start && !s.form.holdsValue() && !hadBody && !p.isInProse(old) {
			return errors.New("this would be shown as text, and no longer be a tag or code; close each quote, tag and fence")
		}
	}
	return nil
}

// isInProse reports whether a block may as well be words: a cell, an item or a paragraph that has only code or a picture.
func (p *Page) isInProse(s span) bool {
	raw := string(p.Source[s.start:s.end])
	return strings.HasPrefix(raw, "![") || strings.HasPrefix(raw, "`") && !strings.HasPrefix(raw, "```") || !strings.ContainsAny(raw, "<>{}[]`~$=:\"")
}
