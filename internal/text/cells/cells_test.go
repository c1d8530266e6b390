package cells

import (
	"strings"
	"testing"
)

func TestWidthIsTheMostThatATerminalGives(t *testing.T) {
	for text, want := range map[string]int{"": 0, "sale": 4, "e\u0301": 1, "夏の": 4, "की नहीं": 6, "\u1112\u1161\u11ab": 2} {
		if got := Width(text); got != want {
			t.Errorf("Width(%q) = %d, want %d", text, got, want)
		}
	}
}

func TestCutPadAndWrap(t *testing.T) {
	lines := func(all []string) string { return strings.Join(all, "|") }
	for _, c := range []struct{ got, want string }{
		{Cut("sale", 4), "sale"},
		{Cut("夏のセール", 6), "夏の…"},
		{Cut("sale", 0), ""},
		{Pad("夏", 3), "夏 "},
		{lines(Wrap("", 5)), ""},
		{lines(Wrap("one two\n\nthree", 5)), "one|two||three"},
		{lines(Wrap("one two\nthree", 0)), "one two|three"},
		{lines(Wrap("夏のセール", 4)), "夏の|セー|ル"},
		{lines(Wrap("夏の", 1)), "夏|の"},
		{lines(Wrap("see /fr/stores", 10)), "see|/fr/stores"},
		{lines(Wrap("see big-sale", 8)), "see big-|sale"},
		{lines(WrapAtSpaces("see big-sale", 8)), "see|big-sale"},
		{lines(WrapAtSpaces("abcdefg h", 3)), "abc|def|g h"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestSimpleCharactersMeasureAsUnicodeSays(t *testing.T) {
	for r := range rune(0x3000) {
		if !isSimple(r) {
			continue
		}
		c := string(r)
		for _, text := range []string{c, c + c, c + "a", "a" + c, "é" + c, c + "\u0301", c + "\ufe0f", c + "\u200d" + c} {
			size, cells, unsure := first(text)
			if s, w, u := firstCluster(text); s != size || w != cells || u != unsure {
				t.Errorf("%+q starts with %d bytes in %d cells (%t), want %d in %d (%t)", text, size, cells, unsure, s, w, u)
			}
		}
	}
}
