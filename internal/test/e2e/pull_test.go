package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

const (
	saleInFrench = "---\ntitle: Soldes d'été\ncampaignId: summer\n---\n\nÉconomisez 30% jusqu'à dimanche.\n\nLa livraison est gratuite.\n\nLes retours sont simples.\n"
	bootsMaster  = "/content/en/boots.md"
	bootsFrench  = "/content/fr/boots.md"
)

// A cloned site is signoff's own clone, and that of the people who commit to its remote.
type cloned struct {
	story
	authors story
}

// newAuthors returns a site in a folder of its repository, with a French page and its remote.
func newAuthors(t *testing.T, folder string) story {
	top := bareStory(t)
	top.shell("git init -q --bare -b main origin.git; git init -qb main authors; git -C authors remote add origin $PWD/origin.git")
	authors := story{&sitetest.Site{TB: t, Dir: top.Path("authors/" + folder)}}
	authors.Write("signoff.yaml", sitetest.Settings+"branch: main\n")
	authors.Write(".gitignore", "published/\n")
	authors.Write(saleMaster, saleText)
	authors.Write(saleFrench, saleInFrench)
	authors.shell("git add -A; git commit -qm site; git push -qu origin main")
	return authors
}

// cloneFor clones the authors' remote with git's options, and runs init there.
func cloneFor(t *testing.T, authors story, options string) cloned {
	dir := t.TempDir()
	authors.shell("git push -q; git clone -q " + options + ` "file://$(git remote get-url origin)" ` + dir)
	c := cloned{story{&sitetest.Site{TB: t, Dir: dir + "/" + authors.shell("git rev-parse --show-prefix")}}, authors}
	c.Must("init")
	t.Cleanup(func() { c.check(sitetest.CheckStore(c.Dir)) })
	return c
}

func adoptedClone(t *testing.T) cloned {
	t.Parallel()
	c := cloneFor(t, newAuthors(t, ""), "")
	c.Must("adopt")
	return c
}

// push commits what the authors have changed, as Luc.
func (c cloned) push() string {
	return c.authors.shell("git add -A; git commit -qm edit --author 'Luc Petit <luc@example.com>'; git push -q; git rev-parse HEAD")
}

// commit has the authors replace some text in a file.
func (c cloned) commit(name, old, replacement string) string {
	c.authors.Replace(name, old, replacement)
	return c.push()
}

func (c cloned) pull() desk.SyncReport {
	c.Helper()
	report := sitetest.JSON[desk.SyncReport](c.Site, "sync", "--pull")
	if staged := c.shell("git diff --cached --name-only; git rev-list HEAD..origin/main"); staged != "" {
		c.Fatalf("the pull has left %s", staged)
	}
	return report
}

// mergeRelease commits what is live of some files and the record, as a merged pull request does.
func (c cloned) mergeRelease(names ...string) {
	for _, name := range names {
		c.authors.Write(name, c.Read("published"+name))
	}
	c.authors.Write(".approvals/fr.jsonl", c.Read(".approvals/fr.jsonl"))
	c.push()
}

func (s story) wantChecks(page string, want ...string) {
	s.Helper()
	var got []string
	for _, check := range s.item(page).Checks {
		if check.Check == "conflict" || check.Check == "outdated" {
			got = append(got, check.Check)
		}
	}
	if !slices.Equal(got, want) {
		s.Fatalf("%s has the checks %+v, want %v\n%s", page, s.item(page).Checks, want, s.Read(page))
	}
}

