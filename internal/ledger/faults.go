package ledger

import (
	"iter"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
)

// A Stage is the part of a page's way on which a fault lies. Only the package that does that part sets its fault.
type Stage string

// The stages, beside [Publishing].
const (
	Reading     Stage = "read"      // intake
	Rolling     Stage = "rollout"   // intake
	Writing     Stage = "write"     // rollout
	Launching   Stage = "launch"    // launch
	Translating Stage = "translate" // translate
	Workflow    Stage = "workflow"  // inbox
)

// Publishing is the stage of one agent, whose faults package publish sets.
func Publishing(agent string) Stage { return Stage("publish/" + agent) }

// A Fault is what stops a page.
type Fault struct {
	Cause    string `json:"cause"`
	Retrying bool   `json:"retrying,omitempty"` // so the page has not failed yet
}

// Faults are those of one page.
type Faults map[Stage]Fault

// Gravest returns a fault that is not being retried, if there is one. It has no cause if there are no faults.
func (all Faults) Gravest() (gravest Fault) {
	for _, stage := range slices.Sorted(maps.Keys(all)) {
		if f := all[stage]; gravest.Cause == "" || gravest.Retrying && !f.Retrying {
			gravest = f
		}
	}
	return gravest
}

const faults store.Table[Faults] = "ledger.faults"

// GetFaults returns a page's faults.
func GetFaults(tx *store.Tx, id PageID) Faults {
	all, _ := faults.Get(tx, store.ID(id))
	return all
}

// Unreadable returns why a page's file cannot be read, or "".
func Unreadable(tx *store.Tx, id PageID) string { return GetFaults(tx, id)[Reading].Cause }

// SetFault sets or, with an empty cause, clears a stage's fault, and reports whether that changed it.
func SetFault(tx *store.Tx, id PageID, stage Stage, f Fault) bool {
	was := GetFaults(tx, id)
	if id == 0 || was[stage] == f {
		return false
	}
	now := Faults{stage: f}
	for other, fault := range was {
		if other != stage {
			now[other] = fault
		}
	}
	if f.Cause == "" {
		delete(now, stage)
	}
	if len(now) == 0 {
		faults.Delete(tx, store.ID(id))
	} else {
		faults.Put(tx, store.ID(id), now)
	}
	return true
}

// Faulty yields the pages that have a fault.
func Faulty(tx *store.Tx) iter.Seq[Page] { return pages.Via(tx, store.Bucket(faults).Scan(tx, nil)) }
