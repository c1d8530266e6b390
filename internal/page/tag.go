package page

import "strings"

// A tag is an HTML or JSX tag, a shortcode or a Liquid tag, taken apart. Its
// attributes keep their positions, which an HTML tokenizer does not give.
type tag struct {
	raw         string
	name        string // in lower case
	closing     bool
	selfClosing bool
	attributes  []attribute
}

type attribute struct {
	name  string // in lower case; empty for a quoted value on its own
	value span   // without its quotes
	quote byte   // 0 if there is none
}

func parseTag(raw string) tag {
	t := tag{raw: raw}
	body := strings.TrimSuffix(raw, ">")
	if strings.HasPrefix(raw, "{") {
		body = strings.TrimRight(raw, "}>%- ")
	}
	t.selfClosing = strings.HasSuffix(body, "/")
	i := len(body) - len(strings.TrimLeft(body, "{<%- "))
	if t.closing = strings.HasPrefix(body[i:], "/"); t.closing {
		i = skipSpace(body, i+1)
	}
	word := func(stop string) span {
		s := span{i, i}
		for i < len(body) && !isSpace(body[i]) && strings.IndexByte(stop, body[i]) < 0 {
			i++
		}
		s.end = i
		return s
	}
	name := word(">")
	t.name = strings.ToLower(strings.TrimSuffix(body[name.start:name.end], "/"))
	for i = skipSpace(body, i); i < len(body) && body[i] != '>'; i = skipSpace(body, i) {
		key := word("=>\"'{")
		a := attribute{name: strings.ToLower(body[key.start:key.end]), value: span{i, i}}
		if j := skipSpace(body, i); j < len(body) && body[j] == '=' {
			i = skipSpace(body, j+1)
		} else if a.name != "" {
			t.attributes = append(t.attributes, a)
			continue
		}
		if n := valueLength(body[i:]); n > 0 {
			a.value, a.quote = span{i + 1, i + n - 1}, body[i]
			i += n
		} else if a.value = word(">"); a.value.start == a.value.end && a.name == "" {
			i = min(i+1, len(body))
		}
		t.attributes = append(t.attributes, a)
	}
	return t
}

func skipSpace(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

// valueLength measures the quoted value or JSX expression that s starts with.
func valueLength(s string) int {
	if s == "" || strings.IndexByte("\"'`{", s[0]) < 0 {
		return 0
	}
	if s[0] == '{' {
		return expressionLength(s)
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			return i + 1
		case '{':
			i += max(templateTag(s[i:])-1, 0)
		}
	}
	return 0
}

func (t tag) attribute(name string) (attribute, bool) {
	for _, a := range t.attributes {
		if a.name == name {
			return a, true
		}
	}
	return attribute{}, false
}

func (t tag) value(name string) string {
	a, _ := t.attribute(name)
	return decodeEntities(t.raw[a.value.start:a.value.end])
}

var assetRelations = set("stylesheet icon preload modulepreload apple-touch-icon manifest mask-icon")

func (t tag) targets() []target {
	var targets []target
	add := func(s span, kind ReferenceKind) {
		if s.start < s.end {
			targets = append(targets, target{s, kind, decodeEntities(t.raw[s.start:s.end])})
		}
	}
	for _, a := range t.attributes {
		value := t.raw[a.value.start:a.value.end]
		if a.quote == '{' { // JSX: the address is the string in it, as in require("./a.png")
			if i := strings.IndexAny(value, `"'`); i >= 0 {
				if n := valueLength(value[i:]); n > 0 && isMedia(value[i+1:i+n-1]) {
					add(span{a.value.start + i + 1, a.value.start + i + n - 1}, Asset)
				}
			}
			continue
		}
		switch a.name {
		case "src", "poster", "data-src", "data":
			if a.name != "data" || t.name == "object" {
				add(a.value, Asset)
			}
		case "srcset", "data-srcset":
			for _, s := range candidates(t.raw, a.value) {
				add(s, Asset)
			}
		case "href", "link", "url", "to", "action":
			add(a.value, t.linkKind())
		case "style":
			for _, s := range styleURLs(t.raw, a.value) {
				add(s, Asset)
			}
		case "alt", "title", "caption":
		default:
			if isMedia(value) && !strings.Contains(value, " ") {
				add(a.value, Asset)
			}
		}
	}
	return targets
}

func (t tag) linkKind() ReferenceKind {
	if t.name == "link" {
		for rel := range strings.FieldsSeq(strings.ToLower(t.value("rel"))) {
			if assetRelations[rel] {
				return Asset
			}
		}
	}
	return Link
}

