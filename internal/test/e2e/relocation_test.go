package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestABrokenCopyFollowsItsMaster(t *testing.T) {
	const moved = "/content/fr/offer.md"
	for name, syncsBetween := range map[string]bool{"broken before": true, "broken meanwhile": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := saleInReview(t, "")
			s.Must("approve", saleFrench, "--as", "fr1")
			s.Replace(saleFrench, "title:", "title: [")
			broken := s.Read(saleFrench) + "\nUn ajout.\n"
			s.Write(saleFrench, broken)
			if syncsBetween {
				s.wantFailure("content/fr/sale.md:2", "sync")
			}
			s.shell("mv content/en/sale.md content/en/offer.md")
			for range 2 {
				s.wantFailure("content/fr/offer.md:2", "sync")
			}
			if s.Read(moved) != broken || s.Read(saleFrench) != "" {
				t.Fatalf("the files are %v", s.tree("content/fr"))
			}
			s.Replace(moved, "title: [", "title:")
			s.Must("sync")
			s.Must("approve", moved, "--as", "fr1")
			s.wantText("published"+moved, "Un ajout.")
			if pages := s.Must("pages"); strings.Count(pages, "/content/fr/") != 1 || s.Read("published"+saleFrench) != "" {
				t.Errorf("the old address is still there:\n%s", pages)
			}
		})
	}
}

func TestADryRunCountsWhatANewLayoutBringsBack(t *testing.T) {
	for name, away := range map[string]string{
		"ignored":       sitetest.Settings + "ignore: ['**/sale.md']\n",
		"elsewhere":     strings.ReplaceAll(sitetest.Settings, "content/", "other/"),
		"region paused": strings.Replace(sitetest.Settings, "  de: {approvers: approvers-de}\n", "", 1),
	} {
		for _, added := range []string{"", "\nGifts are wrapped.\n"} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := saleInReview(t, "")
				s.shell("mkdir -p other/en")
				syncWith := func(settings string) desk.SyncReport {
					s.Write("signoff.yaml", settings)
					dry, done := sitetest.JSON[desk.SyncReport](s.Site, "sync", "--dry-run"), sitetest.JSON[desk.SyncReport](s.Site, "sync")
					if dry.Reviews != done.Reviews || !slices.Equal(dry.Copies, done.Copies) || !slices.Equal(dry.Changed, done.Changed) || !slices.Equal(dry.Files, done.Files) {
						t.Errorf("the dry run gives\n%+v, and the sync\n%+v", dry, done)
					}
					return dry
				}
				syncWith(away)
				s.Write(saleMaster, saleText+added)
				if dry := syncWith(sitetest.Settings); dry.Characters != 2*len(strings.TrimSpace(added)) && added != "" {
					t.Errorf("the dry run counts %d characters", dry.Characters)
				}
			})
		}
	}
}
