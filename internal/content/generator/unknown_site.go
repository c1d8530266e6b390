package generator

import (
	"cmp"
	"path"
	"strings"
)

// unknownSite has what most generators do: a page is a folder of its name, under its region's.
type unknownSite struct{}

func readUnknown(*Project, *setting, *configFiles) rules { return unknownSite{} }

func (unknownSite) address(f File) (string, bool) {
	switch own := f.value("permalink", "url"); {
	case isFalse(own):
		return "", false
	case own != "" && !strings.ContainsAny(own, ":{") && !strings.HasPrefix(own, "//"): // neither another site's, nor a pattern
		return own, true
	}
	dir, name := path.Split(f.Page)
	if name == "index" || name == "_index" {
		dir, name = path.Split(path.Clean("/" + dir))
	}
	slug := f.value("slug")
	if strings.HasPrefix(slug, "/") || slug != "" && strings.Contains(f.Path, "/src/content/") { // in Astro, a slug is the whole path
		return slug + "/", true
	}
	return path.Join(f.Region, dir, cmp.Or(slug, name)) + "/", true
}
