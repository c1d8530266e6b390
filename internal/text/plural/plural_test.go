package plural

import "testing"

func TestWordsAgreeWithTheirNumber(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Count(0, "page"), "0 pages"},
		{Count(1, "copy"), "1 copy"},
		{Count(2, "copy"), "2 copies"},
		{Count(2, "day"), "2 days"},
		{Phrase(1, "page waits", "pages wait"), "1 page waits"},
		{Phrase(3, "page waits", "pages wait"), "3 pages wait"},
		{Word(2, "has", "have"), "have"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
