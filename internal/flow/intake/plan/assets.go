package plan

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// Assets are the site's files that are not pages. They are safe for concurrent use.
type Assets interface {
	// Read gives the same answer each time. A folder, a pipe or a link that may not be followed is as if it were not there.
	Read(path string) *File
	Exists(path string) bool
	// List returns a folder's entries in order, and none if it cannot be read.
	List(dir string) []fs.DirEntry
	// Refusal says why a file that no page names must stay behind, whatever its name, or is "".
	Refusal(path string) string
}

// shown is the files that a page names.
type shown struct {
	assets   []ledger.Asset
	absent   []string // where a file would be shown, and there is none
	wants    []string // every path at which a file was looked for, since one that appears there changes the page
	withheld []string // for each file that is there and may not go live, the reason
}

func (s *shown) withhold(name, refusal string) {
	if reason := fmt.Sprintf("%s will not go live with the page: %s", name[1:], refusal); !slices.Contains(s.withheld, reason) {
		s.withheld = append(s.withheld, reason)
	}
}

// findAssets finds the files of the page's head or, for other words, those that it would have if these were no news.
func (pp *pagePlanner) findAssets(p *page.Page) (shown, error) {
	return pp.findFiles(p, pp.keepsToNamedFiles())
}

// keepsToNamedFiles reports whether the page's head is to stay as an earlier release made it.
// A master that is yet to go live is not, since its bundle must wait with it.
func (pp *pagePlanner) keepsToNamedFiles() bool {
	head := pp.head()
	return head.NamedOnly && !WaitsWithBundle(*pp.p, head, pp.Was.Live)
}

// WaitsWithBundle reports whether a page is a master that is a draft, or has an appointment.
func WaitsWithBundle(p ledger.Page, head ledger.Revision, live ledger.Live) bool {
	return p.IsMaster() && (head.Draft || live.Next != nil)
}

// findFiles finds the files that go live with a page, and has the plan keep their bytes. See [ledger.Revision.NamedOnly].
func (pp *pagePlanner) findFiles(p *page.Page, namedOnly bool) (found shown, err error) {
	if pp.p.IsPlain() && ledger.IsOwnAsset(pp.p.Path) {
		return pp.findOwnFiles(p.Hash()), nil
	}
	kind := noBundle
	if !namedOnly {
		kind = pp.bundleKind()
	}
	for _, ref := range p.References() {
		if ref.Kind != page.Asset {
			continue
		}
		places := pp.resolveAddress(ref.URL, kind)
		if namedOnly {
			places = slices.DeleteFunc(places, func(at assetPlace) bool { return pp.f.Settings.Skip(at.from, false) })
		} else {
			places = append(places, pp.resolveFromURL(ref.URL, p)...)
		}
		if err := pp.findAsset(places, &found); err != nil {
			return shown{}, err
		}
	}
	if !namedOnly || !pp.f.Unupgraded {
		if err := pp.findIncludes(p, &found); err != nil {
			return shown{}, err
		}
	}
	if err := pp.findBundle(kind, &found); err != nil {
		return shown{}, err
	}
	slices.SortFunc(found.assets, ledger.CompareAssets)
	found.assets, found.wants = slices.Compact(found.assets), slices.Compact(slices.Sorted(slices.Values(found.wants)))
	found.absent = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(found.absent))), func(path string) bool {
		return slices.ContainsFunc(found.assets, func(a ledger.Asset) bool { return a.Path == path })
	})
	return found, nil
}

// findAsset takes the first of an address's places that has a file which may go live.
func (pp *pagePlanner) findAsset(places []assetPlace, found *shown) error {
	var withheld string
	for _, place := range places {
		if !pp.mayTake(place) {
			if withheld == "" && pp.isWithheld(place.from) {
				withheld = place.from
			}
			continue
		}
		f := pp.f.Assets.Read(place.from)
		pp.Assets, found.wants = append(pp.Assets, f), append(found.wants, place.from)
		if err := cmp.Or(f.Fault, pp.refuseEmptiedAsset(f, place)); err != nil {
			return err
		}
		if f.Hash != "" {
			found.assets = append(found.assets, ledger.Asset{Path: place.to, Hash: f.Hash})
			pp.findProperties(place.from, found)
			return nil
		}
		if place.from == place.to && pp.borrowFile(place.to, found) {
			return nil
		}
		found.absent = append(found.absent, place.to)
	}
	if withheld != "" {
		found.withhold(withheld, pp.f.Settings.AssetRefusal(withheld))
	}
	return nil
}

