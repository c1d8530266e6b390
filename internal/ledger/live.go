package ledger

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A Basis is why a revision may be live.
type Basis string

// The bases of a release.
const (
	Reviewed   Basis = "review"
	ByAdoption Basis = "adopted"
	Unreviewed Basis = "unreviewed" // never for a regional page
)

// A Suspension is why an appointment is not kept when its time comes.
type Suspension string

// The suspensions. All but the last end by themselves when their cause is undone.
const (
	DatesChanged  Suspension = "dates"      // the page or its master has other dates than were approved
	OutOfLayout   Suspension = "layout"     // the page is ignored, or its region has left the settings
	DatesUnknown  Suspension = "unreadable" // the page or its master cannot be read, and may have other dates
	ChangeWaits   Suspension = "waiting"    // likewise for a change that waits for the generator's config
	StoreRestored Suspension = "restore"    // the store is new or from a backup, and may lack a cancellation
)

// A Release says what of a page is to be live.
type Release struct {
	Revision RevisionID `json:"revision,omitempty"` // 0 takes the page down
	Path     string     `json:"path,omitempty"`     // of the revision
	// Pins is what a regional page was approved to show, by path. An empty
	// hash means that nothing was there. A master pins nothing.
	Pins []Asset `json:"pins,omitempty"`

	// ChecksLinks is set if it is to wait for the pages that it links to. Needs are those that it waits
	// for, and Waived the paths of those that it was approved without. All are dropped once it is in force.
	ChecksLinks bool     `json:"checksLinks,omitempty"`
	Needs       []Need   `json:"needs,omitempty"`
	Waived      []string `json:"waived,omitempty"`
	// Files are a master's asset's own. Until it is in force, it waits for the live regional pages that show other versions.
	Files []Asset `json:"files,omitempty"`
	// Gated are the files that it adds to the page, and that a launcher's workflow publishes. Until it is in force, it waits for those.
	Gated []Asset `json:"gated,omitempty"`
	// Set, if there is one, has the other pages that it goes live with.
	Set SetRef `json:"set,omitzero"`

	Basis Basis     `json:"basis"`
	By    []string  `json:"by"` // who approved, adopted or ordered it
	Time  time.Time `json:"time"`
	// Ordered is set if an admin asked for this very revision, whatever has become of the page since.
	Ordered bool `json:"ordered,omitempty"`
	Back    bool `json:"back,omitempty"` // it is a rollback, and not yet in force
	// WasDown is set if the page was not live just before this release came into force.
	WasDown bool `json:"wasDown,omitempty"`

	NotBefore time.Time  `json:"notBefore,omitzero"`
	Until     time.Time  `json:"until,omitzero"` // when it comes down
	Hold      string     `json:"hold,omitempty"` // the campaign whose other pages it waits for
	Suspended Suspension `json:"suspended,omitempty"`
	// Dates stands for the page's dates when an admin last moved the appointment.
	// It is empty if the revision's own dates apply.
	Dates string `json:"dates,omitempty"`
}

// A Placement is what one agent has of a page.
type Placement struct {
	Revision RevisionID `json:"revision"`
	Hash     disk.Hash  `json:"hash"`
	Path     string     `json:"path"`
	At       string     `json:"at"` // the agent's destination at the time
	Time     time.Time  `json:"time"`
}

// Live is what is live of one page, and what will be. Only package publish writes it.
//
// A release moves from Next to Due to Current, and passes over any stage at
// which it need not wait. Next and Due are never take-downs.
type Live struct {
	Page PageID `json:"page"`

	Approved  RevisionID          `json:"approved,omitempty"` // the last to be released
	Basis     Basis               `json:"basis,omitempty"`    // on which it was
	By        []string            `json:"by,omitempty"`
	Reviews   []engine.InstanceID `json:"reviews,omitempty"`   // the instances that released it
	Approvals int                 `json:"approvals,omitempty"` // how many revisions people have approved

	Next    *Release  `json:"next,omitempty"`    // waits for its time or its campaign
	Due     *Release  `json:"due,omitempty"`     // waits for other pages that show one of its files, or that it needs
	Current *Release  `json:"current,omitempty"` // what the agents converge on
	Before  []Release `json:"before,omitempty"`  // those that were live earlier, oldest first
	// Except has what an admin ordered for single agents, in place of Current and until that changes.
	Except map[string]Release `json:"except,omitempty"`

	Withdrawn []Withdrawal `json:"withdrawn,omitempty"` // the latest, unless their people have approved the same again

	Changed time.Time `json:"changed,omitzero"` // when a regional page's releases last did

	Placements map[string]Placement `json:"placements,omitempty"` // by agent
}