// candidates finds the addresses in a srcset, such as "a.png 1x, b.png 2x".
func candidates(raw string, value span) []span {
	var found []span
	raw = raw[:value.end]
	for i := skipSpace(raw, value.start); i < len(raw); i = skipSpace(raw, i) {
		start := i
		for i < len(raw) && !isSpace(raw[i]) {
			i += max(templateTag(raw[i:]), 1)
		}
		end := start + len(strings.TrimRight(raw[start:i], ","))
		found = append(found, span{start, end})
		if end == i {
			comma := strings.IndexByte(raw[i:], ',')
			if comma < 0 {
				break
			}
			i += comma + 1
		}
	}
	return found
}

// styleURLs finds the addresses in CSS.
func styleURLs(raw string, css span) []span {
	var found []span
	for at := css.start; ; {
		_, rest, ok := strings.Cut(raw[at:css.end], "url(")
		inner, _, closed := strings.Cut(rest, ")")
		if !ok || !closed {
			return found
		}
		at = css.end - len(rest)
		url := strings.Trim(inner, "\"' ")
		start := at + strings.Index(inner, url)
		found = append(found, span{start, start + len(url)})
		at += len(inner)
	}
}

var (
	// literalElements hold no prose.
	literalElements = set("code kbd samp var tt pre script style svg math textarea")
	voidElements    = set("area base br col embed hr img input link meta source track wbr")
	elementKinds    = map[string]CodeKind{
		"a": LinkCode, "img": ImageCode, "br": BreakCode,
		"b": BoldCode, "strong": BoldCode, "i": ItalicCode, "em": ItalicCode, "s": StrikeCode, "del": StrikeCode,
	}
)

func (t tag) opensElement() bool {
	return !t.closing && !t.selfClosing && !voidElements[t.name] && !strings.HasPrefix(t.name, "!")
}

// opensLiteral reports whether the tag starts an element that is never translated.
func (t tag) opensLiteral() bool {
	return t.opensElement() && (literalElements[t.name] || strings.EqualFold(t.value("translate"), "no") || strings.Contains(t.value("class"), "notranslate"))
}

// tag adds an inline tag. An image encloses its alt text; other tags stand
// alone until pairTags.
func (b *builder) tag(t tag) {
	code := Code{Kind: TagCode, Open: strings.ReplaceAll(t.raw, "\r\n", "\n")}.located()
	if t.name == "img" || t.name == "br" {
		code.Kind = elementKinds[t.name]
	}
	if code.Kind == BreakCode {
		code.Open = strings.ReplaceAll(code.Open, "\n", " ")
	}
	t = parseTag(code.Open)
	alt, _ := t.attribute("alt")
	text := t.raw[alt.value.start:alt.value.end]
	if t.name != "img" || alt.quote != '"' && alt.quote != '\'' || !strings.ContainsFunc(decodeEntities(text), isWordRune) {
		b.alone(code)
		return
	}
	code.Open, code.Close = t.raw[:alt.value.start], t.raw[alt.value.end:]
	b.pair(code, func() { b.scan(text, htmlText, nil) })
}

// pairTags joins each start tag with its end tag, where the two enclose
// something and nest properly among the other codes.
func pairTags(t Text) Text {
	type opened struct {
		at   int
		name string // empty for a code that is paired already
	}
	var stack []opened
	for i, p := range t.parts {
		switch {
		case p.role == opens:
			stack = append(stack, opened{at: i})
		case p.role == closes:
			for t.parts[stack[len(stack)-1].at].code != p.code {
				stack = stack[:len(stack)-1]
			}
			stack = stack[:len(stack)-1]
		case p.role == alone && p.code.Kind == TagCode:
			tag := parseTag(p.code.Open)
			if tag.opensElement() && tag.name != "" {
				stack = append(stack, opened{i, tag.name})
			}
			for j := len(stack) - 1; tag.closing && j >= 0 && stack[j].name != ""; j-- {
				if stack[j].name == tag.name {
					join(t.parts[stack[j].at:i+1], tag.name)
					stack = stack[:j]
					break
				}
			}
		}
	}
	return t
}

func join(element []part, name string) {
	first, last := &element[0], &element[len(element)-1]
	if len(element) == 2 || len(element) == 3 && element[1].words == " " {
		return
	}
	first.code.Close = last.code.Open
	if kind, ok := elementKinds[name]; ok {
		first.code.Kind = kind
	}
	first.role, *last = opens, part{role: closes, code: first.code}
}
