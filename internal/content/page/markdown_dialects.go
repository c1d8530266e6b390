package page

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// directives are the whole lines that site generators take for instructions.
// What a group matches is prose, such as a callout's title.
var directives = regexp.MustCompile(`^(?:` + strings.Join([]string{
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
type titleNode struct{ extraBlock }

type titleParser struct{ extraParser }

func (titleParser) Trigger() []byte { return []byte(":/*[-<(") }

func (titleParser) Open(_ ast.Node, source text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, at := restOfLine(source)
	if !directives.Match(line) {
		return nil, parser.NoChildren
	}
	start, end, found := -1, -1, directives.FindSubmatchIndex(line)
	for i := 2; i < len(found); i += 2 {
		start, end = max(start, found[i]), max(end, found[i+1])
	}
	source.AdvanceToEOL()
	return newTitle(at.start, start, end), parser.NoChildren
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
	emoji    = regexp.MustCompile(`^:(?:[a-z][a-z0-9_+-]*|[+-]1|100):`)
	wikiLink = regexp.MustCompile(`^!?\[\[[^\[\]]+\]\]`)
	keyCombo = regexp.MustCompile(`^\+\+[a-z][\w-]*(?:\+[\w-]+)*\+\+`)
	citation = regexp.MustCompile(`^\[-?@\w[^\[\]]*\]`)
)

// shorthand measures what line starts with, if a generator looks it up by name.
func shorthand(line []byte, before byte) (CodeKind, int) {
	line = line[:min(len(line), maxPlaceholder)]
	switch {
	case line[0] == ':' && !isAlnum(before):
		return EmojiCode, len(emoji.Find(line))
	case line[0] == '+':
		return LiteralCode, len(keyCombo.Find(line))
	case len(line) < 2 || !strings.Contains("[@-", string(line[1])):
		return "", 0
	}
	n := max(len(wikiLink.Find(line)), len(citation.Find(line)))
	if n < len(line) && (line[n] == '(' || line[n] == '[') { // it is the words of a link
		return "", 0
	}
	return PlaceholderCode, n
}
