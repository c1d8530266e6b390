package plan

import (
	"path"
	"strings"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
)

// AEM keeps a picture as a folder of its name, with the bytes in a file below it and the
// properties in its .content.xml. Both go live with a page. AEM makes the other renditions itself.

// resolveNode returns where the asset may lie that an AEM page names by its node's path.
func (pp *pagePlanner) resolveNode(node string) []assetPlace {
	name := pp.f.Settings.NodeFolder(node)
	return []assetPlace{{name + site.Original, name + site.Original}, {name, name}}
}

// findProperties pins the .content.xml of an asset whose bytes are at a path, if it has one.
func (pp *pagePlanner) findProperties(file string, found *shown) {
	dir, isOriginal := strings.CutSuffix(file, site.Original)
	name := path.Join(dir, docview.FileName)
	if !isOriginal || !pp.mayTake(assetPlace{name, name}) {
		return
	}
	f := pp.f.Assets.Read(name)
	pp.Assets, found.wants = append(pp.Assets, f), append(found.wants, name)
	if f.Hash == "" || f.Fault != nil {
		return
	}
	f, _ = pp.parsePinned(f, assetPlace{name, name})
	found.assets = append(found.assets, ledger.Asset{Path: name, Hash: f.Hash})
}
