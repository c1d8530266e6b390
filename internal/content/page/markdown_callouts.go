package page

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// An indentNode holds indented blocks that are not code: a footnote, a
// definition, an MkDocs admonition or tab, or anything in MDX.
type indentNode struct {
	extraBlock
	width int
}

type indentParser struct{ mdx bool }

var (
	footnote   = regexp.MustCompile(`^\[\^[^\s\[\]]+\]:[ \t]*`)
	definition = regexp.MustCompile(`^:[ \t]+`)
	admonition = regexp.MustCompile(`^(?:(?:!!!|\?\?\?\+?) [\w -]+?|===)(?: "(.*)")?$`)
)

func (p indentParser) Trigger() []byte {
	triggers := []byte("[!?=:")
	for c := 0; p.mdx && c < 256; c++ {
		if !bytes.Contains([]byte("[!?=:"), []byte{byte(c)}) {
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
	if marker := definition.Find(line); marker != nil && parent.HasChildren() {
		n.width = min(len(marker), 4)
		source.Advance(pc.BlockOffset() + len(marker))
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
