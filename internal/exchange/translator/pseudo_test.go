package translator

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFindFiguresFindsWhatThePatternDoes(t *testing.T) {
	pieces := []string{" ", " ", " ", "\u00a0", "\t", "USD", "word", "é", "5", "٣", "%", ".", "_", "www.", "https://", "@", ":"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20).Draw(t, "pieces"), "")
		if got, want := findFigures(text), figure.FindAllStringIndex(text, -1); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, want %v", text, got, want)
		}
	})
}
