package page

import (
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// An inlineReader makes a Text of the inline nodes that are within some bytes.
type inlineReader struct {
	*markdownReader
	builder
	lines  *text.Segments
	within span
	run    span // text that is not yet added, since the parser cuts it anywhere
}

func (m *markdownReader) inline(n ast.Node, within span, s Segment) {
	within = within.trim(m.src)
	if within.start >= within.end {
		return
	}
	in := inlineReader{markdownReader: m, lines: n.Lines(), within: within}
	in.children(n)
	s.Start, s.End, s.Text = within.start, within.end, pairTags(in.text())
	s.form = form{syntax: markdownProse, prefix: m.continuation(n), mdx: m.mdx, cell: s.Kind == Cell}
	m.addSegment(s)
}

func (in *inlineReader) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if t, ok := n.(*ast.Text); ok {
			in.textNode(t)
			continue
		}
		in.addRun()
		if n.Pos() >= in.within.start && n.Pos() < in.within.end {
			n = in.node(n)
		}
	}
	in.addRun()
}

func (in *inlineReader) textNode(t *ast.Text) {
	s := span{max(t.Segment.Start, in.within.start), min(t.Segment.Stop, in.within.end)}
	if s.start < s.end {
		if s.start != in.run.end {
			in.addRun()
			in.run.start = s.start
		}
		in.run.end = s.end
	}
	if !t.HardLineBreak() && !t.SoftLineBreak() || t.Segment.Stop < in.within.start || t.Segment.Stop >= in.within.end {
		return
	}
	in.addRun()
	switch {
	case !t.HardLineBreak():
		in.words(" ")
	case len(in.parts)+len(in.builder.run) == 0 && in.src[t.Segment.Stop] != '\\':
	case in.src[t.Segment.Stop] == '\\':
		in.alone(Code{Kind: BreakCode, Open: "\\\n"})
	default:
		in.alone(Code{Kind: BreakCode, Open: "  \n"})
	}
}

func (in *inlineReader) addRun() {
	if run := in.run; run.start < run.end {
		in.scan(in.reader.text(run), markdownText, func(offset int, c Code) { in.addReferences(run.start+offset, c.targets()...) })
	}
	in.run = span{}
}

// node adds n, and returns the last sibling that went into it.
func (in *inlineReader) node(n ast.Node) ast.Node {
	at := in.written[n]
	switch n := n.(type) {
	case *ast.Emphasis:
		kind, mark := ItalicCode, strings.Repeat(string(in.src[n.Pos()]), n.Level)
		if n.Level == 2 {
			kind = BoldCode
		}
		in.pair(Code{Kind: kind, Open: mark, Close: mark}, func() { in.children(n) })
	case *table.Strikethrough:
		mark := "~"
		if in.src[n.Pos()+1] == '~' {
			mark = "~~"
		}
		in.pair(Code{Kind: StrikeCode, Open: mark, Close: mark}, func() { in.children(n) })
	case *ast.Link:
		in.link(n, Code{Kind: LinkCode, Open: "["}, n.Reference)
	case *ast.Image:
		in.link(n, Code{Kind: ImageCode, Open: "!["}, n.Reference)
	case *ast.AutoLink:
		code := Code{Kind: AddressCode, Open: in.raw(at)}
		code.URL = code.content()
		if n.AutoLinkType == ast.AutoLinkEmail {
			code.URL = "mailto:" + code.URL
		}
		in.addReferences(at.start, code.targets()...)
		in.alone(code)
	case *ast.CodeSpan:
		in.alone(Code{Kind: LiteralCode, Open: in.raw(at)})
	case *codeNode:
		if n.kind == TagCode {
			return in.element(n)
		}
		in.addReferences(at.start, Code{Kind: n.kind, Open: in.reader.text(at)}.targets()...)
		if n.kind == ShortcodeCode {
			in.noteCalls(at, in.at)
		}
		in.alone(Code{Kind: n.kind, Open: in.raw(at)}.withURL())
	case *ast.RawHTML:
		return in.element(n)
	}
	return n
}

// element adds a tag, or the whole of an element such as <kbd>.
func (in *inlineReader) element(n ast.Node) ast.Node {
	at := in.written[n]
	in.addReferences(at.start, parseTag(in.reader.text(at)).targets()...)
	in.noteCall(at.start, in.reader.text(at))
	t := parseTag(in.raw(at))
	for end := n.NextSibling(); end != nil && t.opensLiteral(); end = end.NextSibling() {
		if s, ok := in.written[end]; ok && s.end <= in.within.end && strings.EqualFold(in.reader.text(s), "</"+t.name+">") {
			in.alone(Code{Kind: LiteralCode, Open: in.raw(span{at.start, s.end})}.withURL())
			return end
		}
	}
	in.tag(t)
	return n
}

// link adds a link or an image. One whose words are also its label gets that
// label spelled out, so that it still resolves once they are translated.
func (in *inlineReader) link(n ast.Node, code Code, reference *ast.ReferenceLink) {
	closing := in.written[n]
	inside := span{n.Pos() + len(code.Open), closing.start}
	code.Close = in.raw(closing)
	if reference == nil {
		rest, title, text := cutTitle(code.Close)
		code.Close = rest
		if text != "" {
			defer in.pair(title, func() { in.words(text) })
		}
		t := markdownTarget(in.reader.text(closing), len("]("), code.Kind)
		code.URL = t.url
		in.addReferences(closing.start, t)
	} else {
		code.URL = in.definitions[util.ToLinkReference(reference.Value)].url
		if reference.Type != ast.ReferenceLinkFull {
			code.Close = "][" + in.raw(inside) + "]"
		}
	}
	if strings.TrimSpace(in.raw(inside)) == "" {
		code.Open, code.Close = code.Open+code.Close, ""
		in.alone(code)
		return
	}
	in.pair(code, func() { in.children(n) })
}

// raw returns the bytes of s as one line, without the markers of its containers.
func (in *inlineReader) raw(s span) string {
	pieces := make([]string, 0, 1) // most are on one line
	for i := sort.Search(in.lines.Len(), func(i int) bool { return in.lines.At(i).Stop > s.start }); i < in.lines.Len() && in.lines.At(i).Start < s.end; i++ {
		line := in.lines.At(i)
		pieces = append(pieces, strings.TrimRight(in.reader.text(span{max(line.Start, s.start), min(line.Stop, s.end)}), "\r\n"))
	}
	return strings.ReplaceAll(strings.Join(pieces, " "), "\r\n", "\n")
}
