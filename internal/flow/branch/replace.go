package branch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A sighting says that a committed version of a copy is part of one of its
// revisions, and so of all later ones. A pull merges a commit with what the
// copy has become, so the commit's own bytes need not be any revision's.
type sighting struct {
	Version  string            `json:"version"` // empty for a deletion
	Revision ledger.RevisionID `json:"revision"`
}

// whyNotReplace says which commit an order would undo, and what to do. It is "" if the start's file
// is this store's own earlier release, or if what was released has been made from it.
func (p *plan) whyNotReplace(o order) string {
	if why := p.obstacle(o.path); why != "" {
		return why
	}
	name := p.repo.Name(o.path)
	version, hashes := p.files[name], p.hashesAt(o.path)
	entry, listed := p.entries[o.path]
	isApproved := entry.Live.IsOneOf(hashes) || listed && entry.Live == nil && version == git.Version{}
	if isApproved && entry.Store == p.store {
		return ""
	}
	pusher, isKept := p.kept[name]
	if by, unpulled := p.unpulled[name]; unpulled && !isKept {
		return fmt.Sprintf(`%s has changed it on %s (commit %.12s); "signoff sync --pull" takes that in`, by.Author, p.next.Base, by.Hash)
	}
	since, found := p.findRevision(o, hashes, isApproved)
	if !found && !isKept {
		since, found = p.sight(o, version)
	}
	// A take-down or a rollback comes later by its time alone. A rollback never undoes text that awaits review.
	isLater := o.release.Revision >= since.CountsAs() && o.release.Revision != 0 ||
		(o.release.Revision == 0 || isApproved) && o.release.Time.After(since.Time)
	switch {
	case found && isLater:
		return ""
	case isKept:
		return p.describePush(o.path, pusher)
	case version == git.Version{}:
		return "it has been deleted or moved; decide on its take-down, or on the page at its new address"
	}
	return p.next.Base + " has a later commit to it; it follows when that is approved"
}

func (p *plan) describePush(path string, by git.Commit) string {
	file := path[1:]
	if !plainWord().MatchString(file) {
		file = "'" + strings.ReplaceAll(file, "'", `'\''`) + "'"
	}
	return fmt.Sprintf(`%s has changed it on %s, and nobody has approved that; "git restore --source %.12s -- %s" here sends it to review, and "signoff verify --repair" undoes it`,
		by.Author, p.agent.Branch, by.Hash, file)
}

// plainWord fits what a shell takes as it is.
var plainWord = lazy.Regexp(`^[\pL\pN_./-]+$`)

// maxSearched is how many revisions back a committed version is looked for. A sighting serves for an older one.
const maxSearched = 200

// findRevision returns the page's newest revision with one of the hashes. It stops at the
// one that the record approves: an older text in that one's place is somebody's revert.
func (p *plan) findRevision(o order, hashes []disk.Hash, isApproved bool) (ledger.Revision, bool) {
	approved := p.entries[o.path].Live
	rev := ledger.GetRevision(p.tx, o.page.Head)
	for range maxSearched {
		if rev.ID == 0 || hashes == nil {
			break
		}
		if rev.Path == o.path && slices.Contains(hashes, rev.Hash) {
			return rev, true
		}
		if !isApproved && approved != nil && approved.Revision == rev.Hash {
			break
		}
		rev = ledger.GetRevision(p.tx, rev.Previous)
	}
	return ledger.Revision{}, false
}

// sight returns a revision that signoff made after it had seen a version of the authors' branch, if there is one.
func (p *plan) sight(o order, version git.Version) (ledger.Revision, bool) {
	isSeen := p.head[p.repo.Name(o.path)] == version
	if version == (git.Version{}) && p.entries[o.path].Live == nil && isSeen {
		// The page is new to the repository, unless it was there before signoff and has been deleted or moved.
		return ledger.Revision{}, !o.page.Gone && (o.page.Path == o.path || o.release.Basis != ledger.ByAdoption)
	}
	seen, known := p.last.Sightings[o.path]
	if !known || seen.Version != version.ID {
		// A checkout with commits of its own may have moved on from the version, but has seen it.
		if o.page.Path != o.path || o.page.Gone && o.release.Revision != 0 || !p.isTakenIn(o.page) {
			return ledger.Revision{}, false
		}
		seen = sighting{version.ID, o.page.Head}
	}
	p.next.Sightings[o.path] = seen
	return ledger.GetRevision(p.tx, seen.Revision), true
}

// isTakenIn reports whether a page's newest revision has all that has happened to its file.
func (p *plan) isTakenIn(page ledger.Page) bool {
	isPending := p.pulling || ledger.GetPulled(p.tx, page.Path).Path != "" || ledger.Unreadable(p.tx, page.ID) != ""
	return !isPending && page.Expects(p.workingHash(page.Path))
}

// workingHash is empty for a file that is not there, or cannot be read.
func (p *plan) workingHash(path string) disk.Hash {
	hash, _, _ := p.folder.Hash(path)
	return hash
}
