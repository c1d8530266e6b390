package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A delivery is one batch for one agent. Each page gets its release as it
// stands when the batch is planned, and an agent has one batch at a time, so
// an older revision never overtakes a newer one.
type delivery struct {
	root     string
	db       *store.DB
	settings *site.Settings
	agent    site.Agent
	pages    []batchPage
	refilled []manifestEntry // what was put back into an emptied folder first
	// The files, in the order in which they are applied: no page goes live
	// before its assets, and no address comes down before its successor is up.
	assets, puts, removals []disk.Change
	// What is to be recorded of the files that are no pages, by path. An empty hash means that it is removed.
	placed    map[string]placedAsset
	orders    []batchOrder
	withdrawn []string // the plain files that come down
	included  []string // the pages' paths at which those that include them decide what is live

	look bool            // a git agent is to ask its remote, even if it has all that is released
	held []ledger.PageID // those of the batch that it holds back, and that are no longer among pages
	zip  string          // the file that a package agent has made of it
}

func (d *delivery) changes() []disk.Change { return slices.Concat(d.assets, d.puts, d.removals) }

// A batchPage is a page and the revision that it gets, which is zero for a take-down.
type batchPage struct {
	page     ledger.Page
	revision ledger.Revision
	release  ledger.Release
	was      ledger.Placement
}

func agentOf(t queue.Task) string { return strings.TrimPrefix(t.Lane, agentLanes+"/") }

// deliver is where files go live: it hands one batch of the queue to its agent.
func (pub *Publisher) deliver(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	settings, name := pub.setup.Settings(), agentOf(batch[0])
	i := slices.IndexFunc(settings.Agents, hasName(name))
	if i < 0 { // it has left the settings
		return func(tx *store.Tx) error {
			for _, t := range batch {
				ledger.SetFault(tx, ledger.PageOf(t.Payload), ledger.Publishing(name), ledger.Fault{})
			}
			return nil
		}, nil
	}
	d := delivery{root: pub.root, db: pub.db, settings: settings, agent: settings.Agents[i], placed: map[string]placedAsset{}}
	if err := pub.db.View(func(tx *store.Tx) error { return d.plan(tx, batch) }); err != nil {
		return nil, err
	}
	deliverTo := pub.deliverToDirectory
	switch d.agent.Type {
	case site.CommandAgent:
		deliverTo = pub.deliverToCommand
	case site.PackageAgent:
		deliverTo = pub.deliverAsPackage
	case site.GitAgent:
		deliverTo, d.look = pub.deliverToBranch, hasLook(batch)
	}
	err := deliverTo(ctx, &d)
	if down, ok := errors.AsType[outage](err); ok && ctx.Err() == nil {
		return nil, pub.recordOutage(&d, down)
	}
	if err != nil {
		return nil, err
	}
	return func(tx *store.Tx) error {
		pub.recordDelivery(tx, &d)
		return nil
	}, nil
}

func (d *delivery) plan(tx *store.Tx, batch []queue.Task) error {
	planned := map[string]bool{}
	var files []string
	d.pages = slices.Grow(d.pages, len(batch))
	for _, payload := range d.withSets(tx, batch) {
		if planned[payload] || payload == "" {
			continue
		}
		planned[payload] = true
		p, isPage := ledger.GetPage(tx, ledger.PageOf(payload))
		if isPage {
			d.planPage(tx, p)
		} else {
			files = append(files, payload)
		}
	}
	return d.planAssets(tx, files)
}

func (d *delivery) planPage(tx *store.Tx, p ledger.Page) {
	l := ledger.GetLive(tx, p.ID)
	release, ordered := l.ReleaseFor(d.agent.Name)
	was, placed := l.Placements[d.agent.Name]
	if !takesPage(d.settings, d.agent.Name, p) {
		release, ordered = ledger.Release{}, placed
	}
	if !ordered {
		return
	}
	rev := ledger.GetRevision(tx, release.Revision)
	d.pages = append(d.pages, batchPage{p, rev, release, was})
	old := []string{was.Path}
	if rev.ID == 0 {
		old = append(old, p.Path) // a crash may have kept its placement from being recorded
	}
	for _, path := range slices.Compact(old) {
		if path != "" && path != rev.Path && !ledger.IsOwnAsset(path) && !d.isPathReused(tx, p, path) && !d.yieldsToIncluders(tx, path) {
			d.removals = append(d.removals, disk.Change{Path: path, Remove: true})
		}
	}
	if rev.ID == 0 && ledger.IsOwnAsset(p.Path) {
		d.withdrawn = append(d.withdrawn, p.Path)
	}
	if rev.ID != 0 && !ledger.IsOwnAsset(rev.Path) && !d.yieldsToIncluders(tx, rev.Path) {
		d.puts = append(d.puts, d.put(rev.Path, rev.Hash))
	}
}

// put returns the change that gives a path stored bytes. They are read only if they have to be written.
func (d *delivery) put(path string, hash disk.Hash) disk.Change {
	return disk.Change{Path: path, Stream: ledger.Stream(d.db, hash)}
}

// isPathReused reports whether the agent is to have another page at a path that p leaves.
func (d *delivery) isPathReused(tx *store.Tx, p ledger.Page, path string) bool {
	successor, _ := ledger.PageAt(tx, path)
	id := cmp.Or(ledger.LiveAt(tx, path), successor.ID)
	release, _ := ledger.GetLive(tx, id).ReleaseFor(d.agent.Name)
	return id != p.ID && release.Path == path
}
