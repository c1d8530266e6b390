package page

import "testing"

func TestRightToLeft(t *testing.T) {
	for tag, want := range map[string]bool{"ar": true, "he-IL": true, "ur": true, "fa": true, "az-Arab": true, "az": false, "hi": false, "": false} {
		if RightToLeft(tag) != want {
			t.Errorf("RightToLeft(%q) is not %v", tag, want)
		}
	}
}

func TestAPagesDirectionFollowsItsLanguage(t *testing.T) {
	for _, c := range [][3]string{
		{`<html lang="en" dir="ltr"><p dir="ltr">a`, "ar", `<html lang="ar" dir="rtl"><p dir="ltr">a`},
		{`<html dir='RTL' lang='he'>`, "pt_BR", `<html dir='ltr' lang='pt_BR'>`},
		{`<html lang="en" dir=ltr>`, "fr", `<html lang="fr" dir=ltr>`},
		{`<html lang="en" dir="auto">`, "ar", `<html lang="ar" dir="auto">`},
	} {
		equal(t, string(parse(t, "a.html", c[0]).Localised(c[1], nil)), c[2])
	}
}
