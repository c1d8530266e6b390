package page

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	tables          = extension.NewTableParagraphTransformer()
	markdownGrammar = newGrammar(false)
	mdxGrammar      = newGrammar(true)
)

// newGrammar lists goldmark's parsers and ours, in the order they are tried.
func newGrammar(mdx bool) parser.Parser {
	blocks := []parser.BlockParser{
		opaqueParser{}, titleParser{}, proseFenceParser{}, indentParser{mdx: mdx},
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
		util.Prioritized(boundedParagraph{parser.LinkReferenceParagraphTransformer}, 1),
		util.Prioritized(boundedParagraph{tables}, 2),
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

// advanceTo moves to an offset on this line or a later one.
func advanceTo(source text.Reader, offset int) {
	for line, at := source.PeekLine(); line != nil && at.Start < offset; line, at = source.PeekLine() {
		if offset < at.Stop || offset == at.Stop && line[len(line)-1] != '\n' {
			source.Advance(offset - at.Start + at.Padding)
			return
		}
		source.AdvanceLine()
	}
}

// boundedBlock opens no more blocks once a limit is passed.
type boundedBlock struct{ parser.BlockParser }

func (b boundedBlock) Open(parent ast.Node, source text.Reader, pc parser.Context) (ast.Node, parser.State) {
	// A list and its item are two nodes, and a list must be given its item.
	m, depth := readerOf(pc), len(pc.OpenedBlocks())/2
	if m.err != nil && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	n, state := b.BlockParser.Open(parent, source, pc)
	if n != nil {
		_ = m.countPiece(position(source), depth) // kept in m.err
	}
	return n, state
}

// boundedParagraph keeps the making of tables and link definitions, which grows
// faster than the paragraph that they are made from, within the limits.
type boundedParagraph struct{ parser.ParagraphTransformer }

func (b boundedParagraph) Transform(n *ast.Paragraph, source text.Reader, pc parser.Context) {
	m, lines := readerOf(pc), n.Lines()
	if lines.Len() > maxLines {
		m.refuse(lines.At(0).Start, "this paragraph or table has more than %d lines; split it with blank lines", maxLines)
	}
	for i := 1; i < lines.Len() && b.ParagraphTransformer == tables && m.err == nil; i++ {
		line := m.masked[lines.At(i).Start:lines.At(i).Stop]
		if len(bytes.Trim(line, "|-: \t\r\n")) == 0 { // each row below is filled up to this many cells
			m.pieces += bytes.Count(line, []byte("|")) * (lines.Len() - i)
			_ = m.countPiece(lines.At(i).Start, 0)
		}
	}
	if m.err == nil {
		b.ParagraphTransformer.Transform(n, source, pc)
	}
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
	if m.marks > maxMarks {
		m.tooManyMarks(start)
	}
	end := parent.Lines().At(parent.Lines().Len() - 1).Stop
	m.countSearch(start, end-start)
	if m.countPiece(start, 0) != nil {
		return nil
	}
	n := b.InlineParser.Parse(parent, source, pc)
	if n != nil {
		m.written[n] = span{start, min(position(source), end)}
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