// isWithheld reports whether a file is there, is no page, and may not go live.
func (pp *pagePlanner) isWithheld(name string) bool {
	_, family := ledger.Locate(pp.f.Settings, name)
	return pp.f.Settings.AssetRefusal(name) != "" && family == "" && pp.f.Assets.Exists(name)
}

// An assetPlace is where an asset may lie, and where it then goes live.
type assetPlace struct{ from, to string }

// maxAddress is the longest address that is looked for on disk.
const maxAddress = 1024

// filePath returns the path in an address, or "" if that leads to no file of the site.
func filePath(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "" || u.Host != "" || len(address) > maxAddress || strings.ContainsAny(u.Path, "{\x00") {
		return ""
	}
	return u.Path
}

// resolveAddress returns where an address may lead, from the page's file. A copy
// that has no file of its own beside it shows the one beside its master.
func (pp *pagePlanner) resolveAddress(address string, kind bundle) []assetPlace {
	name := filePath(address)
	switch {
	case name == "":
		return nil
	case path.IsAbs(name) && pp.f.Settings.IsNodePage(pp.p.Path):
		return pp.resolveNode(name)
	case path.IsAbs(name):
		return inAssetFolders(name, append(slices.Clone(pp.f.Settings.Assets), ""))
	}
	places := pp.besidePage(name)
	// Where the generator does that by itself, an adopted copy stays as its team had it.
	shares := kind != noBundle && pp.f.Settings.Generator.Bundles.Shared && filepath.IsLocal(name)
	if shares && len(places) > 1 && !pp.p.Furnished && !pp.hasPinned(places[1].to) {
		places[1].to = places[1].from
	}
	return places
}

// resolveFromURL returns where else a relative address may lead: a browser starts
// from the page's URL, which as a rule is one folder deeper than its file.
func (pp *pagePlanner) resolveFromURL(address string, p *page.Page) (places []assetPlace) {
	name := filePath(address)
	if name == "" || path.IsAbs(name) {
		return nil
	}
	pageURL, ok := pp.f.Settings.Address(pp.p.Path, p.Properties)
	if !ok {
		return nil
	}
	place, _ := pp.f.Settings.Locate(pp.p.Path)
	if strings.HasSuffix(pageURL, "/") && !isIndexName(place) {
		places = pp.besidePage(path.Join(path.Base(pageURL), name))
	}
	return append(places, inAssetFolders(path.Join(path.Dir(pageURL+"x"), name), pp.f.Settings.Assets)...)
}

func inAssetFolders(name string, folders []string) (places []assetPlace) {
	for _, dir := range folders {
		at := path.Join("/", dir, path.Clean(name))
		places = append(places, assetPlace{at, at})
	}
	return slices.Compact(places)
}

// besidePage returns the places of a path from the page's folder, and from its master's.
func (pp *pagePlanner) besidePage(name string) []assetPlace {
	beside := path.Join(path.Dir(pp.p.Path), name)
	places := []assetPlace{{beside, beside}}
	if place, family := ledger.Locate(pp.f.Settings, pp.p.Path); family != "" && !pp.p.IsMaster() {
		master := cmp.Or(pp.f.master.Page.Path, pp.f.Settings.MasterPath(place))
		places = append(places, assetPlace{path.Join(path.Dir(master), name), beside})
	}
	return slices.Compact(places)
}

// mayTake reports whether the page may take the file at a place live. A picture
// that it or its master shows already stays, wherever it lies.
func (pp *pagePlanner) mayTake(at assetPlace) bool {
	if !pp.f.mayBeAsset(at.from) || !pp.f.mayBeAsset(at.to) {
		return false
	}
	if pp.f.Settings.AssetRefusal(at.from) == "" {
		return true
	}
	return site.IsDisplayed(at.from) && (pinnedAt(pp.head(), at.to) != "" || pinnedAt(pp.f.masterHead(), at.from) != "")
}

// mayBeAsset keeps a page from taking live another page, even one that has left the layout, a hidden file, or one of signoff's own.
func (f *family) mayBeAsset(name string) bool {
	if _, family := ledger.Locate(f.Settings, name); family != "" || name == "/" || !utf8.ValidString(name) {
		return false
	}
	if record, _ := ledger.GetFile(f.Records, name); record.Page != 0 {
		p, _ := ledger.GetPage(f.Records, record.Page)
		return p.IsAsset()
	}
	if f.Settings.Skip(name, false) {
		_, family := ledger.LocateFile(f.Settings, name)
		return family != ""
	}
	return !f.Settings.Reserved(name) && (!watcher.Litter(path.Base(name)) || f.Settings.HasNodes() && ledger.IsOwnAsset(name) && page.Supported(name))
}
