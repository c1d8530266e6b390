package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// An expectedFile is what the ledger says that an agent has at a path.
type expectedFile struct {
	hash    disk.Hash // empty for nothing
	coming  disk.Hash // what a delivery that is not yet recorded may have put there
	leaving bool      // a delivery that is not yet recorded may have removed it
	task    string    // the payload of the task that restores it
}

func expectedFiles(tx *store.Tx, agent string) map[string]expectedFile {
	all := map[string]expectedFile{}
	for key := range store.Bucket(placedAssets).Scan(tx, store.Name(agent)) {
		path, _ := key[len(store.Name(agent)):].CutName()
		asset, _ := placedAssets.Get(tx, key)
		all[path] = expectedFile{hash: asset.Hash, task: path}
	}
	expect := func(path string, hash disk.Hash) {
		h := all[path]
		h.coming, h.task = hash, cmp.Or(h.task, path)
		all[path] = h
	}
	for key := range store.Bucket(fileOrders).Scan(tx, store.Name(agent)) {
		path, _ := key[len(store.Name(agent)):].CutName()
		order, _ := fileOrders.Get(tx, key)
		all[path] = expectedFile{hash: all[path].hash, coming: order.Hash, leaving: order.Hash == "", task: path}
	}
	for l := range ledger.Lives(tx) {
		at, placed := l.Placements[agent]
		r, _ := l.ReleaseFor(agent)
		if placed && ledger.IsOwnAsset(at.Path) {
			h := all[at.Path]
			h.leaving = h.leaving || r.Revision == 0
			all[at.Path] = h
		} else if placed && isIncluded(tx, agent, at.Path) {
			expect(at.Path, at.Hash)
		} else if placed {
			all[at.Path] = expectedFile{hash: at.Hash, coming: all[at.Path].coming, leaving: r.Revision != at.Revision, task: l.Page.Key()}
		}
		if r.Revision != 0 && r.Revision != at.Revision {
			rev := ledger.GetRevision(tx, r.Revision)
			expect(rev.Path, rev.Hash)
			for _, asset := range rev.Assets {
				expect(asset.Path, asset.Hash)
			}
		}
	}
	return all
}

// isIncluded reports whether an agent has, at a page's path, what the regional pages that include it were approved with.
func isIncluded(tx *store.Tx, agent, path string) bool {
	asset, _ := placedAssets.Get(tx, assetKey(agent, path))
	return asset.Reviewed
}

func (h expectedFile) allows(found disk.Hash) bool {
	return found == h.hash || found != "" && found == h.coming || found == "" && h.leaving
}

// notAFile stands for the hash of a link, a pipe or a device.
const notAFile disk.Hash = "not a file"

// walkFiles visits all in a folder that is no folder, except a repository's own files.
// It gives visit the error of a folder that cannot be read. What is not there is no error.
func walkFiles(dir string, visit func(path string, entry fs.DirEntry, err error) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case name == ".git" || entry.IsDir():
			return nil
		}
		return visit(path.Join("/", name), entry, err)
	})
}

// hashFiles returns the hash of each file in a folder, by path.
func hashFiles(dir string) (map[string]disk.Hash, error) {
	found := map[string]disk.Hash{}
	err := walkFiles(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.Type().IsRegular() {
			found[path] = notAFile
			return nil
		}
		f, err := os.DirFS(dir).Open(path[1:])
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		defer f.Close()
		found[path], err = disk.SumOf(disk.Copy(f))
		return err
	})
	return found, err
}

// Verify compares each agent's folder with the ledger. What is being
// delivered meanwhile is no difference.
func (pub *Publisher) Verify() (desk.Verification, error) {
	out := desk.Verification{Findings: []desk.Finding{}, Unchecked: []string{}}
	for _, agent := range pub.setup.Settings().Agents {
		if agent.Type == site.CommandAgent {
			out.Unchecked = append(out.Unchecked, agent.Name)
		}
		if agent.Type == site.PackageAgent {
			if err := pub.verifyPackages(agent, &out); err != nil {
				return out, err
			}
		}
		if agent.Type != site.Directory {
			continue
		}
		before, err := pub.readExpectedFiles(agent.Name)
		if err != nil {
			return out, err
		}
		found, err := hashFiles(Folder(pub.root, agent))
		if err != nil {
			return out, fmt.Errorf("read the agent %s: %w", agent.Name, err)
		}
		after, err := pub.readExpectedFiles(agent.Name)
		if err != nil {
			return out, err
		}
		paths := slices.AppendSeq(slices.Collect(maps.Keys(found)), maps.Keys(after))
		for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
			finding := desk.Finding{Agent: agent.Name, Page: path, Difference: desk.Altered}
			if after[path].hash != "" {
				out.Files++
			}
			switch {
			case before[path].allows(found[path]) || after[path].allows(found[path]):
				continue
			case disk.IsAside(path) && mayBeTemporary(after, filepath.Join(Folder(pub.root, agent), path)):
				continue
			case found[path] == "":
				finding.Difference = desk.Lost
			case after[path].hash == "":
				finding.Difference = desk.AddedFile
			}
			out.Findings = append(out.Findings, finding)
		}
	}
	return out, nil
}

// mayBeTemporary reports whether a file that is named like a write's temporary file
// may be one: a delivery is under way, or the file is gone already.
func mayBeTemporary(all map[string]expectedFile, name string) bool {
	for _, h := range all {
		if h.coming != "" {
			return true
		}
	}
	_, err := os.Lstat(name)
	return err != nil
}

func (pub *Publisher) readExpectedFiles(agent string) (all map[string]expectedFile, err error) {
	err = pub.db.View(func(tx *store.Tx) error { all = expectedFiles(tx, agent); return nil })
	return all, err
}
