package ledger

import (
	"time"

	"github.com/signoff/signoff/internal/disk"
)

// A Basis is why a revision may be live.
type Basis string

// The bases of a release.
const (
	Reviewed   Basis = "review" // a person ended a human step on the revision, and nobody rejected it
	ByAdoption Basis = "adopted"
	Unreviewed Basis = "unreviewed" // never for a regional page
)

// A Release says what of a page is to be live.
type Release struct {
	Revision  RevisionID `json:"revision,omitempty"` // 0 takes the page down
	Basis     Basis      `json:"basis"`
	By        []string   `json:"by"` // who approved, adopted or ordered it
	Time      time.Time  `json:"time"`
	NotBefore time.Time  `json:"notBefore,omitzero"`
	Until     time.Time  `json:"until,omitzero"` // when it comes down
	Hold      string     `json:"hold,omitempty"` // the campaign whose other pages it waits for
}

// A Placement is what one agent has of a page.
type Placement struct {
	Revision RevisionID `json:"revision"`
	Hash     disk.Hash  `json:"hash"`
	Path     string     `json:"path"`
	At       string     `json:"at"` // the agent's destination at the time
	Time     time.Time  `json:"time"`
}

// Placed returns the oldest revision that any agent has of the page, and whether there is one.
func (p Page) Placed() (oldest Placement, ok bool) {
	for _, at := range p.Live {
		if !ok || at.Revision < oldest.Revision {
			oldest, ok = at, true
		}
	}
	return oldest, ok
}

// Released reports whether a revision is the page's release in force, or its next.
func (p Page) Released(id RevisionID) bool {
	return p.Current != nil && p.Current.Revision == id || p.Next != nil && p.Next.Revision == id
}

// ReleaseFor returns what an agent is to have of the page, and whether anything has been ordered.
func (p Page) ReleaseFor(agent string) (Release, bool) {
	if r, ok := p.Except[agent]; ok || p.Current == nil {
		return r, ok
	}
	return *p.Current, true
}

// IsUp reports whether the page is live, or has an appointment to be.
func (p Page) IsUp() bool { return p.IsLive() || p.Next != nil && p.Next.Revision != 0 }

// IsLive reports whether the page has a release in force that is not a take-down.
func (p Page) IsLive() bool { return p.Current != nil && p.Current.Revision != 0 }
