package publish

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A placedAsset is what an agent has at an asset's path. That is the version
// which its regional pages were approved with or, if none shows the file, the newest master's.
type placedAsset struct {
	Hash     disk.Hash         `json:"hash"`
	Revision ledger.RevisionID `json:"revision"` // of the master that brought it
	// Reviewed is set while a regional page shows it or, with no hash, keeps an included page from it.
	Reviewed bool `json:"reviewed,omitempty"`
	// Listed is set for a file that was ordered live, and so stays when no page shows it.
	Listed bool `json:"listed,omitempty"`
}

const (
	placedAssets store.Table[placedAsset] = "publish.assets"     // by agent and path
	assetUsers   store.Bucket             = "publish.assetUsers" // by agent, path and page
)

func assetKey(agent, path string) store.Key { return store.Name(agent).Name(path) }

// shownBy returns a live page, other than except, that shows an asset at an agent, or 0 if there is none.
func shownBy(tx *store.Tx, agent, path string, except ledger.PageID) ledger.PageID {
	for key := range assetUsers.Scan(tx, assetKey(agent, path)) {
		if id := ledger.PageID(key.LastID()); id != except {
			return id
		}
	}
	return 0
}

// planAssets plans the files that the batch's pages show, and the other paths that it has tasks for.
func (d *delivery) planAssets(tx *store.Tx, paths []string) error {
	masters := map[string]ledger.Revision{} // the batch's newest master that shows each path
	wanted := slices.Concat(paths, d.included)
	for _, placed := range d.pages {
		for _, pin := range placed.revision.Assets {
			wanted = append(wanted, pin.Path)
			if placed.page.IsMaster() && placed.revision.ID > masters[pin.Path].ID {
				masters[pin.Path] = placed.revision
			}
		}
		for _, pin := range placed.release.Pins {
			wanted = append(wanted, pin.Path)
		}
	}
	slices.Sort(wanted)
	for _, path := range slices.Compact(wanted) {
		d.planFile(tx, path, masters[path], slices.Contains(paths, path))
	}
	return d.checkPins(tx)
}

// checkPins refuses to put a page where it would show a file that it was not
// approved with, as when a new agent takes regions that had an agent each.
func (d *delivery) checkPins(tx *store.Tx) error {
	for _, placed := range d.pages {
		for _, pin := range placed.release.Pins {
			if placed.was.Revision != placed.revision.ID && d.placed[pin.Path].Hash != standingHash(tx, d.settings, d.agent.Name, pin) {
				return fmt.Errorf("another region's page is live there with another version of %s, so it waits until both are approved with the same one", pin.Path)
			}
		}
	}
	return nil
}

// regionalPin returns the version of a file that the agent's regional pages are
// to show, and whether any shows it. Where they differ, what the agent has stays.
func regionalPin(tx *store.Tx, s *site.Settings, agent string, has ledger.Asset) (disk.Hash, bool) {
	isHere := func(id ledger.PageID, hash disk.Hash) bool {
		p, _ := ledger.GetPage(tx, id)
		return showsAt(s, agent, p, ledger.GetLive(tx, id), has.Path, hash)
	}
	for id := range ledger.Pinning(tx, has) {
		if isHere(id, has.Hash) {
			return standingHash(tx, s, agent, has), true
		}
	}
	for id, hash := range ledger.Opposing(tx, has) {
		if isHere(id, hash) {
			return standingHash(tx, s, agent, ledger.Asset{Path: has.Path, Hash: hash}), true
		}
	}
	return "", false
}

// newestMaster returns the newest revision of a master that the agent has, and that shows a file.
func (d *delivery) newestMaster(tx *store.Tx, path string) (newest ledger.Revision) {
	for key := range assetUsers.Scan(tx, assetKey(d.agent.Name, path)) {
		if p, _ := ledger.GetPage(tx, ledger.PageID(key.LastID())); p.IsMaster() {
			if id := ledger.GetLive(tx, p.ID).Placements[d.agent.Name].Revision; id > newest.ID {
				newest = ledger.GetRevision(tx, id)
			}
		}
	}
	return newest
}

