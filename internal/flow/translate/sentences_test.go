package translate_test

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestWithNoMachineOnlyTheChangedSentenceWaits(t *testing.T) {
	for _, translator := range []string{"none", "manual"} {
		t.Run(translator, func(t *testing.T) {
			t.Parallel()
			s := sitetest.New(t, strings.Replace(sitetest.Settings, "translator: pseudo", "translator: "+translator, 1))
			s.Write("content/en/a.md", "# Boots 2024\n\nOur boots are warm. They cost 89 euros. Order by Friday.\n")
			s.Write("content/fr/a.md", "# Bottes 2024\n\nNos bottes sont chaudes. Elles coûtent 89 euros. Commandez avant vendredi.\n")
			s.Must("adopt")
			s.Replace("content/en/a.md", "Friday", "Monday")
			s.Must("sync")
			wantText(t, s.Read("content/fr/a.md"), "Nos bottes sont chaudes. Elles coûtent 89 euros. Order by Monday.")
			wantText(t, s.Must("show", "content/fr/a.md"), `a part of this text has not been translated: "Order by Monday."`)

			s.Replace("content/fr/a.md", "Order by Monday.", "Commandez avant lundi.")
			s.Must("sync")
			s.Replace("content/en/a.md", "warm", "dry")
			s.Must("sync")
			wantText(t, s.Read("content/fr/a.md"), "Our boots are dry. Elles coûtent 89 euros. Commandez avant lundi.")

			s.Replace("signoff.yaml", "translator: "+translator, "translator: pseudo")
			s.Replace("content/en/a.md", "89", "79")
			s.Must("sync")
			wantText(t, s.Read("content/fr/a.md"), "(pseudo) Öür bööt", "79", "Commandez avant lundi.")
			if shown := s.Must("show", "content/fr/a.md"); strings.Contains(shown, "untranslated") || strings.Contains(shown, "conflict") {
				t.Error(shown)
			}
		})
	}
}
