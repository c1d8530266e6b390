package merge

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
)

// An Excerpt is a segment kept outside its page.
type Excerpt struct {
	Raw   string `json:"raw"` // as page.Raw gives it
	Field bool   `json:"field,omitempty"`
	Sum   string `json:"sum"` // of its words and codes, however they are wrapped
}

func excerpt(p *page.Page, i int) Excerpt {
	s := p.Segments[i]
	return Excerpt{Raw: p.Raw(i), Field: isValue(s), Sum: sum(s.Text)}
}

// spelling is equal for texts with the same words and the same markup. Unlike
// Text.Equal it ignores a reference link's definition, which is merged apart.
func spelling(t page.Text) string {
	var b strings.Builder
	b.WriteString(t.XML())
	for _, c := range t.Codes() {
		b.WriteString("\x00" + c.Open + "\x00" + c.Close)
	}
	return b.String()
}

func sum(t page.Text) string {
	hash := sha256.Sum256([]byte(spelling(t)))
	return base64.RawURLEncoding.EncodeToString(hash[:9])
}

// is reports whether e, which may be nil, is an excerpt of such a text.
func (e *Excerpt) is(t page.Text) bool { return e != nil && e.Sum == sum(t) }

// text reads the excerpt as it would be read in p, or failing that as a value,
// which any text can be.
func (e Excerpt) text(p *page.Page) page.Text {
	if !e.Field {
		name := p.Name
		if p.Nodes() != nil {
			name = "rich-text.html"
		}
		format := page.FormatOf(name)
		src := format.Paragraph(e.Raw)
		if format.Class != page.Markup && strings.Contains(src, "[") {
			src += definitions(p)
		}
		if alone, err := page.Parse(name, []byte(src), p.Options()); err == nil && len(alone.Segments) == 1 {
			return alone.Segments[0].Text
		}
	}
	quoted, _ := json.Marshal(e.Raw) // a string always marshals
	name, src := "excerpt.yaml", "text: "+string(quoted)
	if p.FormKeys() == nil { // a value in front matter is no message
		name, src = "excerpt.md", "---\n"+src+"\n---\n"
	}
	alone, err := page.Parse(name, []byte(src), page.Options{})
	if err != nil || len(alone.Segments) == 0 {
		return page.Text{}
	}
	return alone.Segments[0].Text
}

func definitions(p *page.Page) string {
	var b strings.Builder
	for _, block := range p.Blocks() {
		if src := p.Source[block.Start:block.End]; block.Segment < 0 && definition().Match(src) {
			b.WriteString("\n\n" + string(src))
		}
	}
	return b.String()
}

// Previous returns what stood in a segment before its source changed.
func (c Copy) Previous(segment int) (page.Text, bool) {
	if c.checkSegment(segment) != nil || c.Lineage.Segments[segment].Previous == nil {
		return page.Text{}, false
	}
	return c.Lineage.Segments[segment].Previous.Text.text(c.Page), true
}

// Proposal returns the translation of the new source of a segment in conflict.
func (c Copy) Proposal(segment int) (page.Text, bool) {
	if c.checkSegment(segment) != nil {
		return page.Text{}, false
	}
	if conflict := c.Lineage.Segments[segment].Conflict; conflict != nil && conflict.Proposal != nil {
		return conflict.Proposal.Text.text(c.Page), true
	}
	return page.Text{}, false
}

// OldSource returns the source that a segment in conflict or outdated was
// written for, or else the source of its previous wording.
func (c Copy) OldSource(segment int) (page.Text, bool) {
	if c.checkSegment(segment) != nil || c.Master == nil {
		return page.Text{}, false
	}
	switch o := c.Lineage.Segments[segment]; {
	case o.olderSource() != nil:
		return o.olderSource().text(c.Master), true
	case o.Previous != nil:
		return o.Previous.Source.text(c.Master), true
	}
	return page.Text{}, false
}

// version returns the wording of a segment that has a source, for keeping.
func (c Copy) version(segment int) *Version {
	o := c.Lineage.Segments[segment]
	return &Version{Text: excerpt(c.Page, segment), Source: *c.writtenFor(segment), Wording: o.Wording, By: o.By, Shares: o.Shares, Swaps: o.Swaps, Unsure: o.Unsure, Corrects: o.Corrects}
}

// writtenFor returns the source that a segment's wording is of, or nil.
func (c Copy) writtenFor(segment int) *Excerpt {
	o := c.Lineage.Segments[segment]
	if o.olderSource() != nil || o.From == Local {
		return o.olderSource()
	}
	return new(excerpt(c.Master, o.From))
}
