package page

import (
	"bytes"
	"strings"
)

// maxTag bounds the search for the end of a tag, so that a page full of
// openings is still read in linear time.
const maxTag = 16 << 10

// templateTag measures the Hugo shortcode, the Liquid or Jinja tag, or the
// server's code that s starts with.
func templateTag[S string | []byte](s S) int {
	switch {
	case len(s) < 4:
		return 0
	case s[0] == '<' && (s[1] == '%' || s[1] == '?' && (s[2] == '=' || len(s) > 5 && string(s[2:5]) == "php")):
		return codeLength(s, '>')
	case s[0] == '{' && s[1] == '#' && (isSpace(s[2]) || s[2] == '-'):
		return codeLength(s, '}')
	case s[0] != '{' || s[1] != '{' && s[1] != '%':
		return 0
	}
	closer := "}}"
	switch {
	case s[1] == '%':
		closer = "%}"
	case s[2] == '<':
		closer = ">}}"
	case s[2] == '%':
		closer = "%}}"
	}
	output := closer == "}}" // {{ name }} is also how prose and code spell other things
	for i := 2; i+len(closer) <= min(len(s), maxTag); i++ {
		switch c := s[i]; {
		case c == closer[0] && string(s[i:i+len(closer)]) == closer:
			return i + len(closer)
		case c == '{' && s[i+1] == s[1] && (len(closer) == 2 || s[i+2] == s[2]):
			return 0
		case output && (c == '`' || c == '\n'):
			return 0
		case c == '\n' && endsParagraph(s[i+1:]):
			return 0
		}
	}
	return 0
}

// codeLength measures <?php … ?>, <% … %> or {# … #}, which may hold blank lines.
// One with a backtick is two pieces of Markdown code, each showing a delimiter.
func codeLength[S string | []byte](s S, last byte) int {
	for i := 2; i+2 <= min(len(s), maxTag) && s[i] != '`'; i++ {
		switch {
		case s[i] == s[1] && s[i+1] == last:
			return i + 2
		case s[i] == s[0] && s[i+1] == s[1]:
			return 0
		}
	}
	return 0
}

// isStatement reports whether a template tag steers the template, and prints nothing itself.
func isStatement(tag string) bool {
	return len(tag) > 2 && strings.Contains("%?#", tag[1:2]) && tag[2] != '='
}

// endsParagraph reports whether s starts with a blank line or a code fence.
func endsParagraph[S string | []byte](s S) bool {
	for len(s) > 0 && s[0] != '\n' && isSpace(s[0]) {
		s = s[1:]
	}
	return len(s) == 0 || s[0] == '\n' || len(s) > 2 && (string(s[:3]) == "```" || string(s[:3]) == "~~~")
}

// literalTags enclose code, and no prose.
var literalTags = set("highlight code codeblock mermaid math katex comment rawhtml gist plantuml goat chart schema javascript stylesheet")

// templates are the template tags of a page. A site generator takes them out
// before it reads the Markdown or HTML, and masking them does the same.
type templates struct {
	masked []byte           // the source, with the inside of each tag made one word
	at     map[int]template // by where they start
}

type template struct {
	end        int
	structural bool // it opens or closes a section, so it is no part of a sentence
}

func (r *reader) findTemplates() templates {
	found := templates{masked: r.src}
	type opening struct {
		start int
		name  string
	}
	var openings []opening
	closed := map[string]bool{}
	literals := map[string]int{} // where the literal section of each name was opened
	for at := r.body; ; {
		i := bytes.IndexAny(r.src[at:], "{<")
		if i < 0 {
			break
		}
		start := at + i
		n := templateTag(r.src[start:])
		at = start + max(n, 1)
		if n == 0 {
			continue
		}
		if found.at == nil {
			found.masked, found.at = bytes.Clone(r.src), map[int]template{}
		}
		t := parseTag(r.text(span{start, at}))
		switch opened, ok := literals[t.name]; {
		case t.closing && ok && !bytes.Contains(r.src[opened:start], []byte("```")):
			start = opened
			clear(literals)
		case t.closing:
			delete(literals, t.name)
		case literalTags[t.name] && !t.selfClosing && r.src[max(start-1, 0)] != '`':
			literals[t.name] = start
		}
		if t.closing {
			closed[t.name] = true
		} else if !t.selfClosing {
			openings = append(openings, opening{start, t.name})
		}
		found.at[start] = template{end: at, structural: t.closing || isStatement(t.raw)}
		found.masked[start], found.masked[at-1] = '{', '}'
		for j := start + 1; j < at-1; j++ {
			found.masked[j] = 'x'
		}
	}
	for _, o := range openings {
		if closed[o.name] {
			found.at[o.start] = template{end: found.at[o.start].end, structural: true}
		}
	}
	return found
}

func hasTemplate(s string) bool {
	return strings.Contains(s, "{{") || strings.Contains(s, "{%") || strings.Contains(s, "<%") || strings.Contains(s, "<?")
}
