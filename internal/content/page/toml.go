package page

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

func (r *reader) tomlPage() error { return r.dataPage(r.toml) }

// A tomlReader makes a tree of TOML's flat run of headers and keys.
type tomlReader struct {
	*reader
	within span
	tables map[tomlKey]*value
	headed map[*value]bool // the tables whose own header has been read
}

type tomlKey struct {
	parent *value
	name   string
}

func (r *reader) toml(within span) (*value, error) {
	t := tomlReader{r, within, map[tomlKey]*value{}, map[*value]bool{}}
	root := &value{span: within}
	var p unstable.Parser
	p.Reset(r.src[within.start:within.end:within.end])
	for table := root; p.NextExpression(); {
		var err error
		if n := p.Expression(); n.Kind == unstable.KeyValue {
			_, err = t.entry(table, n, 0)
		} else {
			table, err = t.header(root, n)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := p.Error(); err != nil {
		at := within.end
		if syntax, ok := errors.AsType[*unstable.ParserError](err); ok {
			at -= cap(syntax.Highlight) // a slice of the input, whose capacity ends with it
		}
		at = max(min(at, within.end-1), within.start)
		return nil, r.errorAt(at, "%s", explainTOML(r.text(r.lineFrom(r.lineStart(at))), err.Error()))
	}
	return root, nil
}

func (t tomlReader) span(n *unstable.Node) span {
	start := t.within.start + int(n.Raw.Offset)
	return span{start, start + int(n.Raw.Length)}
}

// table returns the table of that name in parent, making it if need be.
func (t tomlReader) table(parent *value, key *unstable.Node) *value {
	id := tomlKey{parent, string(key.Data)}
	if t.tables[id] == nil {
		t.tables[id] = &value{key: id.name, keyStart: t.span(key).start, scattered: true}
		parent.children = append(parent.children, t.tables[id])
	}
	return t.tables[id]
}

// descend follows a dotted key up to its last part, which it returns.
func (t tomlReader) descend(table *value, n *unstable.Node) (parent *value, last *unstable.Node, err error) {
	for key, depth := n.Key(), 0; key.Next(); depth++ {
		if err := t.countPiece(t.span(key.Node()).start, depth); err != nil {
			return nil, nil, err
		}
		if last != nil {
			table = t.table(table, last)
			if n := len(table.children); n > 0 && table.children[n-1].item {
				table = table.children[n-1]
			}
		}
		last = key.Node()
	}
	return table, last, nil
}

func (t tomlReader) header(root *value, n *unstable.Node) (*value, error) {
	parent, key, err := t.descend(root, n)
	if err != nil {
		return nil, err
	}
	table := t.table(parent, key)
	if n.Kind == unstable.ArrayTable {
		item := &value{item: true, keyStart: t.span(key).start, scattered: true}
		table.children = append(table.children, item)
		return item, nil
	}
	if t.headed[table] {
		return nil, t.errorAt(t.span(key).start, "the table %q is given twice; move its keys under one header", table.key)
	}
	t.headed[table] = true
	return table, nil
}

// entry adds a key with its value, and returns where they end.
func (t tomlReader) entry(table *value, n *unstable.Node, depth int) (int, error) {
	parent, key, err := t.descend(table, n)
	if err != nil {
		return 0, err
	}
	v, err := t.value(n.Value(), t.span(key).end, depth)
	if err != nil {
		return 0, err
	}
	v.key, v.keyStart = string(key.Data), t.span(n).start
	parent.children = append(parent.children, v)
	return v.end, nil
}

// value reads the value that is next after the given offset.
func (t tomlReader) value(n *unstable.Node, after, depth int) (*value, error) {
	start := t.skip(after)
	if err := t.countPiece(start, depth); err != nil {
		return nil, err
	}
	v := &value{span: span{start, start + 1}, keyStart: start}
	if n.Kind != unstable.Array && n.Kind != unstable.InlineTable {
		v.span, v.scalar, v.isString = t.span(n), true, n.Kind == unstable.String
		v.text, v.form = strings.ReplaceAll(string(n.Data), "\r\n", "\n"), tomlForm(t.text(v.span))
		return v, nil
	}
	for children := n.Children(); children.Next(); {
		var err error
		if n.Kind == unstable.InlineTable {
			if v.end, err = t.entry(v, children.Node(), depth+1); err != nil {
				return nil, err
			}
			continue
		}
		item, err := t.value(children.Node(), v.end, depth+1)
		if err != nil {
			return nil, err
		}
		item.item = true
		v.children, v.end = append(v.children, item), item.end
	}
	v.end = t.skip(v.end) + 1
	return v, nil
}

// skip passes what stands between values.
func (t tomlReader) skip(at int) int {
	for at < t.within.end && strings.IndexByte(" \t\r\n,=#", t.src[at]) >= 0 {
		at++
		if t.src[at-1] == '#' {
			at = t.lineFrom(at).end
		}
	}
	return at
}

func tomlForm(raw string) form {
	var f form
	switch {
	case strings.HasPrefix(raw, `"""`):
		f.syntax = tomlMultiline
	case strings.HasPrefix(raw, "'''"):
		f.syntax = tomlMultilineLiteral
	case strings.HasPrefix(raw, "'"):
		return form{syntax: tomlLiteral}
	default:
		return form{syntax: doubleQuoted}
	}
	if raw[3] == '\n' || raw[3] == '\r' {
		f.prefix = "\n"
	}
	return f
}
