package cli

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/text/cells"
)

func TestATableFitsItsTerminal(t *testing.T) {
	rows := [][]string{
		{"PAGE", "UNUSED", "STATUS", "DETAIL"},
		{"/ja/靴.md", "", "rejected", "The discount is wrong on /content/ja/summer-sale.md"},
		{"/fr/a.md", "", "live", ""},
	}
	for width, want := range map[int]string{
		0: `
PAGE       STATUS    DETAIL
/ja/靴.md  rejected  The discount is wrong on /content/ja/summer-sale.md
/fr/a.md   live
`,
		60: `
PAGE       STATUS    DETAIL
/ja/靴.md  rejected  The discount is wrong on
                     /content/ja/summer-sale.md
/fr/a.md   live
`,
		40: `
PAGE       STATUS
    DETAIL
/ja/靴.md  rejected
    The discount is wrong on
    /content/ja/summer-sale.md
/fr/a.md   live
`,
	} {
		if got := layOut(rows, width); got != want[1:] {
			t.Errorf("at %d columns:\n%swant:%s", width, got, want)
		}
	}

	rows[2][3] = strings.Repeat("割引率が違います。", 9)
	text := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for width := 10; width < 100; width++ {
		got := layOut(rows, width)
		for line := range strings.SplitSeq(got, "\n") {
			if cells.Width(line) > width {
				t.Fatalf("wider than %d columns:\n%s", width, got)
			}
		}
		if text(got) != text(layOut(rows, 0)) {
			t.Fatalf("text is lost at %d columns:\n%s", width, got)
		}
	}
}
