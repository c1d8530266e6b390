package e2e

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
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

func TestTheRecipeBuildsNothingUnapproved(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "hugo")
	manual, err := os.ReadFile("../../../docs/existing-sites.md")
	if err != nil {
		t.Fatal(err)
	}
	top := bareStory(t)
	top.Write("recipe.sh", regexp.MustCompile("(?s)#!/bin/sh\n[^`]*").FindString(string(manual)))
	top.shell("git init -q --bare -b main origin.git; git init -qb main author")
	author := story{&sitetest.Site{TB: t, Dir: top.Path("author")}}
	author.Write("hugo.toml", hugoSettings)
	author.Write(".gitignore", "published/\npublic/\n")
	author.Write("layouts/_default/single.html", "{{ .Content }}")
	author.Write("layouts/_default/list.html", "{{ range .Site.RegularPages }}{{ .Content }}{{ end }}")
	for page, text := range map[string]string{saleMaster: "Save 30% now.", saleFrench: "Économisez 30% maintenant.", saleGerman: "Jetzt 30% sparen."} {
		author.Write(page, "---\ntitle: Sale\n---\n\n"+text+"\n")
	}
	author.shell("git add -A; git commit -qm site; git remote add origin ../origin.git; git push -qu origin main; git clone -q ../origin.git ../clone")

	clone := story{&sitetest.Site{TB: t, Dir: top.Path("clone")}}
	clone.Must("init")
	clone.Replace("signoff.yaml", "admins: [", "admins: [ops, ")
	clone.Write("signoff.yaml", clone.Read("signoff.yaml")+"translator: pseudo\n")
	clone.Must("adopt")
	clone.shell("git add -A; git commit -qm signoff")
	// build runs the recipe, and returns all that was built for each language.
	build := func() map[string]string {
		clone.shell("sh ../recipe.sh") // TestMain has put signoff on the path
		built := map[string]string{}
		for name, content := range clone.tree("public") {
			folder, _, _ := strings.Cut(name, "/")
			built[folder] += content
		}
		return built
	}
	build()

	author.shell("git pull -q")
	author.Replace(saleMaster, "30%", "45%")
	author.Write("content/en/boots.md", "---\ntitle: Boots\n---\n\nBoots at 45% off.\n")
	author.shell("git add -A; git commit -qm 'A better sale'; git push -q")
	built := build()
	if !strings.Contains(built["sale"], "45%") || !strings.Contains(built["fr"], "Économisez 30%") || strings.Contains(built["fr"]+built["de"], "45%") {
		t.Fatalf("before any approval: %q", built)
	}

	clone.Must("approve", saleFrench)
	clone.Must("reject", saleGerman, "--reason", "too much")
	author.shell("git pull -q")
	author.Replace(saleFrench, "45%", "99%") // the copies have reached the author
	author.shell("git commit -qam 'Even better'; git push -q")
	built = build()
	if !strings.Contains(built["fr"], "45%") || strings.Contains(built["fr"], "99%") || !strings.Contains(built["de"], "Jetzt 30%") || strings.Contains(built["de"], "45%") {
		t.Errorf("with one page approved: %q", built)
	}
	if _, err := fs.Stat(os.DirFS(clone.Path("public")), "fr/boots"); err == nil {
		t.Error("a page that nobody approved was built")
	}
}
