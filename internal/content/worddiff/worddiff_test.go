package worddiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func marked(text desk.Text) (s string) {
	for _, span := range text {
		s += fmt.Sprintf(map[desk.Change]string{"": "%s", desk.Added: "{+%s+}", desk.Removed: "[-%s-]"}[span.Change], span.Text)
	}
	return s
}

func TestDiff(t *testing.T) {
	for _, c := range [][3]string{
		{"costs €1,299.50 today", "costs €1,399.50 today", "costs €[-1,299.50-]{+1,399.50+} today"},
		{"a red wool coat for you", "a blue linen coat for you", "a [-red wool-]{+blue linen+} coat for you"},
		{"夏物が全品30%オフ", "冬物が全品20%オフ", "[-夏-]{+冬+}物が全品[-30-]{+20+}%オフ"},
		{"Pay later. See the terms.", "Pay later. Returns are free. See the terms.", "Pay later. {+Returns are free. +}See the terms."},
		{"Pay later. Returns are free. See the terms.", "Pay later. See the terms.", "Pay later. [-Returns are free. -]See the terms."},
		{"Post is free.", "Post is free. Returns are free.", "Post is free.{+ Returns are free.+}"},
		{"Order today.", "Order boots. Order today.", "{+Order boots. +}Order today."},
		{"送料無料です。以上。", "送料無料です。返品無料です。以上。", "送料無料です。{+返品無料です。+}以上。"},
		{"サマーセール", "サマーモール", "サマー[-セ-]{+モ+}ール"},
		{"ลดราคาวันนี้", "ลดราคาวันนั้น", "ลดราคาวัน[-นี้-]{+นั้น+}"},
		{"सभी कपड़ों पर छूट", "सभी जूतों पर छूट", "सभी [-कपड़ों-]{+जूतों+} पर छूट"},
		{"Bring us a broken zipper today", "Everything for a starry evening", "[-Bring us a broken zipper today-]{+Everything for a starry evening+}"},
	} {
		if got := marked(Text(desk.Text{{Text: c[0]}}, desk.Text{{Text: c[1]}})); got != c[2] {
			t.Errorf("got %s, want %s", got, c[2])
		}
	}
	if got := marked(Text(desk.Text{{Text: "now €9"}}, desk.Text{{Text: "now "}, {Text: "€9", Strike: true}})); got != "now [-€9-]{+€9+}" {
		t.Errorf("a change of style is %s", got)
	}
}

func TestRows(t *testing.T) {
	rows := func(page string) (all []desk.Row) {
		for pair := range strings.FieldsSeq(page) {
			source, target, _ := strings.Cut(pair, "|")
			all = append(all, desk.Row{Kind: desk.Paragraph, Source: desk.Text{{Text: source}}, Target: desk.Text{{Text: target}}})
		}
		return all
	}
	for after, want := range map[string][]string{
		"a|A b|B c|C":     {"|", "|", "|"},
		"a|A b|X c|C":     {"|", "|[-B-]{+X+}", "|"},
		"a|A x|X c|C":     {"|", "[-b-]{+x+}|[-B-]{+X+}", "|"},
		"a|A x|X b|Y c|C": {"|", "{+x+}|{+X+}", "|[-B-]{+Y+}", "|"},
		"a|A c|X":         {"|", "|[-C-]{+X+}", "[-b-]|[-B-]"},
		"b|B c|C x|X":     {"[-a-]|[-A-]", "|", "|", "{+x+}|{+X+}"},
	} {
		given := rows(after)
		var got []string
		for _, row := range Rows(rows("a|A b|B c|C"), given) {
			got = append(got, marked(row.SourceDiff)+"|"+marked(row.TargetDiff))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", after, got, want)
		}
		if slices.ContainsFunc(given, func(row desk.Row) bool { return row.TargetDiff != nil }) {
			t.Errorf("%s: the caller's rows were changed", after)
		}
	}
}
