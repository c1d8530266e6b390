package page

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/signoff/signoff/internal/text/lazy"
)

// directives are the whole lines that site generators take for instructions.
// What a group matches is prose, such as a callout's title.
var directives = lazy.Regexp(`^(?:` + strings.Join([]string{
	`:{3,} *[\w.-]+(?: +[\w-]+=(?:"[^"]*"|\S+))+ *(?::::)?`,                           // ::: zone pivot="web"
	`:{3,} *(?:[\w.-]+(?:\[(.*)\](?:\{.*\})?|\{.*\}| +([^{].*)| +\{.*\})?|\{.*\}.*)?`, // :::tip Title
	`::(?:[a-zA-Z][\w-]*(?:\[(.*)\])?(?:\{.*\})?)?`,                                   // ::card{icon="sun"}
	`/{3,}(?: *[\w-]+(?: *\| *(.*))?)?`,                                               // /// tip | Title
	`\*\[[^\[\]]+\]: *(.*)`,                                                           // *[VAT]: value added tax
	`\[(?:TOC|toc)\]|\[\[_?(?:TOC|toc)_?\]\]`,
	`-+8<-+(?: +["'].*["'])?|<<< +[@./].*|\[!(?i:include|code-\w+) ?\[.*\)\]`, // a file to include
	`\([\w:.-]+\)=`, // MyST's label
}, "|") + `)$`)

// A titleNode is a directive, such as the line that opens or closes a callout.
// Its title is prose.
type titleNode struct {
	extraBlock
	line span
}

type titleParser struct{ extraParser }

func (titleParser) Trigger() []byte { return []byte(":/*[-<(") }

func (titleParser) Open(_ ast.Node, source text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, at := restOfLine(source)
	if len(line) < 2 || line[1] == ' ' || !directives().Match(line) { // most such lines are a list's items
		return nil, parser.NoChildren
	}
	start, end, found := -1, -1, directives().FindSubmatchIndex(line)
	for i := 2; i < len(found); i += 2 {
		start, end = max(start, found[i]), max(end, found[i+1])
	}
	source.AdvanceToEOL()
	n := newTitle(at.start, start, end)
	n.line = at
	return n, parser.NoChildren
}

func (titleParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }

func newTitle(line, start, end int) *titleNode {
	n := &titleNode{}
	if start < end {
		n.Lines().Append(text.NewSegment(line+start, line+end))
	}
	return n
}

var (
	emoji    = lazy.Regexp(`^:(?:[a-z][a-z0-9_+-]*|[+-]1|100):`)
	wikiLink = lazy.Regexp(`^!?\[\[[^\[\]]+\]\]`)
	keyCombo = lazy.Regexp(`^\+\+[a-z][\w-]*(?:\+[\w-]+)*\+\+`)
	citation = lazy.Regexp(`^\[-?@\w[^\[\]]*\]`)
)

// measureShorthand measures what line starts with, if a generator looks it up by name.
func measureShorthand(line []byte, before byte) (CodeKind, int) {
	line = line[:min(len(line), maxPlaceholder)]
	switch {
	case line[0] == ':' && !isAlnum(before):
		return EmojiCode, len(emoji().Find(line))
	case line[0] == '+':
		return LiteralCode, len(keyCombo().Find(line))
	case len(line) < 2 || !strings.Contains("[@-", string(line[1])):
		return "", 0
	}
	n := max(len(wikiLink().Find(line)), len(citation().Find(line)))
	if n < len(line) && (line[n] == '(' || line[n] == '[') { // it is the words of a link
		return "", 0
	}
	return PlaceholderCode, n
}

// An indentNode holds indented blocks that are not code: a footnote, a
// definition, an MkDocs admonition or tab, or anything in MDX.
type indentNode struct {
	extraBlock
	width int
}

type indentParser struct {
	extraParser
	mdx bool
}

var (
	footnote   = lazy.Regexp(`^\[\^[^\s\[\]]+\]:[ \t]*`)
	definition = lazy.Regexp(`^:[ \t]+`)
	admonition = lazy.Regexp(`^(?:(?:!!!|\?\?\?\+?) [\w -]+?|===[+!]{0,2})(?: "(.*)")?$`)
)

