package setup

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/site"
)

func TestWhichLaunchersAreForAssets(t *testing.T) {
	settings, err := site.Parse([]byte("language: en\nlayout: {master: 'content/en/{page}.{ext}', region: 'content/{region}/{page}.{ext}'}\nregions: {fr: {approvers: anne}}\n"))
	if err != nil {
		t.Fatal(err)
	}
	const flat, vault, own = "/content/dam/a.png", "/content/dam/a.png" + site.Original, "/content/en/a.png"
	yaml := func(rest string) string { return "workflow: w\non: [added]\n" + rest }
	xml := func(rest string) string {
		return `<jcr:root xmlns:jcr="j" jcr:primaryType="cq:WorkflowLauncher" eventType="1" workflow="/var/workflow/models/w" ` + rest + "/>"
	}
	for _, c := range []struct {
		launcher, file string
		fires          bool
		dir            string
	}{
		{yaml(""), own, false, ""},
		{yaml("where: {role: master}"), own, false, ""},
		{yaml("glob: /content/**"), flat, false, ""},
		{yaml("glob: /content/en/**"), own, false, ""},
		{yaml("glob: /content/it/**"), "/content/it/a.png", false, ""},
		{yaml("glob: '**/*.json'"), "/content/en/a.json", false, ""},
		{yaml("glob: /content/dam/**"), flat, true, "/content/dam"},
		{yaml("glob: /content/dam/**"), vault, true, "/content/dam"},
		{yaml("glob: /content/dam/**\nexclude: '**/*.png'"), vault, false, "/content/dam"},
		{yaml("glob: /content/dam/**\nenabled: false"), flat, false, ""},
		{yaml("glob: /media/*.png"), "/media/a.png", true, "/media"},
		{yaml("glob: '/content/**/*.{png,jpg}'"), own, true, "/content"},
		{yaml("where: {role: asset}"), own, true, "/content/dam"},
		{xml(`glob="/content(/.*)/jcr:content"`), own, false, ""},
		{xml(`glob="/content/dam" nodetype="cq:Page"`), flat, false, "/content/dam"},
		{xml(`glob="/content/dam" nodetype="dam:Asset"`), vault, true, "/content/dam"},
		{xml(`glob="/content/dam(/.*)/jcr:content/metadata" nodetype="nt:unstructured"`), vault, true, "/content/dam"},
		{xml(`glob="/content/dam(/((?!/subassets).)*/)renditions/original" nodetype="nt:file"`), flat, true, "/content/dam"},
		{xml(`glob="/content/dam(/((?!/subassets).)*/)renditions/original" nodetype="nt:file"`), "/content/dam/a/subassets/b.png", false, "/content/dam"},
	} {
		name := "l.yaml"
		if c.launcher[0] == '<' {
			name = "l.xml"
		}
		l, err := ParseLauncher(name, []byte(c.launcher))
		if err != nil {
			t.Fatal(err)
		}
		s := &Setup{Settings: settings, Launchers: []Launcher{l}}
		if fires, dir := len(s.AssetLaunchers(c.file, "")) > 0, strings.Join(s.AssetDirs(), " "); fires != c.fires || dir != c.dir {
			t.Errorf("%q on %s: fires %t, and watches %q", c.launcher, c.file, fires, dir)
		}
	}
}
