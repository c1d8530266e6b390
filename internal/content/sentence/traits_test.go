package sentence

import (
	"testing"
	"unicode"
)

func TestTheCommonCharactersAreWhatUnicodeSays(t *testing.T) {
	for c := range rune(0x10000) {
		if isCommonHan(c) && !unicode.Is(unicode.Han, c) || isCommonKana(c) && !unicode.In(c, unicode.Hiragana, unicode.Katakana) ||
			isCommonCJK(c) && unicode.In(c, unicode.Digit, unicode.Sentence_Terminal) {
			t.Errorf("%U is taken for a letter that it is not", c)
		}
	}
}
