package translator

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// randomTexts returns texts that are made of some pieces, the same in each run.
func randomTexts(pieces ...string) []string {
	random, texts := rand.New(rand.NewPCG(1, 2)), make([]string, 30000)
	for i := range texts {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts[i] = text.String()
	}
	return texts
}

func TestFindFiguresFindsWhatThePatternDoes(t *testing.T) {
	figure := regexp.MustCompile(`\w+://\S+|www\.\S+|\S+@\S+|(?:\b[A-Z]{3}[ \x{a0}])?\S*\pN\S*(?:[ \x{a0}]\S*\pN\S*)*(?:[ \x{a0}]\pL+)?`)
	for _, text := range randomTexts(" ", " ", " ", " ", "\u00a0", "\t", "\n", "\v", "USD", "A", "word", "é", "5", "5", "٣", "½", "%", ".", "_", "www.", "https://", "://", "@", ":", "\xff") {
		if got, want := findFigures(text), figure.FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestUsualCodesAreReadAsRespelledOnesAre(t *testing.T) {
	for _, text := range randomTexts(`<g id="1">`, `</g>`, `<x id="23"/>`, `<g id="`, `<x id="`, `<X ID='2' >`, `</x>`, `">`, `"/>`, "4", "a", " ", "<", ">", "&amp;", "&", "lt;") {
		if got, want := parse(text), (line{}).addRespelled(text); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	}
}
