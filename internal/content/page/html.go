package page

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

func (r *reader) htmlPage() error {
	if err := r.frontMatter(); err != nil {
		return err
	}
	body := span{r.body, len(r.src)}
	if err := r.checkConflicts(body, nil); err != nil {
		return err
	}
	found := r.findTemplates(htmlTags)
	h := htmlReader{reader: r, templates: found.at, base: body.start, clean: r.src[body.start:], outside: Segment{Kind: Paragraph}}
	h.read(found.masked[body.start:])
	return nil
}

// An htmlReader cuts HTML into segments: each run of text and inline elements
// between two other tags is one. It follows the tags as they are written, since
// a tree would not say where they are.
type htmlReader struct {
	*reader
	templates map[int]template
	base      int     // where the HTML starts
	clean     []byte  // the HTML, with the markers of any Markdown around it blanked
	outside   Segment // the kind, depth and form of prose that no element decides
	embedded  bool    // it is a block of a Markdown page
	breakAt   int     // where a segment must end, whatever the tag

	open    []string // the elements that decide a segment's kind
	numbers []int    // for each open list, its last item's number; -1 if it has bullets
	run     span     // the prose that is being gathered
	built   builder
	queued  span // bytes that are waiting to become one verbatim block
}

func (h *htmlReader) raw(s span) string { return string(h.clean[s.start-h.base : s.end-h.base]) }

func (h *htmlReader) read(masked []byte) {
	tokens := html.NewTokenizer(bytes.NewReader(masked))
	at := span{h.base, h.base}
	next := func() html.TokenType {
		kind := tokens.Next()
		at = span{at.end, at.end + len(tokens.Raw())}
		if kind == html.SelfClosingTagToken {
			tokens.NextIsNotRawText()
		}
		return kind
	}
	for kind := next(); kind != html.ErrorToken && h.countPiece(at.start, len(h.open)) == nil; kind = next() {
		switch kind {
		case html.TextToken:
			h.words(at)
		case html.CommentToken, html.DoctypeToken:
			h.comment(at)
		default:
			t, start := parseTag(h.raw(at)), at.start
			h.addReferences(start, t.targets()...)
			h.noteCall(start, t.raw)
			if !t.opensLiteral() && (t.closing || !rawTextElements[t.name]) || t.name == "html" {
				h.tag(t, at)
				continue
			}
			for depth := 1; depth > 0 && !t.selfClosing; {
				kind = next()
				if kind == html.ErrorToken {
					break
				}
				depth += h.withinLiteral(t.name, kind, at)
			}
			h.literal(t, span{start, at.end})
		}
	}
	h.flush()
	h.queueVerbatim(span{at.start, h.base + len(masked)}) // a tag that the file ends in
	h.addVerbatim(h.queued)
}

// rawTextElements hold markup that a tokenizer hands over as if it were text.
var rawTextElements = set("iframe noembed noframes noscript plaintext xmp")

// withinLiteral finds the addresses in a token of an untranslated element, and
// returns how the token changes that element's nesting.
func (h *htmlReader) withinLiteral(name string, kind html.TokenType, at span) int {
	switch {
	case kind == html.TextToken && name == "style":
		raw := h.raw(at)
		for _, s := range styleURLs(raw, span{0, len(raw)}) {
			h.addReferences(at.start, target{s, Asset, raw[s.start:s.end]})
		}
	case kind == html.TextToken && rawTextElements[name]:
		h.addTagReferences(at)
	case kind == html.StartTagToken || kind == html.EndTagToken || kind == html.SelfClosingTagToken:
		t := parseTag(h.raw(at))
		h.addReferences(at.start, t.targets()...)
		if t.name == name && t.closing {
			return -1
		} else if t.name == name && t.opensElement() {
			return 1
		}
	}
	return 0
}

func (h *htmlReader) literal(t tag, at span) {
	if !inlineElements[t.name] {
		h.flush()
		h.addWordless(at)
		return
	}
	h.extend(at)
	h.built.alone(Code{Kind: LiteralCode, Open: strings.ReplaceAll(h.raw(at), "\r\n", "\n")}.withURL())
}

func (h *htmlReader) comment(at span) {
	if raw := h.raw(at); h.run.start < h.run.end && !strings.Contains(raw, "\n") && !h.ownsLine(at) {
		h.extend(at)
		h.built.alone(Code{Kind: TagCode, Open: raw})
		return
	}
	h.flush()
	h.queueVerbatim(at)
}

// words adds text, less the template tags that stand on lines of their own.
func (h *htmlReader) words(at span) {
	for i := at.start; i < at.end && h.templates != nil; i++ {
		if h.src[i] != '{' && h.src[i] != '<' {
			continue
		}
		t := h.templates[i]
		if tag := (span{i, t.end}); t.structural && t.end <= at.end && (h.ownsLine(tag) || t.end-i != templateTag(h.src[i:])) {
			h.plain(span{at.start, i})
			h.flush()
			h.queueVerbatim(tag)
			h.addTagReferences(tag)
			h.noteTemplate(i, t)
			at.start = t.end
		}
		i = max(i, t.end-1)
	}
	h.plain(at)
}

