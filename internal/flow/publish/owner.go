package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// An owner says which site publishes to a folder. Sites are told apart by their
// path, since that is all in which a copy of a site differs from the original.
type owner struct {
	Site   string `json:"site"`
	Folder string `json:"folder"` // since a copy of a folder may have the original's label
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
	if isSameFolder(labelled.Folder, dir) {
		last = labelled
	}
	var refusal error
	next := owner{root, dir}
	if isSameFolder(last.Folder, dir) && !isSameFolder(last.Site, root) && publishesTo(last.Site, dir) {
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

// writeLabel ignores failures: a folder that cannot be labelled can still be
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

func isSameFolder(a, b string) bool {
	if a == b {
		return true
	}
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// publishesTo reports whether there is a site at root with an agent for a
// folder. If its settings cannot be read just now, the answer is yes.
func publishesTo(root, dir string) bool {
	settings, err := site.Load(root)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	}
	return slices.ContainsFunc(settings.Agents, func(a site.Agent) bool {
		return a.HasFolder() && isSameFolder(site.FollowLinks(Folder(root, a)), dir)
	})
}

// othersFiles has some of the files that were in a folder which was plainly
// somebody else's, by the agent's path. While one is there, a repair removes nothing.
const othersFiles store.Table[[]string] = "publish.othersFiles"

// projectFiles, at the top of a folder, show that it holds the sources of something.
var projectFiles = []string{
	"/hugo.toml", "/hugo.yaml", "/config.toml", "/_config.yml", "/mkdocs.yml", "/package.json", "/go.mod",
}

// checkFirstUse looks at a folder before signoff first writes there. It refuses
// another site, and a folder inside this site that has other files and no page.
// If any other folder is somebody else's, it notes their files.
func (pub *Publisher) checkFirstUse(settings *site.Settings, agent site.Agent, o owner) error {
	if agent.Path == site.DefaultAgentPath {
		return nil
	}
	expected, err := pub.readExpectedFiles(agent.Name)
	if err != nil {
		return err
	}
	var others []string
	hasPages := false // or other files that this site has live
	err = walkFiles(o.Folder, func(path string, _ fs.DirEntry, err error) error {
		place, _ := settings.Locate(path)
		switch {
		case path != "/" && errors.Is(err, fs.ErrPermission): // such as lost+found
		case err != nil:
			return fmt.Errorf("read %s: %w", o.Folder, err)
		case place.Region != "" || expected[path].hash != "" || agent.Type == site.PackageAgent && packageNumber(path[1:]) > 0:
			hasPages = true
		default:
			others = append(others, path)
		}
		return nil
	})
	visible := slices.IndexFunc(others, func(path string) bool { return !strings.HasPrefix(path, "/.") })
	isProject := slices.ContainsFunc(projectFiles, func(path string) bool { return slices.Contains(others, path) })
	switch {
	case err != nil:
		return err
	case slices.Contains(others, "/"+site.File):
		return fmt.Errorf("%s holds the sources of another site; name a folder of the agent's own in %s", agent.Path, site.File)
	case !hasPages && visible >= 0 && o.isInSite():
		return fmt.Errorf("%s has files of its own, such as %s, and no page; empty it, or name another folder in %s", agent.Path, others[visible][1:], site.File)
	case len(others) == 0, hasPages && !isProject:
		return nil
	}
	const maxNoted = 1000
	return pub.db.Update(func(tx *store.Tx) error {
		othersFiles.Put(tx, store.Name(agent.Path), others[:min(len(others), maxNoted)])
		return nil
	})
}
