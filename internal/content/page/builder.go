package page

import (
	"slices"
	"strings"
)

// A builder makes a Text, collapsing white space and dropping it at both ends
// and around line breaks.
type builder struct {
	parts []part
	run   []byte // words that are not yet a part
}

func (b *builder) words(s string) {
	b.run = slices.Grow(b.run, len(s))
	for i := 0; i < len(s); i++ {
		n := spaceAt(s, i)
		if n == 0 {
			b.run = append(b.run, s[i])
			continue
		}
		i += n - 1
		if len(b.run) > 0 && b.run[len(b.run)-1] != ' ' || len(b.run) == 0 && !b.atLineStart() {
			b.run = append(b.run, ' ')
		}
	}
}

// spaceAt returns the size of the collapsible space at s[i], which includes
// everything that some program takes for the end of a line.
func spaceAt(s string, i int) int {
	switch c := s[i]; {
	case c > ' ' && c != 0xc2 && c != 0xe2:
		return 0
	case c == ' ' || '\t' <= c && c <= '\r':
		return 1
	case strings.HasPrefix(s[i:], "\u0085"):
		return 2
	case strings.HasPrefix(s[i:], "\u2028"), strings.HasPrefix(s[i:], "\u2029"):
		return 3
	}
	return 0
}

func (b *builder) atLineStart() bool {
	return len(b.parts) == 0 || b.parts[len(b.parts)-1].endsLine()
}

func (p part) endsLine() bool {
	return p.role == alone && p.code.Kind == BreakCode && strings.Contains(p.code.Open, "\n")
}

func (b *builder) flush(trim bool) {
	if n := len(b.run); trim && n > 0 && b.run[n-1] == ' ' {
		b.run = b.run[:n-1]
	}
	if len(b.run) > 0 {
		b.parts = append(b.parts, part{words: string(b.run)})
		b.run = b.run[:0]
	}
}

func (b *builder) add(p part) {
	if p.role == words {
		b.words(p.words)
		return
	}
	b.flush(p.endsLine())
	b.parts = append(b.parts, p)
}

func (b *builder) alone(c Code) { b.add(part{role: alone, code: &c}) }

// pair adds a code around whatever inside adds.
func (b *builder) pair(c Code, inside func()) {
	b.add(part{role: opens, code: &c})
	inside()
	b.add(part{role: closes, code: &c})
}

func (b *builder) text() Text {
	b.flush(true)
	return Text{b.parts}
}
