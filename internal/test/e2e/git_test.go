package e2e

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/testenv"
)

// saleInGit has a branch, other, that changes the master in conflict with main and deletes a copy.
func saleInGit(t *testing.T) story {
	s := saleInReview(t, "branch: main\n")
	s.shell(`git init -qb main; git add -A; git commit -qm first
		git switch -qc other; echo 'Save 50% today.' > content/en/sale.md; git rm -q content/de/sale.md; git commit -qam other
		git switch -q main; echo '
Ends soon.' >> content/en/sale.md; git commit -qam second`)
	s.Must("sync")
	s.shell("git commit -qam copies")
	return s
}

func TestGitElsewhereHoldsAndComingBackStartsNothing(t *testing.T) {
	t.Parallel()
	s := saleInGit(t)
	d, started := s.watch(), len(s.instances())
	for _, c := range []struct{ leave, cause, back string }{
		{"git switch -q other", "on the branch other", "git switch -q main"},
		{"git switch -qd other", "on no branch", "git switch -q main"},
		{"! git merge other", "in a merge", "git merge --abort"},
		{"! git rebase other", "in a rebase", "git rebase --abort"},
	} {
		s.shell(c.leave)
		s.untilProblem(d, c.cause)
		s.wantFailure(c.cause, "sync")
		s.wantFailure(c.cause, "rollout")
		s.shell(c.back)
		s.untilProblem(d, "")
		if len(s.instances()) != started || s.shell("git status --porcelain") != "" {
			t.Fatalf("after %s:\n%s\n%s", c.back, s.Must("history"), s.shell("git status --porcelain"))
		}
	}
	approved := s.Read(saleFrench)
	s.shell("git switch -q other")
	s.Must("approve", saleFrench)
	s.wantLive(saleFrench, approved)
}

func TestGitNamesTheAuthorAndConflictMarkersFail(t *testing.T) {
	t.Parallel()
	s := saleInGit(t)
	s.Write("content/en/boots.md", "Boots.\n")
	commit := s.shell("git add -A; git commit -qm boots; git rev-parse HEAD")
	s.Must("sync")
	if saves := s.events("/content/en/boots.md", "saved"); len(saves) != 1 || saves[0].Actor != "maya" || !strings.Contains(saves[0].Comment, commit) {
		t.Errorf("the history has %+v", saves)
	}
	s.Must("reject", "/content/fr/boots.md", "--reason", "too short")
	if notices := s.Must("notices", "--as", "maya"); !strings.Contains(notices, "too short") {
		t.Errorf("the committer's notices:\n%s", notices)
	}
	s.shell("git add -A; git commit -qm copies; git merge other || git commit -qam unresolved")
	s.wantFailure("content/en/sale.md:1: ", "sync")
	s.wantStatus(saleFrench, desk.Failed)
}

const hugoSettings = `baseURL = "https://example.com/"
defaultContentLanguage = "en"
[languages.en]
contentDir = "content/en"
[languages.fr]
contentDir = "content/fr"
[languages.de]
contentDir = "content/de"
`