func TestAPulledCommitIsASaveThatLosesNothing(t *testing.T) {
	for name, clone := range map[string]struct{ folder, options string }{
		"plain": {}, "in a folder": {folder: "web/site"}, "autocrlf": {options: "-c core.autocrlf=true"}, "shallow": {options: "--depth 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := cloneFor(t, newAuthors(t, clone.folder), clone.options)
			c.Must("adopt")
			c.commit(saleMaster, "30%", "40%")
			c.pull()
			c.Replace(saleFrench, "simples", "faciles")
			c.authors.shell("echo theme > $(git rev-parse --show-cdup)theme.css")
			commit := c.commit(saleFrench, "gratuite", "offerte")

			files, head := c.tree("content"), c.shell("git rev-parse HEAD")
			if dry := sitetest.JSON[desk.SyncReport](c.Site, "sync", "--pull", "--dry-run"); dry.Reviews != 1 || dry.Pull.Commits != 1 || len(dry.Pull.Files) != 2 {
				t.Errorf("the dry run gives %+v, %+v", dry, dry.Pull)
			}
			if !maps.Equal(files, c.tree("content")) || head != c.shell("git rev-parse HEAD") {
				t.Error("the dry run has changed the checkout")
			}
			c.pull()
			c.wantText(saleFrench, "40%", "faciles", "offerte")
			c.wantChecks(saleFrench)
			c.shell("test -f $(git rev-parse --show-cdup)theme.css")
			if text := c.Read(saleFrench); !c.inReview(saleFrench, "offerte") || strings.Contains(text, "\r") != (name == "autocrlf") || strings.Contains(c.Read("published"+saleFrench), "offerte") {
				t.Errorf("the page is %q", text)
			}
			if saves := c.events(saleFrench, "saved"); len(saves) != 2 || saves[1].Actor != "Luc Petit" || !strings.Contains(saves[1].Comment, commit) {
				t.Errorf("the history has %+v", saves)
			}

			c.commit(saleFrench, "simples", "aisés")
			c.pull()
			c.wantText(saleFrench, "40%", "aisés", "offerte")
			c.wantChecks(saleFrench, "conflict")
			if shown := c.Must("show", saleFrench); !strings.Contains(shown, "faciles") {
				t.Errorf("the review has lost the edit:\n%s", shown)
			}
			if again := c.pull(); again.Reviews+len(again.Changed) != 0 {
				t.Errorf("a second pull gives %+v", again)
			}
		})
	}
}

func TestAMergedReleaseIsNoNews(t *testing.T) {
	c := adoptedClone(t)
	c.authors.Write(bootsMaster, "Boots.\n\n![Boots](boots.png)\n")
	c.authors.Write("content/en/boots.png", "brown")
	c.commit(saleMaster, "30%", "40%")
	c.pull()
	c.Must("approve", saleFrench, bootsFrench)
	c.Replace(saleFrench, "simples", "faciles")
	c.Must("sync")
	item, text := c.item(saleFrench), c.Read(saleFrench)
	c.mergeRelease(saleFrench, bootsFrench, "/content/fr/boots.png")
	if report := c.pull(); report.Reviews+len(report.Changed) != 0 || c.item(saleFrench).ID != item.ID || c.Read(saleFrench) != text {
		t.Errorf("the pull gives %+v, and the page is:\n%s", report, c.Read(saleFrench))
	}
	c.wantStatus(bootsFrench, desk.Live)

	// The branch loses the release again.
	c.authors.shell("git reset -q --hard HEAD~; git push -qf")
	if report := c.pull(); report.Reviews+len(report.Changed) != 0 || len(report.Pull.Notes) != 1 || c.Read(saleFrench) != text {
		t.Errorf("after a rewind, the pull gives %+v", report)
	}

	// A commit on top of the release is based on that, though both come in one pull.
	c.Replace(saleFrench, "40%", "quarante %")
	c.mergeRelease(saleFrench, bootsFrench, "/content/fr/boots.png")
	c.authors.Write("content/en/boots.png", "black")
	c.commit(saleFrench, "gratuite", "offerte")
	c.pull()
	c.wantText(saleFrench, "quarante", "faciles", "offerte")
	c.wantChecks(saleFrench)
	c.Must("approve", bootsFrench)
	c.wantText("published/content/fr/boots.png", "black")
}

