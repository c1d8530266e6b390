package page

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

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
		kind, n = FootnoteCode, len(footnoteReference.Find(line))
	case bytes.IndexByte([]byte("[!:+"), line[0]) >= 0:
		kind, n = measureShorthand(line, before)
	case line[0] == '$' && !isAlnum(before):
		n = dollarFormulaLength(line)
	case line[0] == '\\':
		if formula := bracketFormula.Find(line[:min(len(line), 500)]); formula != nil && isTeX(formula[2:len(formula)-2]) {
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
