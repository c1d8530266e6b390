package merge

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
)

// traits are what a passage keeps when it is translated.
type traits struct {
	kind      page.Kind
	depth     int
	cells     int
	length    float64
	sentences int
	// Sorted sets.
	codes   []string // links, code, shortcodes, and the block before it
	numbers []string
	words   []string // beginnings of long words, which names and loanwords keep
}

func traitsOf(l *layout, piece int) traits {
	p, passages := &l.pieces[piece], l.passages(piece)
	t := traits{kind: p.kind, depth: p.depth, cells: len(passages)}
	if above := &l.pieces[max(piece-1, 0)]; piece > 0 && (above.kind == page.Verbatim || above.kind == page.Prop) {
		opening, _, _ := strings.Cut(strings.TrimSpace(strings.Join(above.frame, "")), "\n")
		t.words = append(t.words, "\x00"+squeeze(opening))
	}
	if _, id, ok := strings.Cut(p.frame[p.count()], "{#"); ok {
		t.codes = append(t.codes, "#"+squeeze(id))
	}
	for _, s := range l.segments(piece) {
		if isProp(s) && p.kind != page.Prop {
			continue
		}
		plain := s.Text.Plain()
		t.length += sentence.Length(plain)
		t.sentences += sentences(plain)
		t.numbers = append(t.numbers, sentence.Numbers(plain)...)
		t.words = append(t.words, sentence.Stems(plain)...)
		t.codes = append(t.codes, sentence.Codes(s.Text)...)
	}
	t.codes, t.numbers, t.words = set(t.codes), set(t.numbers), set(t.words)
	return t
}

func set(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}

// join returns the traits of two passages read as one.
func (t traits) join(u traits) traits {
	t.length, t.sentences = t.length+u.length, t.sentences+u.sentences
	t.codes, t.numbers, t.words = set(slices.Concat(t.codes, u.codes)), set(slices.Concat(t.numbers, u.numbers)), set(slices.Concat(t.words, u.words))
	return t
}

func sentences(s string) int {
	n := 1
	runes := []rune(s)
	for i := 0; i+2 < len(runes); i++ {
		if c := runes[i]; unicode.Is(unicode.Sentence_Terminal, c) && (c > unicode.MaxASCII || runes[i+1] == ' ' && !unicode.IsLower(runes[i+2])) {
			n++
		}
	}
	return n
}

// shared counts the items that two sorted lists have in common.
func shared[T cmp.Ordered](a, b []T) int {
	n := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch order := cmp.Compare(a[i], b[j]); {
		case order == 0:
			n, i, j = n+1, i+1, j+1
		case order < 0:
			i++
		default:
			j++
		}
	}
	return n
}

// evidence is the logarithm of how much likelier two passages are to look as
// they do if one translates the other than if not. scale is how much longer the
// target's language runs.
func evidence(source, target traits, scale float64) float64 {
	score := 0.0
	switch {
	case source.kind == target.kind:
		if source.depth != target.depth || source.cells != target.cells {
			score--
		}
	case source.kind == page.Heading || target.kind == page.Heading, source.kind == page.Cell || target.kind == page.Cell:
		score -= 6
	default:
		score -= 2
	}

	// Short texts vary more in length. The second term is for translations of
	// an older source, which may have had a sentence more or less.
	miss := math.Log((target.length + 4) / (scale*source.length + 4))
	spread := 0.13 + 1.2/math.Sqrt(source.length+4)
	score += math.Log(0.88*sentence.Bell(miss, spread)+0.12*sentence.Bell(miss, 0.5)) - math.Log(max(sentence.Bell(miss, 0.9), 0.1))
	if source.length > 80 {
		score += 0.4 - 0.4*math.Min(3, math.Abs(float64(source.sentences-target.sentences)))
	}

	agreement := func(a, b []string, hit, miss float64) float64 {
		n := shared(a, b)
		return hit*math.Min(float64(n), 4) - miss*math.Min(float64(len(a)+len(b)-2*n), 4)
	}
	score += agreement(source.codes, target.codes, 2, 0.4) + agreement(source.numbers, target.numbers, 1.5, 0.4)
	if n := shared(source.words, target.words); n > 0 {
		score += 5 * float64(n) / float64(min(len(source.words), len(target.words))+3)
	}
	return score
}
