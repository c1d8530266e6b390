// Package approval holds the rule that a region's site shows only what that
// region's own review approved. Its functions are pure: it must not know the
// store, the clock, or how a page reaches an agent.
package approval

import (
	"errors"
	"fmt"

	"github.com/signoff/signoff/engine"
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
	return nil
}

func rejectedBy(v ledger.Verdict) error {
	return fmt.Errorf("%s rejected this revision (%s), so it does not go live; change the page, or have them approve it", v.Actor, v.Comment)
}
