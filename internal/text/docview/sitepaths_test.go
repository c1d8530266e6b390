package docview

import "testing"

func TestNamePages(t *testing.T) {
	for message, want := range map[string]string{
		"/ui.content/src/main/content/jcr_root/content/shop/fr/faqs/.content.xml":              "/content/shop/fr/faqs",
		"it waits for content/shop/fr/.content.xml (in review), and content/a/b/.content.xml.": "it waits for /content/shop/fr (in review), and /content/a/b.",
		"jcr_root/content/shop/fr/.content.xml:12: the tag is not closed":                      "",
		"they will go in jcr_root/content/shop/{region}/{page}/.content.xml":                   "",
		`run "git checkout -- content/shop/fr/.content.xml"`:                                   "",
		"/content/fr/sale.md": "",
	} {
		if want == "" {
			want = message
		}
		if got := NamePages(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
