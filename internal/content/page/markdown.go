package page

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A markdownReader cuts the body of a page into segments. goldmark parses the
// masked source, and every byte that is kept is taken from the real one.
type markdownReader struct {
	*reader
	templates
	mdx         bool
	written     map[ast.Node]span // where each inline node is; for a link, its closing
	definitions map[string]target // by label
	imports     bool              // it has an import or an export
	fences      []span

	marked ast.Node // the block whose inline marks are being counted
	marks  int
}

var readerKey = parser.NewContextKey()

func readerOf(pc parser.Context) *markdownReader { return pc.Get(readerKey).(*markdownReader) }

func (r *reader) markdownPage() error {
	mdx := extensionOf(r.page.Name) == "mdx"
	if err := r.frontMatter(); err != nil {
		return err
	}
	if r.front == 0 && !mdx {
		if err := r.header(); err != nil {
			return err
		}
	}
	m, document := r.parseMarkdown(mdx)
	if m.imports && !mdx { // Docusaurus reads a .md file as MDX
		m, document = r.parseMarkdown(true)
	}
	if m.err != nil {
		return m.err
	}
	m.collectDefinitions(document)
	m.blocks(document, Segment{Kind: Paragraph})
	body := span{r.body, len(r.src)}
	if err := r.checkConflicts(body, m.fences); err != nil {
		return err
	}
	r.forEachGap(body, m.addGap)
	return m.err
}

func (r *reader) parseMarkdown(mdx bool) (*markdownReader, ast.Node) {
	const bytesPerMark = 150 // in a usual page
	m := &markdownReader{reader: r, mdx: mdx, written: make(map[ast.Node]span, len(r.src)/bytesPerMark), definitions: map[string]target{}}
	grammar, tags := markdownGrammar, markdownTags
	if mdx {
		grammar, tags = mdxGrammar, mdxTags
	}
	m.templates = r.findTemplates(tags)
	pc, source := parser.NewContext(), text.NewReader(m.masked)
	pc.Set(readerKey, m)
	advanceTo(source, r.body)
	return m, grammar.Parse(source, parser.WithContext(pc))
}

// collectDefinitions collects the link definitions, which may follow their uses.
func (m *markdownReader) collectDefinitions(parent ast.Node) {
	for n := parent.FirstChild(); n != nil && n.Type() == ast.TypeBlock; n = n.NextSibling() {
		definition, ok := n.(*ast.LinkReferenceDefinition)
		if !ok {
			m.collectDefinitions(n)
			continue
		}
		s := m.extent(n)
		raw := m.text(s)
		t := markdownTarget(raw, min(max(strings.Index(raw, "]:"), 0)+len("]:"), len(raw)), LinkCode)
		if isMedia(t.url) {
			t.kind = Asset
		}
		m.addReferences(s.start, t)
		if label := util.ToLinkReference(definition.Label); m.definitions[label].kind == "" {
			m.definitions[label] = t
		}
	}
}

// extent returns the bytes of a block's lines.
func (m *markdownReader) extent(n ast.Node) span {
	lines := n.Lines()
	if lines.Len() == 0 {
		return span{}
	}
	return span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}.trim(m.src)
}

// blocks adds what is in a container, whose prose has the kind and depth of like.
func (m *markdownReader) blocks(parent ast.Node, like Segment) {
	number := 0
	if list, ok := parent.(*ast.List); ok && list.IsOrdered() {
		number = max(list.Start, 1)
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if like.Kind == ListItem && n.PreviousSibling() != nil {
			like.Continued = true
		}
		switch n := n.(type) {
		case *ast.Paragraph, *ast.TextBlock:
			m.addProseBlock(n, like)
		case *titleNode:
			m.noteCall(n.line.start, m.text(n.line))
			m.addProseBlock(n, like)
		case *proseFenceNode:
			m.noteCall(n.opening.start, m.text(n.opening))
			m.blocks(n, like)
		case *ast.Heading:
			m.addProseBlock(n, Segment{Kind: Heading, Depth: n.Level})
		case *table.Table:
			m.noteTable(n)
			m.blocks(n, like)
		case *table.TableCell:
			m.addProseBlock(n, Segment{Kind: Cell})
		case *ast.ListItem:
			m.blocks(n, Segment{Kind: ListItem, Depth: depth(n), Number: number})
			if number > 0 {
				number++
			}
		case *ast.Blockquote:
			m.blocks(n, Segment{Kind: Quote, Depth: depth(n)})
		case *ast.FencedCodeBlock:
			m.addFence(n)
		case *ast.HTMLBlock:
			m.html(n, like)
		case *opaqueNode:
			m.addOpaque(n)
		case *ast.CodeBlock, *ast.LinkReferenceDefinition:
			m.addVerbatim(m.extent(n))
		default:
			m.blocks(n, like)
		}
	}
}

