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

// A FileWait is a live page that keeps a release from changing a file.
type FileWait struct {
	File  string
	Rival ledger.Page
}

func (w FileWait) String() string {
	return fmt.Sprintf("%s is live with another version of %s", w.Rival.Path, w.File)
}

// changedPins yields what a release shows that the page does not show already.
func changedPins(l ledger.Live, r ledger.Release) iter.Seq[ledger.Asset] {
	return func(yield func(ledger.Asset) bool) {
		for _, pin := range r.Pins {
			if (!l.IsLive() || len(l.Except) > 0 || !slices.Contains(l.Current.Pins, pin)) && !yield(pin) {
				return
			}
		}
	}
}

// hasRivals reports whether any other live page shows another version of one of a release's files.
func hasRivals(tx *store.Tx, l ledger.Live, r ledger.Release) bool {
	for pin := range changedPins(l, r) {
		for id := range ledger.Opposing(tx, pin) {
			if id != l.Page {
				return true
			}
		}
	}
	return false
}

// A rival is a live page that shows another version of a file, at one of a page's agents.
type rival struct {
	page ledger.Page
	live ledger.Live
}

// yields reports whether the rival has a due release that agrees with a pin.
func (r rival) yields(pin ledger.Asset) bool {
	return r.live.Due != nil && !slices.ContainsFunc(r.live.Due.Pins, func(own ledger.Asset) bool { return own.Path == pin.Path && own != pin })
}

// rivals yields those that have no due release first.
func rivals(tx *store.Tx, s *site.Settings, p ledger.Page, pin ledger.Asset) iter.Seq[rival] {
	return func(yield func(rival) bool) {
		agents := s.AgentsFor(p.Region)
		for id, hash := range ledger.Opposing(tx, pin) {
			r := rival{live: ledger.GetLive(tx, id)}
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
	return (placed || takes(s, agent, p)) && slices.Contains(r.Pins, ledger.Asset{Path: path, Hash: hash})
}

// firmWait returns a page that stands in a release's way, whether or not it has a due release itself.
func (pub *Publisher) firmWait(tx *store.Tx, p ledger.Page, l ledger.Live, r ledger.Release) (FileWait, bool) {
	for pin := range changedPins(l, r) {
		for other := range rivals(tx, pub.setup.Settings(), p, pin) {
			return FileWait{pin.Path, other.page}, true
		}
	}
	return FileWait{}, false
}

// gather returns the pages whose due releases must go live together with p's,
// p among them. If they cannot yet, it returns a page that they wait for instead.
func gather(tx *store.Tx, s *site.Settings, p ledger.Page, l ledger.Live) (group []rival, wait *FileWait) {
	group = []rival{{p, l}}
	type question struct {
		pin    ledger.Asset
		region string
	}
	joined, asked := map[ledger.PageID]bool{p.ID: true}, map[question]bool{}
	for i := 0; i < len(group); i++ {
		member := group[i]
		for pin := range changedPins(member.live, *member.live.Due) {
			if asked[question{pin, member.page.Region}] {
				continue
			}
			asked[question{pin, member.page.Region}] = true
			for other := range rivals(tx, s, member.page, pin) {
				if !other.yields(pin) {
					return nil, &FileWait{pin.Path, other.page}
				}
				if !joined[other.page.ID] {
					joined[other.page.ID] = true
					group = append(group, other)
				}
			}
		}
	}
	return group, disagreement(s, group)
}

// disagreement finds two pages of a group that would show different versions of a file at one agent.
func disagreement(s *site.Settings, group []rival) *FileWait {
	type address struct{ agent, path string }
	versions := map[address]disk.Hash{}
	for _, member := range group {
		for _, agent := range s.AgentsFor(member.page.Region) {
			for _, pin := range member.live.Due.Pins {
				at := address{agent.Name, pin.Path}
				if other, seen := versions[at]; seen && other != pin.Hash {
					return &FileWait{pin.Path, member.page}
				}
				versions[at] = pin.Hash
			}
		}
	}
	return nil
}

// WaitsFor returns a page that keeps p's due release from going live, or nil.
func WaitsFor(tx *store.Tx, s *site.Settings, p ledger.Page, l ledger.Live) *FileWait {
	if l.Due == nil {
		return nil
	}
	_, wait := gather(tx, s, p, l)
	return wait
}

// releaseTogether puts a page's due release into force, with those that must
// go with it, if nothing is in their way. It returns the files that they have stopped showing.
func (pub *Publisher) releaseTogether(tx *store.Tx, p ledger.Page, l ledger.Live) (unpinned []string) {
	group, wait := gather(tx, pub.setup.Settings(), p, l)
	if wait != nil {
		return nil
	}
	for i, member := range group {
		r, by := *member.live.Due, pub
		if i > 0 { // whoever waits for this page's delivery must wait for theirs too
			by = pub.WithTopic(FileTopic)
		}
		member.live.Due = nil
		unpinned = append(unpinned, by.enforce(tx, member.page, member.live, r)...)
	}
	return unpinned
}

// releaseWaiting lets the releases go that waited for some files, if they can now.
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