// masterAsset returns what a path holds if no regional page shows it. master is the batch's newest that does, if any.
func (d *delivery) masterAsset(tx *store.Tx, path string, has placedAsset, master ledger.Revision) placedAsset {
	if has.Reviewed || has.Hash == "" {
		has.Reviewed, has.Revision = false, 0
		placed := d.newestMaster(tx, path)
		if master.ID < placed.ID && master.Page != placed.Page {
			master = placed
		}
	}
	i := slices.IndexFunc(master.Assets, func(a ledger.Asset) bool { return a.Path == path })
	if i >= 0 && (master.ID >= has.Revision || shownBy(tx, d.agent.Name, path, master.Page) == 0) {
		has.Hash, has.Revision = master.Assets[i].Hash, master.ID
	}
	return has
}

// planFile brings a path up to date: it holds the asset that live pages show there, or the file that was
// ordered, or a page that no regional page includes any more, or else nothing. asked is set if the batch has a task for it.
func (d *delivery) planFile(tx *store.Tx, path string, master ledger.Revision, asked bool) {
	key := assetKey(d.agent.Name, path)
	was, _ := placedAssets.Get(tx, key)
	next := was
	hash, pinned := regionalPin(tx, d.settings, d.agent.Name, ledger.Asset{Path: path, Hash: was.Hash})
	p, _ := ledger.PageAt(tx, path)
	if hash == "" && p.ID != 0 && !ledger.IsOwnAsset(path) && takesPage(d.settings, d.agent.Name, p) {
		if r, _ := ledger.GetLive(tx, p.ID).ReleaseFor(d.agent.Name); r.Path == path {
			d.planIncludedPage(ledger.GetRevision(tx, r.Revision), pinned)
			return
		}
	}
	if pinned {
		next.Hash, next.Reviewed = hash, true
	} else {
		next = d.masterAsset(tx, path, was, master)
	}
	if order, ok := fileOrders.Get(tx, key); ok && asked {
		d.orders = append(d.orders, batchOrder{path, order, was.Hash})
		next.Listed = order.Hash != ""
		if next.Listed && !pinned && order.Hash != next.Hash {
			next = placedAsset{Hash: order.Hash, Listed: true}
		}
	}
	if next.Hash != "" && (pinned || next.Listed || master.ID != 0 || shownBy(tx, d.agent.Name, path, 0) != 0) {
		d.placed[path] = next
		d.assets = append(d.assets, d.put(path, next.Hash))
		return
	}
	isPage := ledger.GetLive(tx, p.ID).Placements[d.agent.Name].Path == path || slices.ContainsFunc(d.puts, func(c disk.Change) bool { return c.Path == path })
	if (!isPage || pinned || ledger.IsOwnAsset(path)) && (was.Hash != "" || asked || pinned && d.folderHas(path)) {
		d.placed[path] = placedAsset{}
		d.removals = append(d.removals, disk.Change{Path: path, Remove: true})
	}
}

// folderHas reports whether the agent's folder has a file, as one that a lost store put there.
func (d *delivery) folderHas(path string) bool {
	info, err := os.Lstat(filepath.Join(Folder(d.root, d.agent), path))
	return d.agent.Type == site.Directory && err == nil && !info.IsDir()
}

func (d *delivery) recordAssets(tx *store.Tx) {
	for path, asset := range d.placed {
		if asset == (placedAsset{}) {
			placedAssets.Delete(tx, assetKey(d.agent.Name, path))
		} else {
			placedAssets.Put(tx, assetKey(d.agent.Name, path), asset)
		}
		if asset.Hash != "" && d.agent.Type == site.Directory {
			tx.NoteCopy(string(asset.Hash), filepath.Join(Folder(d.root, d.agent), path))
		}
	}
	d.recordOrders(tx)
}

// updateAssetUsers moves a page from the users of its old assets to those of its new ones.
func (pub *Publisher) updateAssetUsers(tx *store.Tx, agent string, page ledger.PageID, was, now []ledger.Asset) {
	for _, asset := range was {
		if !slices.ContainsFunc(now, func(a ledger.Asset) bool { return a.Path == asset.Path }) {
			assetUsers.Delete(tx, assetKey(agent, asset.Path).ID(uint64(page)))
			pub.WithTopic(FileTopic).queueDelivery(tx, agent, asset.Path)
		}
	}
	for _, asset := range now {
		assetUsers.Put(tx, assetKey(agent, asset.Path).ID(uint64(page)), nil)
	}
}
