package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func TestAnExportHasTheRepositorysFilesAndDates(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "hugo")
	top := bareStory(t)
	s := story{&sitetest.Site{TB: t, Dir: top.Path("repo/www")}}
	top.Write("theme/layouts/_default/single.html", `{{ .Lastmod.Format "2006-01-02" }} {{ .Content }}`)
	top.Write("repo/README.md", "Beside the site.\n")
	top.Write("repo/.gitignore", "secret.txt\npublished/\n")
	s.Write("hugo.toml", "enableGitInfo = true\ntheme = 'plain'\n"+hugoSettings)
	s.Write("signoff.yaml", sitetest.Settings+"publish_master: true\n")
	s.Write(saleMaster, "---\ntitle: Sale\n---\n\nSave 30% now.\n")
	s.Write(saleFrench, "---\ntitle: Soldes\n---\n\nÉconomisez 30% maintenant.\n")
	top.shell(`cd theme; git init -q; git add -A; git commit -qm theme; cd ../repo; git init -qb main
		git -c protocol.file.allow=always submodule add -q ../theme www/themes/plain
		git add -A; git commit -qm site --date 2020-02-03T12:00:00Z; git remote add origin https://token@example.com/site.git`)
	s.Must("init")
	s.Must("adopt")
	s.Write("secret.txt", "ignored")
	s.Write("static/new.css", "untracked")
	s.Replace(saleFrench, "30%", "99%")
	s.watch()

	s.Must("export", top.Path("out"))
	top.shell("hugo --quiet --source out/www")
	top.wantText("out/www/public/fr/sale/index.html", "2020-02-03", "Économisez 30%")
	top.wantText("out/README.md", "Beside")
	top.wantText("out/www/public/new.css", "untracked")
	if _, err := os.Stat(top.Path("out/www/secret.txt")); err == nil || strings.Contains(top.Read("out/.git/config"), "token") {
		t.Error("the export has an ignored file, or the remote's token")
	}

	const state = "git for-each-ref; git status --porcelain -uno; git fsck --no-dangling"
	before := s.shell(state)
	top.shell("cd out; git add -A; git commit -qm mine; git branch -m other; git gc -q --prune=now; ! git push -q origin HEAD 2>/dev/null")
	if after := s.shell(state); after != before {
		t.Errorf("git in the export changed the repository from\n%s\nto\n%s", before, after)
	}
	s.Must("export", top.Path("out"))
	if top.shell("git -C out rev-parse HEAD") != s.shell("git rev-parse HEAD") {
		t.Error("the second export is not at the repository's commit")
	}
}
