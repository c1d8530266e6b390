package search

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for _, c := range []struct{ text, query, want string }{
		{"Été, e\u0301te\u0301 et ETE", "ete", "Été|e\u0301te\u0301|ETE"},
		{"20\u00a0% d’été", "20 % d'ÉTÉ", "20\u00a0% d’été"},
		{"Straße, İstanbul", "strasse, istanbul", "Straße, İstanbul"},
		{"Maß", "s", "ß"},
		{"Regen\u00adjacke", "regenjacke", "Regen\u00adjacke"},
		{"ｾｰﾙは３０％", "セールは30%", "ｾｰﾙは３０％"},
		{"がき かき", "かき", "かき"},
		{"한 하", "하", "하"},
		{"وفّر الآن", "وفر", "وفّر"},
		{"a\xffb", "b", "b"},
		{"text", "", ""},
	} {
		var found []string
		for _, at := range Find(c.text, Fold(c.query)) {
			found = append(found, c.text[at[0]:at[1]])
		}
		if got := strings.Join(found, "|"); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.query, c.text, got, c.want)
		}
	}
}
