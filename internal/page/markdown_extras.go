package page

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// This file has the syntax that site generators add to CommonMark.

var extraKind = ast.NewNodeKind("Extra")

type extraBlock struct{ ast.BaseBlock }

func (*extraBlock) Kind() ast.NodeKind { return extraKind }
func (*extraBlock) Dump([]byte, int)   {}

// extraParser has what our block parsers share.
type extraParser struct{}

func (extraParser) Close(ast.Node, text.Reader, parser.Context) {}
func (extraParser) CanInterruptParagraph() bool                 { return true }
func (extraParser) CanAcceptIndentedLine() bool                 { return false }

// restOfLine returns the current line without its indentation or its end.
func restOfLine(source text.Reader) ([]byte, span) {
	_, line := source.PeekLine()
	s := span{line.Start, line.Stop}.trim(source.Source())
	return source.Source()[s.start:s.end], s
}

func inParagraph(pc parser.Context) bool {
	last := pc.LastOpenedBlock().Node
	return last != nil && ast.IsParagraph(last)
}

// An opaqueNode is whole lines with no prose: a formula, tags, or imports.
type opaqueNode struct {
	extraBlock
	span
}

type opaqueParser struct{ extraParser }

func (opaqueParser) Trigger() []byte { return []byte("{$<ie\\") }

func (opaqueParser) Open(parent ast.Node, source text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m := readerOf(pc)
	line, at := restOfLine(source)
	end := 0
	switch {
	case len(line) == 0:
	case bytes.HasPrefix(line, []byte("$$")):
		end = m.formulaEnd(at.start, "$$")
	case string(line) == `\[`:
		end = m.formulaEnd(at.start, `\]`)
	case line[0] == '{' || line[0] == '<' && m.mdx:
		end = m.tagsEnd(at.start)
	case parent.Kind() == ast.KindDocument && !inParagraph(pc) && (m.mdx && isModuleLine(string(line)) || importLine.Match(line)):
		end = m.moduleEnd(at.start)
	}
	if end == 0 {
		return nil, parser.NoChildren
	}
	source.AdvanceToEOL()
	return &opaqueNode{span: span{at.start, end}}, parser.NoChildren
}

