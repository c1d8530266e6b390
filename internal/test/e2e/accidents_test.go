package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func (s story) wantFinding(page, check, message string) {
	s.Helper()
	checks := s.item(page).Checks
	if !slices.ContainsFunc(checks, func(c desk.Check) bool { return c.Check == check && strings.Contains(c.Message, message) }) {
		s.Errorf("%s has no %s finding with %q: %+v", page, check, message, checks)
	}
}

func TestAFolderThatIsMovedAndEditedKeepsEveryLocalParagraph(t *testing.T) {
	t.Parallel()
	const pages = 145
	s := story{sitetest.New(t, strings.Replace(sitetest.Settings, "  de: {approvers: approvers-de}\n", "", 1))}
	text := "# Offer\n\nSee the [terms](/%s/terms).\n"
	for i := range pages {
		s.Write(fmt.Sprintf("content/en/old/p%d.md", i), fmt.Sprintf(text, "old"))
	}
	s.Must("sync")
	for i := range pages {
		name := fmt.Sprintf("content/fr/old/p%d.md", i)
		s.Write(name, fmt.Sprintf("%s\nIci seulement, %d.\n", s.Read(name), i))
	}
	s.Must("sync")
	s.check(os.RemoveAll(s.Path("content/en/old")))
	for i := range pages {
		s.Write(fmt.Sprintf("content/en/new/p%d.md", i), fmt.Sprintf(text, "new"))
	}
	s.Write("content/en/new/p7.md", "Written anew.\n")
	s.Must("sync")
	for i := range pages {
		s.wantText(fmt.Sprintf("content/fr/new/p%d.md", i), fmt.Sprintf("Ici seulement, %d.", i))
	}
}

func TestAMasterMovedOntoAnotherBringsItsCopiesWording(t *testing.T) {
	t.Parallel()
	for _, deletedBefore := range []bool{true, false} {
		s := saleInReview(t, "")
		s.Write("content/en/boots.md", "Boots for the winter.\n")
		s.Must("sync")
		s.Write(saleFrench, s.Read(saleFrench)+"\nIci seulement.\n")
		s.Must("approve", "/content/fr/boots.md")
		if deletedBefore {
			s.check(os.Remove(s.Path("content/en/boots.md")))
		}
		s.Must("sync")
		s.check(os.Rename(s.Path(saleMaster), s.Path("content/en/boots.md")))
		s.Must("sync")
		s.wantText("content/fr/boots.md", "Ici seulement.")
		s.Must("approve", "/content/fr/boots.md")
		s.wantText("published/content/fr/boots.md", "Ici seulement.")
		s.wantStatus("/content/fr/boots.md", desk.Live)
	}
}

func TestAPageAtANewAddressShowsWhatItInherited(t *testing.T) {
	t.Parallel()
	const next = "/content/fr/next.md"
	s := saleInReview(t, "")
	s.Write(saleFrench, strings.Replace(s.Read(saleFrench), "author:", "promo: ETE\nauthor:", 1)+"\nUtilisez le code ETE.\n")
	s.Must("sync")
	s.Must("approve", saleFrench, saleGerman)
	s.check(os.Remove(s.Path(saleMaster)))
	s.Write("content/en/next.md", strings.Replace(saleText, "Sunday", "Friday", 1))
	s.Must("sync")
	s.wantFinding(next, "inherited", saleFrench)
	if checks := s.item("/content/de/next.md").Checks; len(checks) > 0 {
		t.Errorf("a copy with no text of its own has %+v", checks)
	}
	var inherited []string
	review := sitetest.JSON[desk.Review](s.Site, "show", next)
	for _, row := range review.Rows {
		if row.Inherited {
			inherited = append(inherited, row.Target.String())
		}
	}
	if review.MovedFrom != saleFrench || !slices.Equal(inherited, []string{"ETE", "Utilisez le code ETE."}) {
		t.Errorf("from %q it inherits %q", review.MovedFrom, inherited)
	}
	s.Must("approve", next)
	s.Replace("content/en/next.md", "Friday", "Monday")
	s.Must("sync")
	if shown := s.Must("show", next); strings.Contains(shown, "inherited") {
		t.Errorf("after an approval at the new address:\n%s", shown)
	}
}

func TestAnEmptiedFileIsHeld(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "publish_master: true\n")
	master := saleText + "\n![Coats](hero.png)\n"
	s.Write(saleMaster, master)
	s.Write("content/en/hero.png", "picture")
	s.Write("content/en/_index.md", "")
	s.Must("sync")
	s.Write(saleFrench, s.Read(saleFrench)+"\nIci seulement.\n")
	s.Must("sync")
	french := s.Read(saleFrench)
	for _, c := range []struct{ name, blank string }{
		{saleMaster, ""}, {saleMaster, "\ufeff \r\n"}, {saleMaster, "\x00\x00"}, {saleFrench, "\n"}, {"/content/en/hero.png", ""},
	} {
		content := s.Read(c.name)
		s.Write(c.name, c.blank)
		for _, command := range []string{"sync", "status"} {
			if r := s.Run(command); r.Code != 1 || !strings.Contains(r.Err, c.name[1:]) || !strings.Contains(r.Err, "likely accident") {
				t.Errorf("%s with %q in %s: %+v", command, c.blank, c.name, r)
			}
		}
		s.wantStatus(saleFrench, desk.Failed)
		s.wantLive(saleMaster, master)
		s.wantText("published/content/en/hero.png", "picture")
		s.Write(c.name, content)
		s.Must("sync")
		s.wantText(saleFrench, french)
		s.wantStatus(saleFrench, desk.InReview)
	}
	if notices := s.Must("notices", "--as", "maya"); !strings.Contains(notices, "emptied") {
		t.Errorf("the author's notices:\n%s", notices)
	}
	_, err := os.Stat(s.Path("published/content/en/_index.md"))
	s.check(err)
	s.Write(saleMaster, "---\n---\n")
	s.Must("sync")
	s.wantLive(saleMaster, "---\n---\n")
}

