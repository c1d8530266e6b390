package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// staleSale returns a clone that is yet to be adopted. Its master has changed and grown since the French was translated.
func staleSale(t *testing.T, options string) cloned {
	t.Parallel()
	authors := newAuthors(t, "")
	authors.Replace(saleMaster, "Sunday.\n", "Monday.\n\nGift wrapping costs a little more.\n")
	authors.shell("git commit -qam monday")
	return cloneFor(t, authors, options)
}

func (s story) adoptStale() []string {
	return sitetest.JSON[desk.Adoption](s.Site, "adopt").Regions[0].Stale
}

func TestWhichCopiesGitShowsToBeStale(t *testing.T) {
	const (
		master = "sed -i.bak s/Sunday/Monday/ content/en/*.md; rm content/en/*.bak\n"
		french = "sed -i.bak s/dimanche/lundi/ content/fr/*.md; rm content/fr/*.bak\n"
		commit = "git add -A; git commit -qm edit\n"
	)
	for name, c := range map[string]struct {
		history string
		stale   bool
	}{
		"the master changed":          {master + commit, true},
		"and then the copy":           {master + commit + french + commit, false},
		"both in one commit":          {master + french + commit, false},
		"the copy, and then it":       {french + commit + master + commit, true},
		"the master was rewrapped":    {"sed -i.bak 's/ until/\\\nuntil/' content/en/sale.md; rm content/en/*.bak\n" + commit, false},
		"the master changed back":     {master + commit + "git revert HEAD", false},
		"the copy changed back":       {master + commit + french + commit + "git revert HEAD", true},
		"the copy was reformatted":    {master + commit + "sed -i.bak \"s/'/’/; s/^campaignId.*/weight: 2/\" content/fr/sale.md; rm content/fr/*.bak\n" + commit, true},
		"the copy's code was updated": {master + commit + "printf '\\n    buy\\n' >> content/fr/sale.md\n" + commit, false},
		"each language got some code": {master + commit + "printf '\\n    buy\\n' | tee -a content/*/sale.md\n" + commit, true},
		"both were renamed":           {master + commit + "git mv content/en/sale.md content/en/offer.md; git mv content/fr/sale.md content/fr/offer.md\n" + commit, true},
		"they came from elsewhere": {
			"git checkout -q --orphan new; git mv content docs\n" + commit + strings.ReplaceAll(master, "content", "docs") + commit + "git mv docs content\n" + commit + "git branch -M main", true,
		},
		"a translation from an older branch": {"git switch -qc fr\n" + strings.ReplaceAll(french, "dimanche/lundi", "gratuite/offerte") + commit + "git switch -q main\n" + master + commit + "git merge -q fr", true},
		"the copy is not committed":          {master + commit + french, false},
		"the master is not committed":        {master, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newAuthors(t, "")
			s.shell(c.history)
			s.Must("init")
			if stale := s.adoptStale(); (len(stale) == 1) != c.stale {
				t.Errorf("stale are %v", stale)
			}
		})
	}
}

