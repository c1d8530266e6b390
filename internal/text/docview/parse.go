package docview

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/signoff/signoff/internal/text/lazy"
)

// The limits of a file. Within them, time and memory are linear.
const (
	MaxSize  = 2 << 20 // bytes
	MaxDepth = 100     // elements inside one another
	MaxPath  = 2000    // bytes in the names that lead to a node

	maxProperties = 2000 // of one node, which are searched by name
)

// usualSpaces are the addresses that the usual prefixes stand for.
var usualSpaces = map[string]string{
	"jcr":     "http://www.jcp.org/jcr/1.0",
	"nt":      "http://www.jcp.org/jcr/nt/1.0",
	"mix":     "http://www.jcp.org/jcr/mix/1.0",
	"sling":   "http://sling.apache.org/jcr/sling/1.0",
	"cq":      "http://www.day.com/jcr/cq/1.0",
	"dam":     "http://www.day.com/dam/1.0",
	"granite": "http://www.adobe.com/jcr/granite/1.0",
	"dc":      "http://purl.org/dc/elements/1.1/",
	"vlt":     "http://www.day.com/jcr/vault/1.0",
	"rep":     "internal",
}

// Parse reads a file in UTF-8. Any error is an *Error.
func Parse(src []byte) (*Document, error) { return (&parser{strict: true}).parse(src) }

// ParseLoosely reads XML that a person may have typed: in any encoding, and whether
// or not FileVault could read its values. Offsets count in its UTF-8 form.
func ParseLoosely(src []byte) (*Document, error) {
	if len(src) > MaxSize {
		return nil, errTooLarge
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), src)
	m := declaredEncoding().FindSubmatch(decoded)
	if err == nil && m != nil && !bytes.HasPrefix(bytes.ToLower(m[1]), []byte("utf")) {
		encoding, _ := charset.Lookup(string(m[1]))
		if encoding == nil {
			return nil, faultf(1, "unsupported charset %q; save the file with the encoding UTF-8", m[1])
		}
		decoded, err = encoding.NewDecoder().Bytes(decoded)
	}
	if err != nil {
		return nil, faultf(1, "%v; save the file with the encoding UTF-8", err)
	}
	return new(parser).parse(decoded)
}

var (
	declaredEncoding = lazy.Regexp(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']*)`)
	errTooLarge      = faultf(1, "the file is larger than the limit of %d MiB; split it", MaxSize>>20)
)

func faultf(line int, format string, args ...any) *Error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// A parser leaves XML's rules to encoding/xml, and finds where each piece of a valid tag lies.
type parser struct {
	strict bool
	src    string
	doc    *Document
	open   []openNode
	at     int // the bytes before it belong to a node

	counted, line int // line is that of the offset counted
}

type openNode struct {
	*Node
	pathSize int
	names    map[string]bool // of its children
}

func (p *parser) parse(src []byte) (*Document, error) {
	if len(src) > MaxSize {
		return nil, errTooLarge
	}
	p.src, p.line = string(src), 1
	p.doc = &Document{spaces: map[string]string{}, written: map[string]string{}, lineEnd: "\n", indent: "    "}
	if i := strings.IndexByte(p.src, '\n'); i > 0 && src[i-1] == '\r' {
		p.doc.lineEnd = "\r\n"
	}
	decoder := xml.NewDecoder(strings.NewReader(p.src))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if p.strict && !strings.EqualFold(label, "utf8") {
			return nil, faultf(1, `the file declares the encoding %q; save it as UTF-8, with encoding="UTF-8"`, label)
		}
		return r, nil
	}
	for {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, p.explain(err, start)
		}
		if err := p.add(token, start, int(decoder.InputOffset())); err != nil {
			return nil, err
		}
	}
	if p.doc.Root == nil {
		return nil, faultf(1, "the file holds no XML element; export it again")
	}
	p.doc.trailer = p.src[p.at:]
	if children := p.doc.Root.Children; len(children) > 0 {
		p.doc.indent = cmp.Or(indentOf(children[0].before), p.doc.indent)
	}
	return p.doc, nil
}

// lineOf returns the line of each offset, which must be asked in order.
func (p *parser) lineOf(offset int) int {
	p.line += strings.Count(p.src[p.counted:offset], "\n")
	p.counted = offset
	return p.line
}

// explain words an error of the decoder, in the token that begins at start.
func (p *parser) explain(err error, start int) error {
	if own, ok := errors.AsType[*Error](err); ok {
		return own
	}
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	if !ok {
		return faultf(p.lineOf(start), "malformed XML: %s; export the file again", strings.TrimPrefix(err.Error(), "xml: "))
	}
	cause, remedy := syntax.Msg, "correct it, or export the file again"
	switch {
	case strings.HasPrefix(cause, "unexpected EOF"):
		cause, remedy = "the file ends too early", "close what is open, or copy the file again"
	case strings.HasPrefix(cause, "invalid character entity"):
		remedy = "write & as &amp;"
	case strings.HasPrefix(cause, "unescaped <"):
		remedy = "write < as &lt;, or close the quote before it"
	}
	return faultf(syntax.Line, "malformed XML: %.200s; %s", cause, remedy)
}

func (p *parser) add(token xml.Token, start, end int) error {
	switch t := token.(type) {
	case xml.Directive:
		if bytes.Contains(t, []byte("ENTITY")) {
			return faultf(p.lineOf(start), "the file declares XML entities, which are refused; remove its DOCTYPE")
		}
	case xml.CharData:
		text := strings.TrimLeft(p.src[start:end], " \t\r\n\ufeff")
		if p.strict && text != "" {
			return faultf(p.lineOf(end-len(text)), "text stands outside the tags, where AEM would not read it; put it in a property, or remove it")
		}
	case xml.StartElement:
		return p.startNode(t, start, end)
	case xml.EndElement:
		n := p.open[len(p.open)-1]
		n.End, n.inside, n.endTag = end, p.src[p.at:start], p.src[start:end]
		p.open, p.at = p.open[:len(p.open)-1], end
	}
	return nil
}

