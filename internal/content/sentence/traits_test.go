package sentence

import (
	"html"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestTheCommonCharactersAreWhatUnicodeSays(t *testing.T) {
	for c := range rune(0x10000) {
		if isCommonHan(c) && !unicode.Is(unicode.Han, c) || isCommonKana(c) && !unicode.In(c, unicode.Hiragana, unicode.Katakana) ||
			isCommonCJK(c) && unicode.In(c, unicode.Digit, unicode.Sentence_Terminal) {
			t.Errorf("%U is taken for a letter that it is not", c)
		}
		if isLatin(c) != unicode.Is(unicode.Latin, c) || isDigit(c) != unicode.IsDigit(c) || (indexTerminal(string(c)) == 0) != unicode.Is(unicode.Sentence_Terminal, c) {
			t.Errorf("%U is put in the wrong class", c)
		}
		if hasNoFullStop(c) && string(c)[0] != 0xe0 {
			t.Errorf("%U starts with another byte than phraseBoundaries looks for", c)
		}
	}
}

// randomTexts returns texts that are made of some pieces, the same in each run.
func randomTexts(pieces ...string) []string {
	random, texts := rand.New(rand.NewPCG(1, 2)), make([]string, 10000)
	for i := range texts {
		for range random.IntN(14) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return texts
}

func TestPlainDropsWhatThePatternOfATagMatches(t *testing.T) {
	alone, paired := regexp.MustCompile(`<[^<>]*/>`), regexp.MustCompile(`<[^<>]*>`)
	for _, xml := range randomTexts(`<g id="1">`, `</g>`, `<x id="2"/>`, "<", ">", "/", "word", " ", "&amp;", "&", "lt;") {
		want := paired.ReplaceAllStringFunc(xml, func(tag string) string { return paired.ReplaceAllString(alone.ReplaceAllString(tag, " "), "") })
		if got := Plain(xml); got != html.UnescapeString(want) {
			t.Fatalf("%q: got %q, want %q", xml, got, want)
		}
	}
}

func TestTraitsAreWhatPatternsFind(t *testing.T) {
	digits, latin := regexp.MustCompile(`\p{Nd}+`), regexp.MustCompile(`\p{Latin}+`)
	word := regexp.MustCompile(`[^\s\x{a0}—語]*[\pL\pN][^\s\x{a0}—語]*`)
	for _, text := range randomTexts(" ", " ", "\u00a0", "\n", "—", "-", "a", "word", "EU", "É", "ß", "ž", "ệ", "×", "д", "語", "7", "٣", "\xff") {
		numbers := digits.FindAllString(strings.ReplaceAll(text, "٣", "3"), -1)
		var stems []string
		for _, found := range latin.FindAllString(text, -1) {
			if letters := []rune(found); len(letters) >= 5 || len(letters) > 1 && found == strings.ToUpper(found) {
				stems = append(stems, strings.ToLower(string(letters[:min(len(letters), 5)])))
			}
		}
		words := len(word.FindAllString(strings.ReplaceAll(text, "語", " "), -1)) + int(math.Ceil(float64(strings.Count(text, "語"))/2))
		if !slices.Equal(Numbers(text), numbers) || !slices.Equal(Stems(text), stems) || Words(text) != words {
			t.Fatalf("%q: got %q, %q and %d words, want %q, %q and %d", text, Numbers(text), Stems(text), Words(text), numbers, stems, words)
		}
	}
}
