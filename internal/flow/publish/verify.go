package publish

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A holding is what the ledger says that an agent has at a path.
type holding struct {
	hash    disk.Hash // empty for nothing
	coming  disk.Hash // what a delivery that is not yet recorded may have put there
	leaving bool      // or it may have taken the file away
	task    string    // the payload that restores it
}

func holdings(tx *store.Tx, agent string) map[string]holding {
	all := map[string]holding{}
	for key := range store.Bucket(placedAssets).Scan(tx, store.Name(agent)) {
		path, _ := key[len(store.Name(agent)):].CutName()
		asset, _ := placedAssets.Get(tx, key)
		all[path] = holding{hash: asset.Hash, task: path}
	}
	expect := func(path string, hash disk.Hash) {
		h := all[path]
		h.coming, h.task = hash, cmp.Or(h.task, path)
		all[path] = h
	}
	for path, hash := range orderedFiles(tx, agent) {
		all[path] = holding{hash: all[path].hash, coming: hash, leaving: hash == "", task: path}
	}
	for l := range ledger.Lives(tx) {
		at, placed := l.Placements[agent]
		r, _ := l.ReleaseFor(agent)
		if placed {
			all[at.Path] = holding{hash: at.Hash, coming: all[at.Path].coming, leaving: r.Revision != at.Revision, task: l.Page.Key()}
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

func (h holding) allows(found disk.Hash) bool {
	return found == h.hash || found != "" && found == h.coming || found == "" && h.leaving
}

// notAFile stands for the hash of a link, a pipe or a device.
const notAFile disk.Hash = "not a file"

// inventory hashes all that is in a folder, but for a repository's own files.
func inventory(dir string) (map[string]disk.Hash, error) {
	found, files := map[string]disk.Hash{}, os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case name == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || name == ".git":
			return nil
		case !entry.Type().IsRegular():
			found["/"+name] = notAFile
			return nil
		}
		f, err := files.Open(name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		defer f.Close()
		sum := sha256.New()
		_, err = io.Copy(sum, f)
		found["/"+name] = disk.Hash(hex.EncodeToString(sum.Sum(nil)))
		return err
	})
	return found, err
}

// Verify compares each directory agent with the ledger. What is being
// delivered meanwhile is no difference.
func (pub *Publisher) Verify() (desk.Verification, error) {
	out := desk.Verification{Findings: []desk.Finding{}, Unchecked: []string{}}
	for _, agent := range pub.setup.Settings().Agents {
		if agent.Type != site.Directory {
			out.Unchecked = append(out.Unchecked, agent.Name)
			continue
		}
		before, err := pub.holdings(agent.Name)
		if err != nil {
			return out, err
		}
		found, err := inventory(Folder(pub.root, agent))
		if err != nil {
			return out, fmt.Errorf("read the agent %s: %w", agent.Name, err)
		}
		after, err := pub.holdings(agent.Name)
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
			case disk.IsAside(path) && inHand(after, filepath.Join(Folder(pub.root, agent), path)):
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

// inHand reports whether a file that is named like a write's own may be one.
func inHand(all map[string]holding, name string) bool {
	for _, h := range all {
		if h.coming != "" {
			return true
		}
	}
	_, err := os.Lstat(name)
	return err != nil
}

func (pub *Publisher) holdings(agent string) (all map[string]holding, err error) {
	err = pub.db.View(func(tx *store.Tx) error { all = holdings(tx, agent); return nil })
	return all, err
}