func depth(n ast.Node) int {
	d := 0
	for outer := n; outer != nil; outer = outer.Parent() {
		if outer.Kind() == n.Kind() {
			d++
		}
	}
	return d
}

// html adds a block of HTML, with the prose in it.
func (m *markdownReader) html(n *ast.HTMLBlock, like Segment) {
	lines := n.Lines().Sliced(0, n.Lines().Len())
	if n.HasClosure() {
		lines = append(slices.Clip(lines), n.ClosureLine)
	}
	if len(lines) == 0 {
		return
	}
	at := span{lines[0].Start, lines[len(lines)-1].Stop}
	like.form.prefix = m.continuation(n)
	h := htmlReader{reader: m.reader, templates: m.at, base: at.start, clean: withoutMarkers(m.src, lines, at), outside: like, embedded: true}
	if n.HTMLBlockType == ast.HTMLBlockType7 { // it is HTML only while its first tag has a line to itself
		h.breakAt = span{lines[0].Start, lines[0].Stop}.trim(m.src).end
	}
	h.read(withoutMarkers(m.masked, lines, at))
}

// withoutMarkers returns the bytes at s with spaces for whatever is between the
// lines: the markers of the lists and quotes around them.
func withoutMarkers(src []byte, lines []text.Segment, s span) []byte {
	clean := bytes.Repeat([]byte{' '}, s.end-s.start)
	for _, line := range lines {
		if line.Start >= s.end {
			break
		}
		start := max(line.Start, s.start)
		copy(clean[start-s.start:], src[start:max(start, line.Stop)])
	}
	return clean
}

var (
	taskBox   = lazy.Regexp(`^\[[ xX]\]\s+`)
	alert     = lazy.Regexp(`^\[![a-zA-Z]+\][+-]?`)
	headingID = lazy.Regexp(`\\?\{ ?(?:[#.:]|/\*|\w+=)[^{}]*\}$`)
)

// addProseBlock adds a block of prose, less the marks at its ends that are not prose.
func (m *markdownReader) addProseBlock(n ast.Node, s Segment) {
	at := m.extent(n)
	raw := m.src[at.start:at.end]
	first := n.PreviousSibling() == nil && bytes.HasPrefix(raw, []byte("["))
	switch {
	case s.Kind == ListItem && n.PreviousSibling() == nil && isWithin(m.fileLists, at.start):
		at.start += len(listedFile().Find(raw))
	case first && s.Kind == ListItem:
		at.start += len(taskBox().Find(raw))
	case first && s.Kind == Quote && alert().Match(raw):
		at.start += len(alert().Find(raw))
		if line := n.Lines().At(0); n.Lines().Len() > 1 { // the rest of the line is the alert's title
			m.inline(n, span{at.start, max(at.start, line.Stop)}, s)
			at.start = max(at.start, n.Lines().At(1).Start)
		}
	case s.Kind == Heading:
		at.end -= pinsLength(raw)
	case bytes.HasSuffix(raw, []byte("}")) && n.Lines().Len() > 1:
		last := n.Lines().Len() - 1
		if line := m.src[min(n.Lines().At(last).Start, at.end):at.end]; len(headingID().Find(line)) == len(line) {
			at.end = n.Lines().At(last - 1).Stop
		}
	}
	m.inline(n, at, s)
}

// continuation returns what a further line of the block at offset starts with.
func (m *markdownReader) continuation(n ast.Node) string {
	if n.Parent().Kind() == ast.KindDocument || n.Kind() == table.KindTableCell {
		return ""
	}
	start := n.Lines().At(0).Start
	return strings.Map(func(c rune) rune {
		if c == '>' || c == '\t' {
			return c
		}
		return ' '
	}, m.text(span{max(m.lineStart(start), m.body), start}))
}

var (
	leadingSyntax  = lazy.Regexp(`^(?:[\s>|#=*+_-]|\d{1,9}[.)](?:\s|$)|:-+|-+:)*`)
	trailingSyntax = " \t|#"
)

// addGap adds as verbatim whatever is in no block and is more than syntax: a
// heading's id, a callout's keyword, a cell beyond the table's last column.
func (m *markdownReader) addGap(gap span) {
	raw := m.src[gap.start:gap.end]
	if len(bytes.Trim(raw, " \t>|#=*+_-:")) == 0 && !bytes.Contains(raw, []byte(":::")) {
		return
	}
	gap.start += len(leadingSyntax().Find(raw))
	if syntax := m.src[gap.end-len(raw) : gap.start]; bytes.HasPrefix(m.src[gap.start:gap.end], []byte("8<-")) { // a snippet's dashes are no list's
		gap.start -= len(syntax) - len(bytes.TrimRight(syntax, "-"))
	}
	gap.end = gap.start + len(bytes.TrimRight(m.src[gap.start:gap.end], trailingSyntax))
	m.addVerbatim(gap)
}
