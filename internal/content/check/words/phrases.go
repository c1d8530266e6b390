package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A Match is a phrase at a place in a text.
type Match struct {
	Sense
	Start, End int
}

// A trie holds phrases rune by rune.
type trie struct {
	edges map[edge]int32
	nodes []node
}

type edge struct {
	from int32
	r    rune
}

type node struct {
	senses []Sense
	signs  [len(signs)]int32 // the node after each, or 0
}

// The signs that a phrase may hold, and the two roots.
var signs = [...]rune{anyEnding: '*', shortEnding: '~', wordEdge: '_', clauseEnd: '¶'}

const (
	anyEnding = iota
	shortEnding
	wordEdge
	clauseEnd
)

const (
	wordStart  = 0
	insideWord = 1 // of the phrases that start with *
)

func newTrie() trie { return trie{edges: map[edge]int32{}, nodes: make([]node, 2)} }

func (t *trie) add(phrase string, sense Sense) {
	at := int32(wordStart)
	if rest, ok := strings.CutPrefix(phrase, "*"); ok {
		at, phrase = insideWord, rest
	}
	for _, r := range phrase {
		sign, e := slices.Index(signs[:], r), edge{at, spaced(r)}
		if len(phrase) == 1 { // a sign on its own is itself
			sign = -1
		}
		next := t.edges[e]
		if sign >= 0 {
			next = t.nodes[at].signs[sign]
		}
		if next == 0 {
			next = int32(len(t.nodes))
			t.nodes = append(t.nodes, node{})
		}
		if sign >= 0 {
			t.nodes[at].signs[sign] = next
		} else {
			t.edges[e] = next
		}
		at = next
	}
	// A later line overrules an earlier one on whether the phrase is sure.
	t.nodes[at].senses = append(slices.DeleteFunc(t.nodes[at].senses, sense.isLike), sense)
}

// isLike reports whether two senses differ at most in being sure.
func (s Sense) isLike(other Sense) bool {
	other.Sure = s.Sure
	return s == other
}

// spaced lets a hyphen or a line's end stand for a space.
func spaced(r rune) rune {
	if r == '-' || r == '\n' {
		return ' '
	}
	return r
}

// walk adds the phrases that go on from a node at text[i].
func (t *trie) walk(found []Match, at int32, text []rune, start, i int) []Match {
	for {
		n := &t.nodes[at]
		if n.senses != nil && i > start && (i == len(text) || !InWord(text[i-1]) || !InWord(text[i])) {
			for _, s := range n.senses {
				found = append(found, Match{s, start, i})
			}
		}
		for sign, next := range n.signs {
			if next == 0 {
				continue
			}
			if end, ok := readSign(sign, text, start, i); ok {
				found = t.walk(found, next, text, start, end)
			}
		}
		if i == len(text) {
			return found
		}
		at = t.edges[edge{at, spaced(text[i])}]
		if at == 0 {
			return found
		}
		i++
	}
}

func readSign(sign int, text []rune, start, i int) (end int, ok bool) {
	switch {
	case sign == anyEnding, sign == shortEnding:
		const longestShort, longest = 3, 40
		n := Length(text[i:min(i+longest, len(text))])
		return i + n, sign == anyEnding || n <= longestShort
	case sign == wordEdge && i == start:
		return i, i == 0 || !unicode.IsLetter(text[i-1])
	case sign == wordEdge:
		return i, i == len(text) || !unicode.IsLetter(text[i])
	}
	return i, i == len(text) || strings.ContainsRune(".,;!*)\n", text[i])
}

// Scan returns the phrases of a folded text, in order. Of those of one kind
// that overlap it takes the first and longest, with each of its senses.
func (l *Lexicon) Scan(text []rune) []Match {
	var all []Match
	word := 0
	for i, r := range text {
		if i == 0 || !InWord(r) || !InWord(text[i-1]) {
			word = i
			all = l.phrases.walk(all, wordStart, text, i, i)
		} else if l.prefixes != nil && i-word <= longestPrefix && slices.Contains(l.prefixes, string(text[word:i])) {
			// A unit follows its figure directly, unless it holds its own number.
			joined := l.phrases.walk(nil, wordStart, text, word, i)
			all = append(all, slices.DeleteFunc(joined, func(m Match) bool { return m.Kind.class() == Unit && !l.IsDual(string(text[i:m.End])) })...)
		}
		if InWord(r) {
			all = l.phrases.walk(all, insideWord, text, word, i)
		}
	}
	slices.SortStableFunc(all, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	last := map[Sense]Match{}
	kept := all[:0]
	for _, m := range all {
		before := last[m.rivals()]
		if m.Start >= before.End || m.Start == before.Start && m.End == before.End {
			last[m.rivals()] = m
			kept = keep(kept, m)
		}
	}
	return kept
}

const longestPrefix = 4

// rivals is the same for the senses that compete for a stretch of text. Conditions do not: "members only" is two.
func (s Sense) rivals() Sense {
	if s.Kind == Condition {
		return Sense{Kind: s.Kind, Key: s.Key}
	}
	return Sense{Kind: s.Kind.class()}
}

// keep adds a match, unless another phrase has given the same sense.
func keep(kept []Match, m Match) []Match {
	for i := len(kept) - 1; i >= 0 && kept[i].Start == m.Start; i-- {
		if kept[i].isLike(m.Sense) {
			kept[i].Sure = kept[i].Sure || m.Sure
			return kept
		}
	}
	return append(kept, m)
}
