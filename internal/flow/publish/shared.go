package publish

import (
	"fmt"
	"iter"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A file that several pages show has one address at an agent. So a release that
// changes it waits until every live page there is approved with that change, or
// has come down, and then they go live together.

// A Wait is another page that keeps a release from going live.
type Wait struct {
	Other ledger.Page // it has no id if there is no such page
	// Either Other is live with another version of File, or the release of the page at From has a Need of it.
	File string
	Need *ledger.Need
	From string
	// Or Other is of this Set, and is not ready.
	Set ledger.PageID
	// Or Other is an asset whose own workflow has not published this version.
	Gated ledger.Asset
}

func (w Wait) String() string {
	if w.Need != nil {
		return w.describeNeed()
	}
	if w.Gated.Path != "" {
		return fmt.Sprintf("it shows %s, which that file's own workflow has not published", site.AssetName(w.Gated.Path))
	}
	if w.Set != 0 {
		return fmt.Sprintf("it goes live with %s, as part of %s", w.Other.Path, ledger.SetPath(w.Set))
	}
	return fmt.Sprintf("%s is live with another version of %s", w.Other.Path, w.File)
}

// changedPins returns what a release shows that the page does not show already.
func changedPins(l ledger.Live, r ledger.Release) []ledger.Asset {
	if len(r.Files) > 0 { // a master pins nothing else
		return r.Files
	}
	if !l.IsLive() || len(l.Except) > 0 {
		return r.Pins
	}
	return slices.DeleteFunc(slices.Clone(r.Pins), func(pin ledger.Asset) bool { return slices.Contains(l.Current.Pins, pin) })
}

// hasConflicts reports whether any other live page shows another version of one of a
// release's files, a page that it needs is not live, or it goes with a set or an asset.
func hasConflicts(tx *store.Tx, l ledger.Live, r ledger.Release) bool {
	for _, pin := range changedPins(l, r) {
		for id := range ledger.Opposing(tx, pin) {
			if id != l.Page {
				return true
			}
		}
	}
	return r.Set.Page != 0 || len(r.Gated) > 0 || hasUnmetNeeds(tx, r)
}

// A livePage is a page with its releases.
type livePage struct {
	page ledger.Page
	live ledger.Live
}

// agreesWith reports whether the page has a due release that agrees with a pin.
func (r livePage) agreesWith(pin ledger.Asset) bool {
	return r.live.Due != nil && !slices.ContainsFunc(r.live.Due.Pins, func(own ledger.Asset) bool { return own.Path == pin.Path && own != pin })
}

// conflictingPages yields the other live pages that show another version of a file at
// one of p's agents. Those that have no due release come first.
func conflictingPages(tx *store.Tx, s *site.Settings, p ledger.Page, pin ledger.Asset) iter.Seq[livePage] {
	return func(yield func(livePage) bool) {
		agents := s.AgentsFor(p.Region)
		for id, hash := range ledger.Opposing(tx, pin) {
			r := livePage{live: ledger.GetLive(tx, id)}
			r.page, _ = ledger.GetPage(tx, id)
			shared := slices.ContainsFunc(agents, func(a site.Agent) bool { return showsAt(s, a.Name, r.page, r.live, pin.Path, hash) })
			if id != p.ID && shared && !yield(r) {
				return
			}
		}
	}
}

// showsAt reports whether a page is to show a version of a file at an agent.
func showsAt(s *site.Settings, agent string, p ledger.Page, l ledger.Live, path string, hash disk.Hash) bool {
	r, _ := l.ReleaseFor(agent)
	_, placed := l.Placements[agent]
	return (placed || takesPage(s, agent, p)) && slices.Contains(r.Pins, ledger.Asset{Path: path, Hash: hash})
}

// groupDueReleases returns the pages whose due releases must go live together with p's,
// p among them. If they cannot yet, it returns a page that they wait for instead.
func groupDueReleases(tx *store.Tx, s *site.Settings, p ledger.Page, l ledger.Live) (group []livePage, wait *Wait) {
	group = []livePage{{p, l}}
	type question struct {
		pin    ledger.Asset
		region string
	}
	joined, asked := map[ledger.PageID]bool{p.ID: true}, map[question]bool{}
	sets := map[ledger.SetRef]bool{{}: true}
	for i := 0; i < len(group); i++ {
		member := group[i]
		needed, wait := neededPages(tx, member)
		if wait != nil {
			return nil, wait
		}
		assets, wait := gatedAssets(tx, *member.live.Due)
		if wait != nil {
			return nil, wait
		}
		needed = append(needed, assets...)
		if set := member.live.Due.Set; !sets[set] {
			sets[set] = true
			others, wait := setPages(tx, set)
			if wait != nil {
				return nil, wait
			}
			needed = append(needed, others...)
		}
		for _, pin := range changedPins(member.live, *member.live.Due) {
			if asked[question{pin, member.page.Region}] {
				continue
			}
			asked[question{pin, member.page.Region}] = true
			for other := range conflictingPages(tx, s, member.page, pin) {
				if !other.agreesWith(pin) {
					return nil, &Wait{File: pin.Path, Other: other.page}
				}
				needed = append(needed, other)
			}
		}
		for _, other := range needed {
			if !joined[other.page.ID] {
				joined[other.page.ID] = true
				group = append(group, other)
			}
		}
	}
	return group, findDisagreement(s, group)
}

// findDisagreement finds two pages of a group that would show different versions of a file at one agent.
func findDisagreement(s *site.Settings, group []livePage) *Wait {
	type address struct{ agent, path string }
	versions := map[address]disk.Hash{}
	for _, member := range group {
		for _, agent := range s.AgentsFor(member.page.Region) {
			for _, pin := range member.live.Due.Pins {
				at := address{agent.Name, pin.Path}
				if other, seen := versions[at]; seen && other != pin.Hash {
					return &Wait{File: pin.Path, Other: member.page}
				}
				versions[at] = pin.Hash
			}
		}
	}
	return nil
}

// WaitsFor returns a page that keeps p's due release from going live, or nil.
func WaitsFor(tx *store.Tx, s *site.Settings, p ledger.Page, l ledger.Live) *Wait {
	if l.Due == nil {
		return nil
	}
	_, wait := groupDueReleases(tx, s, p, l)
	return wait
}

// releaseTogether puts a page's due release into force, with those that must
// go with it, if nothing is in their way. It returns the paths that others may have waited for.
func (pub *Publisher) releaseTogether(tx *store.Tx, p ledger.Page, l ledger.Live) (unpinned []string) {
	group, wait := groupDueReleases(tx, pub.setup.Settings(), p, l)
	// A page that one of them links to may have come down while they waited.
	for wait == nil && pub.renewNeeds(tx, group...) {
		group, wait = groupDueReleases(tx, pub.setup.Settings(), p, ledger.GetLive(tx, p.ID))
	}
	if wait != nil {
		return nil
	}
	for _, member := range group {
		r := *member.live.Due
		member.live.Due = nil
		unpinned = append(unpinned, pub.makeCurrent(tx, member.page, member.live, r)...)
		// Whoever waits for the first page's delivery must wait for the others' too.
		pub = pub.WithTopic(FileTopic)
	}
	return unpinned
}

// releaseWaiting puts into force the releases that waited for some files, if nothing is in their way now.
func (pub *Publisher) releaseWaiting(tx *store.Tx, paths []string) {
	for len(paths) > 0 {
		var next []string
		for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
			for _, id := range ledger.Awaiting(tx, path) {
				if l := ledger.GetLive(tx, id); l.Due != nil {
					p, _ := ledger.GetPage(tx, id)
					next = append(next, pub.WithTopic(FileTopic).releaseTogether(tx, p, l)...)
				}
			}
		}
		paths = next
	}
}

// AddPins adds to what a regional page's releases of a revision say of the site's files, or to all its releases for 0.
// It is for files that they were silent about. A pin with no hash keeps a file off the site until the page is approved again.
func (pub *Publisher) AddPins(tx *store.Tx, p ledger.Page, of ledger.RevisionID, pins []ledger.Asset) {
	l := ledger.GetLive(tx, p.ID)
	for _, pin := range pins {
		for _, r := range l.Releases() {
			if (of == 0 || r.Revision == of) && !slices.ContainsFunc(r.Pins, func(own ledger.Asset) bool { return own.Path == pin.Path }) {
				r.Pins = append(r.Pins, pin)
			}
		}
		for _, agent := range pub.agentsOf(p, l) {
			pub.WithTopic(FileTopic).queueDelivery(tx, agent, pin.Path)
		}
	}
	pub.saveLive(tx, p, l)
}
