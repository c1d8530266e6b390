package site

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnAgentStaysOutOfTheSitesSources(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"static", "shared/pictures"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"www": "static", "pictures": "shared/pictures"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip(err)
		}
	}
	for _, c := range []struct{ path, assets, overlaps string }{
		{"static", "", "static"},
		{"./Static/", "", "static"},
		{"static/live", "", "static"},
		{"www", "", "static"},
		{"www/live", "", "static"},
		{filepath.Join(root, "static"), "", "static"},
		{"static", "media", "static"},
		{"media", "/media/", "media"},
		{"media", "media/img", "media/img"},
		{"MEDIA/live", "media", "media"},
		{"shared", "pictures", "pictures"},
		{"layouts", "", "layouts"},
		{"themes/live", "", "themes"},
		{"src", "", "src"},
		{"published", "", ""},
		{"published", ".", ""},
		{"static-live", "", ""},
		{"out/static", "", ""},
		{"../data", "", ""},
	} {
		src := minimal + "agents: {a: {type: directory, path: '" + c.path + "'}}\n"
		if c.assets != "" {
			src += "assets: ['" + c.assets + "']\n"
		}
		_, err := parseIn(FollowLinks(root), "", []byte(src), nil)
		switch {
		case c.overlaps == "" && err != nil:
			t.Errorf("%+v: %v", c, err)
		case c.overlaps != "" && (err == nil || !strings.Contains(err.Error(), `overlaps "`+c.overlaps+`"`)):
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
