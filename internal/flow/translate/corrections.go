package translate

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

// corrections has the last wording that a person gave each sentence, under the memory's keys.
const corrections store.Bucket = "translate.corrections"

// A Fix is the corrections that are new in an approved revision. It is the payload of a task of [ledger.FixLane].
type Fix struct {
	Page        ledger.PageID
	Region      string
	Revision    ledger.RevisionID
	Corrections []merge.Correction
	Memory      store.Key // what the keys of its languages start with
	// Only has the pages that were busy at the last try, and is nil at the first.
	Only []ledger.PageID
	Told desk.Spread // what its approvers know
}

// Task returns the task that takes the fix to the region's other pages.
func (f Fix) Task() queue.Task {
	payload, _ := json.Marshal(f) // it has only numbers and text
	return queue.Task{Lane: ledger.FixLane, Topic: ledger.FixLane, Payload: string(payload)}
}

// LearnCorrections has what people reworded since a page's last approval taken to the
// region's other pages. It must come before [Service.Learn], and before the release.
func (s *Service) LearnCorrections(tx *store.Tx, page ledger.Page, approved merge.Copy) error {
	made := merge.Corrections(approved)
	if before := ledger.GetLive(tx, page.ID).Approved; len(made) > 0 && before != 0 {
		earlier, err := s.Copies.Load(tx, ledger.GetRevision(tx, before))
		if err != nil {
			return err
		}
		known := map[merge.Pair]bool{}
		for _, c := range merge.Corrections(merge.Accepted(earlier)) {
			known[c.Pair] = true
		}
		made = slices.DeleteFunc(made, func(c merge.Correction) bool { return known[c.Pair] })
	}
	if len(made) == 0 {
		return nil
	}
	p := s.pairOf(page.Region, approved)
	for _, c := range made {
		if !c.Label {
			corrections.Put(tx, p.memoryKey(c.Source), []byte(c.Target))
		}
	}
	ledger.StartSpread(tx, page.Head)
	s.Queue.Add(tx, Fix{Page: page.ID, Region: page.Region, Revision: page.Head, Corrections: made, Memory: p.memoryPrefix}.Task())
	return nil
}

// withoutCorrected leaves out the sentences that the memory has in a person's wording,
// which the approval of a page that still has the old one must not undo.
func withoutCorrected(tx *store.Tx, p pair, pairs []merge.Pair) []merge.Pair {
	return slices.DeleteFunc(pairs, func(learned merge.Pair) bool {
		key := p.memoryKey(learned.Source)
		corrected := corrections.Get(tx, key)
		return corrected != nil && bytes.Equal(corrected, memory.Get(tx, key))
	})
}

// Standing returns those of a fix's corrections that are neither withdrawn nor corrected again.
func Standing(tx *store.Tx, f Fix) []merge.Correction {
	if ledger.GetLive(tx, f.Page).Approved < f.Revision {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Corrections), func(c merge.Correction) bool {
		return !c.Label && string(corrections.Get(tx, keyOf(f.Memory, c.Source))) != c.Target
	})
}
