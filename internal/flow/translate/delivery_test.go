package translate

import "testing"

func TestWhichLanguagesAReturnedFileMayName(t *testing.T) {
	for _, c := range []struct {
		theirs, ours string
		want         bool
	}{
		{"", "fr", true}, {"nb-NO", "no", true}, {"no", "nb", true}, {"fr_FR", "fr", true}, {"fr", "fr-CA", true}, {"iw-IL", "he", true},
		{"zh-Hans", "zh-cn", true}, {"zh-Hant-TW", "zh-tw", true}, {"es-419", "es-MX", true}, {"PT-BR", "pt-br", true},
		{"zh-TW", "zh-cn", false}, {"zh-Hant", "zh", false}, {"sr-Latn", "sr", false}, {"pt-PT", "pt-br", false}, {"nn-NO", "no", false},
		{"fil", "fi", false}, {"de", "fr", false},
	} {
		if got := isFitFor(c.theirs, c.ours); got != c.want {
			t.Errorf("%s for %s: %v", c.theirs, c.ours, got)
		}
	}
}