// Placed returns the oldest revision that any agent has of the page, and whether there is one.
func (l Live) Placed() (oldest Placement, ok bool) {
	for _, at := range l.Placements {
		if !ok || at.Revision < oldest.Revision {
			oldest, ok = at, true
		}
	}
	return oldest, ok
}

// Releases returns the page's release in force and those that wait, in the order in which they go live.
func (l Live) Releases() []*Release {
	return slices.DeleteFunc([]*Release{l.Current, l.Due, l.Next}, func(r *Release) bool { return r == nil || r.Revision == 0 })
}

// Released reports whether a revision is in force, or waits to be.
func (l Live) Released(id RevisionID) bool {
	return slices.ContainsFunc(l.Releases(), func(r *Release) bool { return r.Revision == id })
}

// EverReleased returns the revisions that are released, and those that were as far back as a rollback reaches or until they were withdrawn.
func (l Live) EverReleased() []RevisionID {
	ids := []RevisionID{l.Approved}
	for _, r := range l.Releases() {
		ids = append(ids, r.Revision)
	}
	for _, r := range l.Before {
		ids = append(ids, r.Revision)
	}
	for _, w := range l.Withdrawn {
		ids = append(ids, w.Revision)
	}
	return slices.DeleteFunc(ids, func(id RevisionID) bool { return id == 0 })
}

// ReleaseFor returns what an agent is to have of the page, and whether anything has been ordered.
func (l Live) ReleaseFor(agent string) (Release, bool) {
	if r, ok := l.Except[agent]; ok || l.Current == nil {
		return r, ok
	}
	return *l.Current, true
}

// IsUp reports whether the page is live, or waits to be.
func (l Live) IsUp() bool { return len(l.Releases()) > 0 }

// IsLive reports whether the page has a release in force that is not a take-down.
func (l Live) IsLive() bool { return l.Current != nil && l.Current.Revision != 0 }

// InForce returns the revision that is live, or 0.
func (l Live) InForce() RevisionID {
	if l.Current == nil {
		return 0
	}
	return l.Current.Revision
}

// Pins returns what the page's releases in force show, at any agent.
func (l Live) Pins() (pins []Asset) {
	if l.Current != nil {
		pins = l.Current.Pins
	}
	for r := range maps.Values(l.Except) {
		pins = slices.Concat(pins, r.Pins)
	}
	return pins
}

const (
	lives store.Table[Live] = "ledger.live"

	// The indexes of lives. Each key ends with the page's id.
	holds     store.Bucket = "ledger.holds"
	appointed store.Bucket = "ledger.appointed"
	addresses store.Bucket = "ledger.addresses"
)

// GetLive returns what is live of a page, which is nothing for one that was never released.
func GetLive(tx *store.Tx, id PageID) Live {
	l, _ := lives.Get(tx, store.ID(id))
	l.Page = id
	return l
}

// PutLive stores what is live of a page, and returns the record that it replaces.
func PutLive(tx *store.Tx, l Live) (was Live) {
	was = GetLive(tx, l.Page)
	lives.Put(tx, store.ID(l.Page), l)
	reindex(tx, holds, l.Page, was.hold(), l.hold())
	reindex(tx, addresses, l.Page, was.address(), l.address())
	mark(tx, appointed, store.ID(l.Page), was.appointed(), l.appointed())
	reindexPins(tx, was, l)
	if was.Approved != 0 && (was.Approved != l.Approved || (was.Baseline() == nil) != (l.Baseline() == nil)) {
		regroup(tx, l.Page)
	}
	return was
}

func (l Live) hold() []string {
	if l.Next == nil {
		return nil
	}
	return named(l.Next.Hold)
}

func (l Live) address() []string {
	if l.Current == nil {
		return nil
	}
	return named(l.Current.Path)
}

func (l Live) appointed() bool { return l.Next != nil || l.IsLive() && !l.Current.Until.IsZero() }

// Lives yields the record of every page that was ever released.
func Lives(tx *store.Tx) iter.Seq[Live] { return lives.Scan(tx, nil) }

// Held yields the pages whose next release waits for a campaign.
func Held(tx *store.Tx, campaign string) iter.Seq[Page] {
	return pages.Via(tx, holds.Scan(tx, store.Name(campaign)))
}

// Appointed yields the pages that are to go live or come down later.
func Appointed(tx *store.Tx) iter.Seq[Page] { return pages.Via(tx, appointed.Scan(tx, nil)) }

// LiveAt returns the page whose release in force has an address, or 0.
func LiveAt(tx *store.Tx, path string) PageID {
	for id := range pageIDs(addresses.Scan(tx, store.Name(path))) {
		return id
	}
	return 0
}

// Edition differs, within one transaction, whenever a page or what is live of one has changed.
func Edition(tx *store.Tx) int {
	return store.Bucket(pages).Writes(tx) + store.Bucket(lives).Writes(tx)
}
