package page

import "strings"

var inlineElements = set(`a abbr b bdi bdo big br cite code data del dfn em font i img ins kbd mark math nobr picture q rp rt ruby
	s samp small source span strike strong sub sup svg time tt u var wbr`)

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
	return t.opensElement() && (literalElements[t.name] || t.staysUntranslated())
}

func (t tag) staysUntranslated() bool {
	return strings.EqualFold(t.value("translate"), "no") || strings.Contains(t.value("class"), "notranslate")
}

// tag adds an inline tag. An image encloses its alt text; other tags stand
// alone until pairTags.
func (b *builder) tag(t tag) {
	code := Code{Kind: TagCode, Open: strings.ReplaceAll(t.raw, "\r\n", "\n")}.withURL()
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
	if t.hasTooManyCodes() {
		return t
	}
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
		case p.role == alone && (p.code.Kind == TagCode || p.code.Kind == ShortcodeCode):
			tag := parseTag(p.code.Open)
			if tag.opensElement() && tag.name != "" {
				stack = append(stack, opened{i, tag.name})
			}
			for j := len(stack) - 1; tag.closing && j >= 0 && stack[j].name != ""; j-- {
				if stack[j].name == tag.name && t.parts[stack[j].at].code.Kind == p.code.Kind {
					joinTags(t.parts[stack[j].at:i+1], tag.name)
					stack = stack[:j]
					break
				}
			}
		}
	}
	return t
}

func joinTags(element []part, name string) {
	first, last := &element[0], &element[len(element)-1]
	if len(element) == 2 || len(element) == 3 && element[1].words == " " {
		return
	}
	first.code.Close = last.code.Open
	if kind, ok := elementKinds[name]; ok && first.code.isTag() {
		first.code.Kind = kind
	}
	first.role, *last = opens, part{role: closes, code: first.code}
}
