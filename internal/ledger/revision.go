package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A RevisionID names a revision. Ids ascend.
type RevisionID uint64

// A Revision pins a page's bytes, its master's and its assets'. Only what
// people made of it changes afterwards.
type Revision struct {
	ID       RevisionID `json:"id"`
	Page     PageID     `json:"page"`
	Path     string     `json:"path"`
	Hash     disk.Hash  `json:"hash"`
	Master   RevisionID `json:"master,omitempty"` // or the parent's approved revision, in a region that follows another
	Assets   []Asset    `json:"assets,omitempty"`
	Absent   []string   `json:"absent,omitempty"` // where it would show a file, if one were there
	Previous RevisionID `json:"previous,omitempty"`
	// State is the hash of all but an AEM page's bookkeeping, which may change in its file with no revision.
	State disk.Hash `json:"state,omitempty"`
	// SameAs is set where the master changed and nothing of the copy did, to
	// the earlier revision whose verdicts and release this one shares.
	SameAs RevisionID `json:"sameAs,omitempty"`
	// MadeFrom is set for a stale copy, to the bytes of the older master that its
	// wording is of. Its lineage is against those, and not against Master's.
	MadeFrom disk.Hash `json:"madeFrom,omitempty"`
	// Donor is set where the wording comes from a revision of another page,
	// whose master took the place of this page's.
	Donor RevisionID `json:"donor,omitempty"`
	// HereSince, if set, is an earlier revision after which the page has neither moved nor had a donor.
	// It spares [Predecessor] a walk through every save that is not yet approved.
	HereSince RevisionID `json:"hereSince,omitempty"`
	// Withheld says why each file that the page names, and that exists, is not among Assets.
	Withheld []string `json:"withheld,omitempty"`

	// NamedOnly is set for a revision from before pages had bundles. It keeps to the files that it
	// names or includes, so that an upgrade asks for no review; the others are plain files.
	NamedOnly bool `json:"namedOnly,omitempty"`
	// Opaque is set for a file that is kept as it is, and not read as a page.
	Opaque bool `json:"opaque,omitempty"`
	// Members are what a set's revision stands for. Its bytes list them.
	Members []Member `json:"members,omitempty"`

	Cause  Event     `json:"cause"`
	Actor  string    `json:"actor"`
	Commit Commit    `json:"commit,omitzero"`
	Time   time.Time `json:"time"`

	// The page's properties, so that lists need not parse it.
	Title    string   `json:"title,omitempty"`
	Language string   `json:"language,omitempty"`
	Author   string   `json:"author,omitempty"`
	Draft    bool     `json:"draft,omitempty"`
	Regions  []string `json:"regions,omitempty"`
	Except   []string `json:"except,omitempty"` // the regions that it is not for
	Dated    bool     `json:"dated,omitempty"`  // it says when it goes live or comes down

	// Unaligned is set for a copy that has a master and cannot follow it.
	Unaligned bool `json:"unaligned,omitempty"`

	Verdicts []Verdict `json:"verdicts,omitempty"`
	// Excused has the models that ran to their end on the revision, and found nobody to ask.
	Excused []string `json:"excused,omitempty"`
}

// A Commit is the last git commit to touch a file.
type Commit struct {
	Hash   string `json:"hash,omitempty"` // empty if the file has changed since
	Author string `json:"author"`         // Name <address>
}

// MaxAsset is the size of the largest file that goes live with a page.
const MaxAsset = disk.MaxFile

// An Asset is a file that goes live with a page.
type Asset struct {
	Path string    `json:"path"` // where it goes live
	Hash disk.Hash `json:"hash"`
}

// CompareAssets gives the order of a revision's assets.
func CompareAssets(a, b Asset) int { return cmp.Compare(a.Path, b.Path) }

// ShowsSameAs reports whether a reader could not tell two revisions apart.
func (r Revision) ShowsSameAs(other Revision) bool {
	return r.Hash == other.Hash && r.Path == other.Path && slices.Equal(r.Assets, other.Assets)
}

// CountsAs returns the revision whose verdicts and release count for this one.
func (r Revision) CountsAs() RevisionID { return cmp.Or(r.SameAs, r.ID) }

const revisions store.Table[Revision] = "ledger.revisions"

// GetRevision returns a revision, or the zero one for the id 0.
func GetRevision(tx *store.Tx, id RevisionID) Revision {
	r, found := revisions.Get(tx, store.ID(id))
	if found && (r.ID != id || max(r.Previous, r.Master, r.SameAs, r.HereSince) >= id) { // a walk through earlier ones would never end
		revisions.Damaged(tx)
		return Revision{}
	}
	return r
}

// PutRevision stores a revision, giving it an id if it has none.
func PutRevision(tx *store.Tx, r *Revision) {
	if r.ID == 0 {
		r.ID, r.HereSince = RevisionID(revisions.NextID(tx)), findHereSince(tx, *r)
	}
	revisions.Put(tx, store.ID(r.ID), *r)
}

// IsEdit reports whether a person made the revision by editing in signoff.
func (r Revision) IsEdit() bool { return r.Cause == Edited || r.Cause == Revised }

// IsOwnWork reports whether a person made the revision of this very page, and not of its master.
func (r Revision) IsOwnWork() bool { return r.Cause == Saved || r.Cause == Resubmitted || r.IsEdit() }

// UncommittedEditor returns who last edited a master in signoff, unless a commit has had the page since. Else it returns "".
func UncommittedEditor(tx *store.Tx, p Page) string {
	if !p.IsMaster() || p.Gone {
		return ""
	}
	for rev := GetRevision(tx, p.Head); rev.ID != 0; rev = GetRevision(tx, rev.Previous) {
		if rev.IsEdit() {
			return rev.Actor
		}
		if rev.Commit.Hash != "" {
			break
		}
	}
	return ""
}