func (opaqueParser) Continue(n ast.Node, source text.Reader, _ parser.Context) parser.State {
	if position(source) >= n.(*opaqueNode).end {
		return parser.Close
	}
	source.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// Close cuts the node short where its container ended before it did.
func (opaqueParser) Close(n ast.Node, source text.Reader, pc parser.Context) {
	if node, at := n.(*opaqueNode), position(source); at < node.end {
		node.end = max(node.start, readerOf(pc).lineStart(at))
	}
}

// ahead returns the masked source from offset, as far as a tag may reach.
func (m *markdownReader) ahead(offset int) []byte {
	return m.masked[offset:min(len(m.masked), offset+4*maxTag)]
}

// endsLine reports whether only white space follows offset on its line.
func (m *markdownReader) endsLine(offset int) bool {
	rest := bytes.TrimLeft(m.masked[offset:], " \t\r")
	return len(rest) == 0 || rest[0] == '\n'
}

func (m *markdownReader) formulaEnd(start int, closer string) int {
	s := m.ahead(start)
	for i := 2; i < len(s) && (s[i] != '\n' || !endsParagraph(s[i+1:])); i++ {
		if bytes.HasPrefix(s[i:], []byte(closer)) {
			if end := start + i + len(closer); m.endsLine(end) {
				return end
			}
			break
		}
	}
	return 0
}

// tagsEnd returns the end of a line that has only tags, of which one at least
// gives the page structure. Any other shortcode may be a word of a sentence.
func (m *markdownReader) tagsEnd(at int) int {
	structural := false
	for {
		if t, ok := m.at[at]; ok {
			at, structural = t.end, structural || t.structural
		} else if n := jsxLength(m.ahead(at)); m.mdx && n > 0 {
			structural = structural || m.masked[at] == '{' || !inlineElements[parseTag(m.text(span{at, at + n})).name]
			at += n
		} else {
			return 0
		}
		if m.endsLine(at) {
			break
		}
		for isSpace(m.masked[at]) {
			at++
		}
	}
	if !structural {
		return 0
	}
	return at
}

var inlineElements = set(`a abbr b bdi bdo big br cite code data del dfn em font i img ins kbd mark math nobr picture q rp rt ruby
	s samp small source span strike strong sub sup svg time tt u var wbr`)

var (
	moduleLine = regexp.MustCompile(`^(?:import|export)[ {*]`)
	// importLine is certain enough for a .md file, which Docusaurus also reads as MDX.
	importLine = regexp.MustCompile(`^import (?:\w+|\{.*\}|\* as \w+) from ['"][^'"]+['"];?$`)
)

func isModuleLine(s string) bool { return moduleLine.MatchString(s) }

// moduleEnd returns the end of imports and exports: a blank line outside braces.
func (m *markdownReader) moduleEnd(at int) int {
	for ; at < len(m.masked); at++ {
		switch m.masked[at] {
		case '{':
			at += max(expressionLength(m.ahead(at))-1, 0)
		case '\n':
			if endsParagraph(m.masked[at+1:]) {
				return at
			}
		}
	}
	return at
}

// jsxLength measures the JSX tag or the expression that s starts with.
func jsxLength(s []byte) int {
	if len(s) > 0 && s[0] == '{' {
		return expressionLength(s)
	}
	if bytes.HasPrefix(s, []byte("<!--")) {
		if end := bytes.Index(s, []byte("-->")); end >= 0 {
			return end + len("-->")
		}
	}
	i := len(jsxName.Find(s))
	for i--; i > 0 && i < len(s); i++ {
		switch c := s[i]; c {
		case '>':
			return i + 1
		case '<':
			return 0
		case '{':
			n := expressionLength(s[i:])
			if n == 0 {
				return 0
			}
			i += n - 1
		case '"', '\'':
			n := bytes.IndexByte(s[i+1:], c)
			if n < 0 {
				return 0
			}
			i += n + 1
		}
	}
	return 0
}

var (
	jsxName      = regexp.MustCompile(`^</?(?:>|[a-zA-Z][\w.-]*(?:[\s>]|/>))`)
	importedFile = regexp.MustCompile(`(?:from|import) +['"]([^'"\n]+)['"]`)
)

// opaque shows lines with no prose, and finds the addresses in them.
func (m *markdownReader) opaque(s span) {
	m.verbatim(s)
	if isLetter(m.src[s.start]) {
		for _, at := range importedFile.FindAllSubmatchIndex(m.src[s.start:s.end], -1) {
			if url := m.text(span{s.start + at[2], s.start + at[3]}); isMedia(url) {
				m.refer(s.start, target{span{at[2], at[3]}, Asset, url})
			}
		}
		return
	}
	for at := s.start; at < s.end; {
		n := templateTag(m.src[at:s.end])
		if n == 0 && m.src[at] == '<' {
			n = jsxLength(m.masked[at:s.end])
		}
		if n > 0 {
			m.refer(at, parseTag(m.text(span{at, at + n})).targets()...)
		}
		at += max(n, 1)
	}
}

// A titleNode is the line that opens or closes a callout. Its title is prose.
type titleNode struct{ extraBlock }

type titleParser struct{ extraParser }

var callout = regexp.MustCompile(`^:{3,} *(?:[\w-]+(?:\[(.*)\](?:\{.*\})?|\{.*\}| +([^{].*))?|\{.*\})?$`)

func (titleParser) Trigger() []byte { return []byte(":") }

func (titleParser) Open(_ ast.Node, source text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, at := restOfLine(source)
	found := callout.FindSubmatchIndex(line)
	if found == nil {
		return nil, parser.NoChildren
	}
	source.AdvanceToEOL()
	return newTitle(at.start, max(found[2], found[4]), max(found[3], found[5])), parser.NoChildren
}

func newTitle(line, start, end int) *titleNode {
	n := &titleNode{}
	if start < end {
		n.Lines().Append(text.NewSegment(line+start, line+end))
	}
	return n
}

func (titleParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }

// An indentNode holds indented blocks that are not code: a footnote, an MkDocs
// admonition or tab, or anything in MDX.
type indentNode struct {
	extraBlock
	width int
}

type indentParser struct{ mdx bool }

var (
	footnote   = regexp.MustCompile(`^\[\^[^\s\[\]]+\]:[ \t]*`)
	admonition = regexp.MustCompile(`^(?:(?:!!!|\?\?\?\+?) [\w -]+?|===)(?: "(.*)")?$`)
)

func (p indentParser) Trigger() []byte {
	triggers := []byte("[!?=")
	for c := 0; p.mdx && c < 256; c++ {
		if !bytes.Contains([]byte("[!?="), []byte{byte(c)}) {
			triggers = append(triggers, byte(c))
		}
	}
	return triggers
}

func (p indentParser) Open(parent ast.Node, source text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, at := restOfLine(source)
	n := &indentNode{width: 4}
	if len(line) == 0 || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	whole, _ := source.PeekLine()
	if width, _ := util.IndentWidth(whole, source.LineOffset()); width > 3 {
		if inParagraph(pc) && (line[0] != '<' || readerOf(pc).tagsEnd(at.start) == 0) {
			return nil, parser.NoChildren
		}
		n.width = width
		return n, p.Continue(n, source, pc) &^ parser.Continue
	}
	if label := footnote.Find(line); label != nil {
		source.Advance(pc.BlockOffset() + len(label))
		return n, parser.HasChildren
	}
	if found := admonition.FindSubmatchIndex(line); found != nil && string(line) != "===" {
		n.AppendChild(n, newTitle(at.start, found[2], found[3]))
		source.AdvanceToEOL()
		return n, parser.HasChildren
	}
	return nil, parser.NoChildren
}

func (indentParser) Continue(n ast.Node, source text.Reader, _ parser.Context) parser.State {
	if line, _ := source.PeekLine(); !util.IsBlank(line) {
		offset, padding := util.IndentPosition(line, source.LineOffset(), n.(*indentNode).width)
		if offset < 0 {
			return parser.Close
		}
		source.AdvanceAndSetPadding(offset, padding)
	}
	return parser.Continue | parser.HasChildren
}

func (indentParser) Close(ast.Node, text.Reader, parser.Context) {}
func (indentParser) CanInterruptParagraph() bool                 { return true }
func (p indentParser) CanAcceptIndentedLine() bool               { return p.mdx }

// A codeNode is an opaque piece of a line.
type codeNode struct {
	ast.BaseInline
	kind CodeKind
}

func (*codeNode) Kind() ast.NodeKind { return extraKind }
func (*codeNode) Dump([]byte, int)   {}

type codeParser struct{}

var (
	footnoteReference = regexp.MustCompile(`^\[\^[^\s\[\]]{1,200}\]`)
	dollarFormula     = regexp.MustCompile("^(?:\\$\\$[^$`]+\\$\\$|\\$[^\\s$`](?:[^$`]*[^\\s$`\\\\])?\\$)")
	bracketFormula    = regexp.MustCompile(`^\\\(.*?\\\)`)
)

func (codeParser) Trigger() []byte { return []byte("{[$\\<") }

func (codeParser) Parse(_ ast.Node, source text.Reader, pc parser.Context) ast.Node {
	m := readerOf(pc)
	line, at := source.PeekLine()
	line = line[:min(len(line), maxTag)]
	kind, n := MathCode, 0
	switch t, isTemplate := m.at[at.Start]; {
	case isTemplate && t.end <= at.Stop:
		kind, n = ShortcodeCode, t.end-at.Start
	case line[0] == '{' && m.mdx:
		kind, n = PlaceholderCode, expressionLength(line)
	case line[0] == '{':
		kind, n = PlaceholderCode, len(placeholder.Find(line))
	case line[0] == '<' && m.mdx:
		kind, n = TagCode, jsxLength(line)
	case line[0] == '[':
		kind, n = FootnoteCode, len(footnoteReference.Find(line))
	case line[0] == '$' && !isWordRune(source.PrecendingCharacter()):
		n = dollarFormulaLength(line)
	case line[0] == '\\':
		if formula := bracketFormula.Find(line[:min(len(line), 500)]); formula != nil && isTeX(formula[2:len(formula)-2]) {
			n = len(formula)
		}
	}
	if n == 0 {
		return nil
	}
	source.Advance(n)
	return &codeNode{kind: kind}
}

// dollarFormulaLength errs towards prices, which a reviewer's checks must see.
func dollarFormulaLength(line []byte) int {
	formula := dollarFormula.Find(line)
	n := len(formula)
	if n == 0 || n < len(line) && isAlnum(line[n]) {
		return 0
	}
	if inside := bytes.Trim(formula, "$"); !isTeX(inside) && !isLetter(inside[0]) {
		return 0
	}
	return n
}

func isTeX(s []byte) bool { return bytes.ContainsAny(s, `\^_={`) }
