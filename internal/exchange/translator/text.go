package translator

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/text/lazy"
)

// line is a text taken apart.
type line []piece

type piece struct {
	kind  kind
	value string // unescaped text, or a code's id
}

type kind int

const (
	prose      kind = iota
	fixed           // text to leave as it is
	opening         // <g id="1">
	closing         // </g>
	standalone      // <x id="2"/>
)

var (
	// Translators respell tags: <X ID='2' ></x>, <x id=2>.
	codeTag    = lazy.Regexp(`(?i)<\s*([gx])\s+id\s*=\s*["'“”„«»]?\s*([\w.:-]+)\s*["'“”„«»]?\s*(/?)\s*>|<\s*/\s*([gx])\s*>`)
	entity     = lazy.Regexp(`&#?\w+;`)
	lineBreaks = lazy.Regexp(`[ \t]*[\r\n]+[ \t]*`)
	escape     = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", "&#10;", "\r", "&#13;").Replace
)

// parse never fails: whatever is not a code or an entity is text.
func parse(s string) line {
	l := make(line, 0, 2*strings.Count(s, "<")+1)
	for {
		before, rest, hasTag := strings.Cut(s, "<")
		if !hasTag {
			return l.addEscaped(s)
		}
		code, after, isUsual := cutUsualCode(rest)
		if !isUsual {
			return l.addRespelled(s)
		}
		l, s = append(l.addEscaped(before), code), after
	}
}

// cutUsualCode reads, from after its "<", a code that is spelled as [piece.String] spells it. Nearly all are.
func cutUsualCode(s string) (code piece, after string, ok bool) {
	if after, ok := strings.CutPrefix(s, "/g>"); ok {
		return piece{kind: closing}, after, true
	}
	code.kind = opening
	start, end := `g id="`, `">`
	if strings.HasPrefix(s, "x") {
		code.kind, start, end = standalone, `x id="`, `"/>`
	}
	s, starts := strings.CutPrefix(s, start)
	rest := strings.TrimLeft(s, "0123456789")
	code.value = s[:len(s)-len(rest)]
	after, ends := strings.CutPrefix(rest, end)
	return code, after, starts && ends && code.value != ""
}

// addRespelled adds a text whose codes may be spelled in any way.
func (l line) addRespelled(s string) line {
	for {
		m := codeTag().FindStringSubmatch(s)
		if m == nil {
			return l.addEscaped(s)
		}
		before, after, _ := strings.Cut(s, m[0])
		l, s = l.addEscaped(before), after
		switch {
		case strings.EqualFold(m[1], "x"):
			l = l.add(standalone, m[2])
		case m[1] != "" && m[3] != "":
			l = l.add(opening, m[2]).add(closing, "")
		case m[1] != "":
			l = l.add(opening, m[2])
		case strings.EqualFold(m[4], "g"):
			l = l.add(closing, "")
		}
	}
}

func (l line) addEscaped(raw string) line {
	if strings.Contains(raw, "&") {
		raw = entity().ReplaceAllStringFunc(raw, unescape)
	}
	return l.add(prose, raw)
}

// unescape decodes one whole entity, where HTML would read &notice; as ¬ice;.
func unescape(entity string) string {
	if text := html.UnescapeString(entity); text == ";" || !strings.HasSuffix(text, ";") {
		return text
	}
	return entity
}

func (l line) add(k kind, value string) line {
	if value == "" && k != closing {
		return l
	}
	return append(l, piece{k, value})
}

func (l line) String() string {
	if len(l) == 1 {
		return l[0].String()
	}
	const usualCode = 10
	size := 0
	for _, p := range l {
		size += len(p.value) + usualCode
	}
	var b strings.Builder
	b.Grow(size)
	for _, p := range l {
		b.WriteString(p.String())
	}
	return b.String()
}

