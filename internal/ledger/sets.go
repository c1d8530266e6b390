package ledger

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/text/lists"
)

// A set is several pages and assets that a workflow takes as one. The ledger keeps it as a [Page] with no
// file, so that it has cards, verdicts, comments and a history. Its revisions pin those of its members.

// MaxMembers is how many pages and assets a set may have.
const MaxMembers = 500

// A Member is one page or asset as a set's revision has it.
type Member struct {
	Page     PageID     `json:"page"`
	Revision RevisionID `json:"revision"`
	Path     string     `json:"path"`
	Region   string     `json:"region,omitempty"`
	// Leaving is set for one that is deleted, retired or a draft. The set can take it down, and never puts it live.
	Leaving    bool `json:"leaving,omitempty"`
	Unreadable bool `json:"unreadable,omitempty"`
}

// A SetRef names the revision of a set that a release is to go live with.
type SetRef struct {
	Page     PageID     `json:"page"`
	Revision RevisionID `json:"revision"`
}

const (
	// memberships has a page's id and that of each set which still has work to do on it.
	memberships store.Bucket = "ledger.memberships"
	// setsByName has a digest of the paths that a set was started on, and its id.
	setsByName store.Bucket = "ledger.setsByName"

	// SetLane has a task, whose payload and topic are a set's key, when a member may have changed or an instance has ended.
	SetLane = "sets"
)

// SetTask returns the task that brings a set up to date.
func SetTask(id PageID) queue.Task {
	return queue.Task{Lane: SetLane, Topic: id.Key(), Payload: id.Key()}
}

// SetPath returns the name by which people know a set.
func SetPath(id PageID) string { return "/set-" + id.Key() }

// IsSetPath reports whether a name, with or without its slash, has the form of a [SetPath].
func IsSetPath(name string) bool {
	key, found := strings.CutPrefix(strings.TrimPrefix(name, "/"), "set-")
	return found && PageOf(key) != 0
}

// IsSet reports whether the page stands for a set.
func (p Page) IsSet() bool { return len(p.Members) > 0 }

func setName(paths []string) store.Key {
	return store.Name(digest(strings.Join(slices.Sorted(slices.Values(paths)), "\x00")))
}

// SetOn returns the set that was started on some paths, and whether there is one.
func SetOn(tx *store.Tx, paths ...string) (Page, bool) {
	if id := setsByName.Get(tx, setName(paths)); id != nil {
		return pages.Get(tx, id)
	}
	return Page{}, false
}

// NewSet returns a set on some paths, which is not stored and has no members yet.
func NewSet(tx *store.Tx, paths []string) Page {
	id := PageID(pages.NextID(tx))
	setsByName.Put(tx, setName(paths), store.ID(id))
	formerly.Put(tx, store.Name(SetPath(id)), store.ID(id))
	p := Page{ID: id, Path: SetPath(id), Family: SetPath(id)}
	if len(paths) == 1 {
		p.Folder = paths[0]
	}
	return p
}

// PutSet stores a set, and lets its members know of it.
func PutSet(tx *store.Tx, set Page) {
	was, _ := GetPage(tx, set.ID)
	DisbandSet(tx, was)
	pages.Put(tx, store.ID(set.ID), set)
	for _, id := range set.Members {
		memberships.Put(tx, store.ID(id).ID(uint64(set.ID)), nil)
	}
}

// DisbandSet is for a set that has no more work to do. Its records stay.
func DisbandSet(tx *store.Tx, set Page) {
	for _, id := range set.Members {
		memberships.Delete(tx, store.ID(id).ID(uint64(set.ID)))
	}
}

// SetsOf returns the sets that still have work to do on a page, oldest first.
func SetsOf(tx *store.Tx, id PageID) []PageID {
	return slices.Collect(pageIDs(memberships.Scan(tx, store.ID(id))))
}

// MemberOf returns a page as a set would pin it now.
func MemberOf(tx *store.Tx, p Page) Member {
	return Member{
		Page: p.ID, Revision: p.Head, Path: p.Path, Region: p.Region,
		Leaving:    p.Gone || p.Head == 0 || p.Retired != "" || p.Family == "" || p.IsMaster() && GetRevision(tx, p.Head).Draft,
		Unreadable: Unreadable(tx, p.ID) != "" || !p.IsMaster() && !p.Detached && Unreadable(tx, GetMaster(tx, p.Family).ID) != "",
	}
}

// MembersNow returns a set's members as they are now.
func MembersNow(tx *store.Tx, set Page) []Member {
	return lists.Map(set.Members, func(id PageID) Member {
		p, _ := GetPage(tx, id)
		return MemberOf(tx, p)
	})
}

// ChangeToSet says how a set differs from its head, or is "". It is "" for any other page.
func ChangeToSet(tx *store.Tx, set Page) string {
	if !set.IsSet() {
		return ""
	}
	pinned, now := GetRevision(tx, set.Head).Members, MembersNow(tx, set)
	if len(pinned) != len(now) {
		return "the set has other members"
	}
	for i, m := range now {
		switch {
		case m == pinned[i]:
		case m.Unreadable:
			return m.Path + " cannot be read"
		case m.Leaving:
			return m.Path + " is no longer to go live"
		default:
			return m.Path + " changed"
		}
	}
	return ""
}

// Going returns the members that a set's revision puts live.
func (r Revision) Going() []Member {
	return lists.Filter(r.Members, func(m Member) bool { return !m.Leaving })
}

// SharedRegion returns the region of a set whose members all have the same one, and else "".
func (r Revision) SharedRegion() string {
	if len(r.Members) == 0 || slices.ContainsFunc(r.Members, func(m Member) bool { return m.Region != r.Members[0].Region }) {
		return ""
	}
	return r.Members[0].Region
}

// IsMetBy reports whether a release, which may be nil, is of the member's revision or a later one.
func (m Member) IsMetBy(tx *store.Tx, r *Release) bool {
	return r != nil && r.Revision != 0 && (r.Revision >= m.Revision || r.Revision >= GetRevision(tx, m.Revision).CountsAs())
}

// WithSets returns the topics of some pages' tasks, with those of their sets and of those sets' members.
func WithSets(tx *store.Tx, topics []string) []string {
	seen := map[PageID]bool{}
	for _, topic := range topics {
		for _, id := range append(SetsOf(tx, PageOf(topic)), PageOf(topic)) {
			if seen[id] || formerly.Get(tx, store.Name(SetPath(id))) == nil {
				continue
			}
			seen[id] = true
			set, _ := GetPage(tx, id)
			topics = append(append(topics, id.Key()), lists.Map(set.Members, PageID.Key)...)
		}
	}
	return topics
}