func (p *parser) startNode(t xml.StartElement, start, end int) error {
	nameEnd := start + strings.IndexAny(p.src[start:end], " \t\r\n/>")
	n := &Node{Line: p.lineOf(start), Start: start, TagEnd: end, from: p.doc, before: p.src[p.at:start], tag: p.src[start+1 : nameEnd]}
	n.Name, p.at = nameOf(t.Name, n.tag), end
	if err := p.attach(n); err != nil {
		return err
	}
	if p.strict && len(t.Attr) > maxProperties {
		return faultf(n.Line, "this node has more than %d properties; divide them among several nodes", maxProperties)
	}
	at := nameEnd
	n.Properties = make([]Property, 0, len(t.Attr))
	seen := make(map[string]bool, len(t.Attr))
	for _, attr := range t.Attr {
		property := p.attributeAt(at)
		whole := p.src[at:property.End]
		at = property.End
		property.Name, property.Attribute = nameOf(attr.Name, property.name), attr.Value
		if p.strict && (seen[property.Name] || property.before == "") {
			return faultf(property.Line, "malformed XML: the property %.80s is given twice, or has no space before it; correct it", property.Name)
		}
		seen[property.Name] = true
		if prefix, local, _ := strings.Cut(property.name, ":"); prefix == "xmlns" {
			p.declare(n, local, attr.Value)
			n.addDeclaration(p.src, at, len(whole))
			continue
		}
		var err error
		property.Value, _, err = decode(property.raw, false)
		if err != nil && p.strict {
			return faultf(property.Line, "%.80s %v", property.Name, err)
		}
		n.Properties = append(n.Properties, property)
	}
	n.tagTail = strings.TrimRight(p.src[at:end], "/>")
	return nil
}

// addDeclaration keeps the size bytes that end at end, after whatever of the tag precedes them.
func (n *Node) addDeclaration(src string, end, size int) {
	kept := &n.spaces
	if last := len(n.Properties) - 1; last >= 0 {
		kept = &n.Properties[last].spaces
	}
	*kept = src[end-size-len(*kept) : end]
}

// attach makes n the root or the last child of the open node, and opens it.
func (p *parser) attach(n *Node) error {
	if len(p.open) == 0 {
		if p.doc.Root != nil {
			return faultf(n.Line, "a second root element starts here; give it a file of its own")
		}
		p.doc.Root, p.open = n, append(p.open, openNode{Node: n})
		return nil
	}
	parent := &p.open[len(p.open)-1]
	pathSize := parent.pathSize + 1 + len(n.Name)
	switch {
	case len(p.open) >= MaxDepth:
		return faultf(n.Line, "the elements nest more than %d deep; flatten them", MaxDepth)
	case p.strict && pathSize > MaxPath:
		return faultf(n.Line, "the names that lead to this node are longer than %d bytes; shorten them", MaxPath)
	case p.strict && parent.names[n.Name]:
		return faultf(n.Line, "a second node is called %.80s here; give it a name of its own", n.Name)
	case p.strict && strings.Contains(n.Name, "/"):
		return faultf(n.Line, "the name %.80s has a slash; rename the node", n.Name)
	}
	if parent.names == nil {
		parent.names = map[string]bool{}
	}
	parent.names[n.Name], parent.Children = true, append(parent.Children, n)
	p.open = append(p.open, openNode{Node: n, pathSize: pathSize})
	return nil
}

// attributeAt returns the next attribute of a tag that is known to have one.
func (p *parser) attributeAt(at int) Property {
	start := len(p.src) - len(strings.TrimLeft(p.src[at:], " \t\r\n"))
	nameEnd := start + strings.IndexAny(p.src[start:], "= \t\r\n")
	valueStart := nameEnd + strings.IndexAny(p.src[nameEnd:], `"'`) + 1
	valueEnd := valueStart + strings.IndexByte(p.src[valueStart:], p.src[valueStart-1])
	return Property{
		Line: p.lineOf(start), Start: start, End: valueEnd + 1, ValueStart: valueStart, ValueEnd: valueEnd, from: p.doc,
		before: p.src[at:start], name: p.src[start:nameEnd], equals: p.src[nameEnd:valueStart], raw: p.src[valueStart:valueEnd],
	}
}

func (p *parser) declare(n *Node, written, address string) {
	prefix := cmp.Or(usualPrefixes[address], written)
	p.doc.spaces[prefix] = address
	if n == p.doc.Root {
		p.doc.written[prefix] = written
	}
}

var usualPrefixes = func() map[string]string {
	prefixes := map[string]string{}
	for prefix, address := range usualSpaces {
		prefixes[address] = prefix
	}
	return prefixes
}()

// nameOf returns the repository's name for one that is written so.
func nameOf(name xml.Name, written string) string {
	prefix, local, qualified := strings.Cut(written, ":")
	if usual := usualPrefixes[name.Space]; qualified && usual != "" && usual != prefix {
		written = usual + ":" + local
	}
	return UnescapeName(written)
}

// indentOf returns the indentation that some space ends in, or "" if it starts no line.
func indentOf(space string) string {
	i := strings.LastIndexByte(space, '\n')
	if i < 0 || strings.Trim(space[i+1:], " \t") != "" {
		return ""
	}
	return space[i+1:]
}