func TestAPushedRecordOrPublishedFileChangesNothingLive(t *testing.T) {
	c := adoptedClone(t)
	c.authors.Replace(saleFrench, "gratuite", "offerte")
	forged := strings.ReplaceAll(c.Read(".approvals/fr.jsonl"), revisionOf(saleInFrench), revisionOf(c.authors.Read(saleFrench)))
	c.authors.Write(".approvals/fr.jsonl", strings.Replace(forged, `"time":"2`, `"time":"3`, 1))
	c.authors.Write("published"+saleFrench, "Unreviewed.\n")
	c.authors.shell("git add -f published")
	c.push()
	c.pull()
	c.Must("sync")
	c.wantStatus(saleFrench, desk.InReview)
	c.wantLive(saleFrench, saleInFrench)
}

func TestPulledPagesComeMoveAndGo(t *testing.T) {
	c := adoptedClone(t)
	c.authors.Replace(saleMaster, "Sunday", "Monday")
	c.commit(saleFrench, "dimanche", "lundi")
	c.pull()
	c.wantChecks(saleFrench)
	if c.Read(saleFrench) != c.authors.Read(saleFrench) {
		t.Errorf("with its master in the same commit, the page is:\n%s", c.Read(saleFrench))
	}

	c.authors.Write(bootsMaster, "---\ntitle: Boots\n---\n\nThese boots cost 90 euros, in sizes 36 to 46.\n")
	c.push()
	c.pull()
	c.authors.Write(bootsFrench, "---\ntitle: Bottes\n---\n\nCes bottes coûtent 90 euros, du 36 au 46.\n")
	c.push()
	c.pull()
	if !c.inReview(bootsFrench, c.authors.Read(bootsFrench)) {
		t.Errorf("a translation has not replaced the machine's:\n%s", c.Read(bootsFrench))
	}

	c.Replace(saleFrench, "simples", "faciles")
	c.authors.Replace(saleFrench, "gratuite", "offerte")
	c.authors.shell("git mv content/en/sale.md content/en/offer.md; git mv content/fr/sale.md content/fr/offer.md")
	c.push()
	c.pull()
	c.wantText("content/fr/offer.md", "lundi", "faciles", "offerte")
	c.wantChecks("/content/fr/offer.md")
	c.Must("approve", "content/fr/offer.md")

	// Only the master moves, and then the copy is edited where git still has it.
	c.authors.shell("git mv content/en/offer.md content/en/deal.md")
	c.push()
	c.pull()
	c.commit("content/fr/offer.md", "Soldes", "Promotions")
	c.pull()
	c.wantText("content/fr/deal.md", "Promotions", "faciles")
	c.shell("test ! -e content/fr/offer.md; test ! -e content/fr/sale.md")

	c.Must("approve", bootsFrench)
	c.Replace(bootsFrench, "Bottes", "Bottines")
	c.authors.shell("git rm -q content/fr/boots.md")
	c.push()
	c.pull()
	if !c.item(bootsFrench).TakeDown || !strings.Contains(c.Must("history", bootsFrench, "--json"), "Bottines") {
		t.Errorf("after its deletion:\n%s", c.Must("history", bootsFrench))
	}
}

func TestAnUnreadableCommitWaitsForItsCorrection(t *testing.T) {
	c := adoptedClone(t)
	c.Replace(saleFrench, "simples", "faciles")
	c.authors.Replace(saleFrench, "gratuite", "offerte")
	c.commit(saleFrench, "title: ", "title: [")
	c.wantFailure("by Luc Petit", "sync", "--pull")
	c.wantFailure("by Luc Petit", "sync")
	c.wantStatus(saleFrench, desk.Failed)
	c.commit(saleFrench, "title: [", "title: ")
	c.pull()
	c.wantText(saleFrench, "faciles", "offerte")
	c.wantChecks(saleFrench)
}

