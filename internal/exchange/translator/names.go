package translator

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrases finds any of some phrases as whole words, the longest first.
type phrases struct{ pattern *regexp.Regexp } // nil for none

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
	return phrases{regexp.MustCompile(flags + strings.Join(quoted, "|"))}
}

// replace turns each phrase in l's prose into the fixed text that as gives for it.
func (f phrases) replace(l line, as func(found string) string) line {
	if f.pattern == nil {
		return l
	}
	var out line
	for _, p := range l {
		if p.kind != prose {
			out = append(out, p)
			continue
		}
		done := 0
		for _, at := range f.pattern.FindAllStringIndex(p.value, -1) {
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
	cased := func(r rune) bool { return unicode.In(r, unicode.Upper, unicode.Lower, unicode.Digit) }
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
