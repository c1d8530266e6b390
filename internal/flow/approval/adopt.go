package approval

import (
	"slices"

	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
)

// A Find is a regional page that the store has never seen, with what is known of it from elsewhere.
type Find struct {
	// First is set if signoff has never run on the site, so that its pages are as its team had them.
	First bool
	// Forced is set if an admin vouches for the pages as they are.
	Forced bool
	// Written is set if signoff has had these bytes, or a copy at this path, and no record approves them.
	Written bool
	// Published is what the agents' folders have of the page.
	Published Publication
}

// A Publication compares a page with the agents' folders.
type Publication int

// The results of that comparison.
const (
	NothingPublished Publication = iota // no folder has any regional page
	SameAsPublished
	NotAsPublished
)

// Adopt returns the ground on which a page that was there before signoff is
// accepted as live, and whether there is one.
func Adopt(rev ledger.Revision, f Find, by string) (Ground, bool) {
	switch {
	case f.Written, f.Published == NotAsPublished && !f.Forced:
		return Ground{}, false
	case f.First, f.Forced, f.Published == SameAsPublished:
		return Ground{revision: rev.ID, basis: ledger.ByAdoption, by: []string{by}}, true
	}
	return Ground{}, false
}

// Recorded returns the ground of a revision that the repository's record
// approves, with the same files, and whether it does. text is the revision's bytes.
func Recorded(rev ledger.Revision, text []byte, r record.Release) (Ground, bool) {
	sameFile := func(a ledger.Asset) bool { return r.Files[a.Path] == a.Hash }
	shown := 0
	for _, hash := range r.Files {
		if hash != "" {
			shown++
		}
	}
	if len(rev.Assets) != shown || !all(rev.Assets, sameFile) || !slices.Contains(record.Spellings(text), r.Revision) {
		return Ground{}, false
	}
	return Ground{revision: rev.ID, basis: ledger.Basis(r.Basis), by: r.By}, true
}
