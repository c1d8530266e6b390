package page

import "strings"

// A Span is a stretch of text in one style, for display.
//
// A link's words have Link set. Its target follows them as a span of its own,
// the only kind with URL set; so does an image's. Markup with no style of its
// own, such as a tag or a shortcode, is shown as it is written, with Code set.
// A hard line break is "\n".
type Span struct {
	Text                             string
	Bold, Italic, Strike, Code, Link bool
	URL                              string
	Picture                          string // only from [Page.AsRead]: the address of a picture, which Text describes
}

// Spans returns the text for display, hiding nothing that goes live.
func (t Text) Spans() []Span {
	var spans []Span
	var style Span
	var outer []Span
	show := func(text string, code bool, url string) {
		if text != "" {
			s := style
			s.Text, s.Code, s.URL, s.Link = text, code, url, s.Link || url != ""
			spans = append(spans, s)
		}
	}
	showTarget := func(c *Code) {
		show(c.URL, false, c.URL)
		if title := c.title(); title != "" {
			show(" "+title, true, "")
		}
	}
	asides := t.asides()
	// showMarkup shows a part of a tag, with its props in their places.
	showMarkup := func(c *Code, markup string) {
		for before, after, found := strings.Cut(markup, hole); found && len(asides[c]) > 0; before, after, found = strings.Cut(markup, hole) {
			show(before, true, "")
			spans = append(spans, asides[c][0].text.Spans()...)
			markup, asides[c] = after, asides[c][1:]
		}
		show(markup, true, "")
	}
	for _, p := range t.without(part.opensProp).parts {
		switch c := p.code; {
		case p.role == words:
			show(p.words, false, "")
		case p.role != alone && c.Kind == TitleCode:
			show(strings.TrimSuffix(p.markup(), ")"), false, "")
		case p.role == opens:
			if !c.isEmphasis() && !c.isBracketed() {
				showMarkup(c, c.Open)
			}
			outer = append(outer, style)
			style = style.within(c.Kind)
		case p.role == closes:
			style, outer = outer[len(outer)-1], outer[:len(outer)-1]
			if c.isBracketed() {
				showTarget(c)
			} else if !c.isEmphasis() {
				showMarkup(c, c.Close)
			}
		case p.endsLine():
			show(strings.TrimLeft(c.Open, " \\"), false, "")
		case c.Kind == AddressCode:
			show(c.content(), false, c.URL)
		default:
			showMarkup(c, c.content())
		}
	}
	return spans
}

func (s Span) within(kind CodeKind) Span {
	s.Bold = s.Bold || kind == BoldCode
	s.Italic = s.Italic || kind == ItalicCode
	s.Strike = s.Strike || kind == StrikeCode
	s.Link = s.Link || kind == LinkCode || kind == ImageCode
	return s
}

func (c Code) isTag() bool { return c.Kind != AddressCode && strings.HasPrefix(c.Open, "<") }

// isBracketed reports whether the code is a link or an image in Markdown.
func (c Code) isBracketed() bool { return (c.Kind == LinkCode || c.Kind == ImageCode) && !c.isTag() }

// content returns a code without the delimiters that say nothing.
func (c Code) content() string {
	switch {
	case c.Kind == AddressCode:
		return strings.Trim(c.Open, "<>")
	case c.Kind == LiteralCode && !c.isTag():
		if inner := strings.TrimSpace(strings.Trim(c.Open, "`")); inner != "" {
			return inner
		}
	}
	return c.Open
}

// title returns the title that a Markdown link's closing holds, with its quotes.
func (c Code) title() string {
	if !strings.HasPrefix(c.Close, "](") {
		return ""
	}
	rest := c.Close[destination(c.Close, len("](")).end:]
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(rest, ">"), ")"))
}
