package publish

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/packages"
	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A parcel is what a delivery's package holds. AEM installs a page as one
// piece, so with any of a page's files go all the others that the agent has.
type parcel struct {
	*delivery
	mount   vault.Mount
	sources *disk.Folder // the working files, which give only the types of ancestors

	files   map[string]storedFile
	removed []string
	former  map[string]storedFile // what the agent had at each removed path
}

type storedFile struct {
	hash disk.Hash
	size int64
}

func (p *parcel) plan(tx *store.Tx) {
	p.files, p.former = map[string]storedFile{}, map[string]storedFile{}
	stored := func(hash disk.Hash) storedFile { return storedFile{hash, ledger.SizeOf(tx, hash)} }
	for _, c := range p.removals {
		p.former[c.Path] = stored(p.placedHash(tx, c.Path))
	}
	for _, c := range slices.Concat(p.assets, p.puts) {
		p.files[c.Path] = stored(c.Hash())
		delete(p.former, c.Path)
	}
	add := func(path string) {
		if _, leaves := p.former[path]; !leaves && p.files[path].hash == "" {
			if hash := p.placedHash(tx, path); hash != "" {
				p.files[path] = stored(hash)
			}
		}
	}
	for _, c := range p.changes() {
		if owner := vault.Owner(c.Path); owner != "" {
			add(owner)
		}
	}
	for _, path := range slices.Collect(maps.Keys(p.files)) {
		if p.mount.Holds(path) {
			for _, part := range placedBelow(tx, p.agent.Name, vault.PartsFolder(path)) {
				add(part)
			}
		}
	}
	maps.DeleteFunc(p.files, func(path string, _ storedFile) bool { return p.lacksOwner(path) })
	for _, path := range slices.Sorted(maps.Keys(p.former)) {
		if !p.lacksOwner(path) && p.mayRemove(tx, path) {
			p.removed = append(p.removed, path)
		}
	}
}

// placedHash returns what the agent had at a path before this delivery, or "".
func (p *parcel) placedHash(tx *store.Tx, path string) disk.Hash {
	page, _ := ledger.PageAt(tx, path)
	for _, id := range []ledger.PageID{ledger.LiveAt(tx, path), page.ID} {
		if at := ledger.GetLive(tx, id).Placements[p.agent.Name]; at.Path == path && !ledger.IsOwnAsset(path) {
			return at.Hash
		}
	}
	asset, _ := placedAssets.Get(tx, assetKey(p.agent.Name, path))
	return asset.Hash
}

// placedBelow returns the files that an agent has in a folder and below it, and that are no pages.
func placedBelow(tx *store.Tx, agent, dir string) (paths []string) {
	prefix := store.Name(agent)
	for key := range store.Bucket(placedAssets).Scan(tx, append(slices.Clip(prefix), dir+"/"...)) {
		path, _ := key[len(prefix):].CutName()
		paths = append(paths, path)
	}
	return paths
}

func isInDAM(path string) bool { return strings.HasPrefix(site.NodePath(path), "/content/dam/") }

// lacksOwner reports whether a path is part of a page that is not live, or of anything that comes down. Alone, it would make an empty page.
func (p *parcel) lacksOwner(path string) bool {
	owner := vault.Owner(path)
	_, leaves := p.former[owner]
	return owner != "" && p.files[owner].hash == "" && (leaves || !isInDAM(path))
}

// mayRemove reports whether AEM is to delete a file. It keeps a picture, fragment or template that
// this agent's pages have merely stopped using, since pages that signoff does not deliver may use it.
func (p *parcel) mayRemove(tx *store.Tx, path string) bool {
	if _, err := p.sources.Stat(path); errors.Is(err, disk.ErrNotPlain) { // a folder has its name now, and the filter would take that too
		return false
	}
	page, _ := ledger.PageAt(tx, path)
	release, ordered := ledger.GetLive(tx, page.ID).ReleaseFor(p.agent.Name)
	return !p.mount.Holds(path) || ordered && (release.Revision == 0 || release.Path != path) || vault.Owner(path) != "" && !isInDAM(path) ||
		slices.ContainsFunc(p.orders, func(o batchOrder) bool { return o.path == path }) ||
		slices.ContainsFunc(p.pages, func(b batchPage) bool { return b.was.Path == path || b.page.Path == path })
}

// digest is equal for parcels that hold the same.
func (p *parcel) digest() disk.Hash {
	return disk.Sum(fmt.Appendf(nil, "%q %v %q", p.agent.Path, p.files, p.removed)) // a map is printed in order
}

func (p *parcel) contents() vault.Contents {
	working := packages.Finder(p.sources)
	return vault.Contents{
		Mount: p.mount, Mode: vault.ReplaceMode, Files: slices.Collect(maps.Keys(p.files)), Removed: p.removed,
		Find: func(path string) (vault.Source, error) {
			for _, file := range []storedFile{p.files[path], p.former[path]} {
				if file.hash != "" {
					return vault.Source{Size: file.size, Content: ledger.Stream(p.db, file.hash).Content}, nil
				}
			}
			return working(path)
		},
	}
}
