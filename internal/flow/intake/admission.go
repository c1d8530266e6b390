package intake

import (
	"path"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

const (
	awaitsAdoption    = `it was in its region's folder before signoff took such files; "signoff adopt" accepts it, and "signoff adopt --review" sends it to review`
	masterUnpublished = "it is the master's, and publish_master is off in " + site.File
)

// An admission judges the content that the ledger lacks and no page shows.
type admission struct {
	ps *pass
	tx *store.Tx
	// Each is filled when it is first needed.
	formerRegions map[string]string // by the mark that their paths have
	faultyBundles map[string]string // the masters that are not live for a fault, by their folder
}

func (ps *pass) newAdmission(tx *store.Tx) *admission { return &admission{ps: ps, tx: tx} }

// refusal says why a file does not become a plain file, or is "". It is urgent unless somebody has surely meant it so.
func (a *admission) refusal(name string) (why string, urgent bool) {
	class := a.ps.settings.Classify(name)
	if class.Region == "" {
		if !a.ps.settings.PublishMaster {
			return masterUnpublished, false
		}
		if region := a.formerRegion(class.Mark); region != "" {
			return "it belongs to " + region + ", which has left the regions in " + site.File, false
		}
		if master := a.faultyBundle(name); master != "" {
			return "it lies with " + master[1:] + ", which has failed and may be a draft", false
		}
	}
	why = a.ps.disk.Refusal(name)
	return why, why != gitIgnores
}

// formerRegion returns the region that once had pages at paths with a mark, and is no longer in the settings.
func (a *admission) formerRegion(mark string) string {
	if mark != "" && a.formerRegions == nil {
		a.formerRegions = map[string]string{}
		for _, region := range ledger.Regions(a.tx) {
			if slices.Contains(a.ps.settings.RegionNames(), region) {
				continue
			}
			a.formerRegions[region] = region
			for p := range ledger.InRegion(a.tx, region) {
				if other := a.ps.settings.Classify(p.Path).Mark; other != "" {
					a.formerRegions[other] = region
				}
			}
		}
	}
	return a.formerRegions[mark]
}

// faultyBundle returns a master whose bundle may hold a file, and which has never been read.
func (a *admission) faultyBundle(name string) string {
	if a.faultyBundles == nil {
		a.faultyBundles = map[string]string{}
		for p := range ledger.Faulty(a.tx) {
			place, _ := ledger.Locate(a.ps.settings, p.Path)
			isBundle := plan.IsIndex(a.ps.settings, p.Path) && a.ps.settings.IsInnerPage(place)
			if isBundle && p.IsMaster() && p.Head == 0 && !ledger.GetLive(a.tx, p.ID).IsLive() {
				a.faultyBundles[path.Dir(p.Path)] = p.Path
			}
		}
	}
	for dir := path.Dir(name); len(dir) > 1; dir = path.Dir(dir) {
		if master := a.faultyBundles[dir]; master != "" {
			return master
		}
	}
	return ""
}
