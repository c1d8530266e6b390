package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// An owner says which site publishes to a folder. Sites are told apart by where
// they are, since a copy of a site has all else that the first has.
type owner struct {
	Site   string `json:"site"`
	Folder string `json:"folder"` // since a copy of a folder may have the label of the first
}

// owners has the owner last seen, by an agent's path as the settings give it.
// The folder's own label comes first; this serves when the folder is deleted.
const owners store.Table[owner] = "publish.owners"

// claim makes this site the owner of an agent's folder, or says why it may not write there.
func (pub *Publisher) claim(settings *site.Settings, agent site.Agent) error {
	root, err := filepath.Abs(pub.root)
	if err != nil {
		return err
	}
	root = site.FollowLinks(root)
	dir := site.FollowLinks(Folder(root, agent))
	key := store.Name(agent.Path)
	var remembered owner
	err = pub.db.View(func(tx *store.Tx) error {
		remembered, _ = owners.Get(tx, key)
		return nil
	})
	if err != nil {
		return err
	}
	var labelled owner
	_ = json.Unmarshal(disk.Label(dir), &labelled) // a damaged label is none
	last := remembered
	if samePlace(labelled.Folder, dir) {
		last = labelled
	}
	next, refusal := owner{root, dir}, error(nil)
	if samePlace(last.Folder, dir) && !samePlace(last.Site, root) && publishesTo(last.Site, dir) {
		next = last
		refusal = fmt.Errorf("the site at %s already publishes to %s; give this copy's agent another path in %s or, if this copy replaces that one, remove the agent there", last.Site, dir, site.File)
	}
	if remembered == (owner{}) && labelled == (owner{}) {
		if err := pub.checkFirstUse(settings, agent, next); err != nil {
			return err
		}
	}
	if next != remembered {
		if err := pub.db.Update(func(tx *store.Tx) error { owners.Put(tx, key, next); return nil }); err != nil {
			return err
		}
	}
	if refusal == nil && next != labelled {
		next.writeLabel()
	}
	return refusal
}

// writeLabel does what it can. A folder that cannot be labelled can still be
// published to, and the store then knows its owner.
func (o owner) writeLabel() {
	label, _ := json.Marshal(o) // two texts cannot fail
	err := disk.SetLabel(o.Folder, label)
	// In the site, a file beside the folder would be committed, and so copied.
	if errors.Is(err, errors.ErrUnsupported) && !o.isInSite() {
		_ = disk.SetLabelBeside(o.Folder, label)
	}
}

func (o owner) isInSite() bool {
	rel, err := filepath.Rel(o.Site, o.Folder)
	return err == nil && filepath.IsLocal(rel)
}

func samePlace(a, b string) bool {
	if a == b {
		return true
	}
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// publishesTo reports whether there is a site at root with an agent for a
// folder. One whose settings cannot be read just now may have.
func publishesTo(root, dir string) bool {
	settings, err := site.Load(root)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	}
	return slices.ContainsFunc(settings.Agents, func(a site.Agent) bool {
		return a.Type == site.Directory && samePlace(site.FollowLinks(Folder(root, a)), dir)
	})
}
