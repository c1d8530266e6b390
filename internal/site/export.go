package site

import (
	"path"
	"slices"
)

// ExportRefusal says why a folder in the site, given by its site path, cannot hold an export, or is "".
// What is written there would be taken for pages, or built as part of the site.
func (s *Settings) ExportRefusal(dir string) string {
	for _, own := range s.own {
		if foldersOverlap(dir, own.path) {
			return "it overlaps " + own.path[1:] + ", which signoff uses"
		}
	}
	for _, content := range s.Dirs() {
		if content == "/" && !s.Skip(dir, true) {
			return "the pages are at the site's root, so its files would be taken for pages"
		}
		if content != "/" && foldersOverlap(dir, content) {
			return "it overlaps the content in " + content[1:]
		}
	}
	for _, source := range slices.Concat(s.Assets, sourceFolders) {
		if source != "." && foldersOverlap(dir, path.Join("/", source)) {
			return "it overlaps the site's sources in " + source
		}
	}
	return ""
}
