package page

import (
	"html"
	"strconv"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/text/lazy"
)

// A call is one use of a component: a tag, a shortcode, a directive, or the line that opens a fence.
type call struct {
	kind        callKind
	name        string // as it is written; for an include, the file
	verb        string // for an include, the tag's own name
	closing     bool
	selfClosing bool
	broken      bool    // a generator would refuse it
	params      []param // those that are strings
}

type callKind uint8

const (
	noCall        callKind = iota
	elementCall            // plain HTML
	componentCall          // JSX, Vue, or a custom element
	templateCall           // a shortcode, a Liquid tag, a directive or a fence
)

// A param is a string that a call is given.
type param struct {
	slot          // with its quotes; its form has the value
	name   string // its position if it has none; within an expression, a path such as "values.label"
	nameAt int
	bare   bool // it has no quotes
}

// codeFence is the name under which the settings know a fence of code.
const codeFence = "fence"

// parseCall takes apart the call that raw starts with.
func parseCall(raw string) call {
	switch {
	case strings.HasPrefix(raw, "{"):
		return parseTemplateCall(raw[:templateTag(raw)])
	case strings.HasPrefix(raw, "<") && templateTag(raw) == 0:
		return parseMarkupCall(parseTag(raw))
	case strings.HasPrefix(raw, "::"):
		return parseDirective(raw)
	case strings.HasPrefix(raw, "```"), strings.HasPrefix(raw, "~~~"):
		return parseFenceLine(raw)
	}
	return call{}
}

// isComponentName tells <Card> and <my-card> from <p> and <IMG>.
func isComponentName(name string) bool {
	return name != "" && isLetter(name[0]) &&
		(strings.ContainsAny(name, "-.") || unicode.IsUpper(rune(name[0])) && name != strings.ToUpper(name))
}

func parseMarkupCall(t tag) call {
	if t.name == "" || !isLetter(t.name[0]) || t.staysUntranslated() {
		return call{}
	}
	c := call{kind: elementCall, name: t.written, closing: t.closing, selfClosing: t.selfClosing}
	quoting := htmlAttribute
	if isComponentName(c.name) {
		c.kind, quoting = componentCall, componentAttribute
	}
	for _, a := range t.attributes {
		name, value := t.raw[a.key.start:a.key.end], t.raw[a.value.start:a.value.end]
		bound, isBound := strings.CutPrefix(strings.TrimPrefix(name, "v-bind"), ":")
		switch {
		case name == "" || value == "" || a.quote == '`':
		case a.quote == '{':
			c.addStrings(t.raw, a.value, name, a.key.start, scriptString)
		case isBound && a.quote == '"':
			c.addStrings(t.raw, a.value, bound, a.key.start, boundString)
		case !isBound:
			p := param{slot: slot{a.value, form{syntax: quoting, prefix: `"`, value: html.UnescapeString(value)}}, name: name, nameAt: a.key.start}
			if a.quote != 0 {
				p.start, p.end, p.form.prefix = p.start-1, p.end+1, string(a.quote)
			}
			if strings.Contains(p.form.value, "\n") {
				p.form.value = oneLine(p.form.value)
			}
			c.params = append(c.params, p)
		}
	}
	return c
}

// objectKey matches the end of what precedes a value in a JavaScript object.
var objectKey = lazy.Regexp(`(?:^|[{,\s])(["']?([A-Za-z_$][\w$-]*)["']?\s*:\s*)$`)

// addStrings adds the strings in a JavaScript expression that are the whole of it,
// of an item in a list, or of a value in an object.
func (c *call) addStrings(raw string, within span, name string, nameAt int, quoting syntax) {
	const longestKey = 80
	raw = raw[:within.end]
	for i := within.start; i < len(raw); i++ {
		if strings.IndexByte("\"'`", raw[i]) < 0 || isAlnum(raw[i-1]) {
			continue
		}
		n := escapedLength(raw[i:])
		if n == 0 {
			return
		}
		value, plain := unquoteScript(raw[i : i+n])
		p := param{slot: slot{span{i, i + n}, form{syntax: quoting, prefix: raw[i : i+1], value: value}}, name: name, nameAt: i}
		before, next := strings.TrimRight(raw[within.start:i], " \t\r\n"), skipSpace(raw, i+n)
		i += n - 1
		if !plain || next < len(raw) && strings.IndexByte(",]}", raw[next]) < 0 {
			continue
		}
		from := max(within.start, p.start-longestKey)
		switch key := objectKey().FindStringSubmatchIndex(raw[from:p.start]); {
		case before == "":
			p.nameAt = nameAt
		case key != nil && !strings.HasSuffix(strings.TrimSpace(raw[from:from+key[2]]), "?"):
			p.name, p.nameAt = name+"."+raw[from+key[4]:from+key[5]], from+key[2]
		case !strings.HasSuffix(before, "[") && !strings.HasSuffix(before, ","):
			continue
		}
		c.params = append(c.params, p)
	}
}

