package page

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	markdownGrammar = newGrammar(false)
	mdxGrammar      = newGrammar(true)
)

// newGrammar lists goldmark's parsers and ours, in the order they are tried.
func newGrammar(mdx bool) parser.Parser {
	blocks := []parser.BlockParser{
		opaqueParser{}, titleParser{}, indentParser{mdx},
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewATXHeadingParser(), fenceParser{parser.NewFencedCodeBlockParser()}, parser.NewBlockquoteParser(),
	}
	if !mdx { // MDX has JSX for HTML, and gives indentation no meaning
		blocks = append(blocks, parser.NewCodeBlockParser(), parser.NewHTMLBlockParser())
	}
	blocks = append(blocks, parser.NewParagraphParser())
	inlines := []parser.InlineParser{
		parser.NewCodeSpanParser(), codeParser{}, parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewRawHTMLParser(),
		parser.NewEmphasisParser(), extension.NewStrikethroughParser(),
	}
	options := []parser.Option{parser.WithParagraphTransformers(
		util.Prioritized(parser.LinkReferenceParagraphTransformer, 1),
		util.Prioritized(extension.NewTableParagraphTransformer(), 2),
	)}
	for i, p := range blocks {
		options = append(options, parser.WithBlockParsers(util.Prioritized(boundedBlock{p}, i)))
	}
	for i, p := range inlines {
		options = append(options, parser.WithInlineParsers(util.Prioritized(boundedInline{p}, i)))
	}
	return parser.NewParser(options...)
}

func position(source text.Reader) int {
	_, at := source.Position()
	return at.Start
}

// boundedBlock stops opening containers at the limit on nesting.
type boundedBlock struct{ parser.BlockParser }

func (b boundedBlock) Open(parent ast.Node, source text.Reader, pc parser.Context) (ast.Node, parser.State) {
	// A list and its item are two nodes, and a list must be given its item.
	if len(pc.OpenedBlocks()) > 2*maxDepth && b.Trigger() != nil && parent.Kind() != ast.KindList {
		if m := readerOf(pc); m.err == nil {
			m.err = m.tooDeep(position(source))
		}
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, source, pc)
}

// boundedInline records where each node is written, which goldmark does not,
// and stops at the limit on marks, since matching them up is quadratic.
type boundedInline struct{ parser.InlineParser }

func (b boundedInline) Parse(parent ast.Node, source text.Reader, pc parser.Context) ast.Node {
	m, start := readerOf(pc), position(source)
	if m.marked != parent {
		m.marked, m.marks = parent, 0
	}
	if _, ours := b.InlineParser.(codeParser); !ours {
		m.marks++
	}
	if m.err == nil && m.marks > maxMarks {
		m.err = m.errorAt(start, "this paragraph has more than %d marks such as * and [; split it with blank lines", maxMarks)
	}
	if m.err != nil {
		return nil
	}
	n := b.InlineParser.Parse(parent, source, pc)
	if n != nil {
		m.written[n] = span{start, min(position(source), parent.Lines().At(parent.Lines().Len()-1).Stop)}
	}
	return n
}

func (b boundedInline) CloseBlock(parent ast.Node, source text.Reader, pc parser.Context) {
	if closer, ok := b.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(parent, source, pc)
	}
}

// fenceParser records where a code block is written, with its fences.
type fenceParser struct{ parser.BlockParser }

func (f fenceParser) Open(parent ast.Node, source text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, line := source.PeekLine()
	n, state := f.BlockParser.Open(parent, source, pc)
	if n != nil {
		readerOf(pc).written[n] = span{line.Start, line.Stop}
	}
	return n, state
}

func (f fenceParser) Continue(n ast.Node, source text.Reader, pc parser.Context) parser.State {
	_, line := source.PeekLine()
	written := readerOf(pc).written
	written[n] = span{written[n].start, line.Stop}
	return f.BlockParser.Continue(n, source, pc)
}
