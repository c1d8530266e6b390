package links

import (
	"path"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
)

// assessParentPage has a new AEM page wait for the page above it, through which readers and packages reach it.
func (a *assessment) assessParentPage() {
	name := a.ParentPage(a.own.Path)
	parent, known := ledger.PageAt(a.tx, name)
	if name == "" || ledger.LiveAt(a.tx, name) != 0 || a.isFolderOnly(parent, name) {
		return
	}
	a.need(ledger.Need{Path: name, Above: true})
	isAwaitingSource := !known || parent.Head == 0 && !parent.Awaited && parent.Retired == ""
	if why := a.whyNotComing(parent); why != "" && !isAwaitingSource {
		a.Absent = append(a.Absent, name)
		a.find(0, desk.Block, "readers could not reach this page, since the region does not have %s above it (%s); bring that page in", site.NodePath(name), why)
	}
}

// isFolderOnly reports whether no file describes the node at name, in the region or in the master.
func (a *assessment) isFolderOnly(parent ledger.Page, name string) bool {
	_, family := ledger.Locate(a.Settings, name)
	master := ledger.GetMaster(a.tx, family)
	return parent.Head == 0 && (master.Head == 0 || master.Gone)
}

// isUntranslatedNode reports whether an AEM page links to one that its region has never had. AEM shows such
// a link as text, and a language starts with few pages, so the page neither waits nor is blocked.
func (a *assessment) isUntranslatedNode(p page.Pointer, counterpart ledger.Page) bool {
	return p.Form == page.LinkPointer && a.IsNodePage(a.own.Path) && counterpart.Head == 0
}

// isKeptByAEM reports whether an AEM page names something that the site's files need not have. A project
// seldom holds its pictures, or all of its fragments, and another site's pages are not its own.
func (s *survey) isKeptByAEM(from entry, p page.Pointer) bool {
	if path.Base(from.Path) != docview.FileName {
		return false
	}
	file := s.NodeFile(p.Path)
	return p.Form == page.AssetPointer || !s.IsNodePage(file) || s.IsFragment(file)
}
