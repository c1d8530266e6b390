package page

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/yamlfile"
)

func (r *reader) yamlPage() error { return r.dataPage(r.yaml) }

// yaml parses the given bytes. Several documents are read as a list.
func (r *reader) yaml(within span) (*value, error) {
	y := yamlReader{reader: r, within: within, at: within.start, line: 1, column: 1}
	all := &value{span: within}
	for decoder := yaml.NewDecoder(bytes.NewReader(r.src[within.start:within.end])); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, y.explain(err)
		}
		root, err := y.value(document.Content[0], false, 0)
		if err != nil {
			return nil, err
		}
		if root.start < root.end {
			root.item = true
			all.children = append(all.children, root)
		}
	}
	if len(all.children) == 1 {
		return all.children[0], nil
	}
	return all, nil
}

// A yamlReader finds the bytes of each node, of which the parser gives only the
// line and column where it starts.
type yamlReader struct {
	*reader
	within           span
	at, line, column int
}

func (y *yamlReader) explain(err error) error {
	line, explanation := yamlfile.Explain(y.src[y.within.start:y.within.end], err)
	if strings.Contains(err.Error(), "exceeded max depth") {
		return y.tooDeep(y.offset(line, 1))
	}
	return y.errorAt(y.offset(line, 1), "%s", explanation)
}

// offset converts a position. Nodes come in order, so it moves on from the last.
func (y *yamlReader) offset(line, column int) int {
	if line < y.line || line == y.line && column < y.column {
		y.at, y.line, y.column = y.within.start, 1, 1
	}
	for y.at < y.within.end && (y.line < line || y.line == line && y.column < column) {
		c, size := utf8.DecodeRune(y.src[y.at:])
		y.at += size
		y.column++
		if c == '\n' || c == 0x85 || c == 0x2028 || c == 0x2029 || c == '\r' && !bytes.HasPrefix(y.src[y.at:], []byte{'\n'}) {
			y.line, y.column = y.line+1, 1
		}
	}
	return y.at
}

func (y *yamlReader) value(n *yaml.Node, inFlow bool, depth int) (*value, error) {
	start := y.offset(n.Line, n.Column)
	if err := y.countPiece(start, depth); err != nil {
		return nil, err
	}
	v := &value{span: span{start, start}, keyStart: start}
	switch n.Kind {
	case yaml.AliasNode:
		v.scalar, v.text, v.end = true, aliasText(n), min(start+1+len(n.Value), y.within.end)
		return v, nil
	case yaml.ScalarNode:
		y.scalar(v, n, inFlow)
		return v, nil
	}
	flow := n.Style&yaml.FlowStyle != 0
	var key *value
	for _, node := range n.Content {
		child, err := y.value(node, inFlow || flow, depth+1)
		switch {
		case err != nil:
			return nil, err
		case n.Kind == yaml.SequenceNode:
			child.item = true
		case key == nil:
			key = child
			continue
		default:
			if child.start == child.end { // an empty value is placed at whatever follows it
				end := key.end
				if end < y.within.end && y.src[end] == ':' {
					end++
				}
				child.span = span{end, end}
			}
			child.key, child.keyStart, key = y.display(key), key.start, nil
		}
		v.children, v.end = append(v.children, child), max(v.end, child.end)
	}
	if open := y.skip(start, "&!"); flow && open < y.within.end && strings.IndexByte("[{", y.src[open]) >= 0 {
		v.end = min(y.skip(max(v.end, open+1), ",")+1, y.within.end)
	}
	return v, nil
}

// aliasText spells out an alias of a short value or list. Any other keeps its
// name, so that aliases cannot make a small page large.
func aliasText(n *yaml.Node) string {
	var items []string
	size, nodes := 0, []*yaml.Node{n.Alias}
	if n.Alias.Kind == yaml.SequenceNode {
		nodes = n.Alias.Content
	}
	for _, item := range nodes {
		size += len(item.Value) + 1
		if size > 300 || item.Kind != yaml.ScalarNode {
			return "*" + n.Value
		}
		items = append(items, item.Value)
	}
	return strings.Join(items, ", ")
}

