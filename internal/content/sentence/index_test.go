package sentence

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndex(t *testing.T) {
	var x Index
	for _, source := range []string{"We ship all boots for free.", "We ship all hats for free until Friday.", "Sale", "所有靴子均免费送货。", "Sale", "…"} {
		x.Add(source)
	}
	for source, want := range map[string]string{
		"We ship all hats for free.":                "[{We ship all boots for free. 83} {We ship all hats for free until Friday. 75}]",
		`we ship <g id="1">all boots</g> for free!`: "[{We ship all boots for free. 99}]",
		"所有帽子均免费送货。":                                "[{所有靴子均免费送货。 88}]",
		"For free, all boots we ship.":              "[]",
		"Sale":                                      "[]",
		"?":                                         "[]",
	} {
		if got := fmt.Sprint(x.Find(source)); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

// BenchmarkIndex looks among 100,000 sentences of 16 words for one that has two words changed.
func BenchmarkIndex(b *testing.B) {
	var x Index
	var all [][]string
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 2, 20000)
	for range 100_000 {
		var words []string
		for range 16 {
			words = append(words, fmt.Sprint("w", zipf.Uint64()))
		}
		x.Add(strings.Join(words, " "))
		all = append(all, words)
	}
	missed := 0
	for i := 0; b.Loop(); i++ {
		if len(x.Find("one two "+strings.Join(all[i%len(all)][2:], " "))) == 0 {
			missed++
		}
	}
	b.ReportMetric(float64(missed)/float64(b.N), "missed/op")
}
