package publish

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// Snapshot returns the hash of each file that is released to one agent or, for "", to any, by its
// path. It does not wait for deliveries. An empty hash means that a release says nothing is there.
func Snapshot(tx *store.Tx, s *site.Settings, agent string) (map[string]disk.Hash, error) {
	files := map[string]disk.Hash{}
	for _, a := range slices.Backward(s.Agents) {
		if agent == "" || a.Name == agent {
			addOrderedFiles(tx, a.Name, files)
		}
	}
	var masters, copies []ledger.Revision
	pins := map[ledger.RevisionID][]ledger.Asset{}
	for l := range ledger.Lives(tx) {
		p, _ := ledger.GetPage(tx, l.Page)
		agents := s.AgentsFor(p.Region)
		i := slices.IndexFunc(agents, func(a site.Agent) bool { return agent == "" || a.Name == agent })
		if i < 0 {
			continue
		}
		r, ordered := l.ReleaseFor(agents[i].Name)
		switch {
		case r.Revision != 0 && p.IsMaster():
			masters = append(masters, ledger.GetRevision(tx, r.Revision))
		case r.Revision != 0:
			copies, pins[r.Revision] = append(copies, ledger.GetRevision(tx, r.Revision)), r.Pins
		case ordered && !p.Gone && files[p.Path] == "":
			files[p.Path] = ""
		}
	}
	slices.SortFunc(masters, func(a, b ledger.Revision) int { return int(a.ID) - int(b.ID) })
	for _, rev := range masters {
		for _, asset := range rev.Assets {
			files[asset.Path] = asset.Hash
		}
	}
	pinnedBy := map[string]string{}
	for _, rev := range copies {
		for _, pin := range pins[rev.ID] {
			pin.Hash = standingHash(tx, s, agent, pin)
			if other := pinnedBy[pin.Path]; other != "" && files[pin.Path] != pin.Hash {
				return nil, fmt.Errorf("%s and %s are live at different agents, with different versions of %s; name one agent with --agent", other[1:], rev.Path[1:], pin.Path[1:])
			}
			files[pin.Path], pinnedBy[pin.Path] = pin.Hash, rev.Path
		}
	}
	for _, rev := range slices.Concat(masters, copies) {
		if !ledger.IsOwnAsset(rev.Path) && pinnedBy[rev.Path] == "" { // else regional pages include it
			files[rev.Path] = rev.Hash
		}
	}
	return files, nil
}

// addOrderedFiles adds the files that an agent has, or is to get, whether or not a page shows them.
func addOrderedFiles(tx *store.Tx, agent string, files map[string]disk.Hash) {
	prefix := store.Name(agent)
	for key := range store.Bucket(placedAssets).Scan(tx, prefix) {
		path, _ := key[len(prefix):].CutName()
		if asset, _ := placedAssets.Get(tx, key); asset.Listed {
			files[path] = asset.Hash
		}
	}
	for key := range store.Bucket(fileOrders).Scan(tx, prefix) {
		path, _ := key[len(prefix):].CutName()
		order, _ := fileOrders.Get(tx, key)
		files[path] = order.Hash
		if order.Hash == "" {
			delete(files, path)
		}
	}
}