func (p piece) String() string {
	switch p.kind {
	case opening:
		return `<g id="` + p.value + `">`
	case closing:
		return "</g>"
	case standalone:
		return `<x id="` + p.value + `"/>`
	}
	return escape(p.value)
}

// words returns the text without its codes.
func (l line) words() string {
	var b strings.Builder
	for _, p := range l {
		if p.kind == prose || p.kind == fixed {
			b.WriteString(p.value)
		}
	}
	return b.String()
}

func (l line) hasWords() bool {
	return slices.ContainsFunc(l, func(p piece) bool { return (p.kind == prose || p.kind == fixed) && strings.TrimSpace(p.value) != "" })
}

// wordsOf returns the words of some texts, a line for each.
func wordsOf(texts []string) string {
	var b strings.Builder
	for _, text := range texts {
		b.WriteString(parse(text).words() + "\n")
	}
	return b.String()
}

// normalize puts an answer into the form of a text, with its source's outer spaces.
func normalize(answer, source string) string {
	answer = strings.Trim(oneLine(answer), " \t")
	if answer == "" {
		return ""
	}
	before := source[:len(source)-len(strings.TrimLeft(source, " "))]
	after := source[len(strings.TrimRight(source, " ")):]
	return before + parse(answer).String() + after
}

func oneLine(s string) string {
	if !strings.Contains(s, "\n") && !strings.Contains(s, "\r") {
		return s
	}
	return lineBreaks().ReplaceAllString(s, " ")
}

// phrases finds any of some phrases as whole words, the longest first.
type phrases struct{ find func(text string) [][]int } // nil for none

func newPhrases(list []string, flags string) phrases {
	var quoted []string
	for _, phrase := range list {
		if phrase != "" {
			quoted = append(quoted, regexp.QuoteMeta(strings.ToValidUTF8(phrase, "")))
		}
	}
	if quoted == nil {
		return phrases{}
	}
	slices.SortFunc(quoted, func(a, b string) int { return len(b) - len(a) })
	pattern := regexp.MustCompile(flags + strings.Join(quoted, "|"))
	return phrases{func(text string) [][]int { return pattern.FindAllStringIndex(text, -1) }}
}

// replace turns each phrase in l's prose into the fixed text that as gives for it.
func (f phrases) replace(l line, as func(found string) string) line {
	if f.find == nil {
		return l
	}
	out := make(line, 0, len(l)+2)
	for _, p := range l {
		if p.kind != prose {
			out = append(out, p)
			continue
		}
		done := 0
		for _, at := range f.find(p.value) {
			if !midWord(p.value, at[0]) && !midWord(p.value, at[1]) {
				out = out.add(prose, p.value[done:at[0]]).add(fixed, as(p.value[at[0]:at[1]]))
				done = at[1]
			}
		}
		out = out.add(prose, p.value[done:])
	}
	return out
}

func (f phrases) protect(l line) line {
	return f.replace(l, func(found string) string { return found })
}

// midWord goes by letter case, which scripts without spaces do not have.
func midWord(s string, i int) bool {
	cased := func(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsDigit(r) }
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i:])
	return cased(before) && cased(after)
}

// hidden maps the id of a code to the fixed text that it stands in for.
type hidden map[string]string

// hide turns fixed text into codes, for a translator that cannot be told to
// leave words alone.
func hide(l line) (line, hidden) {
	last := 0
	for _, p := range l {
		if p.kind == opening || p.kind == standalone {
			id, _ := strconv.Atoi(p.value)
			last = max(last, id)
		}
	}
	out, names := slices.Clone(l), hidden{}
	for i, p := range l {
		if p.kind == fixed {
			last++
			out[i] = piece{standalone, strconv.Itoa(last)}
			names[out[i].value] = p.value
		}
	}
	return out, names
}

func (h hidden) restore(l line) line {
	for i, p := range l {
		if name, ok := h[p.value]; ok && p.kind == standalone {
			l[i] = piece{fixed, name}
		}
	}
	return l
}
