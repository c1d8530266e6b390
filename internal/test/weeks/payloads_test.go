package weeks

import (
	"path"
)

const assetLauncher = "workflows/launchers/pictures.yaml"

// startOnSet starts a model on a folder, or on some copies and perhaps a master and a picture.
func (w *week) startOnSet() {
	paths := []string{w.someCopy(), w.someCopy()}
	for _, more := range []string{w.someCopy(), w.someMaster(), "static/hero.png", besidePage(w.someCopy())} {
		if w.chance(30) && w.site.Read(more) != "" {
			paths = append(paths, more)
		}
	}
	if w.chance(30) {
		paths = []string{path.Dir(paths[0])}
	}
	w.start(paths...)
	if w.chance(60) {
		w.approve()
	}
}

// toggleAssetLauncher has every picture's change reviewed by itself too, or ends that.
func (w *week) toggleAssetLauncher() {
	if w.site.Read(assetLauncher) != "" {
		w.remove(assetLauncher)
		w.sync()
		return
	}
	w.write(assetLauncher, "workflow: request-for-activation\non: [added, changed]\nwhere: {role: asset}\nglob: '**/*.png'\n")
	w.sync()
	w.changePicture()
}

// pagesOf returns an item as one for each of its members, at the revisions that their files have.
// A set is out of date as soon as one of those changes, so they are what a decision on it is about.
func (w *week) pagesOf(it item) []item {
	if len(it.Members) == 0 {
		return []item{it}
	}
	var pages []item
	for _, member := range it.Members {
		page := it
		page.Page, page.Members, page.set = member, nil, it.Page+" "+it.Revision
		if text := w.site.Read(page.file()); text != "" {
			page.Revision = revisionOf(text)
			pages = append(pages, page)
		}
	}
	return pages
}
