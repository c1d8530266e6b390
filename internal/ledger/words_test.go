package ledger

import "testing"

func TestWordsOfHasEachWordOnce(t *testing.T) {
	for text, want := range map[string]string{"": " ", " \n": " ", "Été  the\u00a0sale, the Été": " ete the sale,", "the Ёлка ёлка": " the елка елка"} {
		if got := string(WordsOf(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
