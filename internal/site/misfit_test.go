package site

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func settingsWithLayout(t *testing.T, sections, more string) *Settings {
	t.Helper()
	src := "language: en\nregions: {fr: {approvers: a}, de: {approvers: b}}\nlayout:\n"
	for section := range strings.SplitSeq(sections, ";") {
		master, region, _ := strings.Cut(section, " ")
		src += fmt.Sprintf("- master: %q\n  region: %q\n", master, region)
	}
	s, err := Parse([]byte(src + more))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const usualLayout = "content/en/{page}.{ext} content/{region}/{page}.{ext}"

func TestALayoutThatMissesPagesIsNamed(t *testing.T) {
	const copies, pages = " content/{region}/{page}.{ext}", "content/en/a.md content/fr/a.md"
	const aemLayout, aemPages = "content/s/en/{page}/.content.xml content/s/{region}/{page}/.content.xml", "content/s/en/.content.xml content/s/en/a/.content.xml "
	for _, c := range []struct{ layout, files, want string }{
		{usualLayout, pages, ""},
		{usualLayout, "", ""},
		{usualLayout, "README.md docs/setup.md layouts/a.html", ""},
		{usualLayout, "content/en/a.md public/fr/a.md", ""},
		{usualLayout, "content/fr/a.md", ""},
		{"{page}.md {region}/{page}.md", "README.md _config.yml _layouts/a.html", ""},
		{usualLayout + ";blog/en/{page}.md blog/{region}/{page}.md", pages, ""},
		{"content/eng/{page}.{ext}" + copies, pages, ":4: the master's folder content/eng does not exist, and the nearest is content/en;"},
		{"contnet/en/{page}.{ext}" + copies, pages, "nearest is content/en;"},
		{"Content/EN/{page}.{ext}" + copies, pages, "nearest is content/en;"},
		{"pages/en/{page}.{ext}" + copies, pages, "nearest is content/en;"},
		{"en/{page}.{ext}" + copies, pages, "nearest is content/en;"},
		{"content/en/pages/{page}.{ext}" + copies, pages, "nearest is content/en;"},
		{"content/{page}.{ext}" + copies, pages, "such as content/en/a.md"},
		{"content/en/{page}.mdx" + copies, pages, ":4: no master fits the layout, although the folder content/en has pages such as content/en/a.md"},
		{"content/en/{page}.MD" + copies, pages, "such as content/en/a.md"},
		{usualLayout + ";blgo/{page}.md i18n/{region}/{page}.md", pages + " blog/b.md", ":6: the master's folder blgo does not exist, and the nearest is blog;"},
		{"content/en/{page}.{ext} contnet/{region}/{page}.{ext}", pages, ":5: the layout looks for the copies of fr at contnet/fr/{page}.{ext}, but they are in content/fr"},
		{"content/en/{page}.{ext} content/{region}/{page}.html", pages, "as content/fr/a.md is"},
		{aemLayout, aemPages + "conf/s/settings/approvers/fr/.content.xml content/_cq_tags/s/de/.content.xml", ""},
		{aemLayout, aemPages + "content/other/fr/a/.content.xml content/dam/s/fr/a/.content.xml content/s/en/a/de/.content.xml", ""},
		{aemLayout, aemPages + "content/s/masters/fr/a/.content.xml", "as content/s/masters/fr/a/.content.xml is"},
		{"content/{page}.md content/{page}_{region}.md", "content/a.md content/a.fr.md", "as content/a.fr.md is"},
	} {
		files := fstest.MapFS{}
		for name := range strings.FieldsSeq(c.files) {
			files[name] = &fstest.MapFile{}
		}
		err := settingsWithLayout(t, c.layout, "").CheckLayout(files)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s: got %v, want %q", c.layout, c.files, err, c.want)
		}
	}
}

func TestWhichFilesMayBeAssets(t *testing.T) {
	for _, c := range []struct{ layout, more, allowed, refused string }{
		{usualLayout, "", "/content/en/a.png /content/fr/a.zip /static/app.js /content/dam/x.png /content/dam/a.docx",
			"/state-backup.db /logo.png /src/a.png /content/build.sh /content/site.zip /static/state.db /content/en/.env /published/a.png /signoff.yaml"},
		{usualLayout, "assets: [., js]", "/logo.PNG /img/a.svg /js/app.js", "/backup /site.zip /deploy.sh /id_rsa /package.json /app.js"},
		{"{page}.md {region}/{page}.md", "", "/logo.png /assets/a.css /fr/a.jpg", "/state-backup.db /fr/site.zip /server.key /gulpfile.js /_config.yml /Gemfile /offers.xlsx"},
	} {
		s := settingsWithLayout(t, c.layout, c.more)
		for name := range strings.FieldsSeq(c.allowed) {
			if why := s.AssetRefusal(name); why != "" {
				t.Errorf("%s: %s is refused: %s", c.layout, name, why)
			}
		}
		for name := range strings.FieldsSeq(c.refused) {
			if s.AssetRefusal(name) == "" {
				t.Errorf("%s: %s is allowed", c.layout, name)
			}
		}
	}
}
