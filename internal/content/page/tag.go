package page

import "strings"

// A tag is an HTML or JSX tag, a shortcode or a Liquid tag, taken apart. Its
// attributes keep their positions, which an HTML tokenizer does not give.
type tag struct {
	raw         string
	name        string // in lower case
	written     string // its name as it is written
	closing     bool
	selfClosing bool
	attributes  []attribute
}

type attribute struct {
	name  string // in lower case; empty for a quoted value on its own
	key   span   // where its name is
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
	t.closing = strings.HasPrefix(body[i:], "/")
	if t.closing {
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
	t.written = strings.TrimSuffix(body[name.start:name.end], "/")
	t.name = strings.ToLower(t.written)
	if name, ok := strings.CutPrefix(t.name, "end"); ok && strings.HasPrefix(raw, "{%") {
		t.name, t.closing = name, true
	}
	for i = skipSpace(body, i); i < len(body) && body[i] != '>'; i = skipSpace(body, i) {
		key := word("=>\"'{")
		a := attribute{name: strings.ToLower(body[key.start:key.end]), key: key, value: span{i, i}}
		if j := skipSpace(body, i); j < len(body) && body[j] == '=' {
			i = skipSpace(body, j+1)
		} else if a.name != "" {
			t.attributes = append(t.attributes, a)
			continue
		}
		n := valueLength(body[i:])
		for n > 0 && raw[0] == '{' && body[i+n-2] == '\\' && body[i] != '`' { // a template escapes a quote so
			rest := strings.IndexByte(body[i+n:], body[i])
			if rest < 0 {
				break
			}
			n += rest + 1
		}
		if n > 0 {
			a.value, a.quote = span{i + 1, i + n - 1}, body[i]
			i += n
		} else {
			a.value = word(">")
			if a.value.start == a.value.end && a.name == "" {
				i = min(i+1, len(body))
			}
		}
		t.attributes = append(t.attributes, a)
	}
	return t
}

func skipSpace(s string, i int) int { return len(s) - len(strings.TrimLeft(s[i:], " \t\n\r")) }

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
		case '{', '<':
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
			for _, s := range srcsetURLs(t.raw, a.value) {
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

// srcsetURLs finds the addresses in a srcset, such as "a.png 1x, b.png 2x".
func srcsetURLs(raw string, value span) []span {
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
