package pull

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// regionOf returns the region whose copy has a path, or had it until it moved or left the layout. It is "" for any other file.
func (c Checkout) regionOf(tx *store.Tx, path string) string {
	if path == "" {
		return ""
	}
	if place, family := ledger.Locate(c.settings, path); family != "" {
		return place.Region
	}
	return pageFor(tx, path).Region
}

func (c Checkout) isCopy(tx *store.Tx, path string) bool { return c.regionOf(tx, path) != "" }

// pageFor returns the page that a commit to a path is meant for. One that has moved here may still be there in git.
func pageFor(tx *store.Tx, path string) ledger.Page {
	if p, ok := ledger.PageAt(tx, path); ok {
		return p
	}
	p, _ := ledger.GetPage(tx, ledger.LiveAt(tx, path))
	return p
}

// An edit is a change to a copy that is to be merged into its page.
type edit struct {
	git.Change
	path   string // where the page is
	master string // git's name for the page's master, if it has one
}

// planCopies decides what becomes of each copy that the remote has changed.
func (pl *planner) planCopies() error {
	theirs, err := pl.repo.Diff(pl.ctx, pl.move.Base, pl.move.Theirs, true)
	if err != nil {
		return err
	}
	var edits []edit
	var names []string
	for _, c := range pl.splitFalseRenames(theirs) {
		e, isEdit := pl.planCopy(c)
		if isEdit {
			edits, names = append(edits, e), append(names, e.Name, cmp.Or(e.master, e.Name))
		}
	}
	history, err := pl.repo.Edits(pl.ctx, pl.move.Base, pl.move.Theirs, names)
	if err != nil {
		return err
	}
	for _, e := range edits {
		if err := pl.addCommits(e, history); err != nil {
			return err
		}
	}
	return nil
}

// splitFalseRenames takes a rename for a deletion and an addition, unless it moves a copy within
// its region, or out of the layout, as it does when the same commit changes that.
func (pl *planner) splitFalseRenames(changes []git.Change) (split []git.Change) {
	for _, c := range changes {
		from, to := pl.repo.SitePath(c.Renamed), pl.repo.SitePath(c.Name)
		region := pl.regionOf(pl.tx, from)
		place, family := ledger.Locate(pl.settings, to)
		if c.Renamed == "" || region != "" && (place.Region == region || family == "" && page.Supported(to) && pl.changesSettings()) {
			split = append(split, c)
		} else {
			split = append(split, git.Change{Name: c.Renamed, Old: c.Old}, git.Change{Name: c.Name, New: c.New})
		}
	}
	return split
}

func (pl *planner) changesSettings() bool {
	_, changes := pl.byName[pl.repo.Name(site.File)]
	return changes
}

// planCopy takes a change out of git's hands if it is to a copy that signoff has. It returns the edit to merge, if there is one.
func (pl *planner) planCopy(c git.Change) (e edit, isEdit bool) {
	name := cmp.Or(c.Renamed, c.Name)
	path := pl.repo.SitePath(name)
	own, differs := pl.byName[name]
	if !differs || !pl.isCopy(pl.tx, path) || c.New != (git.Version{}) && !c.New.IsFile() {
		return e, false
	}
	p := pageFor(pl.tx, path)
	if to := pl.repo.SitePath(c.Name); p.ID == 0 && c.Renamed != "" { // signoff has moved it already
		p = pageFor(pl.tx, to)
	}
	// Where signoff has no version of its own to merge with, the commit's file is the page.
	local := pl.locals[name]
	isAsCommitted := local == git.Untouched && own.Old == c.Old || local == git.Done && c.Renamed == ""
	if p.IsPlain() && (local == git.Untouched || c.New.IsFile()) { // it has no master, so nothing is merged into it
		if local != git.Untouched && c.Renamed == "" && pl.wasReleased(p, c.New) {
			pl.left[name] = true
		}
		return e, false
	}
	isUnread := p.Head == 0 || p.Family == "" || ledger.Unreadable(pl.tx, p.ID) != "" && ledger.GetPulled(pl.tx, p.Path).Path == ""
	if isUnread && (isAsCommitted || local == git.Deleted && p.Head == 0) {
		return e, false
	}
	pl.left[name], pl.left[c.Name] = true, true
	e = edit{Change: c, path: cmp.Or(p.Path, path)}
	if master := ledger.GetMaster(pl.tx, p.Family); master.ID != 0 {
		e.master = pl.repo.Name(master.Path)
	}
	switch {
	case c.New == git.Version{}:
		if !pl.isOwnRemoval(p, c, isAsCommitted) {
			pl.remove(path, "")
		}
		return e, false
	case c.Renamed != "":
		e.path = pl.repo.SitePath(c.Name)
		pl.planRename(path, e.path)
	}
	return e, c.Old.ID != c.New.ID
}

