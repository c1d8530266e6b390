package publish

import (
	"cmp"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A page that another region includes has one address at an agent, where both regions show it. So that holds
// the version which the including pages were approved with, or nothing once its own region has taken that back.

// standingHash returns what a pin lets an agent have at its path: its own hash, or none.
func standingHash(tx *store.Tx, s *site.Settings, agent string, pin ledger.Asset) disk.Hash {
	if pin.Hash == "" || ledger.IsOwnAsset(pin.Path) {
		return pin.Hash
	}
	at, _ := ledger.PageAt(tx, pin.Path)
	owner, known := ledger.GetPage(tx, cmp.Or(ledger.LiveAt(tx, pin.Path), at.ID))
	isRegional := !owner.IsMaster() && !owner.IsAsset()
	if !known { // it may have moved
		place, family := ledger.Locate(s, pin.Path)
		isRegional = family != "" && place.Region != ""
	}
	if isRegional && !standsBy(tx, owner, agent, pin) {
		return ""
	}
	return pin.Hash
}

// standsBy reports whether a page has released a version, which no take-down, withdrawal or rollback has undone since.
func standsBy(tx *store.Tx, p ledger.Page, agent string, version ledger.Asset) bool {
	l := ledger.GetLive(tx, p.ID)
	isVersion := func(r *ledger.Release) bool { return releases(tx, r, version) && r.Path == version.Path }
	later, _ := l.ReleaseFor(agent)
	if isVersion(&later) || isVersion(l.Due) || isVersion(l.Next) {
		return true
	}
	for _, r := range slices.Backward(l.Before) {
		if later.Revision == 0 || later.WasDown {
			return false
		}
		if isVersion(&r) {
			return true
		}
		later = r
	}
	isWithdrawn := slices.ContainsFunc(l.Withdrawn, func(w ledger.Withdrawal) bool { return w.Hash == version.Hash })
	return later.Revision != 0 && !isWithdrawn && isFromLostStore(tx, p, version)
}

// isFromLostStore reports whether a page has had no such version here. It was then found on the site, where an earlier store left it.
func isFromLostStore(tx *store.Tx, p ledger.Page, version ledger.Asset) bool {
	for rev := ledger.GetRevision(tx, p.Head); rev.ID != 0; rev = ledger.GetRevision(tx, rev.Previous) {
		if rev.Hash == version.Hash {
			return false
		}
	}
	return true
}

// HeldByIncluder returns a live page that keeps the release in force of one that it includes from its address, if there is one.
func HeldByIncluder(tx *store.Tx, s *site.Settings, p ledger.Page, l ledger.Live) (includer ledger.Page, isHeld bool) {
	if !l.IsLive() || ledger.IsOwnAsset(l.Current.Path) || !ledger.IsWanted(tx, l.Current.Path) {
		return ledger.Page{}, false
	}
	own := ledger.Asset{Path: l.Current.Path, Hash: ledger.GetRevision(tx, l.Current.Revision).Hash}
	for other := range conflictingPages(tx, s, p, own) {
		return other.page, true
	}
	return ledger.Page{}, false
}

// yieldsToIncluders reports whether live regional pages include the page at a path, which is then planned as an asset.
func (d *delivery) yieldsToIncluders(tx *store.Tx, path string) bool {
	_, pinned := regionalPin(tx, d.settings, d.agent.Name, ledger.Asset{Path: path})
	if _, wasPinned := placedAssets.Get(tx, assetKey(d.agent.Name, path)); pinned || wasPinned {
		d.included = append(d.included, path)
	}
	return pinned
}

// planIncludedPage gives a released page its path back, unless a live regional page that includes it may show nothing there.
func (d *delivery) planIncludedPage(rev ledger.Revision, heldBack bool) {
	d.placed[rev.Path] = placedAsset{Reviewed: heldBack}
	if heldBack {
		d.removals = append(d.removals, disk.Change{Path: rev.Path, Remove: true})
	} else if !slices.ContainsFunc(d.puts, func(c disk.Change) bool { return c.Path == rev.Path }) {
		d.puts = append(d.puts, d.put(rev.Path, rev.Hash))
	}
}

// unlogged has, by agent and path, the history's entry for a page that those which include it keep from its address.
const unlogged store.Table[ledger.Entry] = "publish.unlogged"

// logIncludedPages logs as published each included page that the delivery has let through to its address.
func (pub *Publisher) logIncludedPages(tx *store.Tx, d *delivery) {
	for _, path := range slices.Sorted(maps.Keys(d.placed)) {
		key, at := assetKey(d.agent.Name, path), d.placed[path]
		entry, isWaiting := unlogged.Get(tx, key)
		if !isWaiting || at.Reviewed && at.Hash != entry.Hash {
			continue
		}
		unlogged.Delete(tx, key)
		if l := ledger.GetLive(tx, entry.Page); l.Placements[d.agent.Name].Revision == entry.Revision {
			p, _ := ledger.GetPage(tx, entry.Page)
			pub.logDelivery(tx, d, p, l, entry)
		}
	}
}

// redeliverIfIncluded is for a page that no longer stands by a version which is not the one in force.
func (pub *Publisher) redeliverIfIncluded(tx *store.Tx, p ledger.Page, version ledger.Asset) {
	for range ledger.Pinning(tx, version) {
		for _, agent := range pub.agentsOf(p, ledger.GetLive(tx, p.ID)) {
			pub.WithTopic(FileTopic).queueDelivery(tx, agent, version.Path)
		}
		return
	}
}
