package page

import (
	"bytes"
	"cmp"
	"html"
	"strings"
)

// attributes adds a tag of an HTML page that is not inline: its properties, and
// the rest of it unless that is only its name.
func (h *htmlReader) attributes(t tag, at span) {
	if len(t.attributes) == 0 || t.name == "meta" && h.meta(t, at) {
		return
	}
	for _, a := range t.attributes {
		if h.countPiece(at.start, 0) != nil || t.name != "html" {
			continue
		}
		switch s, text := attributeSlot(t, a, at.start); {
		case a.name == "lang" || a.name == "xml:lang":
			h.language(s, text)
		case a.name == "dir" && (strings.EqualFold(text, "ltr") || strings.EqualFold(text, "rtl")):
			h.page.direction = span{at.start + a.value.start, at.start + a.value.end}
		}
	}
	h.queueVerbatim(at)
}

// meta adds a <meta> that has a name and content as a property.
func (h *htmlReader) meta(t tag, at span) bool {
	key := cmp.Or(t.value("name"), t.value("property"), t.value("http-equiv"))
	content, ok := t.attribute("content")
	if key == "" || !ok {
		return false
	}
	s, text := attributeSlot(t, content, at.start)
	if isLanguageKey(key) || strings.EqualFold(key, "content-language") {
		h.language(s, text)
	}
	h.page.addIfUnset(key, text)
	// og:title and twitter:description are translated as title and description are.
	name := strings.ToLower(key[strings.LastIndexByte(key, ':')+1:])
	if rest := at; h.translates(valuePath{keys: key, last: name}) && h.attribute(&rest, key, s, text) {
		if len(t.attributes) > 2 {
			h.queueVerbatim(rest)
		} else {
			h.queued = span{} // what is before the value says no more than its key
		}
		return true
	}
	if len(t.attributes) > 2 {
		return false
	}
	h.page.blocks = append(h.page.blocks, Block{Start: at.start, End: at.end, Segment: -1, Kind: Property, Key: key, Value: text})
	return true
}

// attributeSlot returns where an attribute's value is, with its quotes, and how it reads.
func attributeSlot(t tag, a attribute, offset int) (slot, string) {
	s := slot{span{offset + a.value.start, offset + a.value.end}, form{syntax: htmlAttribute, prefix: `"`}}
	if a.quote == '"' || a.quote == '\'' {
		s.start, s.end, s.form.prefix = s.start-1, s.end+1, string(a.quote)
	} else if a.quote != 0 {
		return s, ""
	}
	var b builder
	b.words(html.UnescapeString(t.raw[a.value.start:a.value.end]))
	return s, b.text().Plain()
}

func (h *htmlReader) language(s slot, tag string) {
	if tag != "" && !hasTemplate(tag) {
		h.page.addIfUnset("lang", tag)
		h.page.languages = append(h.page.languages, s)
	}
}

// attribute makes a field of a value in the rest of a tag, and moves rest past it.
// A value with a template tag is left alone, since escaping it would break the tag.
func (h *htmlReader) attribute(rest *span, key string, s slot, text string) bool {
	prose := fieldText(text)
	if !prose.hasWords() || hasTemplate(h.raw(s.span)) {
		return false
	}
	h.queueVerbatim(span{rest.start, s.start})
	s.form.value = text
	h.addSegment(Segment{Kind: Field, Key: key, Start: s.start, End: s.end, Text: prose, form: s.form})
	rest.start = s.end
	if len(bytes.TrimLeft(h.src[rest.start:rest.end], "/> \t\r\n")) == 0 {
		rest.start = rest.end
	}
	return true
}
