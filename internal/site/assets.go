package site

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// AssetRefusal says why the file at a site path may not go live with a page,
// with the remedy, or is "". A folder of pages or assets may hold any kind of
// file. A folder that also holds other things, as the site's root does, gives
// only the kinds that cannot be a backup, a package, a key or a program.
func (s *Settings) AssetRefusal(name string) string {
	asset, _, _ := strings.Cut(strings.TrimSuffix(name, nodeSuffix), "/"+PartsFolder+"/")
	if s.HasNodes() && IsAssetURL(asset) && !s.Skip(name, false) { // the files of an AEM asset are judged by its name
		name = asset
	}
	ext := strings.ToLower(path.Ext(name))
	switch {
	case s.Reserved(name):
		return "it is one of signoff's own files; remove the reference"
	case s.Skip(name, false) && s.Classify(name).Refusal != "":
		return "it is hidden or ignored; rename it, or change ignore in " + File
	case IsPrivate(name):
		return "it may be a backup or a key; remove the reference"
	}
	folders := s.Dirs()
	for _, dir := range s.Assets {
		folders = append(folders, path.Join("/", dir))
	}
	if slices.ContainsFunc(folders, func(dir string) bool { return dir != "/" && within(name, dir) }) {
		return ""
	}
	// content/dam lies beside content/en and content/fr.
	besidePages := slices.ContainsFunc(s.Dirs(), func(dir string) bool { return dir != "/" && within(name, topFolder(dir)) })
	atRoot := slices.Contains(folders, "/")
	if IsDisplayed(name) && (atRoot || besidePages) || besidePages && slices.Contains(downloads, ext) {
		return ""
	}
	cause := "it is outside the folders of the pages and assets"
	if atRoot || besidePages {
		cause = "a file of its kind needs a folder that is only for pages or assets"
	}
	remedy := "move it into a folder that assets in " + File + " names"
	if i := slices.IndexFunc(s.Assets, func(dir string) bool { return dir != "." }); i >= 0 {
		remedy = fmt.Sprintf("move it into %s, or another folder that assets in %s names", s.Assets[i], File)
	}
	return cause + "; " + remedy
}

func topFolder(dir string) string {
	top, _, _ := strings.Cut(dir[1:], "/")
	return "/" + top
}
