package merge

import (
	"errors"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

var errMisread = errors.New("the merged page would not be read as it is meant")

// A placed wording has its offset and its bytes in the merged page.
type placed struct {
	wording
	start int
	raw   string
	xml   string
	key   string // of its slot
}

// write makes the merged page, and reads it back to be sure of it.
func (m *merger) write(drafts []draft, name string) (*page.Page, []Origin, error) {
	if page.FormatOf(name).Commas {
		mendCommas(drafts)
	}
	out := []byte(m.ours.head)
	var all []placed
	for i, d := range drafts {
		if i > 0 {
			out = append(out, m.gap(drafts[i-1], d)...)
		} else if len(m.ours.pieces) > 0 {
			out = append(out, m.ours.pieces[0].gap...)
		}
		for k, w := range d.wordings {
			out = append(out, d.frame[k]...)
			p := place(w, d, k)
			p.key = d.in.Segments[d.piece.first+k].Key
			p.start, out = len(out), append(out, p.raw...)
			all = append(all, p)
		}
		out = append(out, d.frame[len(d.wordings)]...)
	}
	if len(m.ours.pieces) > 0 {
		out = append(out, m.ours.tail...)
	} else {
		out = append(out, m.theirs.tail...)
	}
	if err := m.checkNothingLost(drafts); err != nil {
		return nil, nil, err
	}

	p, err := reparse(name, out, m.old.Page, m.master)
	if err != nil {
		return nil, nil, err
	}
	if !slices.EqualFunc(p.Segments, all, func(s page.Segment, w placed) bool {
		return s.Start == w.start && s.End == w.start+len(w.raw) && s.Text.XML() == w.xml && m.isUnderItsKey(s, w)
	}) {
		return nil, nil, errMisread
	}
	origins := make([]Origin, len(all))
	for i, w := range all {
		origins[i] = w.origin
		if p, err = finish(p, i, w.wording); err != nil {
			return nil, nil, err
		}
	}
	return p, origins, nil
}

// place spells a wording for slot k of a draft. Bytes can only be copied into a
// frame like their own; into another, the wording is typed afterwards.
func place(w wording, d draft, k int) placed {
	s, slot := w.of.Segments[w.segment], d.in.Segments[d.piece.first+k]
	raw := string(w.of.Source[s.Start:s.End])
	home := &w.of.pieces[w.of.pieceOf[w.segment]]
	lead := home.frame[w.segment-home.first]
	sameLead := lead == d.piece.frame[k] || lead == d.frame[k]
	if s.Kind == slot.Kind && (sameLead || !isValue(s) && !strings.Contains(raw, "\n")) {
		return placed{wording: w, raw: raw, xml: s.Text.XML()}
	}
	if w.typed == "" {
		w.typed = w.of.Raw(w.segment)
	}
	return placed{wording: w, raw: string(d.in.Source[slot.Start:slot.End]), xml: slot.Text.XML()}
}

// checkNothingLost makes sure that each segment of the copy is in the merged page once,
// unless it is dropped.
func (m *merger) checkNothingLost(drafts []draft) error {
	times := make([]int, len(m.outcomes))
	for _, d := range drafts {
		for _, w := range d.wordings {
			if w.of == m.ours {
				times[w.segment]++
			} else if i := m.oursBySource[w.segment]; i != none {
				times[i]++
			}
		}
	}
	for i, n := range times {
		if n == 0 && m.outcomes[i].dropped {
			m.recordRemoved(i)
		} else if n != 1 {
			return errMisread
		}
	}
	return nil
}

// finish makes a wording's last changes to segment i.
func finish(p *page.Page, i int, w wording) (*page.Page, error) {
	var err error
	if w.typed != "" {
		if p, err = retype(p, i, w.typed); err != nil {
			return nil, err
		}
	}
	if w.recoded != nil {
		return rewrite(p, i, *w.recoded)
	}
	return p, nil
}

// retype types text into a segment, on one line if the segment can have no more.
func retype(p *page.Page, i int, raw string) (*page.Page, error) {
	if next, err := p.Retype(i, raw); err == nil {
		return next, nil
	}
	return p.Retype(i, oneLine(raw))
}

// rewrite gives a segment other codes. Where it can, it leaves every other byte
// alone, so that a paragraph keeps its line breaks.
func rewrite(p *page.Page, i int, recoded page.Text) (*page.Page, error) {
	raw, codes := p.Raw(i), recoded.Codes()
	if old := p.Segments[i].Text.Codes(); len(old) == len(codes) {
		for k, c := range old {
			raw = strings.Replace(strings.Replace(raw, c.Open, codes[k].Open, 1), c.Close, codes[k].Close, 1)
		}
		if next, err := p.Retype(i, raw); err == nil && spelling(next.Segments[i].Text) == spelling(recoded) {
			return next, nil
		}
	}
	next, failed := p.Replace(map[int]page.Text{i: recoded})
	return next, failed[i]
}

// gap returns what goes between two pieces: what did in the page where they
// were neighbours, and otherwise what keeps them apart.
func (m *merger) gap(above, d draft) string {
	inOurs := above.ours != none && d.ours == above.ours+1
	inTheirs := above.theirs != none && d.theirs == above.theirs+1
	if inOurs && inTheirs {
		if b := m.baseToOurs.from[d.ours]; b > 0 && m.baseToOurs.from[above.ours] == b-1 && m.base.pieces[b].gap == m.ours.pieces[d.ours].gap {
			inOurs = false // the spacing is the master's to change
		}
	}
	a, b := above.piece, d.piece
	switch eol := m.ours.LineEnd(); {
	case inOurs:
		return m.ours.pieces[d.ours].gap
	case inTheirs:
		return m.theirs.pieces[d.theirs].gap
	case a.kind == page.Quote && b.kind == page.Quote && strings.Contains(b.gap, ">"):
		return b.gap
	case b.gap == "" || isBlank(b.gap):
		if a.kind == page.ListItem && b.kind == page.ListItem && !isBlank(above.gapBelow()) && listMarker().MatchString(b.text) {
			return eol
		}
		return eol + eol
	case isBlank(above.gapBelow()) && a.kind != b.kind && b.key == "" && a.key == "",
		b.kind == page.Paragraph && a.count() > 0 && a.kind != page.Heading:
		return eol + eol
	default:
		return eol
	}
}

// gapBelow returns what followed the piece in the page that it is from.
func (d draft) gapBelow() string {
	i := d.theirs
	if d.in.Page != nil && d.ours != none && d.ours < len(d.in.pieces) && d.piece == &d.in.pieces[d.ours] {
		i = d.ours
	}
	if i+1 < len(d.in.pieces) {
		return d.in.pieces[i+1].gap
	}
	return ""
}

// mendCommas puts a comma after each entry of a JSON page but the last of its
// object or list, since the two sides may each have added a last.
func mendCommas(drafts []draft) {
	for i := 0; i+1 < len(drafts); i++ {
		d, next := &drafts[i], strings.TrimSpace(drafts[i+1].frame[0])
		last := d.frame[len(d.frame)-1]
		bare, has := strings.CutSuffix(strings.TrimRight(last, " \t"), ",")
		opens := bare != "" && strings.ContainsAny(bare[len(bare)-1:], "{[:")
		if needs := !opens && (next == "" || !strings.ContainsAny(next[:1], "}],")); needs != has {
			if needs {
				bare += ","
			}
			d.frame = append(slices.Clone(d.frame[:len(d.frame)-1]), bare)
		}
	}
}
