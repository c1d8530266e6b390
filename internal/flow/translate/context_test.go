package translate

import (
	"testing"

	"github.com/signoff/signoff/internal/content/page"
)

func TestContextHoldsOnlyWhatIsTranslated(t *testing.T) {
	const want = "Sale\nSave <g id=\"1\">now</g>."
	for name, src := range map[string]string{
		"a.md":   "---\ntitle: Sale\nmargin: secret # secret\n---\n<!-- secret -->\n\nSave [now](/?key=secret).\n\n```\nsecret\n```\n",
		"a.html": `<h1>Sale</h1><script>secret()</script><p translate="no">secret</p><p>Save <b>now</b>.</p>`,
		"a.json": `{"title": "Sale", "token": "secret", "body": "Save **now**."}`,
	} {
		p, err := page.Parse(name, []byte(src), page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := contextOf(p); got != want {
			t.Errorf("%s: the context is %q, want %q", name, got, want)
		}
	}
}
