package ledger

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// OutOfScope ends the refusal of a page that the settings keep from a region.
const OutOfScope = " scope leaves the page out"

// ExcludedFromLiveCopy is the refusal of an AEM page that cq:excludedPaths names.
const ExcludedFromLiveCopy = "its live copy's" + OutOfScope

// Refusal says why a region is to have no copy of a page, or is "". name is the path of any page of the
// family, and master the zero revision if it has none. What a region does not take, its followers do not
// get either, unless the master names them.
func Refusal(s *site.Settings, master Revision, name, region string) string {
	r, _ := s.Region(region)
	switch {
	case master.Draft:
		return "its master is a draft"
	case master.Regions != nil && !hasRegion(master.Regions, region), hasRegion(master.Except, region):
		return "its master leaves the region out"
	case (master.ID != 0 || r.From != "") && !s.Takes(r, name):
		return "the region's" + OutOfScope
	case r.From == "" || master.Regions != nil:
		return ""
	}
	for _, ancestor := range s.Ancestors(region) {
		a, _ := s.Region(ancestor)
		if hasRegion(master.Except, ancestor) {
			return "it follows " + ancestor + ", which its master leaves out"
		}
		if master.ID != 0 && !s.Takes(a, name) {
			return "it follows " + ancestor + ", whose" + OutOfScope
		}
	}
	return ""
}

func hasRegion(names []string, region string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, region) })
}

// Parent returns the region whose approved text a region's copy is made from, or "" if that is the master.
// Where the master names its regions, it is the nearest ancestor that has the page.
func Parent(s *site.Settings, master Revision, name, region string) string {
	for _, ancestor := range s.Ancestors(region) {
		if master.Regions == nil || Refusal(s, master, name, ancestor) == "" {
			return ancestor
		}
	}
	return ""
}

// IsCatalogue reports whether a family's copies hold their master's text beside their own, as gettext's do.
// Such a copy takes only wording from its parent, and stays a copy of the master.
func IsCatalogue(family string) bool { return strings.HasSuffix(family, ".po") }

// Offered returns the revision that a page offers to the regions that follow it, or 0: that of its newest
// release, even one that still waits. A page that came down at its own date offers what it last had, date and all.
func (l Live) Offered(tx *store.Tx) RevisionID {
	if all := l.Releases(); len(all) > 0 {
		return all[len(all)-1].Revision
	}
	if n := len(l.Before); n > 0 && l.Before[n-1].Revision == l.Approved && !l.Before[n-1].Until.IsZero() && !l.Before[n-1].Until.After(tx.Now()) {
		return l.Approved
	}
	return 0
}

// ApprovedText returns the newest revision that counts as the one which a page offers, or the zero one.
// get returns a revision, and may know some that are not stored yet.
func ApprovedText(tx *store.Tx, p Page, l Live, get func(RevisionID) Revision) Revision {
	offered := get(l.Offered(tx))
	if _, rejected := offered.Rejection(); rejected || offered.ID == 0 {
		return Revision{}
	}
	for r := get(p.Head); r.ID > offered.ID; r = get(r.Previous) {
		if r.SameAs == offered.ID {
			return r
		}
	}
	return offered
}

// Root returns the master's revision that a copy's goes back to, through any parents, and whether
// the copy or one of those is unaligned. It stops at a parent's revision that is detached or has no master.
func (r Revision) Root(tx *store.Tx) (root Revision, unaligned bool) {
	root, unaligned = GetRevision(tx, r.Master), r.Unaligned
	for root.Master != 0 {
		if p, _ := GetPage(tx, root.Page); p.Detached {
			break
		}
		root, unaligned = GetRevision(tx, root.Master), unaligned || root.Unaligned
	}
	return root, unaligned
}

// FollowLane has a task, whose payload is a page's key, whenever a followed page offers another revision. It is their topic too.
const FollowLane = "follow"

// FollowTask returns the task that brings a page's followers up to date.
func FollowTask(id PageID) queue.Task {
	return queue.Task{Lane: FollowLane, Topic: FollowLane, Payload: id.Key()}
}

// Followers returns the keys of the copies that follow the pages with these keys, at any remove.
func Followers(tx *store.Tx, s *site.Settings, keys []string) (followers []string) {
	for _, key := range lists.Distinct(keys) {
		p, _ := GetPage(tx, PageOf(key))
		if !s.IsFollowed(p.Region) || p.Family == "" {
			continue
		}
		for region, other := range GetFamily(tx, p.Family) {
			if slices.Contains(s.Ancestors(region), p.Region) {
				followers = append(followers, other.ID.Key())
			}
		}
	}
	return followers
}