// skip passes white space, comments, commas if they are among marks, and the
// anchors and tags that start with the other marks.
func (y *yamlReader) skip(at int, marks string) int {
	for at < y.within.end {
		switch c := y.src[at]; {
		case c == '#':
			at = y.lineFrom(at).end
		case isSpace(c), c == ',' && marks == ",":
			at++
		case strings.IndexByte(marks, c) >= 0:
			for at < y.within.end && !isSpace(y.src[at]) {
				at++
			}
		default:
			return at
		}
	}
	return y.within.end
}

func (y *yamlReader) scalar(v *value, n *yaml.Node, inFlow bool) {
	v.scalar, v.isString, v.text = true, n.Tag == "!!str", n.Value
	if n.Tag == "!!null" {
		v.text = ""
	}
	if n.Value == "" && n.Style&^yaml.TaggedStyle == 0 {
		v.isString = false
		return
	}
	v.start = y.skip(v.start, "&!")
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		v.form.syntax, v.end = doubleQuoted, y.quotedEnd(v.start)
	case n.Style&yaml.SingleQuotedStyle != 0:
		v.form.syntax, v.end = yamlSingleQuoted, y.quotedEnd(v.start)
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		v.form.syntax, v.end = yamlLiteral, min(v.start+1, y.within.end)
		if n.Style&yaml.FoldedStyle != 0 {
			v.form.syntax = yamlFolded
		}
		text := strings.TrimLeft(n.Value, " \t\n")
		v.isString = v.isString && text != ""
		if text == "" {
			return
		}
		v.span = span{min(y.lineFrom(v.start).end, y.within.end), y.within.end}.trim(y.src)
		v.end = y.unquotedEnd(v.start, text)
		lead := n.Value[:len(n.Value)-len(text)]
		indent := y.text(span{y.lineStart(v.start), v.start})
		v.form.prefix = strings.TrimSuffix(indent, lead[strings.LastIndexByte(lead, '\n')+1:])
	default:
		v.form.syntax, v.end = yamlPlain, y.unquotedEnd(v.start, n.Value)
		if inFlow {
			v.form.syntax = yamlPlainInFlow
		}
	}
}

func (y *yamlReader) quotedEnd(start int) int {
	for i := start + 1; i < y.within.end; i++ {
		switch quote, c := y.src[start], y.src[i]; {
		case quote == '"' && c == '\\', quote == '\'' && bytes.HasPrefix(y.src[i:y.within.end], []byte("''")):
			i++
		case c == quote:
			return i + 1
		}
	}
	return y.within.end
}

// unquotedEnd relies on an unquoted scalar having no escapes: but for white
// space, it is written as it reads.
func (y *yamlReader) unquotedEnd(at int, text string) int {
	for i := range len(text) {
		if isSpace(text[i]) {
			continue
		}
		if next := bytes.IndexByte(y.src[at:y.within.end], text[i]); next >= 0 {
			at += next + 1
		}
	}
	return at
}

// yamlTyped matches what some version of YAML reads as other than a string.
var yamlTyped = lazy.Regexp(`^(?i:y|n|yes|no|on|off|true|false|null|~|=|<<|[-+]?\.(?:inf|nan)|[-+]?[.\d][\d_.,:]*(?:e[-+]?\d+)?|[-+]?0[xob][\da-f_]+|\d{4}-\d\d?-\d\d?(?:[t ].*)?)$`)

// isPlainYAML reports whether s may be written without quotes.
func isPlainYAML(s string, inFlow bool) bool {
	return s != "" && s == strings.TrimSpace(s) && !strings.ContainsAny(s[:1], "-?:,[]{}#&*!|>'\"%@`") &&
		!strings.Contains(s+" ", ": ") && !strings.Contains(s, " #") && !needsEscapes(s) &&
		(!inFlow || !strings.ContainsAny(s, ",[]{}:?")) && !yamlTyped().MatchString(s)
}

// yamlBlock writes the lines of a block scalar. In a folded one, a line break
// between two lines that are not indented takes a blank line.
func yamlBlock(text, indent, eol string, folded bool) string {
	var b strings.Builder
	last := ""
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			b.WriteString(eol)
		}
		if line == "" {
			continue
		}
		if i > 0 {
			if folded && last != "" && !isSpace(last[0]) && !isSpace(line[0]) {
				b.WriteString(eol)
			}
			b.WriteString(indent)
		}
		b.WriteString(line)
		last = line
	}
	return b.String()
}
