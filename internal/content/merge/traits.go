package merge

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/sentence"
	"github.com/signoff/signoff/internal/text/lists"
)

// traits are what a passage keeps when it is translated.
type traits struct {
	kind      page.Kind
	depth     int
	cells     int
	length    float64
	sentences int
	codes     textSet // links, code, shortcodes, and the block before it
	numbers   textSet
	words     textSet // beginnings of long words, which names and loanwords keep
}

// A textSet has the sorted hashes of texts, which are quick to compare.
type textSet []uint64

var hashSeed = maphash.MakeSeed()

func hashTexts(texts []string) textSet {
	hashes := lists.Map(texts, func(text string) uint64 { return maphash.String(hashSeed, text) })
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func (a textSet) union(b textSet) textSet {
	all := make(textSet, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if a[0] > b[0] {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	return slices.Compact(append(append(all, a...), b...))
}

func traitsOf(l *layout, piece int) traits {
	p, passages := &l.pieces[piece], l.passages(piece)
	t := traits{kind: p.kind, depth: p.depth, cells: len(passages)}
	var codes, numbers, words []string
	if above := &l.pieces[max(piece-1, 0)]; piece > 0 && (above.kind == page.Verbatim || above.kind == page.Prop) {
		opening, _, _ := strings.Cut(strings.TrimSpace(strings.Join(above.frame, "")), "\n")
		words = append(words, "\x00"+squeeze(opening))
	}
	if _, id, ok := strings.Cut(p.frame[p.count()], "{#"); ok {
		codes = append(codes, "#"+squeeze(id))
	}
	for _, s := range l.segments(piece) {
		if isProp(s) && p.kind != page.Prop {
			continue
		}
		plain := s.Text.Plain()
		t.length += sentence.Length(plain)
		t.sentences += sentences(plain)
		numbers = append(numbers, sentence.Numbers(plain)...)
		words = append(words, sentence.Stems(plain)...)
		codes = append(codes, sentence.Codes(s.Text)...)
	}
	t.codes, t.numbers, t.words = hashTexts(codes), hashTexts(numbers), hashTexts(words)
	return t
}

// pin gives a heading the code that it would have if it ended in {#id}.
func (t *traits) pin(id string) { t.codes = t.codes.union(hashTexts([]string{"#" + id + "}"})) }

// join returns the traits of two passages read as one.
func (t traits) join(u traits) traits {
	t.length, t.sentences = t.length+u.length, t.sentences+u.sentences
	t.codes, t.numbers, t.words = t.codes.union(u.codes), t.numbers.union(u.numbers), t.words.union(u.words)
	return t
}

func sentences(s string) int {
	n := 1
	var stop, next rune // the two characters before c
	for _, c := range s {
		if sentence.IsTerminal(stop) && (stop > unicode.MaxASCII || next == ' ' && !unicode.IsLower(c)) {
			n++
		}
		stop, next = next, c
	}
	return n
}

// shared counts the items that two sorted lists have in common.
func shared[T cmp.Ordered](a, b []T) int {
	n := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			n, i, j = n+1, i+1, j+1
		case a[i] < b[j]:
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
func evidence(source, target *traits, scale float64) float64 {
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
	score += math.Log((0.88*sentence.Bell(miss, spread) + 0.12*sentence.Bell(miss, 0.5)) / max(sentence.Bell(miss, 0.9), 0.1))
	if source.length > 80 {
		score += 0.4 - 0.4*min(3, math.Abs(float64(source.sentences-target.sentences)))
	}

	agreement := func(a, b textSet, hit, miss float64) float64 {
		n := shared(a, b)
		return hit*float64(min(n, 4)) - miss*float64(min(len(a)+len(b)-2*n, 4))
	}
	score += agreement(source.codes, target.codes, 2, 0.4) + agreement(source.numbers, target.numbers, 1.5, 0.4)
	if n := shared(source.words, target.words); n > 0 {
		score += 5 * float64(n) / float64(min(len(source.words), len(target.words))+3)
	}
	return score
}