// isOwnRemoval reports whether a deletion only brings back a take-down, or is a merged
// release that a rewritten branch has lost again. The file then stays, since it may be in review.
func (pl *planner) isOwnRemoval(p ledger.Page, c git.Change, isAsCommitted bool) bool {
	live := ledger.GetLive(pl.tx, p.ID)
	if p.Retired != "" && isAsCommitted {
		return false
	}
	if live.Current != nil && !live.IsUp() {
		return true
	}
	return pl.move.Rewritten && pl.wasReleased(p, c.Old)
}

// wasReleased reports whether a version of a page's file is one that signoff released, other than by adoption.
func (pl *planner) wasReleased(p ledger.Page, v git.Version) bool {
	spellings, err := pl.hashesOf(v)
	return err == nil && slices.ContainsFunc(ledger.GetLive(pl.tx, p.ID).EverReleased(), func(id ledger.RevisionID) bool {
		rev := ledger.GetRevision(pl.tx, id)
		return rev.Cause != ledger.Adopted && slices.Contains(spellings, rev.Hash)
	})
}

// hashesOf is [record.HashesOf] for a version.
func (pl *planner) hashesOf(v git.Version) (hashes []disk.Hash, err error) {
	err = pl.blobs.Stream(v.ID, func(content io.Reader, _ int64) (err error) {
		hashes, err = record.HashesOf(content)
		return err
	})
	return hashes, err
}

// planRename takes a copy's file along as it is here. If that is gone, git makes the new one, unless signoff has.
func (pl *planner) planRename(from, to string) {
	_, err := pl.folder.Stat(to)
	switch isFree := errors.Is(err, fs.ErrNotExist); {
	case !isFree:
		pl.remove(from, "")
	case !pl.remove(from, to) && pageFor(pl.tx, to).Head == 0:
		delete(pl.left, pl.repo.Name(to))
	}
}

// remove plans a removal, and reports whether there is a file for it.
func (pl *planner) remove(path, to string) bool {
	data, _, err := pl.folder.Read(path, page.MaxSize)
	if err == nil {
		pl.removals = append(pl.removals, removal{path, to, data})
	}
	return err == nil
}

// addCommits has an edit wait for its page, commit by commit where the branch's history leads from its start to its end.
func (pl *planner) addCommits(e edit, history map[string][]git.Change) (err error) {
	steps := history[e.Name]
	if n := len(steps); n == 0 || steps[0].Old != e.Old || steps[n-1].New != e.New {
		whole := e.Change
		whole.Commit = git.Commit{Hash: pl.move.Theirs, Author: "someone"}
		if n > 0 {
			whole.Commit = steps[n-1].Commit
		}
		steps = []git.Change{whole}
	}
	read := func(v git.Version) []byte {
		data, readErr := pl.blobs.Read(v.ID, page.MaxSize+1)
		if v.IsFile() {
			err = cmp.Or(err, readErr)
		}
		return data
	}
	pulled, planned := pl.Pulled[e.path]
	if !planned {
		pulled = ledger.GetPulled(pl.tx, e.path)
	}
	if len(pulled.Commits) == 0 {
		pulled = ledger.Pulled{Path: e.path, Base: read(e.Old)}
	}
	masters := history[e.master]
	for _, step := range steps {
		if !step.New.IsFile() {
			continue
		}
		commit := ledger.PulledCommit{Commit: step.Commit, Data: read(step.New), Rewound: pl.move.Rewritten}
		if e.master != "" {
			commit.Master, _ = pl.blobs.Read(step.Commit.Hash+":"+e.master, page.MaxSize) // it may have had another name
		}
		if n := len(masters); n > 0 && masters[n-1].Commit.Hash == step.Commit.Hash {
			commit.MasterBefore = read(masters[n-1].Old)
		}
		pulled.Commits = append(pulled.Commits, commit)
	}
	pl.Pulled[e.path] = pulled
	return err
}
