package plan

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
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
	// Read gives the same answer each time. A folder, a link or a pipe is as if it were not there.
	Read(path string) *File
	Exists(path string) bool
}

// shown is the files that a page names.
type shown struct {
	assets   []ledger.Asset
	absent   []string // where a file would be shown, and there is none
	wants    []string // every path at which a file was looked for, since one that appears there changes the page
	withheld []string // for each file that is there and may not go live, the reason
}

// findAssets finds the files that a page names, and has the plan keep their bytes.
func (pp *pagePlanner) findAssets(p *page.Page) (found shown, err error) {
	for _, ref := range p.References() {
		if ref.Kind == page.Asset {
			if err := pp.findAsset(pp.resolveAddress(ref.URL), &found); err != nil {
				return shown{}, err
			}
		}
	}
	slices.SortFunc(found.assets, func(a, b ledger.Asset) int { return cmp.Compare(a.Path, b.Path) })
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
			withheld = cmp.Or(withheld, pp.whyWithheld(place.from))
			continue
		}
		f := pp.f.Assets.Read(place.from)
		pp.Assets, found.wants = append(pp.Assets, f), append(found.wants, place.from)
		if err := cmp.Or(f.Fault, pp.refuseEmptiedAsset(f, place)); err != nil {
			return err
		}
		if f.Hash != "" {
			found.assets = append(found.assets, ledger.Asset{Path: place.to, Hash: f.Hash})
			return nil
		}
		found.absent = append(found.absent, place.to)
	}
	if withheld != "" && !slices.Contains(found.withheld, withheld) {
		found.withheld = append(found.withheld, withheld)
	}
	return nil
}

// whyWithheld is "" unless a file is there, is no page, and may not go live.
func (pp *pagePlanner) whyWithheld(name string) string {
	_, family := ledger.Locate(pp.f.Settings, name)
	refusal := pp.f.Settings.AssetRefusal(name)
	if refusal == "" || family != "" || !pp.f.Assets.Exists(name) {
		return ""
	}
	return fmt.Sprintf("%s will not go live with the page: %s", name[1:], refusal)
}

// An assetPlace is where an asset may lie, and where it then goes live.
type assetPlace struct{ from, to string }

// maxAddress is the longest address that is looked for on disk.
const maxAddress = 1024

// resolveAddress returns where an address may lead. A copy that has no file of
// its own beside it shows the one beside its master.
func (pp *pagePlanner) resolveAddress(address string) (places []assetPlace) {
	settings := pp.f.Settings
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" || len(address) > maxAddress || strings.ContainsAny(u.Path, "{\x00") {
		return nil
	}
	if path.IsAbs(u.Path) {
		for _, dir := range append(slices.Clone(settings.Assets), "") {
			at := path.Join("/", dir, path.Clean(u.Path))
			places = append(places, assetPlace{at, at})
		}
		return slices.Compact(places)
	}
	beside := path.Join(path.Dir(pp.p.Path), u.Path)
	places = append(places, assetPlace{beside, beside})
	if place, ok := settings.Locate(pp.p.Path); ok && !pp.p.IsMaster() {
		master := cmp.Or(pp.f.master.Page.Path, settings.MasterPath(place))
		places = append(places, assetPlace{path.Join(path.Dir(master), u.Path), beside})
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
	record, _ := ledger.GetFile(f.Records, name)
	return record.Page == 0 && !f.Settings.Reserved(name) && !f.Settings.Skip(name, false) && !watcher.Litter(path.Base(name))
}
