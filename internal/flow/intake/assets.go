package intake

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

const (
	// maxAddress is the longest address that is looked for on disk.
	maxAddress = 1024
)

// pins are the files that a page shows.
type pins struct {
	assets []ledger.Asset
	absent []string // where a file would be shown, and there is none
	wants  []string // every path at which a file was looked for, since one that appears there changes the page
}

// pin keeps the bytes of the files that a page shows.
func (t *turn) pin(p *page.Page) (found pins, err error) {
	for _, ref := range p.References() {
		if ref.Kind != page.Asset {
			continue
		}
		for _, place := range t.assetPlaces(ref.URL) {
			if other, _ := ledger.PageAt(t.tx, place.from); other.Path == place.from { // it is a page that has left the layout
				continue
			}
			found.wants = append(found.wants, place.from)
			f := t.asset(place.from)
			if _, known := ledger.GetFile(t.tx, place.from); !known {
				ledger.PutFile(t.tx, place.from, ledger.File{Present: f.hash != ""})
			}
			if f.fault != nil {
				return pins{}, f.fault
			}
			if err := t.refuseEmptiedAsset(f, place); err != nil {
				return pins{}, err
			}
			if f.hash == "" {
				found.absent = append(found.absent, place.to)
				continue
			}
			if !ledger.HasBytes(t.tx, f.hash) {
				ledger.PutBytes(t.tx, f.data)
			}
			found.assets = append(found.assets, ledger.Asset{Path: place.to, Hash: f.hash})
			break
		}
	}
	slices.SortFunc(found.assets, func(a, b ledger.Asset) int { return cmp.Compare(a.Path, b.Path) })
	found.assets, found.wants = slices.Compact(found.assets), slices.Compact(slices.Sorted(slices.Values(found.wants)))
	found.absent = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(found.absent))), func(path string) bool {
		return slices.ContainsFunc(found.assets, func(a ledger.Asset) bool { return a.Path == path })
	})
	return found, nil
}

// An assetPlace is where an asset may lie, and where it then goes live.
type assetPlace struct{ from, to string }

// assetPlaces returns the places of an address from which the page may take a file live.
func (t *turn) assetPlaces(address string) []assetPlace {
	return slices.DeleteFunc(t.resolveAddress(address), func(at assetPlace) bool { return !t.mayTake(at) })
}

// resolveAddress returns where an address may lead. A copy that has no file of
// its own beside it shows the one beside its master.
func (t *turn) resolveAddress(address string) (places []assetPlace) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" || len(address) > maxAddress || strings.ContainsAny(u.Path, "{\x00") {
		return nil
	}
	if path.IsAbs(u.Path) {
		for _, dir := range append(slices.Clone(t.settings.Assets), "") {
			at := path.Join("/", dir, path.Clean(u.Path))
			places = append(places, assetPlace{at, at})
		}
	} else {
		beside := path.Join(path.Dir(t.p.Path), u.Path)
		places = append(places, assetPlace{beside, beside})
		if place, ok := t.settings.Locate(t.p.Path); ok && !t.p.IsMaster() {
			master := cmp.Or(t.master.Path, t.settings.MasterPath(place))
			places = append(places, assetPlace{path.Join(path.Dir(master), u.Path), beside})
		}
	}
	return slices.Compact(places)
}

// mayBeAsset keeps a page from taking live another page, a hidden file, or one of signoff's own.
func (ps *pass) mayBeAsset(name string) bool {
	_, family := ledger.Locate(ps.settings, name)
	return family == "" && name != "/" && utf8.ValidString(name) && !ps.settings.Reserved(name) && !ps.settings.Skip(name, false) && !watcher.Litter(path.Base(name))
}

// asset returns an asset's file. A folder, a link or a pipe is as if it were not there.
func (ps *pass) asset(name string) *file {
	f := ps.assets[name]
	if f == nil {
		f = &file{path: name}
		if _, err := ps.folder.Stat(name); err == nil || errors.Is(err, fs.ErrPermission) {
			f = ps.load(name, ledger.MaxAsset)
		}
		ps.assets[name] = f
	}
	return f
}

// assetChanged reports whether the pages that want a path must look at it again.
func (ps *pass) assetChanged(name string, record ledger.File) bool {
	info, err := ps.folder.Stat(name)
	if err == nil && record.Present && watcher.StampOf(info) == record.Stamp || err != nil && !record.Present {
		return false
	}
	ps.asset(name).shared = true
	return true
}

// stampAsset records an asset that every page which wants it has now seen.
func (ps *pass) stampAsset(tx *store.Tx, name string, f *file) {
	if !f.shared {
		return
	}
	ledger.DeleteFile(tx, name)
	for range ledger.Wanting(tx, name) {
		ledger.PutFile(tx, name, ledger.File{Present: f.hash != "", Stamp: f.stamp})
		return
	}
}
