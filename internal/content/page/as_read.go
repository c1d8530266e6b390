package page

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/lazy"
)

// Setting returns a block's segment or, for a heading, an item or the like that has no words to translate, what would be its segment.
func (p *Page) Setting(b Block) (Segment, bool) {
	if b.Segment >= 0 {
		return p.Segments[b.Segment], true
	}
	s, ok := p.wordless[b.Start]
	return s, ok && s.End == b.End
}

func (r *reader) noteWordless(s Segment) {
	at := span{s.Start, s.End}.trim(r.src)
	if s.Kind == Field || s.Kind == Prop || at.start == at.end {
		return
	}
	if r.page.wordless == nil {
		r.page.wordless = map[int]Segment{}
	}
	s.Start, s.End = at.start, at.end
	r.page.wordless[s.Start] = s
}

// AsRead returns a block as the site's reader meets it: with no tags, no
// addresses behind links, and its pictures. It is empty for what no reader sees.
func (p *Page) AsRead(b Block) []Span {
	if s, ok := p.Setting(b); ok {
		return s.Text.asRead()
	}
	raw := strings.ReplaceAll(p.written(b.Start, b.End), "\r\n", "\n")
	if b.Kind == Verbatim && linkDefinition().MatchString(raw) {
		return nil
	}
	var pictures []Span
	i, _ := slices.BinarySearchFunc(p.references, b.Start, func(r Reference, start int) int { return r.Start - start })
	for ; i < len(p.references) && p.references[i].Start < b.End && len(pictures) == 0; i++ { // the others are its other sizes
		if address := p.references[i].URL; pictureAddress().MatchString(address) && !strings.HasPrefix(raw, "import ") {
			pictures = append(pictures, Span{Picture: address})
		}
	}
	if b.Kind == Property || len(pictures) > 0 {
		return pictures
	}
	indent := p.Source[bytes.LastIndexByte(p.Source[:b.Start], '\n')+1 : b.Start]
	if b.TagEnd > 0 && len(bytes.Trim(indent, " \t>")) == 0 && closingFence().MatchString(raw) {
		raw = "\n" + string(indent) + raw // the fence's first line is in the blocks before
	}
	if code := visibleCode(raw, b.TagEnd > 0); code != "" {
		return []Span{{Text: code, Code: true}}
	}
	return nil
}

var (
	linkDefinition = lazy.Regexp(`^\[[^\]]*\]:`)
	pictureAddress = lazy.Regexp(`(?i)\.(?:png|jpe?g|gif|webp|avif|bmp|svg)(?:[?#].*)?$`)
	closingFence   = lazy.Regexp("\n([ \t>]*)(?:```+|~~~+)$")
	codeElement    = lazy.Regexp(`(?is)<(?:pre|code|kbd|samp|var|tt)[\s>].*</(?:pre|code|kbd|samp|var|tt)>`)
	onlyMarkup     = lazy.Regexp("^(?:[<{\\]]|\\\\\\{|:::|!!!|\\?\\?\\?|```|~~~|\\[!|\\[[ xX]\\]$|(?:import|export) )")
)

// visibleCode returns what a reader sees of a verbatim block. cut says that it is a part of a tag or of a fence.
func visibleCode(raw string, cut bool) string {
	if end := closingFence().FindStringSubmatchIndex(raw); end != nil {
		_, code, _ := strings.Cut(raw[:end[0]], "\n")
		return strings.ReplaceAll("\n"+code, "\n"+raw[end[2]:end[3]], "\n")[1:]
	}
	switch {
	case strings.HasPrefix(raw, "<"):
		return withoutTags(codeElement().FindString(raw))
	case cut || onlyMarkup().MatchString(raw):
		return ""
	case strings.HasPrefix(raw, "`"):
		return strings.ReplaceAll(raw, "`", "")
	}
	return html.UnescapeString(raw)
}

func withoutTags(markup string) string {
	return strings.Trim(html.UnescapeString(anyTag().ReplaceAllString(markup, "")), "\n")
}

func (t Text) asRead() (spans []Span) {
	var style Span
	var outer []Span
	show := func(text string, code, link bool) {
		s := style
		s.Text, s.Code, s.Link = text, code, s.Link || link
		if text != "" {
			spans = append(spans, s)
		}
	}
	asides := t.asides()
	parts := t.without(part.opensProp).parts
	for i := 0; i < len(parts); i++ {
		switch p, c := parts[i], parts[i].code; {
		case p.role == words:
			show(p.words, false, false)
		case c.Kind == ImageCode || c.Kind == TitleCode:
			var enclosed strings.Builder
			for ; p.role == opens && (parts[i].role != closes || parts[i].code != c); i++ {
				enclosed.WriteString(parts[i].words)
			}
			if c.Kind == ImageCode {
				spans = append(spans, Span{Text: enclosed.String(), Picture: c.URL})
			}
		case p.role == opens:
			outer, style = append(outer, style), style.within(c.Kind)
		case p.role == closes:
			style, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case c.Kind == BreakCode:
			show("\n", false, false)
		case c.Kind == AddressCode:
			show(c.content(), false, true)
		case c.Kind == LiteralCode && c.isTag():
			show(withoutTags(c.Open), true, false)
		case c.Kind == TagCode || len(asides[c]) > 0:
			for _, prop := range asides[c] {
				spans = append(spans, prop.text.asRead()...)
			}
		default:
			show(c.content(), true, false)
		}
	}
	return spans
}
