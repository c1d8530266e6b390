package words

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	for _, c := range []struct {
		language, text string
		kind           Kind
		want           string
	}{
		{"en", "Up\nto 5, or up-to 6", Bound, "up\nto=most up-to=most"},
		{"en", "no more than 5", Bound, "no more than=most"},
		{"en", "Don’t miss it; it isn't here", Negation, "don't miss=? 't="},
		{"en", "members only, for now", Condition, "members only=members only=only"},
		{"de", "am Rosenmontag und Sonntagabend", Weekday, "rosenmontag=1? sonntagabend=7"},
		{"ru", "5 канадскими долларами", Currency, "канадскими долларами=CAD"},
		{"es", "5 dolares canadienses", Currency, "dolares canadienses=CAD"},
		{"ar", "وبالأَحَد", Weekday, "وبالاحد=7"},
		{"zh", "5日元", Unit, ""},
		{"ko", "5미국달러", Currency, "미국달러=USD"},
		{"xx", "5 € für Europa", Currency, "€=EUR"},
	} {
		_, text := Fold(c.text)
		var got []string
		for _, m := range For(c.language).Scan(text) {
			if m.Kind == c.kind {
				got = append(got, string(text[m.Start:m.End])+"="+m.Key+map[bool]string{false: "?"}[m.Sure])
			}
		}
		if got := strings.Join(slices.Compact(got), " "); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.language, c.text, got, c.want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for word, want := range map[[2]string]string{
		{"de", "fünfundzwanzig"}: "[{5 true} {20 true}]",
		{"de", "zwanzigste"}:     "[{20 false}]",
		{"ar", "بعشرة"}:          "[{10 true}]",
		{"en", "for"}:            "[]",
		{"en", "often"}:          "[]",
	} {
		if got, _ := For(word[0]).Numbers(word[1]); fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", word, got, want)
		}
	}
}

// A mistyped kind would be ignored in silence, and a thorough language that lacks a sense would be blamed for its loss.
func TestTheFilesAreWhole(t *testing.T) {
	readme, err := os.ReadFile("data/README.md")
	if err != nil {
		t.Fatal(err)
	}
	senses := func(name string) (all []string) {
		data, _ := files.ReadFile(name)
		for line := range strings.Lines(string(data)) {
			head, _, ok := strings.Cut(line, ": ")
			if line[0] == '#' {
				continue
			}
			s := readSense(head)
			if !ok || !strings.Contains(string(readme), "`"+string(s.Kind)+"`") {
				t.Errorf("%s: README.md does not describe %q", name, line)
			}
			if slices.Contains([]Kind{Condition, Bound, Period, Free}, s.Kind) && s.Key != "if" || s.Kind == Negation && s.Key == "" {
				all = append(all, string(s.Kind)+" "+s.Key)
			}
		}
		return all
	}
	names, _ := fs.Glob(files, "data/*.txt")
	for _, name := range names {
		own := senses(name)
		for _, sense := range senses("data/en.txt") {
			if For(strings.TrimSuffix(name[len("data/"):], ".txt")).Has(Thorough) && !slices.Contains(own, sense) {
				t.Errorf("%s lacks %s", name, sense)
			}
		}
	}
}

func BenchmarkReadLexicon(b *testing.B) {
	for b.Loop() {
		readLexicon("ru")
	}
}
