package merge

import (
	"slices"

	"github.com/signoff/signoff/internal/content/page"
)

func (s *save) findStart() {
	texts := s.page.texts()
	best := max(0.5, overlap(cut(s.last.Page).texts(), texts))
	for _, c := range s.earlier {
		if c.Master == nil || c.Lineage.Unaligned {
			continue
		}
		if share := overlap(cut(c.Page).texts(), texts); share > best {
			c = c.editable()
			if !c.Lineage.Unaligned {
				best, s.start = share, &c
			}
		}
	}
}

// findReturns gives text that an earlier revision had its origin from then.
// Source text counts only if the person began from a revision that had it:
// otherwise they typed it because they want it.
func (s *save) findReturns() {
	texts := spellings(s.page.Page)
	revisions := s.earlier
	if s.start != nil {
		revisions = append(slices.Clip(revisions), *s.start)
	}
	for k, c := range revisions {
		wanted := map[string]bool{}
		for i, text := range texts {
			wanted[text] = wanted[text] || s.unknown(i)
		}
		old := spellings(c.Page)
		if !slices.ContainsFunc(old, func(text string) bool { return wanted[text] }) {
			continue
		}
		c = c.editable()
		if c.Lineage.Unaligned {
			continue
		}
		origins := carry(c, s.last.Master)
		for i, j := range compare(cut(c.Page), s.page).from {
			if j == none || !s.unknown(i) || old[j] != texts[i] || c.Lineage.Segments[j].Wording == Pending && k < len(s.earlier) {
				continue
			}
			s.assign(i, s.displacing(origins[j]))
		}
	}
}

// displacing keeps the up-to-date wording that outdated wording replaces, so
// that a reviewer can have it back.
func (s *save) displacing(o Origin) Origin {
	if o.From == Local || o.Outdated == nil {
		return o
	}
	if i := slices.IndexFunc(s.last.Lineage.Segments, func(l Origin) bool { return l.From == o.From }); i >= 0 {
		if last := s.last.Lineage.Segments[i]; !last.isSource() && last.behind() == nil {
			o.Previous = s.last.version(i)
		}
	}
	return o
}

// editedStale returns the old source if text is an edit of a segment's previous
// wording, and not of the translation that has replaced it.
func (s *save) editedStale(old int, text page.Text) *Excerpt {
	o := s.last.Lineage.Segments[old]
	if o.Previous == nil || o.isSource() || o.Wording == Person || o.Previous.Source.is(s.last.Master.Segments[o.From].Text) {
		return nil
	}
	if r := resemblance(o.Previous.Text.text(s.last.Page), text); r >= editedAndMoved && r > resemblance(s.last.Page.Segments[old].Text, text) {
		return &o.Previous.Source
	}
	return nil
}
