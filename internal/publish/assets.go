package publish

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/disk"
	"github.com/signoff/signoff/internal/ledger"
)

// A placedAsset is what an agent has at an asset's path. Pages share the path,
// so it holds what the newest revision pinned.
type placedAsset struct {
	Hash     disk.Hash         `json:"hash"`
	Revision ledger.RevisionID `json:"revision"`
	// Reviewed is set once a regional page shows it. An unreviewed master
	// may then not change it under that page.
	Reviewed bool `json:"reviewed,omitempty"`
	// Listed is set for a file that was ordered live, and so stays when no page shows it.
	Listed bool `json:"listed,omitempty"`
}

const (
	placedAssets store.Table[placedAsset] = "publish.assets"     // by agent and path
	assetUsers   store.Bucket             = "publish.assetUsers" // by agent, path and page
)

func assetKey(agent, path string) store.Key { return store.Name(agent).Name(path) }

// shown reports whether a live page, other than the given one, shows an asset at an agent.
func shown(tx *store.Tx, agent, path string, except ledger.PageID) bool {
	for key := range assetUsers.Scan(tx, assetKey(agent, path)) {
		if ledger.PageID(key.LastID()) != except {
			return true
		}
	}
	return false
}

func (d *delivery) planAssets(tx *store.Tx, rev ledger.Revision, basis ledger.Basis) error {
	reviewed := basis != ledger.Unreviewed
	for _, asset := range rev.Assets {
		has, planned := d.placed[asset.Path]
		if !planned {
			has, _ = placedAssets.Get(tx, assetKey(d.agent.Name, asset.Path))
		}
		same, outranked := has.Hash == asset.Hash, has.Reviewed && !reviewed || has.Reviewed == reviewed && has.Revision > rev.ID
		if !same && outranked && (planned || shown(tx, d.agent.Name, asset.Path, rev.Page)) {
			continue
		}
		next := placedAsset{asset.Hash, rev.ID, reviewed, has.Listed}
		if same {
			next.Revision, next.Reviewed = max(has.Revision, rev.ID), has.Reviewed || reviewed
		}
		if err := d.place(tx, asset.Path, next); err != nil {
			return err
		}
	}
	return nil
}

func (d *delivery) place(tx *store.Tx, path string, asset placedAsset) error {
	was, planned := d.placed[path]
	if d.placed[path] = asset; was.Hash == asset.Hash {
		return nil
	}
	if planned {
		d.assets = slices.DeleteFunc(d.assets, func(c disk.Change) bool { return c.Path == path })
	}
	data, err := ledger.GetBytes(tx, asset.Hash)
	d.assets = append(d.assets, disk.Change{Path: path, Data: data})
	return err
}

// planFile brings a path that is no page's up to date: it holds the asset that
// live pages show there, or the file that was ordered, or else nothing.
func (d *delivery) planFile(tx *store.Tx, path string) error {
	key := assetKey(d.agent.Name, path)
	has, _ := placedAssets.Get(tx, key)
	was := has.Hash
	next, used := d.placed[path]
	if used {
		has = next
	} else {
		used = has.Hash != "" && shown(tx, d.agent.Name, path, 0)
	}
	if order, ok := fileOrders.Get(tx, key); ok {
		d.orders = append(d.orders, filling{path, order, was})
		if has.Listed = order.Hash != ""; has.Listed && order.Hash != has.Hash && (!used || !has.Reviewed) {
			has = placedAsset{Hash: order.Hash, Listed: true}
		}
	}
	if used || has.Listed {
		return d.place(tx, path, has)
	}
	p, _ := ledger.PageAt(tx, path)
	if p.Live[d.agent.Name].Path != path && !slices.ContainsFunc(d.puts, func(c disk.Change) bool { return c.Path == path }) {
		d.swept = append(d.swept, path)
		d.removals = append(d.removals, disk.Change{Path: path, Remove: true})
	}
	return nil
}

func (d *delivery) recordAssets(tx *store.Tx) {
	for path, asset := range d.placed {
		placedAssets.Put(tx, assetKey(d.agent.Name, path), asset)
	}
	for _, path := range d.swept {
		placedAssets.Delete(tx, assetKey(d.agent.Name, path))
	}
	d.recordOrders(tx)
}

// repin moves a page from the users of its old assets to those of its new ones.
func (pub *Publisher) repin(tx *store.Tx, agent string, page ledger.PageID, was, now []ledger.Asset) {
	for _, asset := range was {
		if !slices.ContainsFunc(now, func(a ledger.Asset) bool { return a.Path == asset.Path }) {
			assetUsers.Delete(tx, assetKey(agent, asset.Path).ID(uint64(page)))
			pub.On(page.Key()).send(tx, agent, asset.Path)
		}
	}
	for _, asset := range now {
		assetUsers.Put(tx, assetKey(agent, asset.Path).ID(uint64(page)), nil)
	}
}
