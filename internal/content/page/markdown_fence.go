package page

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/signoff/signoff/internal/content/generator"
	"github.com/signoff/signoff/internal/text/lazy"
)

var (
	// titledDirectives are MyST's, beyond the callouts, with prose both after the name and inside.
	titledDirectives = set("error todo topic sidebar margin dropdown toggle card grid-item-card tab-item epigraph pull-quote highlights exercise")
	// untitledDirectives have prose inside, and a file, a version or a layout after the name.
	untitledDirectives = set("figure versionadded versionchanged deprecated grid grid-item tab-set div only")
	// codeDirectives are known to hold none.
	codeDirectives = set("code code-block code-cell sourcecode literalinclude include raw eval-rst toctree math mermaid image r ojs julia")

	directiveOption = lazy.Regexp(`^:[\w-]+:(?:\s|$)`)
)

// fenceCall returns the name that a fence is marked with, and whether it is in braces, as a MyST directive's is.
func fenceCall(line string) (c call, braced bool) {
	name := fenceName().FindStringSubmatch(line)[1]
	return call{kind: templateCall, name: strings.Trim(name, "{}")}, strings.HasPrefix(name, "{")
}

// fenceHoldsProse reports whether the fence that a line opens is a callout or the like, and no code.
func (o Options) fenceHoldsProse(line string) bool {
	c, braced := fenceCall(line)
	if body := o.setting(c).Body; body != "" {
		return body == generator.Prose
	}
	name := strings.ToLower(c.name)
	return callouts[name] || strings.HasPrefix(name, "ad-") || braced && (titledDirectives[name] || untitledDirectives[name])
}

// A proseFenceNode is a fence that holds Markdown.
type proseFenceNode struct {
	extraBlock
	opening span
	fence   []byte
	started bool // its options are over
	inYAML  bool // it is between the two lines of --- around its options
}

type proseFenceParser struct{ extraParser }

func (proseFenceParser) Trigger() []byte { return []byte("`~") }

func (proseFenceParser) Open(_ ast.Node, source text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, at := restOfLine(source)
	head := fenceName().FindSubmatch(line)
	if head == nil || !readerOf(pc).page.opts.fenceHoldsProse(string(line)) {
		return nil, parser.NoChildren
	}
	n := &proseFenceNode{opening: at, fence: line[:len(line)-len(bytes.TrimLeft(line, string(line[:1])))]}
	if c, braced := fenceCall(string(line)); braced && !untitledDirectives[c.name] {
		n.AppendChild(n, newTitle(at.start, len(head[0]), len(line)))
	}
	source.AdvanceToEOL()
	return n, parser.HasChildren
}

func (proseFenceParser) Continue(node ast.Node, source text.Reader, _ parser.Context) parser.State {
	n := node.(*proseFenceNode)
	line, _ := restOfLine(source)
	switch {
	case bytes.HasPrefix(line, n.fence) && len(bytes.TrimLeft(line, string(n.fence[:1]))) == 0:
		source.AdvanceToEOL()
		return parser.Close
	case n.started:
	case string(line) == "---":
		n.started, n.inYAML = n.inYAML, !n.inYAML
		source.AdvanceToEOL()
	case n.inYAML || directiveOption().Match(line):
		source.AdvanceToEOL()
	default:
		n.started = true
	}
	return parser.Continue | parser.HasChildren
}

// addFence adds a fence of code, with its title. One that is marked as a directive
// that nobody knows, and holds sentences, is a Doubt.
func (m *markdownReader) addFence(n *ast.FencedCodeBlock) {
	whole := m.written[n]
	m.fences = append(m.fences, whole)
	m.addVerbatim(whole)
	opening := m.lineFrom(whole.start).trim(m.src)
	line := m.text(opening)
	if last := m.lineStart(whole.trim(m.src).end); last <= whole.start || n.Lines().Len() > 0 && n.Lines().At(n.Lines().Len()-1).Stop > last {
		m.page.unclosedFences++
	}
	if n.Info == nil || !fenceName().MatchString(line) {
		return
	}
	m.noteCall(opening.start, line)
	c, braced := fenceCall(line)
	if !braced || codeDirectives[c.name] || programming[c.name] || m.page.opts.bodyOf(c) != "" {
		return
	}
	if body := m.extent(n); m.judgeBody(c, m.masked, body) != generator.Code && readsAsSentence(m.text(body)) {
		m.doubtBody(c, body)
	}
}

// keptContainer returns the lines from :::name to ::: if they hold code or data.
func (m *markdownReader) keptContainer(opening span) *opaqueNode {
	line := m.text(opening)
	c := parseCall(line)
	body := m.page.opts.bodyOf(c)
	if c.kind == noCall || strings.HasSuffix(line, "::") || body != "" && body != generator.Code {
		return nil
	}
	colons := line[:len(line)-len(strings.TrimLeft(line, ":"))]
	inside := span{opening.end, opening.end}
	for rest := range bytes.Lines(m.lookAhead(opening.end)) {
		m.countSearch(opening.start, len(rest))
		trimmed := bytes.Trim(rest, " \t\r\n>")
		if !bytes.HasPrefix(trimmed, []byte("::")) {
			inside.end += len(rest)
			continue
		}
		if string(trimmed) != colons {
			break
		}
		if body == "" {
			body = m.judgeBody(c, m.masked, inside)
		}
		if body == generator.Prose {
			break
		}
		end := span{inside.end, inside.end + len(rest)}.trim(m.src).end
		return &opaqueNode{span: span{opening.start, end}, container: template{end: end, body: inside, unsure: body == unsureBody}}
	}
	return nil
}

var listedFile = lazy.Regexp("^(?:\\*\\*)?(?:`[^`]+`|\\S+)(?:\\*\\*)?")
