package site_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/site"
)

func TestEveryPathHasAnOwnerOrAReason(t *testing.T) {
	// Each path is the master's, a region's, in a foreign language, content that is "withheld", or the "project"'s.
	for layout, paths := range map[string]map[string]string{
		`{master: "content/en/{page}.{ext}", region: "content/{region}/{page}.{ext}"}`: {
			"master":   "content/en/a.md content/en/b/featured.JPG content/en/LICENSE content/en/_x.md content/en/.pages content/en/build/a.js content/en/de/a.png",
			"fr":       "content/fr/a.md content/fr/feed.rss content/fr/NOTES content/fr/_x.md content/fr/b/.nav.yml",
			"foreign":  "content/de/a.md content/pt-BR/img/a.png",
			"withheld": "content/en/a.PEM content/fr/.env.local content/en/id_ed25519 content/en/a.sql.gz content/en/a.md~ content/en/.a.md.swp content/en/.DS_Store content/en/notes/a.md content/en/secrets.txt",
			"project":  "content/dam/a.png content/en/.vitepress/config.ts content/en/node_modules/a/a.js content/de/node_modules/a.js content/en/_site/a.html static/a.png signoff.yaml published/content/en/a.md",
		},
		`{master: "content/{page}.en.{ext}", region: "content/{page}.{region}.{ext}"}`: {
			"master":  "content/a.en.md content/b/featured.jpg content/shared.md content/jquery.min.js",
			"fr":      "content/a.fr.md content/b/shot.fr.png",
			"foreign": "content/a.de.md content/b/shot.de.png",
		},
		`{master: "docs/{page}.md", region: "i18n/{region}/current/{page}.md"}`: {
			"master":  "docs/_category_.json docs/Box.jsx docs/a.html",
			"fr":      "i18n/fr/current/img/a.png i18n/fr/current/_category_.json",
			"foreign": "i18n/de/current/a.md",
			"project": "i18n/fr/code.json src/Box.jsx",
		},
		`{master: "{page}.{ext}", region: "{region}/{page}.{ext}"}`: {
			"master":   "a.md img/a.png guide.adoc",
			"fr":       "fr/a.md fr/app.js fr/_x.md",
			"foreign":  "de/a.md",
			"withheld": "state.db .env",
			"project":  "Gemfile deploy.sh backup.zip notes.txt _x.md _includes/a.png public/a.png vendor/a.png .git/a.png .signoff/a.png workflows/a.png memory/a.png",
		},
		`[{master: "docs/{page}.{ext}", region: "docs/{region}/{page}.{ext}"}, {master: config/en.toml, region: "config/{region}.toml"}]`: {
			"master":  "config/en.toml docs/img/a.png",
			"fr":      "config/fr.toml docs/fr/img/a.png",
			"foreign": "docs/de/img/a.png",
			"project": "config/params.toml",
		},
	} {
		s, err := site.Parse([]byte("language: en\nregions: {fr: {}}\nignore: [\"_*\"]\nprivate: [notes/]\nlayout: " + layout))
		if err != nil {
			t.Fatal(err)
		}
		for want, names := range paths {
			for name := range strings.FieldsSeq(names) {
				c := s.Classify("/" + name)
				got := cmp.Or(c.Region, "master")
				switch {
				case !c.Content && c.Refusal != "":
					got = "project"
				case c.Refusal != "":
					got = "withheld"
				case c.Foreign:
					got = "foreign"
				}
				if got != want || s.IsContent("/"+name) != (want != "project") {
					t.Errorf("%s: %s is %s, want %s (%+v)", layout, name, got, want, c)
				}
			}
		}
	}
}
