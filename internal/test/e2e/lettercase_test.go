package e2e

import (
	"os"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestARenameInLetterCaseNeverMakesTwoPagesOfOneFile(t *testing.T) {
	for old, renamed := range map[string]string{"shoes/sale.md": "shoes/Sale.md", "shoes": "Shoes"} {
		t.Run(renamed, func(t *testing.T) {
			t.Parallel()
			s := story{sitetest.New(t, sitetest.Settings)}
			if s.Read("SIGNOFF.YAML") == "" {
				t.Skip("this disk tells letter case apart")
			}
			rename := func(from, to string) { // in two steps, as some systems take the two names for no change
				s.check(os.Rename(s.Path("content/en/"+from), s.Path("between")))
				s.check(os.Rename(s.Path("between"), s.Path("content/en/"+to)))
			}
			const french = "/content/fr/shoes/sale.md"
			s.Write("content/en/shoes/sale.md", "Save 30% now.\n")
			s.Must("sync")
			s.Must("approve", french, "/content/de/shoes/sale.md")

			rename(old, renamed)
			s.wantExit1("differ only in letter case", "sync")
			if items := s.items(); len(items) > 0 || s.Read("published"+french) != s.Read(french) {
				t.Errorf("the inbox has %+v, and the live page %q", items, s.Read("published"+french))
			}

			rename(renamed, old)
			s.Must("sync")
			s.wantStatus(french, desk.Live)
			if pages := sitetest.JSON[[]desk.Page](s.Site, "pages"); len(pages) != 2 || len(s.items()) > 0 {
				t.Errorf("the pages are %+v", pages)
			}
			s.Must("verify")
		})
	}
}
