package branch

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/recorder"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// An order is what the ledger wants at one path: a revision, or nothing.
type order struct {
	path    string
	page    ledger.Page
	release ledger.Release
	entry   record.Entry
}

// findOrders lists the agent's releases, and the addresses that its pages have left.
func (p *plan) findOrders() {
	for _, region := range p.settings.RegionNames() {
		if !slices.ContainsFunc(p.settings.AgentsFor(region), func(a site.Agent) bool { return a.Name == p.agent.Name }) {
			continue
		}
		for page := range ledger.InRegion(p.tx, region) {
			l := ledger.GetLive(p.tx, page.ID)
			release, ordered := l.ReleaseFor(p.agent.Name)
			if !ordered || release.Revision != 0 && release.Basis == ledger.Unreviewed {
				continue
			}
			entry := record.Entry{Time: l.Changed, Store: p.store, Region: region}
			left := []string{cmp.Or(release.Path, page.Path), l.Placements[p.agent.Name].Path}
			for _, before := range l.Before {
				left = append(left, before.Path)
			}
			for _, w := range l.Withdrawn {
				left = append(left, w.Path)
			}
			for _, path := range left {
				if _, taken := p.orders[path]; !taken && path != "" {
					entry.Page = path
					p.orders[path] = order{path, page, ledger.Release{Basis: release.Basis, By: release.By, Time: release.Time}, entry}
				}
			}
			if release.Revision != 0 {
				entry.Page, entry.Live = release.Path, recorder.Describe(p.tx, release)
				p.orders[release.Path] = order{release.Path, page, release, entry}
			}
			for _, pin := range release.Pins {
				p.shown[pin.Path] = p.shown[pin.Path] || pin.Hash != ""
			}
		}
	}
	// A rollback forgets the addresses that a page had after the release that it returns to.
	for path, e := range p.entries {
		page, _ := ledger.PageAt(p.tx, path)
		now := p.orders[ledger.GetRevision(p.tx, currentRevision(p.tx, page, p.agent)).Path]
		if _, taken := p.orders[path]; !taken && e.Live != nil && e.Store == p.store && now.page.ID != 0 {
			now.path, now.release.Revision, now.entry.Page, now.entry.Live = path, 0, path, nil
			p.orders[path] = now
		}
	}
}

func currentRevision(tx *store.Tx, page ledger.Page, agent site.Agent) ledger.RevisionID {
	release, _ := ledger.GetLive(tx, page.ID).ReleaseFor(agent.Name)
	return release.Revision
}
