package translate_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func pricedSite(t *testing.T) *sitetest.Site {
	t.Parallel()
	return sitetest.New(t, strings.Replace(sitetest.Settings, "{type: pseudo}",
		"{type: command, command: ["+testenv.Program(t, "cat")+"], rate: {word: 0.1, close_word: 0.05, currency: EUR}}", 1))
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), part) {
			t.Errorf("no %q in\n%s", part, got)
		}
	}
}

func TestTheReportHasWhatTheDryRunForesaw(t *testing.T) {
	s := pricedSite(t)
	s.Write("content/en/a.md", "We ship all boots for free.\n\nOrder now.\n")
	s.Must("sync")
	s.Replace("content/fr/a.md", "Order now.", "Commandez.")
	s.Must("sync")
	s.Must("approve", "content/fr/a.md", "--as", "fr1", "--force")

	s.Write("content/en/b.md", "We ship all hats for free.\n\nOrder now.\n\nWarm wool socks.\n")
	s.Write("content/en/c.md", "Warm wool socks.\n")
	wantText(t, s.Must("sync", "--dry-run"), "WORDS REPEATED MATCHED CLOSE NEW COST de 5 0 0 9 0.90 EUR fr 3 2 6 3 0.60 EUR all 8 2 6 12 1.50 EUR")
	s.Must("sync")
	wantText(t, s.Must("report"), "fr 1/3 (33%) 3 2 6 11 1.40 EUR", "pseudo 50% of 2", "de 0/3 (0%) 5 0 0 17 1.70 EUR")
	fr := sitetest.JSON[[]desk.RegionReport](s, "report", "--region", "fr")
	if len(fr) != 1 || fr[0].Turnaround == nil || *fr[0].EditRate != 0.5 || fr[0].Translators[0].Words != fr[0].Words {
		t.Errorf("got %+v", fr)
	}
	wantText(t, s.Run("report", "--region", "fx").Err, `there is no region "fx"`)

	s.Replace("signoff.yaml", "word: 0.1,", "word: -1,")
	refused := s.Run("check")
	wantText(t, refused.Out+refused.Err, "-1 is not a price")
}

func unit(variants ...string) string {
	var b strings.Builder
	for i := 0; i < len(variants); i += 2 {
		fmt.Fprintf(&b, `<tuv xml:lang="%s"><seg>%s</seg></tuv>`, variants[i], variants[i+1])
	}
	return "<tu>" + b.String() + "</tu>\n"
}

func TestAnImportServesPagesAndApprovesNone(t *testing.T) {
	s := pricedSite(t)
	s.Write("content/en/a.md", "Sale\n")
	s.Must("sync")
	s.Write("content/fr/a.md", "Soldes\n")
	s.Must("sync")
	s.Must("approve", "content/fr/a.md", "--as", "fr1")
	units := unit("en-US", "Sale", "fr-FR", "Promo", "de-CH", "Aktion") +
		unit("FR", `Lisez les <bpt i="1"/>conditions<ept i="1"/>.`, "en-GB", `Read the <bpt i="1"/>terms<ept i="1"/>.`) + unit("en", "Hats <ph/>", "fr", "Chapeaux")
	s.Write("cut.tmx", "<tmx><body>\n"+unit("en", "Order now.", "fr", "Commandez."))
	s.Write("agency.tmx", "<tmx><body>\n"+units+"</body></tmx>")
	wantText(t, s.Run("memory", "import", "cut.tmx").Err, "cut.tmx:3: the document is cut off")
	wantText(t, s.Must("memory", "import", "agency.tmx"), "1 added, 0 there already, 1 behind the site's own wording, 2 skipped",
		"agency.tmx:4: skipped the unit for fr", "skipped 1 translation into de-CH")
	wantText(t, s.Must("memory", "import", "agency.tmx", "--region", "de"), "1 added")

	s.Write("content/en/b.md", "Sale\n\nOrder now. Read the [terms](/terms/).\n")
	s.Must("sync")
	wantText(t, s.Read("content/fr/b.md"), "Soldes Order now. Lisez les [conditions](/terms/).")
	wantText(t, s.Read("content/de/b.md"), "Aktion")
	if s.Read("published/content/fr/b.md") != "" || s.Read("content/de/a.md") != "Sale\n" {
		t.Error("the import published or changed a page")
	}

	wantText(t, s.Run("memory", "export", s.Path("signoff.yaml")).Err, "it is there already")
	for range 2 { // the second replaces the first
		wantText(t, s.Must("memory", "export", s.Path("all.tmx")), "Wrote 3 translations")
	}
	wantText(t, s.Must("memory", "import", "all.tmx"), "0 added, 3 there already")
}

func TestTranslateToolkitAndSignoffReadEachOthersMemories(t *testing.T) {
	s := pricedSite(t)
	s.Write("fr.po", "msgid \"Tom & Jo's <sale>\"\nmsgstr \"L'été de Tom & Jo\"\n")
	if out, err := exec.CommandContext(t.Context(), testenv.Program(t, "po2tmx"), "-l", "fr", s.Path("fr.po"), s.Path("theirs.tmx")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	wantText(t, s.Must("memory", "import", "theirs.tmx"), "1 added")
	s.Write("memory/fr.yaml", "segments:\n  Save <g id=\"1\">now</g>: Économisez <g id=\"1\">vite</g>\n")
	s.Must("memory", "export", s.Path("ours.tmx"))
	out, err := exec.CommandContext(t.Context(), testenv.Program(t, "pogrep"), "--progress=none", "-e", "--search=target", "été|Économisez vite", s.Path("ours.tmx"), s.Path("found.tmx")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	wantText(t, s.Read("found.tmx"), "Tom &amp; Jo's &lt;sale&gt;", "Économisez")
}

func TestAMemoryThatListsNoSourcesIsStillExported(t *testing.T) {
	s := pricedSite(t)
	s.Write("content/en/a.md", "The sale is on. Order now.\n")
	s.Must("sync")
	s.Must("approve", "content/fr/a.md", "--as", "fr1", "--force")
	db, err := store.Open(s.Path(".signoff/state.db"), queue.Schema(), engine.Schema(), ledger.Schema())
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *store.Tx) error { // as the first release left it
		for _, b := range []store.Bucket{"translate.sources", "translate.listed", "translate.marks"} {
			for key := range b.Scan(tx, nil) {
				b.Delete(tx, key)
			}
		}
		return nil
	})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	wantText(t, s.Must("memory", "export", s.Path("all.tmx")), "Wrote 3 translations")
}