// The manual's very commands are run, with a repository on disk in place of its server.
func TestTheManualLeadsToAMergedPullRequest(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "hugo")
	step := func(first string) string { return manualBlock(t, "docs/setup.md", first) }
	makeClone, agent, adopt, pullAndApprove := step("git clone"), step("agents:"), step("signoff adopt"), step("signoff sync --pull")
	merge, check, build := step("git pull"), step("signoff verify --tree"), step("signoff export")

	r := repository{top: bareStory(t)}
	r.author, r.clone = r.siteIn("author"), r.siteIn("signoff-site")
	r.author.Write("hugo.toml", "enableGitInfo = true\n"+hugoSettings)
	r.author.Write("layouts/_default/single.html", `{{ .Lastmod.Format "2006-01-02" }} {{ .Content }}`)
	r.author.Write("layouts/_default/list.html", "{{ range .Site.RegularPages }}{{ .Content }}{{ end }}")
	for page, text := range map[string]string{saleMaster: "Save 30% now.", saleFrench: "Économisez 30% maintenant.", saleGerman: "Jetzt 30% sparen."} {
		r.author.Write(page, "---\ntitle: Sale\n---\n\n"+text+"\n")
	}
	r.top.shell(`git init -q --bare -b main origin.git; cd author; git init -qb main; git add -A; git commit -qm site --date 2020-02-03T12:00:00Z
		git remote add origin ../origin.git; git push -qu origin main`)
	const asOps = "export SIGNOFF_USER=ops\n" // TestMain has put signoff on the path
	r.top.shell(asOps + strings.Replace(makeClone, "git@git.example.com:team/site.git", "origin.git", 1))
	r.clone.Replace("signoff.yaml", "admins: [", "admins: [ops, ")
	r.clone.Write("signoff.yaml", r.clone.Read("signoff.yaml")+"translator: pseudo\n"+agent)
	r.clone.shell(asOps + adopt)

	r.author.Replace(saleMaster, "30%", "45%")
	r.author.Write(bootsMaster, "---\ntitle: Boots\n---\n\nBoots at 45% off.\n")
	r.push()
	r.clone.shell(asOps + pullAndApprove)
	r.clone.Must("reject", saleGerman, "--reason", "too much")
	r.checkOut("translations").shell(check)
	r.clone.shell(asOps + build)
	r.author.shell(merge + "hugo --quiet")
	r.checkOut("main").shell(check)
	for _, public := range []string{"preview/public", "author/public"} {
		built := map[string]string{}
		for name, content := range r.top.tree(public) {
			folder, _, _ := strings.Cut(name, "/")
			built[folder] += content
		}
		if !strings.Contains(built["boots"], "45%") || !strings.Contains(built["fr"], "45%") || strings.Contains(built["fr"], "boots") ||
			!strings.Contains(built["de"], "2020-02-03 <p>Jetzt 30%") || strings.Contains(built["de"], "45%") {
			t.Errorf("%s has %q", public, built)
		}
	}
	if history := r.origin("log --all -p -- content/de content/fr/boots.md"); strings.Contains(history, "45%") {
		t.Errorf("unreviewed text was pushed:\n%s", history)
	}

	r.author.shell("rm -r public; sed -i.bak s/45%/99%/ content/fr/sale.md; git commit -qam 'Even better'; git push -q")
	r.checkOut("main").shell("! " + check)
	r.clone.shell(asOps + "signoff sync --pull\n" + build)
	r.clone.wantStatus(saleFrench, desk.InReview)
	r.top.wantText("preview/public/fr/sale/index.html", "45%")
}

func TestAShallowCloneBlamesNobody(t *testing.T) {
	t.Parallel()
	s := saleInGit(t)
	s.Write("content/en/boots.md", "Boots.\n")
	s.shell(`git add -A; git commit -qm boots --author 'Lead <lead@example.com>'; git commit -q --allow-empty -m other
		git clone -q --bare --depth 1 "file://$PWD" .shallow; rm -rf .git; mv .shallow .git; git config core.bare false; git reset -q`)
	s.Write("content/en/hats.md", "Hats.\n")
	s.shell("git add -A; git commit -qm hats")
	s.Must("sync")
	s.Must("reject", "/content/fr/boots.md", "--reason", "about boots", "--as", "fr1")
	s.Must("reject", "/content/fr/hats.md", "--reason", "about hats", "--as", "fr1")
	if maya, admins := s.Must("notices", "--as", "maya"), s.Must("notices"); strings.Contains(maya, "about boots") || !strings.Contains(maya, "about hats") || !strings.Contains(admins, "about boots") {
		t.Errorf("maya was told:\n%sand the admins:\n%s", maya, admins)
	}
}

func TestGitsRefusalOfACheckoutIsShown(t *testing.T) {
	t.Parallel()
	s := saleInGit(t)
	for _, name := range []string{"boots", "hats"} {
		s.Write("content/en/"+name+".md", "Warm "+name+".\n")
		cmd := s.Command("sync")
		cmd.Env = append(cmd.Env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C")
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "dubious ownership") || !strings.Contains(string(out), "safe.directory") {
			t.Errorf("sync: %v:\n%s", err, out)
		}
	}
	if notices := s.Must("notices"); strings.Count(notices, "dubious ownership") != 1 {
		t.Errorf("the admins were told:\n%s", notices)
	}
}
