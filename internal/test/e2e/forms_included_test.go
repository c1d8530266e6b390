package e2e

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestAnIncludedFileIsReadAsItIsSavedOrNamedWithTheCause(t *testing.T) {
	t.Parallel()
	const terms = "import Inner from './_inner.mdx';\n\nWhile stocks last at the café.\n\n<Inner />\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(terms)
	if err != nil {
		t.Fatal(err)
	}
	s := sitetest.New(t, sitetest.Settings+"generator: docusaurus\n")
	s.Write("src/_inner.mdx", "No refunds.\n")
	s.Write("content/en/a.mdx", "import Terms from '../../src/_terms.mdx';\n\nWarm boots.\n\n<Terms />\n")
	for _, c := range []struct{ saved, want string }{
		{"\ufeff" + strings.ReplaceAll(terms, "\n", "\r\n"), "No refunds."},
		{strings.ReplaceAll(terms, "\n", "\r"), "src/_terms.mdx:1: lines end with a carriage return alone"},
		{strings.ReplaceAll(terms, "é", "\xe9"), "src/_terms.mdx:3: the file is not UTF-8"},
		{wide, "src/_terms.mdx:1: the file is not UTF-8"},
		{"<<<<<<< ours\n" + terms + "=======\n>>>>>>> theirs\n", "src/_terms.mdx:1: the page has git conflict markers"},
	} {
		s.Write("src/_terms.mdx", c.saved)
		s.Must("sync")
		if shown := s.Must("show", "content/fr/a.mdx", "--as", "fr1"); !strings.Contains(shown, c.want) {
			t.Errorf("%q: no %q in:\n%s", c.saved, c.want, shown)
		}
	}
}
