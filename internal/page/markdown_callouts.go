package page

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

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
