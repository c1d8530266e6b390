package termsafe

import "testing"

func TestControlsBecomeText(t *testing.T) {
	for _, c := range []struct{ in, line, text string }{
		{"Soldes d'été 夏", "Soldes d'été 夏", "Soldes d'été 夏"},
		{"a\x1b]0;x\x07b", "a␛]0;x␇b", "a␛]0;x␇b"},
		{"a\r\nb\tc\rd", "a b c␍d", "a\nb    c␍d"},
		{"a\u2028b", "a b", "a\nb"},
		{"a\u2029b", "a b", "a\nb"},
		{"a\tb", "a b", "a    b"},
		{"a\x9bb", "a�b", "a�b"},
		{"a\x7fb", "a�b", "a�b"},
		{"a\u2066b", "a�b", "a�b"},
		{"a\u009b2J\u202eb\xff", "a�2J�b�", "a�2J�b�"},
	} {
		if got := Line(c.in); got != c.line {
			t.Errorf("Line(%q) = %q, want %q", c.in, got, c.line)
		}
		if got := Text(c.in); got != c.text {
			t.Errorf("Text(%q) = %q, want %q", c.in, got, c.text)
		}
	}
}
