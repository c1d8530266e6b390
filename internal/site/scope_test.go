package site

import "testing"

func TestAPatternFitsWhereverItsFirstWildcardIs(t *testing.T) {
	for pattern, want := range map[string]bool{
		"shop/boots": true, "shop": true, "shop/boots/**": true, "**/boots": true, "sh?p": true, "shop/b*": true, "shop/[a-c]oots": true,
		"{news,shop}/boots": true, `sho\p`: true, "shop/boots{,/a}": true, "sho": false, "shop/boots/a": false, "news/**": false,
	} {
		if fitsAny(pattern, []string{"shop/boots"}) != want {
			t.Errorf("%q: want %v", pattern, want)
		}
	}
}
