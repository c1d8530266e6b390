package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/disk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A delivery is one batch for one agent. Each page gets its release as it
// stands when the batch is planned, and an agent has one batch at a time, so
// an older revision never overtakes a newer one.
type delivery struct {
	agent site.Agent
	pages []placing
	// The files, in the order in which they are applied: no page goes live
	// before its assets, and no address comes down before its successor is up.
	assets, puts, removals []disk.Change
	placed                 map[string]placedAsset
	swept                  []string
	orders                 []filling
}

// A placing is a page and the revision that it gets, which is zero for a take-down.
type placing struct {
	page     ledger.Page
	revision ledger.Revision
	release  ledger.Release
}

func agentOf(t queue.Task) string { return strings.TrimPrefix(t.Lane, agentLanes+"/") }

func (pub *Publisher) deliver(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	settings, name := pub.setup.Settings(), agentOf(batch[0])
	i := slices.IndexFunc(settings.Agents, func(a site.Agent) bool { return a.Name == name })
	if i < 0 { // it has left the settings
		return func(tx *store.Tx) error {
			for _, t := range batch {
				ledger.EditPage(tx, ledger.PageOf(t.Payload), func(p *ledger.Page) { p.SetFault(ledger.Publishing(name), ledger.Fault{}) })
			}
			return nil
		}, nil
	}
	d := delivery{agent: settings.Agents[i], placed: map[string]placedAsset{}}
	if err := pub.db.View(func(tx *store.Tx) error { return d.plan(tx, batch) }); err != nil {
		return nil, err
	}
	to := pub.toDirectory
	if d.agent.Type == site.CommandAgent {
		to = pub.toCommand
	}
	if err := to(ctx, &d); err != nil {
		return nil, err
	}
	return func(tx *store.Tx) error {
		pub.record(tx, &d)
		return nil
	}, nil
}

func (d *delivery) plan(tx *store.Tx, batch []queue.Task) error {
	planned := map[string]bool{}
	var files []string
	for _, t := range batch {
		if planned[t.Payload] || t.Payload == "" {
			continue
		}
		planned[t.Payload] = true
		if p, ok := ledger.GetPage(tx, ledger.PageOf(t.Payload)); !ok {
			files = append(files, t.Payload)
		} else if err := d.planPage(tx, p); err != nil {
			return err
		}
	}
	for _, path := range files {
		if err := d.planFile(tx, path); err != nil {
			return err
		}
	}
	return nil
}

func (d *delivery) planPage(tx *store.Tx, p ledger.Page) error {
	release, ordered := p.ReleaseFor(d.agent.Name)
	if !ordered {
		return nil
	}
	rev := ledger.GetRevision(tx, release.Revision)
	d.pages = append(d.pages, placing{p, rev, release})
	old := []string{p.Live[d.agent.Name].Path}
	if rev.ID == 0 {
		old = append(old, p.Path) // a crash may have kept its placement from being recorded
	}
	for _, path := range slices.Compact(old) {
		heir, _ := ledger.PageAt(tx, path)
		if path != "" && path != rev.Path && (heir.ID == p.ID || !heir.IsLive()) {
			d.removals = append(d.removals, disk.Change{Path: path, Remove: true})
		}
	}
	if rev.ID == 0 {
		return nil
	}
	data, err := ledger.GetBytes(tx, rev.Hash)
	if err != nil {
		return err
	}
	d.puts = append(d.puts, disk.Change{Path: rev.Path, Data: data})
	return d.planAssets(tx, rev, release.Basis)
}

func (pub *Publisher) record(tx *store.Tx, d *delivery) {
	name := d.agent.Name
	for _, placed := range d.pages {
		p, _ := ledger.GetPage(tx, placed.page.ID)
		was, rev := p.Live[name], placed.revision
		p.SetFault(ledger.Publishing(name), ledger.Fault{})
		entry := rev.About(ledger.Published)
		if rev.ID == 0 {
			entry = ledger.Entry{Event: ledger.Unpublished, Page: p.ID, Path: was.Path, Revision: was.Revision, Hash: was.Hash}
			delete(p.Live, name)
		} else if was.Revision != rev.ID || was.At != d.agent.Path {
			if p.Live == nil {
				p.Live = map[string]ledger.Placement{}
			}
			p.Live[name] = ledger.Placement{Revision: rev.ID, Hash: rev.Hash, Path: rev.Path, At: d.agent.Path, Time: tx.Now()}
		}
		if p.Live[name] != was {
			entry.Agent, entry.Basis, entry.By = name, placed.release.Basis, placed.release.By
			entry.Comment = fmt.Sprintf("agent %s, %s", name, describe(placed.release))
			ledger.Log(tx, entry)
			pub.repin(tx, name, p.ID, ledger.GetRevision(tx, was.Revision).Assets, rev.Assets)
			pub.announce(tx, p, entry)
		}
		ledger.PutPage(tx, &p)
	}
	d.recordAssets(tx)
}

// announce tells of a page once its last agent has it.
func (pub *Publisher) announce(tx *store.Tx, p ledger.Page, entry ledger.Entry) {
	if entry.Basis == ledger.ByAdoption && entry.Event == ledger.Published || !Delivered(pub.setup.Settings(), p) {
		return
	}
	about := desk.Item{Page: entry.Path, Region: p.Region, Campaign: p.Campaign, Revision: string(entry.Hash), Title: ledger.GetRevision(tx, entry.Revision).Title}
	pub.notifier.Announce(tx, string(entry.Event), about, strings.Join(entry.By, ", "), "")
	pub.Recount(tx, p.Campaign)
}

func describe(r ledger.Release) string {
	by := strings.Join(r.By, ", ")
	switch r.Basis {
	case ledger.Reviewed:
		return "approved by " + by
	case ledger.ByAdoption:
		return "adopted by " + by
	}
	return "unreviewed, by " + by
}

func (pub *Publisher) failed(tx *store.Tx, t queue.Task, cause error, _ bool) error {
	fault := ledger.Fault{
		Cause:    fmt.Sprintf("publish to %s: %v; the approval stands, and signoff keeps trying", agentOf(t), cause),
		Retrying: t.Attempts <= pub.setup.Settings().Runner.Retries,
	}
	pub.fileFailed(tx, agentOf(t), t.Payload, cause, fault.Retrying)
	ledger.EditPage(tx, ledger.PageOf(t.Payload), func(p *ledger.Page) {
		if p.SetFault(ledger.Publishing(agentOf(t)), fault) && t.Attempts == pub.setup.Settings().Runner.Retries+1 {
			pub.notifier.Failure(tx, *p, fault.Cause)
		}
	})
	return nil
}
