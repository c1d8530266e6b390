package status

import (
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// Regions says how far each region is with the pages that its masters ask for.
func (v View) Regions() map[string]desk.Progress {
	all, waits := map[string]desk.Progress{}, map[string][]time.Duration{}
	for name := range ledger.Families(v.Tx) {
		for _, c := range v.Family(name) {
			if c.isWanted() {
				region := all[c.Page.Region]
				waits[c.Page.Region] = append(waits[c.Page.Region], v.count(&region, c)...)
				all[c.Page.Region] = region
			}
		}
	}
	for name, region := range all {
		region.Turnaround = median(waits[name])
		all[name] = region
	}
	return all
}

// count adds a copy to p, and returns how long it waited for its latest decision, if it has had one.
func (v View) count(p *desk.Progress, c Copy) []time.Duration {
	p.Pages++
	live := v.IsLive(c)
	if live {
		p.Live++
	}
	if live || v.IsApproved(c) {
		p.Approved++
	}
	decided := ledger.GetRevision(v.Tx, max(c.Live.Approved, ledger.GetRejections(v.Tx, c.Live).Last)).Verdicts
	if len(decided) == 0 {
		return nil
	}
	return []time.Duration{decided[len(decided)-1].Waited}
}
