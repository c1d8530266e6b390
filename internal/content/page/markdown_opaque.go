package page

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/signoff/signoff/internal/text/lazy"
)

// extraKind is the kind of every node that site generators add to CommonMark.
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
	container template // if it is the lines from :::name to :::
}

type opaqueParser struct{ extraParser }

func (opaqueParser) Trigger() []byte { return []byte("{$<ie\\:") }

func (opaqueParser) Open(parent ast.Node, source text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m := readerOf(pc)
	line, at := restOfLine(source)
	end := 0
	switch {
	case len(line) == 0:
	case bytes.HasPrefix(line, []byte("$$")):
		end = m.formulaEnd(at.start, "$$")
	case bytes.HasPrefix(line, []byte("::")):
		if kept := m.keptContainer(at); kept != nil {
			source.AdvanceToEOL()
			return kept, parser.NoChildren
		}
	case string(line) == `\[`:
		end = m.formulaEnd(at.start, `\]`)
	case line[0] == '{' || line[0] == '<':
		end = m.tagsEnd(at.start)
	case parent.Kind() == ast.KindDocument && !inParagraph(pc) && (m.mdx && moduleLine().Match(line) || importLine().Match(line)):
		end, m.imports = m.moduleEnd(at.start), true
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

// lookAhead returns the masked source from offset, as far as a tag may reach.
func (m *markdownReader) lookAhead(offset int) []byte {
	return m.masked[offset:min(len(m.masked), offset+4*maxTag)]
}

// endsLine reports whether only white space follows offset on its line.
func (m *markdownReader) endsLine(offset int) bool {
	rest := bytes.TrimLeft(m.masked[offset:], " \t\r")
	return len(rest) == 0 || rest[0] == '\n'
}

func (m *markdownReader) formulaEnd(start int, closer string) int {
	s := m.lookAhead(start)
	for i := 2; i < len(s) && (s[i] != '\n' || !endsParagraph(s[i+1:]) && !bytes.HasPrefix(s[i+1:], []byte(`\[`))); i++ {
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
		} else if !m.mayBeJSX(m.masked[at:]) {
			return 0
		} else if n := jsxLength(m.lookAhead(at)); n > 0 {
			structural = structural || m.masked[at] == '{' || !inlineElements[parseTag(m.text(span{at, at + n})).name]
			at += n
		} else {
			m.countSearch(at, len(m.lookAhead(at)))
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

var (
	moduleLine = lazy.Regexp(`^(?:import|export)[ {*]`)
	// importLine is certain enough for a .md file, which Docusaurus also reads as MDX.
	importLine = lazy.Regexp(`^import (?:\w+|\{.*\}|\* as \w+) from ['"][^'"]+['"];?$`)
)

// moduleEnd returns the end of imports and exports: a blank line outside brackets
// and template strings.
func (m *markdownReader) moduleEnd(at int) int {
	for ; at < len(m.masked) && m.err == nil; at++ {
		switch m.masked[at] {
		case '`':
			at += bytes.IndexByte(m.lookAhead(at+1), '`') + 1
		case '{', '(', '[':
			if n := expressionLength(m.lookAhead(at)); n > 0 {
				at += n - 1
			} else {
				m.countSearch(at, len(m.lookAhead(at)))
			}
		case '\n':
			if endsParagraph(m.masked[at+1:]) {
				return at
			}
		}
	}
	return at
}

// vueTag has an attribute such as @click or #header, for which CommonMark takes it for text.
var vueTag = lazy.Regexp(`^[a-z][a-z\d-]*(?:\s+[\w:.-]+(?:="[^"]*")?)*\s+(?:@[\w:.-]+=|#[a-z][\w-]*[=>])`)

// mayBeJSX reports whether s starts like JSX. Outside MDX only a component does,
// such as <Tabs>, which no HTML element is named like.
func (m *markdownReader) mayBeJSX(s []byte) bool {
	name, isTag := bytes.CutPrefix(s, []byte("<"))
	if m.mdx {
		return isTag || bytes.HasPrefix(s, []byte("{"))
	}
	if isTag && vueTag().Match(name[:min(len(name), maxPlaceholder)]) {
		return true
	}
	name = bytes.TrimPrefix(name, []byte("/"))
	return isTag && len(name) > 1 && unicode.IsUpper(rune(name[0])) && unicode.IsLower(rune(name[1]))
}

var importedFile = lazy.Regexp(`(?:from|import) +['"]([^'"\n]+)['"]`)

// addOpaque adds lines with no prose, and finds the addresses in them.
func (m *markdownReader) addOpaque(n *opaqueNode) {
	s := n.span
	m.addVerbatim(s)
	switch m.src[s.start] {
	case ':':
		m.noteTemplate(s.start, n.container)
	case '<', '{':
		m.noteCalls(s, m.at)
	}
	if isLetter(m.src[s.start]) {
		for _, at := range importedFile().FindAllSubmatchIndex(m.src[s.start:s.end], -1) {
			if url := m.text(span{s.start + at[2], s.start + at[3]}); isMedia(url) {
				m.addReferences(s.start, target{span{at[2], at[3]}, Asset, url})
			}
		}
		return
	}
	m.addTagReferences(s)
}
