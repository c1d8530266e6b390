package recorder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// describeSet returns the set that a waiting release goes with, as the record has it.
func describeSet(tx *store.Tx, ref ledger.SetRef) record.Set {
	if ref.Page == 0 {
		return record.Set{}
	}
	waits := func(m ledger.Member) bool { return !m.IsMetBy(tx, ledger.GetLive(tx, m.Page).Current) }
	return record.Set{Name: ledger.SetPath(ref.Page), Waiting: lists.Count(ledger.GetRevision(tx, ref.Revision).Going(), waits)}
}

// replaySets replays the waiting releases of each set in one transaction, so that none goes live before the others are there.
func (r Replay) replaySets(entries record.Entries) error {
	sets := map[string][]record.Entry{}
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		if e := entries[path]; isOfSet(e) {
			name := e.Store + e.Next.Set.Name
			sets[name] = append(sets[name], e)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		if err := r.DB.Update(func(tx *store.Tx) error { return r.replaySet(tx, sets[name]) }); err != nil {
			return err
		}
	}
	return nil
}

func isOfSet(e record.Entry) bool { return e.Next != nil && e.Next.Set.Name != "" }

// replaySet ties a set's releases together again. If one cannot be had, as a master's is in no record, the others wait for an admin.
func (r Replay) replaySet(tx *store.Tx, entries []record.Entry) error {
	var members []ledger.Page
	isTied, waiting := true, 0
	for _, e := range entries {
		p, _ := ledger.PageAt(tx, e.Page)
		l := ledger.GetLive(tx, p.ID)
		release := cmp.Or(l.Next, l.Due)
		isTied, waiting = isTied && release != nil && release.Set.Page != 0, max(waiting, e.Next.Set.Waiting)
		if rev, _, found := r.findNext(tx, p, e); found && rev.ID == p.Head {
			members = append(members, p)
		}
	}
	var tie setTie
	switch {
	case isTied:
	case len(members) < max(waiting, len(entries)):
		tie.broken = true
	default:
		tie.set = launch.GatherSet(tx, members)
	}
	for _, e := range entries {
		if err := r.replayWaiting(tx, e, tie); err != nil {
			return err
		}
	}
	return nil
}

// A setTie is what has become of the set of a recorded release.
type setTie struct {
	set    ledger.SetRef // it is zero if the ledger has the release's set already, or there is none
	broken bool
}
