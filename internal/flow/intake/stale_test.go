package intake

import "testing"

func TestOnlyLettersAndDigitsTellTextsApart(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"", "…", true}, {"L'été, 30 %.", "L’été 30%", true}, {"靴は、暖かい。", "靴は暖かい", true}, {"a b\xff", "ab", true},
		{"été", "ete", false}, {"30 %", "31 %", false}, {"boot.", "boots.", false}, {"", "a", false}, {"कि", "क", false},
	} {
		if haveSameLetters(c.a, c.b) != c.same || haveSameLetters(c.b, c.a) != c.same {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.same)
		}
	}
}