var (
	templateName = lazy.Regexp(`^\{[{%][<%-]?\s*(/?)\s*(\w[\w./-]*)`)
	paramName    = lazy.Regexp(`^([\w-]+)(?:\s*=\s*|:\s*)`)
	includeTags  = set("include include_relative include_cached render partial")
)

func parseTemplateCall(raw string) call {
	head := templateName().FindStringSubmatch(raw)
	if head == nil {
		return call{}
	}
	isHugo, isOutput := raw[1] == '{' && (raw[2] == '<' || raw[2] == '%'), raw[1] == '{'
	if isOutput && !isHugo && raw[len(head[0])] != '(' { // only a macro has parameters
		return call{}
	}
	body := strings.TrimRight(raw, "}>%- \t\r\n")
	c := call{kind: templateCall, name: strings.TrimSuffix(head[2], "/"), closing: head[1] != "", selfClosing: strings.HasSuffix(body, "/")}
	if name, ok := strings.CutPrefix(c.name, "end"); ok && !isOutput {
		c.name, c.closing = name, true
	}
	position := 0
	for i := len(head[0]); i < len(body); {
		if isSpace(body[i]) || !isHugo && strings.IndexByte(",()", body[i]) >= 0 {
			i++
			continue
		}
		p := param{nameAt: i}
		if m := paramName().FindStringSubmatch(body[i:]); m != nil && (!isHugo || strings.Contains(m[0], "=")) {
			p.name, i = m[1], i+len(m[0])
		} else {
			p.name = strconv.Itoa(position)
			position++
		}
		p.slot, p.bare = templateValue(body, i, isHugo)
		if p.end < 0 {
			c.broken = true
			break
		}
		i = p.end
		switch {
		case p.name == "0" && includeTags[c.name] && c.verb == "" && p.form.value != "":
			c.name, c.verb = p.form.value, c.name
		case isHugo || !p.bare: // in Liquid, a bare word is a variable
			c.params = append(c.params, p)
		}
	}
	c.broken = c.broken || isHugo && position > 0 && position < len(c.params) && !c.selfClosing // Hugo takes names or positions, never both
	return c
}

// templateValue reads the value at body[i]. Its end is -1 if it is not closed.
func templateValue(body string, i int, isHugo bool) (s slot, bare bool) {
	rest := body[i:]
	s = slot{span{i, i}, form{syntax: liquidString, prefix: `"`}}
	quotes, measure := `"'`, escapedLength
	if isHugo {
		s.form.syntax, quotes, measure = hugoString, "\"`", hugoStringLength
	}
	if rest == "" || strings.IndexByte(quotes, rest[0]) < 0 {
		for s.end < len(body) && !isSpace(body[s.end]) {
			s.end++
		}
		s.form.value = body[i:s.end]
		return s, true
	}
	n := measure(rest)
	if n == 0 {
		s.end = -1
		return s, false
	}
	s.end, s.form.prefix = i+n, rest[:1]
	s.form.value = s.form.unescape(strings.ReplaceAll(rest[1:n-1], "\r\n", "\n"))
	return s, false
}

var directiveName = lazy.Regexp(`^:{2,} *\{?([\w.-]+)\}?`)

// parseDirective reads a line such as ::card{title="Boots"}.
func parseDirective(line string) call {
	head := directiveName().FindStringSubmatch(line)
	if head == nil {
		return call{}
	}
	c := call{kind: templateCall, name: head[1], selfClosing: true}
	if open := strings.LastIndexByte(line, '{'); open >= len(head[0]) && strings.HasSuffix(line, "}") {
		// The attributes are written as HTML's are, so they are read as those of a tag of the same length.
		c.params = parseMarkupCall(parseTag("<Xx" + strings.Repeat(" ", open-2) + line[open+1:len(line)-1] + ">")).params
	}
	return c
}

var (
	fenceName  = lazy.Regexp("^(?:`{3,}|~{3,}) *(\\{[\\w:-]+\\}|[\\w+#-]*)")
	fenceParam = lazy.Regexp(`(?:([\w-]+)=)?("(?:[^"\\]|\\.)*"|'[^']*'|\[[^\[\]]*\])`)
)

// parseFenceLine finds the titles in ```js title="Sign in", in VitePress's ```js [Sign in]
// and in ```admonish tip "Sign in".
func parseFenceLine(line string) call {
	head := fenceName().FindStringSubmatch(line)
	c := call{kind: templateCall, name: codeFence, selfClosing: true}
	if head[1] == "admonish" {
		c.name = head[1]
	}
	for _, m := range fenceParam().FindAllStringSubmatchIndex(line, -1) {
		quoted, name := line[m[4]:m[5]], line[m[0]:max(m[0], m[3])]
		if name == "" && isSpace(line[m[0]-1]) && (quoted[0] == '[' || c.name != codeFence) {
			name = "title"
		} else if name != "title" && name != "caption" || quoted[0] == '[' {
			continue
		}
		f := form{syntax: fenceTitle, prefix: quoted[:1], value: quoted[1 : len(quoted)-1]}
		c.params = append(c.params, param{slot: slot{span{m[4], m[5]}, f}, name: name, nameAt: m[0]})
	}
	return c
}
