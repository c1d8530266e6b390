// Package approval holds the rule that a region's site shows only what that
// region's own review approved. Its functions are pure: it must not know the
// store, the clock, or how a page reaches an agent.
package approval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
)

// A Ground is why one revision may go live. Only this package makes one, and
// the zero Ground admits nothing.
type Ground struct {
	revision ledger.RevisionID
	basis    ledger.Basis
	by       []string
	reviews  []engine.InstanceID
}

// Basis says what kind of ground it is.
func (g Ground) Basis() ledger.Basis { return g.basis }

// By returns the people on whose word the revision goes live.
func (g Ground) By() []string { return g.by }

// Reviews returns the instances that have just approved the revision, if any have.
func (g Ground) Reviews() []engine.InstanceID { return g.reviews }

// ForMaster is the ground of a master as it is. It admits no regional page.
func ForMaster(rev ledger.Revision, by string) Ground {
	return Ground{revision: rev.ID, basis: ledger.Unreviewed, by: []string{by}}
}

// Earlier is the ground on which a revision was released before.
func Earlier(r ledger.Release) Ground { return Ground{revision: r.Revision, basis: r.Basis, by: r.By} }

// Admits returns nil if a revision of a page may go live on this ground, and otherwise the reason.
func (g Ground) Admits(p ledger.Page, rev ledger.Revision) error {
	switch {
	case rev.ID == 0 || g.revision != rev.ID || rev.Page != p.ID:
		return errors.New("nobody has approved this revision; a regional page goes live only through review")
	case p.IsMaster() && g.basis == ledger.Unreviewed:
		return nil
	case g.basis != ledger.Reviewed && g.basis != ledger.ByAdoption:
		return fmt.Errorf("it is now a page of the region %s, which has not approved it", p.Region)
	}
	if v, rejected := rev.Rejection(); rejected {
		return rejectedBy(v)
	}
	if person := rev.Withdrawer(g.by); person != "" && g.basis == ledger.Reviewed {
		return fmt.Errorf("%s has withdrawn their approval of this revision, so it goes live only through another review", person)
	}
	return nil
}

func rejectedBy(v ledger.Verdict) error {
	return fmt.Errorf("%s rejected this revision (%s), so it does not go live; change the page, or have them approve it", v.Actor, v.Comment)
}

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
// text may be nil, and then the line ends must be the same too.
func Recorded(rev ledger.Revision, text []byte, r record.Release) (Ground, bool) {
	sameFile := func(a ledger.Asset) bool { return r.Files[a.Path] == a.Hash }
	shown := 0
	for _, hash := range r.Files {
		if hash != "" {
			shown++
		}
	}
	sameText := rev.Hash == r.Revision || rev.State != "" && rev.State == r.State || text != nil && slices.Contains(record.Spellings(text), r.Revision)
	if len(rev.Assets) != shown || !all(rev.Assets, sameFile) || !sameText {
		return Ground{}, false
	}
	return Ground{revision: rev.ID, basis: ledger.Basis(r.Basis), by: r.By}, true
}