func (h *htmlReader) ownsLine(s span) bool {
	before := bytes.TrimRight(h.clean[:s.start-h.base], " \t")
	after := bytes.TrimLeft(h.clean[s.end-h.base:], " \t\r")
	return (len(before) == 0 || before[len(before)-1] == '\n') && (len(after) == 0 || after[0] == '\n')
}

func (h *htmlReader) plain(at span) {
	if s := (span{at.start - h.base, at.end - h.base}).trim(h.clean); s.start < s.end {
		h.extend(span{h.base + s.start, h.base + s.end})
	}
	h.built.scan(h.raw(at), htmlText, func(offset int, c Code) {
		h.addReferences(at.start+offset, c.targets()...)
		h.noteCall(at.start+offset, c.Open)
	})
}

func (h *htmlReader) extend(s span) {
	if h.run.start == h.run.end {
		h.run.start = s.start
	}
	h.run.end = s.end
}

func (h *htmlReader) tag(t tag, at span) {
	if inlineElements[t.name] {
		h.extend(at)
		h.built.tag(t)
		if at.end == h.breakAt {
			h.flush()
		}
		return
	}
	h.flush()
	h.trackNesting(t)
	h.countItems(t)
	h.noteTableTag(t, at)
	if h.embedded {
		h.queueVerbatim(at)
	} else {
		h.attributes(t, at)
	}
}

var (
	structureElements = set("title h1 h2 h3 h4 h5 h6 ul ol dl li dt dd table td th blockquote")
	// closedBySibling lists the elements whose end tag may be left out.
	closedBySibling = set("li dt dd td th")
)

func (h *htmlReader) trackNesting(t tag) {
	switch n := len(h.open); {
	case !structureElements[t.name] || t.selfClosing:
	case t.closing:
		for i, name := range slices.Backward(h.open) {
			if name == t.name {
				h.open = h.open[:i]
				break
			}
		}
	case closedBySibling[t.name] && n > 0 && closedBySibling[h.open[n-1]]:
		h.open[n-1] = t.name
	default:
		h.open = append(h.open, t.name)
	}
}

func (h *htmlReader) countItems(t tag) {
	switch last := len(h.numbers) - 1; {
	case t.name == "ol" && !t.closing:
		start, _ := strconv.Atoi(t.value("start")) // without one, the list starts at 1
		h.numbers = append(h.numbers, max(start-1, 0))
	case t.name == "ul" && !t.closing:
		h.numbers = append(h.numbers, -1)
	case last < 0:
	case t.name == "ol" || t.name == "ul":
		h.numbers = h.numbers[:last]
	case t.name == "li" && !t.closing && h.numbers[last] >= 0:
		h.numbers[last]++
	}
}

// segment returns a segment of the kind that the open elements make it.
func (h *htmlReader) segment() Segment {
	s, items, quotes := h.outside, 0, 0
	for _, name := range h.open {
		switch name {
		case "title":
			s.Kind, s.Key, s.Depth = Field, "title", 0
		case "h1", "h2", "h3", "h4", "h5", "h6":
			s.Kind, s.Depth = Heading, int(name[1]-'0')
		case "td", "th":
			s.Kind, s.Depth = Cell, 0
		case "li", "dt", "dd":
			items++
			s.Kind, s.Depth, s.Number, s.Continued = ListItem, items, 0, false
			if len(h.numbers) > 0 {
				s.Number = max(h.numbers[len(h.numbers)-1], 0)
			}
		case "blockquote":
			quotes++
			s.Kind, s.Depth = Quote, quotes
		}
	}
	s.form.syntax = htmlProse
	return s
}

func (h *htmlReader) flush() {
	run, text := h.run, pairTags(h.built.text())
	h.run, h.built = span{}, builder{}
	if run.start == run.end && !text.hasWords() {
		return
	}
	s := h.segment()
	s.Start, s.End, s.Text = run.start, run.end, text
	if !text.hasWords() {
		h.noteWordless(s)
		h.addWordless(run)
		return
	}
	if s.Kind == Field && !h.embedded {
		h.page.addIfUnset("title", text.label())
	}
	h.flushVerbatim()
	h.addSegment(s)
}

// addWordless adds content that is not prose. In a table it stays apart from the tags around it, and so in its cell.
func (h *htmlReader) addWordless(s span) {
	if h.tables.depth == 0 || s.start == s.end {
		h.queueVerbatim(s)
		return
	}
	h.flushVerbatim()
	h.addVerbatim(s)
}

// queueVerbatim adds bytes that are not prose. In Markdown, neighbours make one block.
func (h *htmlReader) queueVerbatim(s span) {
	if s.start == s.end {
		return
	}
	if !h.embedded || h.queued.start == h.queued.end {
		h.flushVerbatim()
		h.queued.start = s.start
	}
	h.queued.end = s.end
}

func (h *htmlReader) flushVerbatim() {
	h.addVerbatim(h.queued)
	h.queued = span{}
}
