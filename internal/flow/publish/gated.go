package publish

import (
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/watcher"
)

// An asset that a launcher's workflow publishes goes live only on that workflow's word.
// So a release that shows a new version of one waits for it, and they go live together.

// findGatedAssets returns the files that a release would add to its page, and that a launcher's workflow decides on.
func (pub *Publisher) findGatedAssets(tx *store.Tx, p ledger.Page, l ledger.Live, r ledger.Release) []ledger.Asset {
	if r.Back || p.IsAsset() || !p.IsMaster() && !r.ChecksLinks { // it is on the site, or has been
		return nil
	}
	config := pub.setup.Current()
	gated := lists.Filter(ledger.GetRevision(tx, r.Revision).Assets, func(a ledger.Asset) bool {
		return config.Gates(a.Path, watcher.Added|watcher.Changed) && config.Gates(a.Path, eventsOf(tx, a))
	})
	if len(gated) == 0 || !l.IsLive() {
		return gated
	}
	shown := ledger.GetRevision(tx, l.Current.Revision).Assets
	return slices.DeleteFunc(gated, func(a ledger.Asset) bool { return slices.Contains(shown, a) })
}

// eventsOf returns what a version of an asset is to the launchers. One that has never been on the site is still new, however often it has changed.
func eventsOf(tx *store.Tx, file ledger.Asset) watcher.EventMask {
	asset, _ := ledger.PageAt(tx, file.Path)
	switch head := ledger.GetRevision(tx, asset.Head); {
	case head.ID == 0, head.Previous == 0 && head.Hash == file.Hash:
		return watcher.Added
	case ledger.GetLive(tx, asset.ID).IsLive(), ledger.InheritedRevision(tx, asset).ID != 0:
		return watcher.Changed
	}
	return watcher.Added | watcher.Changed
}

// renewGated brings a page's waiting releases up to date with the launchers, in place.
func (pub *Publisher) renewGated(tx *store.Tx, p ledger.Page, l ledger.Live) {
	for _, r := range []*ledger.Release{l.Due, l.Next} {
		if r == nil {
			continue
		}
		if gated := pub.findGatedAssets(tx, p, l, *r); !slices.Equal(gated, r.Gated) {
			r.Gated = gated
			ledger.PutLive(tx, l)
		}
	}
}

// gatedAssets returns the assets whose due releases must go with a release, or else one that it waits for.
func gatedAssets(tx *store.Tx, r ledger.Release) (due []livePage, wait *Wait) {
	for _, file := range r.Gated {
		p, _ := ledger.PageAt(tx, file.Path)
		asset := livePage{p, ledger.GetLive(tx, p.ID)}
		switch {
		case isOnSite(tx, asset, file):
		case releases(tx, asset.live.Due, file):
			due = append(due, asset)
		default:
			return nil, &Wait{Other: p, Gated: file}
		}
	}
	return due, nil
}

// releases reports whether an asset's release, which may be nil, is of one version.
func releases(tx *store.Tx, r *ledger.Release, file ledger.Asset) bool {
	return r != nil && r.Revision != 0 && ledger.GetRevision(tx, r.Revision).Hash == file.Hash
}

// isOnSite reports whether a version of an asset is live, by itself or with a region's page, or is the one from before its launcher.
func isOnSite(tx *store.Tx, asset livePage, file ledger.Asset) bool {
	for range ledger.Pinning(tx, file) {
		return true
	}
	if asset.live.Current != nil {
		return releases(tx, asset.live.Current, file)
	}
	return ledger.InheritedRevision(tx, asset.page).Hash == file.Hash
}

// ReleaseAwaiting puts into force the releases that waited for an asset, if nothing is in their way now.
func (pub *Publisher) ReleaseAwaiting(tx *store.Tx, path string) {
	pub.releaseWaiting(tx, []string{path})
}
