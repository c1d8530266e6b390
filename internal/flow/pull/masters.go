package pull

import (
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// A mergedMaster is what a master's file is to hold, with both an edit made in signoff and the remote's commits.
type mergedMaster struct {
	from, to string    // its paths; to is "" if the remote has deleted it
	before   disk.Hash // of the file at from
	data     []byte
}

// planEditedMasters takes out of git's hands each changed master that has an edit made in signoff, since
// whoever made that may have no shell here to commit it. The remote wins a conflict; the edit stays in the history.
func (pl *planner) planEditedMasters() error {
	isEdited := func(c git.Change) bool {
		path := pl.repo.SitePath(c.Name)
		differs := pl.locals[c.Name] == git.Edited
		if pl.stage == moved && c.New == (git.Version{}) { // git no longer looks at the file
			_, err := pl.folder.Stat(path)
			differs = err == nil
		}
		p, _ := ledger.PageAt(pl.tx, path)
		return differs && c.Old.IsFile() && ledger.UncommittedEditor(pl.tx, p) != ""
	}
	if !slices.ContainsFunc(pl.changes, isEdited) {
		return nil
	}
	withRenames, err := pl.repo.Diff(pl.ctx, pl.move.From, pl.move.To, true)
	if err != nil {
		return err
	}
	for _, c := range pl.changes {
		if !isEdited(c) {
			continue
		}
		if i := slices.IndexFunc(withRenames, func(r git.Change) bool { return r.Renamed == c.Name }); i >= 0 {
			err = pl.planEditedMaster(c.Name, withRenames[i])
		} else {
			err = pl.planEditedMaster(c.Name, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// planEditedMaster leaves a file to the usual refusal if the history lacks its bytes, or another is at its new name.
func (pl *planner) planEditedMaster(name string, c git.Change) (err error) {
	m := mergedMaster{from: pl.repo.SitePath(name)}
	if m.before, _, err = pl.folder.Hash(m.from); err != nil {
		return err
	}
	if pl.stage == fresh && (!ledger.HasBytes(pl.tx, m.before) || c.Name != name && pl.locals[c.Name] != git.Untouched) {
		return nil
	}
	isWhole := false
	if c.New.IsFile() && pl.repo.SitePath(c.Name) != "" {
		m.to = pl.repo.SitePath(c.Name)
		if m.data, isWhole, err = pl.repo.MergeWorking(pl.ctx, name, c); err != nil {
			return err
		}
		pl.left[c.Name] = true
	} else if c.Name == name && c.New != (git.Version{}) {
		return nil
	}
	pl.left[name], pl.masters = true, append(pl.masters, m)
	if !isWhole {
		pl.Report.Notes = append(pl.Report.Notes, fmt.Sprintf(`%s: %s has changed or removed text that was edited in signoff, and its version stands; "signoff history" has the edit`, name, pl.move.Upstream))
	}
	return nil
}

// writeMasters fails if a file was saved in this very moment, so that finishing the pull merges it anew.
func (p *Plan) writeMasters(folder *disk.Folder) error {
	for _, m := range p.masters {
		var changes []disk.Change
		switch m.to {
		case "":
		case m.from:
			changes = append(changes, disk.Change{Path: m.to, Data: m.data, Guard: &disk.Guard{Before: m.before}})
		default:
			changes = append(changes, disk.Change{Path: m.to, Data: m.data, Guard: &disk.Guard{Written: []disk.Hash{disk.Sum(m.data)}}})
		}
		if m.to != m.from {
			changes = append(changes, disk.Change{Path: m.from, Remove: true, Guard: &disk.Guard{Before: m.before}})
		}
		for _, change := range changes {
			if err := folder.Apply([]disk.Change{change})[0]; err != nil {
				return err
			}
		}
		folder.Prune(m.from)
	}
	return nil
}