func (p indentParser) Trigger() []byte {
	var triggers []byte
	for c := range 256 {
		if p.mdx || strings.ContainsRune("[!?=:", rune(c)) {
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
		if inParagraph(pc) && (readerOf(pc).src[at.start] != '<' || readerOf(pc).tagsEnd(at.start) == 0) {
			return nil, parser.NoChildren
		}
		n.width = width
		return n, p.Continue(n, source, pc) &^ parser.Continue
	}
	if label := footnote().Find(line); label != nil {
		source.Advance(pc.BlockOffset() + len(label))
		return n, parser.HasChildren
	}
	if marker := definition().Find(line); marker != nil && parent.HasChildren() {
		n.width = min(len(marker), 4)
		source.Advance(pc.BlockOffset() + len(marker))
		return n, parser.HasChildren
	}
	if found := admonition().FindSubmatchIndex(line); found != nil && string(line) != "===" {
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

func (p indentParser) CanAcceptIndentedLine() bool { return p.mdx }

// A codeNode is an opaque piece of a line.
type codeNode struct {
	ast.BaseInline
	kind CodeKind
}

func (*codeNode) Kind() ast.NodeKind { return extraKind }
func (*codeNode) Dump([]byte, int)   {}

type codeParser struct{}

var (
	footnoteReference = lazy.Regexp(`^\[\^[^\s\[\]]{1,200}\]`)
	dollarFormula     = lazy.Regexp("^(?:\\$\\$[^$`]+\\$\\$|\\$[^\\s$`](?:[^$`]*[^\\s$`\\\\])?\\$)")
	bracketFormula    = lazy.Regexp(`^\\\(.*?\\\)`)
)

func (codeParser) Trigger() []byte { return []byte("{[$\\<:!+") }

func (codeParser) Parse(parent ast.Node, source text.Reader, pc parser.Context) ast.Node {
	m := readerOf(pc)
	line, at := source.PeekLine()
	line = line[:min(len(line), maxTag)]
	kind, n, before := MathCode, 0, byte(' ')
	if at.Start > 0 {
		before = m.masked[at.Start-1]
	}
	switch t, isTemplate := m.at[at.Start]; {
	case isTemplate && t.end <= at.Stop:
		kind, n = ShortcodeCode, t.end-at.Start
	case line[0] == '{' && m.mdx:
		kind, n = PlaceholderCode, m.measureAcrossLines(parent, source, expressionLength)
	case line[0] == '{':
		kind, n = PlaceholderCode, placeholderLength(string(line[:min(len(line), maxPlaceholder)]))
	case m.mayBeJSX(line):
		kind, n = TagCode, m.measureAcrossLines(parent, source, jsxLength)
	case bytes.HasPrefix(line, []byte("[^")):
		kind, n = FootnoteCode, len(footnoteReference().Find(line))
	case bytes.IndexByte([]byte("[!:+"), line[0]) >= 0:
		kind, n = measureShorthand(line, before)
	case line[0] == '$' && !isAlnum(before):
		n = dollarFormulaLength(line)
	case line[0] == '\\':
		if formula := bracketFormula().Find(line[:min(len(line), 500)]); formula != nil && isTeX(formula[2:len(formula)-2]) {
			n = len(formula)
		}
	}
	if n == 0 {
		return nil
	}
	advanceTo(source, at.Start+n)
	return &codeNode{kind: kind}
}

// measureAcrossLines measures something that may run on over the next lines of a paragraph.
func (m *markdownReader) measureAcrossLines(paragraph ast.Node, source text.Reader, measure func([]byte) int) int {
	i, at := source.Position()
	lines := paragraph.Lines().Sliced(i, paragraph.Lines().Len())
	if n := measure(m.masked[at.Start:min(at.Stop, at.Start+maxTag)]); n > 0 || len(lines) == 1 {
		return n
	}
	return measure(withoutMarkers(m.masked, lines, span{at.Start, min(at.Start+maxTag/4, lines[len(lines)-1].Stop)}))
}

// dollarFormulaLength errs towards prices, which a reviewer's checks must see.
func dollarFormulaLength(line []byte) int {
	formula := dollarFormula().Find(line)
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
