package links

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// assessDeletedIncludes names each file that the page still includes, itself or through another, and that has been
// deleted since its live revision. The page's approval takes such a file off the site.
func (a *assessment) assessDeletedIncludes(live ledger.Live) {
	includes := lists.Filter(a.own.pointers(), page.Pointer.IsInclude)
	if len(includes) == 0 {
		return
	}
	for _, name := range a.listUnpinned(live) {
		i := slices.IndexFunc(includes, func(p page.Pointer) bool { return slices.Contains(a.files(a.own.entry, p), name) })
		if _, err := os.Stat(filepath.Join(a.root, filepath.FromSlash(name))); err == nil { // it is withheld, which has its own finding
			continue
		}
		switch {
		case i >= 0 && a.isFound(includes[i]):
		case i >= 0 && a.isFatal(includes[i]):
			a.find(includes[i].Line, desk.Block, "it includes %s, which has been deleted, so the site's build would fail; bring the file back, or take the include out", includes[i].Path)
		case i >= 0:
			a.find(includes[i].Line, desk.Warn, "it includes %s, which has been deleted; bring the file back, or take the include out", includes[i].Path)
		case slices.Contains(a.rev.Absent, name) && !site.IsDisplayed(name):
			a.find(0, desk.Warn, "it needs %s, which has been deleted; bring the file back, or change what names it", name[1:])
		}
	}
}

// listUnpinned returns the paths that the page's revisions from the live one on have pinned, and this one does not.
func (a *assessment) listUnpinned(live ledger.Live) (names []string) {
	var oldest ledger.RevisionID
	if live.IsLive() {
		oldest = live.Current.Revision
	}
	for rev := a.rev; rev.Previous != 0 && rev.Previous >= oldest; {
		rev = ledger.GetRevision(a.tx, rev.Previous)
		for _, pin := range rev.Assets {
			names = append(names, pin.Path)
		}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), a.isPinned)
}

func (a *assessment) isPinned(name string) bool {
	return slices.ContainsFunc(a.rev.Assets, func(pin ledger.Asset) bool { return pin.Path == name })
}

// isFound reports whether an include leads to a pinned file, or to a page of the region, at any of its places.
func (a *assessment) isFound(p page.Pointer) bool {
	to, found := a.follow(a.View, a.own.entry, p)
	return found && to.Region == a.own.Region || slices.ContainsFunc(a.files(a.own.entry, p), a.isPinned)
}