func TestAnotherBranchBringsNoSettings(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "publish_master: true\nbranch: main\n")
	s.shell("printf 'published\n' > .gitignore; git init -qb main; git add -A; git commit -qm first")
	settings := s.Read("signoff.yaml")
	others := []string{
		"sed -i.bak '/^branch/d; s/fr1, fr2/intruder/' signoff.yaml; rm signoff.yaml.bak",
		"sed -i.bak 's/^branch.*/branch: b1/; s/fr1, fr2/intruder/' signoff.yaml; rm signoff.yaml.bak",
		"git rm -qr signoff.yaml workflows",
	}
	for i, change := range others {
		s.shell(fmt.Sprintf("git switch -qc b%d main; %s; echo Unfinished. > content/en/sale.md; git commit -qam other", i, change))
		s.wantFailure("switch back to main", "sync")
		s.wantLive(saleMaster, saleText)
		if inbox := s.Must("inbox", "--as", "fr1"); !strings.Contains(inbox, "sale.md") {
			t.Errorf("after %s, fr1 has:\n%s", change, inbox)
		}
	}
	s.shell("git switch -q main")
	s.Write("signoff.yaml", strings.Replace(settings, "branch: main", "branch: b0", 1))
	s.wantFailure("switch back to b0", "sync")
	s.Write("signoff.yaml", settings)
	s.Must("sync")

	s.shell("git branch -m trunk")
	s.wantFailure("held", "sync")
	s.Replace("signoff.yaml", "branch: main", "branch: trunk")
	s.Must("sync")
	s.Replace("signoff.yaml", "branch: trunk", "")
	s.Must("sync")
	s.shell("git switch -qc free")
	s.Must("sync")
}

func TestAWatchedSiteIsHeldOnABranchThatLacksTheKey(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "publish_master: true\nbranch: main\n")
	s.shell(`printf 'published\n' > .gitignore; git init -qb main; git add -A; git commit -qm first; git switch -qc older
		sed -i.bak '/^branch/d' signoff.yaml; rm signoff.yaml.bak; echo Unfinished. > content/en/sale.md; git commit -qam older; git switch -q main`)
	d := s.watch()
	s.shell("git switch -q older")
	s.untilProblem(d, "on the branch older")
	s.wantLive(saleMaster, saleText)
	s.shell("git switch -q main")
	s.untilProblem(d, "")
}

func TestAMistypedLayoutIsNamedAndStopsNothing(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	s.Replace("signoff.yaml", "content/en/", "content/eng/")
	s.Replace(saleMaster, "30%", "40%")
	for _, command := range []string{"check", "sync", "status"} {
		s.wantFailure("signoff.yaml:3: the master's folder content/eng does not exist, and the nearest is content/en", command)
	}
	s.wantText(saleFrench, "40%")
}

func TestAPageTakesNoFileFromOutsideTheContentLive(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "")
	s.Write("state-backup.db", "the store")
	s.Write("plan.png", "a secret")
	s.Write("content/dam/x.png", "a picture")
	s.Write(saleFrench, s.Read(saleFrench)+"\n![a](/state-backup.db) ![b](../../plan.png) ![c](%2e%2e/%2e%2e/state%2Dbackup.db) ![d](/content/dam/x.png)\n")
	s.Must("sync")
	s.wantFinding(saleFrench, "asset", "state-backup.db will not go live")
	s.wantFinding(saleFrench, "asset", "plan.png will not go live with the page: it is outside the folders of the pages and assets; move it into static")
	s.Must("approve", saleFrench)
	s.wantText("published/content/dam/x.png", "a picture")
	if leaked := s.Read("published/state-backup.db") + s.Read("published/plan.png"); leaked != "" {
		t.Errorf("%q is live", leaked)
	}
}

func TestAPictureThatIsPinnedAlreadyStays(t *testing.T) {
	t.Parallel()
	s := saleInReview(t, "assets: [.]\n")
	s.Write("logo.png", "logo")
	s.Write(saleMaster, saleText+"\n![Logo](/logo.png)\n")
	s.Must("sync")
	s.Must("approve", saleFrench)
	open := s.item(saleGerman).ID
	s.Replace("signoff.yaml", "assets: [.]", "")
	s.Must("sync")
	s.wantStatus(saleFrench, desk.Live)
	s.wantText("published/logo.png", "logo")
	if now := s.item(saleGerman).ID; now != open {
		t.Errorf("item %s has become %s", open, now)
	}
}
