package branch

import (
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// planShownFiles returns the changes that give a page the files that it was approved with.
// unmet says why one of them cannot be made. isMerged is set if the start has the page already.
func (p *plan) planShownFiles(o order, isMerged bool) (changes map[string]disk.Hash, unmet string) {
	if o.entry.Live == nil {
		return nil, ""
	}
	changes = map[string]disk.Hash{}
	master, _ := ledger.GetRevision(p.tx, o.release.Revision).Root(p.tx)
	for _, path := range slices.Sorted(maps.Keys(o.entry.Live.Files)) {
		want, name := o.entry.Live.Files[path], p.repo.Name(path)
		isAbsent := p.files[name] == git.Version{}
		switch {
		case path == o.path, p.holds(path, want):
		// A page that the team had, or has merged, with its master's picture needs no second one while that is the same.
		case isAbsent && (isMerged || o.release.Basis == ledger.ByAdoption) && p.holds(record.BesideMaster(path, o.path, master.Path), want):
		case p.obstacle(path) == "" && p.mayReplaceFile(path, want):
			changes[path] = want
		default:
			unmet = fmt.Sprintf(`%s has another version of %s than the page was approved with; push yours, or run "signoff sync --pull" and approve the page with theirs`, p.next.Base, path[1:])
		}
	}
	return changes, unmet
}

// mayReplaceFile reports whether a file that a page shows can get the approved bytes with no commit being undone.
// Outside a region's own files, that is only where the checkout has those bytes as an uncommitted change.
func (p *plan) mayReplaceFile(path string, want disk.Hash) bool {
	name := p.repo.Name(path)
	version := p.files[name]
	_, isUnpulled := p.unpulled[name]
	_, isKept := p.kept[name]
	if p.isRegional(path) && (overlap(p.pinned[path], p.hashesAt(path)) || version == git.Version{} && p.head[name] == version && !isKept && p.pinned[path] == nil) {
		return true
	}
	return !isUnpulled && !isKept && !p.pulling && p.head[name] == version && p.workingHash(path) == want
}

// removeUnshownFiles takes a region's own files down with the last page that shows them.
func (p *plan) removeUnshownFiles() {
	shown := pinsOf(p.final)
	for path, hashes := range p.pinned {
		_, isChanged := p.changes[path]
		if shown[path] == nil && !isChanged && p.final[path].Live == nil && p.isRegional(path) && overlap(hashes, p.hashesAt(path)) {
			p.changes[path] = ""
		}
	}
}

// pinsOf returns the hashes with which a record's live pages show each file.
func pinsOf(entries record.Entries) map[string][]disk.Hash {
	pins := map[string][]disk.Hash{}
	for _, e := range entries {
		if e.Live == nil {
			continue
		}
		for path, hash := range e.Live.Files {
			if hash != "" && !slices.Contains(pins[path], hash) {
				pins[path] = append(pins[path], hash)
			}
		}
	}
	return pins
}

func overlap(a, b []disk.Hash) bool {
	return slices.ContainsFunc(a, func(hash disk.Hash) bool { return slices.Contains(b, hash) })
}
