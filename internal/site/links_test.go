package site

import (
	"strings"
	"testing"
)

func TestLinksToWebPagesAreLocalisedWhateverTheirExtension(t *testing.T) {
	link := parse(t, minimal+"links: /{region}/").Link("fr")
	for _, c := range []struct{ extensions, folder string }{
		{"md mdx markdown mdown MDOWN html htm HTM php aspx jsp", "/fr"},
		{"json yaml yml toml png pdf", ""},
	} {
		for ext := range strings.FieldsSeq(c.extensions) {
			url := "/shop/sale." + ext + "#top"
			if got := link(url); got != c.folder+url {
				t.Errorf("%s became %s, want %s", url, got, c.folder+url)
			}
		}
	}
}