func TestAPullBringsSettingsAndTheFilesOfInit(t *testing.T) {
	c := adoptedClone(t)
	c.shell("cp -R workflows .approvals " + c.authors.Dir)
	c.authors.Replace("signoff.yaml", "[fr1, fr2]", "[fr3]")
	c.authors.Write("signoff.yaml", c.authors.Read("signoff.yaml")+"limits: {reviews: 1}\n")
	c.authors.Replace(saleMaster, "30%", "40%")
	c.authors.Write(bootsMaster, "Boots.\n")
	c.commit(saleFrench, "gratuite", "offerte")
	c.wantFailure("past the limit", "sync", "--pull")
	c.commit(saleFrench, "simples", "faciles")
	c.Must("sync", "--pull", "--force")
	c.wantText(saleFrench, "40%", "offerte", "faciles")
	c.Must("approve", saleFrench, "--as", "fr3")
}

func TestAPullKeepsLocalWork(t *testing.T) {
	c := adoptedClone(t)
	c.Replace(saleMaster, "easy", "simple")
	c.authors.Replace(saleFrench, "gratuite", "offerte")
	c.commit(saleMaster, "30%", "40%")
	c.wantFailure("uncommitted changes here: content/en/sale.md", "sync", "--pull")
	c.wantText(saleMaster, "simple", "30%")

	c.shell("git add -A; git commit -qm local")
	c.pull()
	c.wantText(saleMaster, "simple", "40%")
	c.wantText(saleFrench, "offerte", "40%")
	c.wantChecks(saleFrench)

	c.commit(saleMaster, "easy", "quick")
	c.wantFailure("have both changed content/en/sale.md", "sync", "--pull")
	c.shell("git restore --source origin/main -- content/en/sale.md; git commit -qm theirs content/en")
	c.pull()

	c.authors.shell("git commit -q --amend -m other; git push -qf")
	c.wantFailure("git reset --soft", "sync", "--pull")
	c.shell("git reset -q --soft origin/main@{1}")
	c.Must("sync", "--pull")
	c.wantText(saleFrench, "offerte")
}

func TestAPullThatCannotStartSaysWhy(t *testing.T) {
	c := adoptedClone(t)
	c.Replace("signoff.yaml", "branch: main\n", "")
	c.Must("sync")
	for _, problem := range []struct{ make, cause, undo string }{
		{"git branch --unset-upstream", "--set-upstream-to origin/main", "git branch -qu origin/main"},
		{"git switch -qd", "on no branch", "git switch -q main"},
		{"git config remote.origin.uploadpack false", `"git fetch origin"`, "git config --unset remote.origin.uploadpack"},
		{"mv .git .was", "in no git repository", "mv .was .git"},
	} {
		c.shell(problem.make)
		c.wantFailure(problem.cause, "sync", "--pull")
		c.shell(problem.undo)
	}
	c.pull()
}

func TestAPullBesideServe(t *testing.T) {
	c := adoptedClone(t)
	d := c.watch()
	c.authors.Replace(saleMaster, "Sunday", "Monday")
	c.commit(saleFrench, "dimanche", "lundi")
	c.pull()
	c.until(d, "the review", func() bool { return c.inReview(saleFrench, "lundi") })
	c.wantChecks(saleFrench)
	if translated := c.events(saleFrench, "translated"); len(translated) > 0 {
		t.Errorf("the master was taken in without its copy: %+v", translated)
	}
}

func TestAPullUpdatesSubmodules(t *testing.T) {
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")
	authors := newAuthors(t, "")
	authors.shell(`git init -qb main ../theme; echo one > ../theme/style.css; git -C ../theme add -A; git -C ../theme commit -qm one
		git submodule -q add "$PWD/../theme" theme; git commit -qm theme`)
	c := cloneFor(t, authors, "--recurse-submodules")
	c.Must("adopt")
	authors.shell("echo two > ../theme/style.css; git -C ../theme commit -qam two; git -C theme pull -q")
	c.push()
	c.pull()
	c.wantText("theme/style.css", "two")
}