func TestAStaleCopyStaysLiveUntilItIsAskedToCatchUp(t *testing.T) {
	c := staleSale(t, "")
	if fr := sitetest.JSON[desk.Adoption](c.Site, "adopt").Regions[0]; !slices.Equal(fr.Stale, []string{saleFrench}) || !slices.Equal(fr.Live, fr.Stale) {
		t.Fatalf("adoption gives %+v", fr)
	}
	files := c.tree("content")
	c.Must("sync")
	c.Must("adopt")
	c.Must("rollout", "--stale", "--region", "de")
	dry := sitetest.JSON[desk.SyncReport](c.Site, "rollout", "--stale", "--dry-run")
	if want := len("Save 30% until Monday.Gift wrapping costs a little more."); dry.Reviews != 1 || dry.Characters != want {
		t.Errorf("the dry run gives %+v, want %d characters", dry, want)
	}
	if !maps.Equal(files, c.tree("content")) || len(c.instances()) > 0 {
		t.Fatal("something has started")
	}
	c.wantStatus(saleFrench, desk.Outdated)
	for command, want := range map[string]string{"why " + saleFrench: "rollout --stale", "show " + saleFrench: "Gift wrapping", "status": "1 stale"} {
		if out := c.Must(strings.Fields(command)...); !strings.Contains(out, want) {
			t.Errorf("%s lacks %q:\n%s", command, want, out)
		}
	}

	// An edit that has nothing to do with the master's changes leaves it stale.
	c.commit(saleFrench, "gratuite", "offerte")
	c.pull()
	c.Must("approve", saleFrench, "--as", "fr1")
	c.wantStatus(saleFrench, desk.Outdated)

	c.Replace("signoff.yaml", "branch:", "limits: {characters: 5}\nbranch:")
	c.wantFailure("rollout --stale --force", "rollout", "--stale")
	c.Must("rollout", "--stale", "--force", "content/en")
	c.wantText(saleFrench, "offerte", "simples", "Soldes")
	if text := c.Read(saleFrench); strings.Contains(text, "dimanche") || strings.Count(text, "(pseudo)") != 2 || c.Read(saleGerman) != "" {
		t.Errorf("the page is:\n%s", text)
	}
	c.wantText("published"+saleFrench, "dimanche")
	c.Must("approve", saleFrench, "--as", "fr1")
	c.wantStatus(saleFrench, desk.Live)
}

func TestTheFollowersOfAStaleCopyAreOutdatedToo(t *testing.T) {
	c := staleSale(t, "")
	c.Replace("signoff.yaml", "regions:\n", "regions:\n  be: {language: fr-BE, from: fr, approvers: fr1}\n  lu: {language: fr-LU, from: be, approvers: fr1}\n")
	followers := []string{"/content/be/sale.md", "/content/lu/sale.md"}
	c.Must("adopt")
	c.Must("rollout", "--region", "be")
	c.wantStatus(followers[1], desk.AwaitsParent)
	for _, page := range followers {
		c.Must("approve", page, "--as", "fr1")
		c.wantStatus(page, desk.Outdated)
		if out := c.Must("why", page); !strings.Contains(out, "it follows fr, whose page is stale") {
			t.Errorf("why says:\n%s", out)
		}
	}
	c.Must("rollout", "--stale")
	for _, page := range append([]string{saleFrench}, followers...) {
		c.Must("approve", page, "--as", "fr1")
		c.wantStatus(page, desk.Live)
	}
}

func TestOtherWaysForAStaleCopyToCatchUp(t *testing.T) {
	const updated = "lundi.\n\nLe papier cadeau coûte un peu plus.\n"
	for name, way := range map[string]struct {
		do     func(cloned)
		pseudo int
	}{
		"the master's next change": {func(c cloned) { c.commit(saleMaster, "easy", "simple") }, 3},
		"a translator's commit":    {func(c cloned) { c.commit(saleFrench, "dimanche.\n", updated) }, 0},
		"a translator's save":      {func(c cloned) { c.Replace(saleFrench, "dimanche.\n", updated) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := staleSale(t, "")
			c.Must("adopt")
			way.do(c)
			c.pull()
			c.item(saleFrench)
			if text := c.Read(saleFrench); strings.Count(text, "(pseudo)") != way.pseudo || strings.Contains(text, "dimanche") {
				t.Errorf("the page is:\n%s", text)
			}
			if out := c.Must("rollout", "--stale"); !strings.Contains(out, "No copy is stale") {
				t.Error(out)
			}
		})
	}
}

func TestACopyThatWasAdoptedWithNoHistoryCatchesUpLater(t *testing.T) {
	for _, command := range []string{"adopt", "rollout"} {
		t.Run(command, func(t *testing.T) {
			c := staleSale(t, "--depth 1")
			if out := c.Must("adopt"); !strings.Contains(out, "git fetch --unshallow") {
				t.Error(out)
			}
			c.wantStatus(saleFrench, desk.Live)
			c.shell("git fetch -q --unshallow")
			if command == "adopt" {
				c.Must("adopt")
				c.wantStatus(saleFrench, desk.Outdated)
			}
			c.Must("rollout", "--stale")
			if !c.inReview(saleFrench, "(pseudo)") {
				t.Errorf("the page is:\n%s", c.Read(saleFrench))
			}
			c.wantLive(saleFrench, saleInFrench)
		})
	}
}
