package publish

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// Folder returns where a directory or package agent of the site at root writes.
func Folder(root string, agent site.Agent) string { return disk.Resolve(root, agent.Path) }

// An agentFolder is an agent's open folder.
type agentFolder struct {
	*disk.Folder
	agent, dir string
}

// openFolder makes an agent's folder if it is not there. The caller must close it.
func (pub *Publisher) openFolder(agent site.Agent) (agentFolder, error) {
	dir := Folder(pub.root, agent)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return agentFolder{}, disk.Explain(err)
	}
	folder, err := disk.Open(dir)
	return agentFolder{folder, agent.Name, dir}, err
}

// deliverToDirectory writes a batch into the agent's folder, and then runs its "after" command.
func (pub *Publisher) deliverToDirectory(ctx context.Context, d *delivery) error {
	folder, err := pub.prepareFolder(d)
	if err != nil {
		return outage{err}
	}
	defer folder.Close()
	if err := pub.refill(d, folder); err != nil {
		return outage{err}
	}
	if err := pub.apply(folder, d.assets, d.puts, d.removals); err != nil {
		return err
	}
	for _, removed := range d.removals {
		folder.Prune(removed.Path)
	}
	if err := pub.runProgram(ctx, d, d.agent.After, folder.dir); err != nil {
		return outage{err}
	}
	return nil
}

// prepareFolder claims and opens an agent's folder. One that was emptied is marked for refilling first.
func (pub *Publisher) prepareFolder(d *delivery) (agentFolder, error) {
	// A site that has vanished must not be made again as an empty folder.
	if _, err := os.Stat(pub.root); err != nil {
		return agentFolder{}, err
	}
	if err := pub.claim(d.settings, d.agent); err != nil {
		return agentFolder{}, err
	}
	if isEmptied(Folder(pub.root, d.agent)) {
		err := pub.db.Update(func(tx *store.Tx) error { refilling.Put(tx, store.Name(d.agent.Name), []byte{1}); return nil })
		if err != nil {
			return agentFolder{}, err
		}
	}
	return pub.openFolder(d.agent)
}

// refilling has each agent whose folder is being filled again. Its "after" command
// must not run meanwhile, since it could mirror the half-empty folder to the live site.
const refilling store.Bucket = "publish.refilling"

// isEmptied reports whether a folder is gone, or has nothing but a repository's own files.
func isEmptied(dir string) bool {
	entries, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != ".git" })
}

// Refill queues a delivery for each directory agent whose folder was emptied,
// and returns how many files it must put back. It also renews the site's claim
// to each folder, so that a site which has moved is known at its new place, and has each git agent look at its remote.
func (pub *Publisher) Refill() (files int, err error) {
	settings := pub.setup.Settings()
	for _, agent := range settings.Agents {
		if agent.Type != site.Directory {
			continue
		}
		refused := pub.claim(settings, agent) != nil
		if !refused && !isEmptied(Folder(pub.root, agent)) {
			continue
		}
		// An empty delivery fills the folder, or meets the refusal and reports it until it is mended.
		err := pub.db.Update(func(tx *store.Tx) error {
			needed := toldOutages.Get(tx, store.Name(agent.Name)) == nil
			if !refused {
				lost := len(deliveredFiles(tx, agent.Name))
				files += lost
				needed = lost > 0
			}
			if needed {
				pub.queueDelivery(tx, agent.Name, "")
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
	}
	return files, pub.queueLooks(settings)
}

// deliveredFiles returns the hash of each file that the ledger says an agent has, by path.
func deliveredFiles(tx *store.Tx, agent string) map[string]disk.Hash {
	files := map[string]disk.Hash{}
	for path, file := range expectedFiles(tx, agent) {
		if file.hash != "" {
			files[path] = file.hash
		}
	}
	return files
}

// refill writes all that the ledger says an agent has, if its folder is marked for refilling.
func (pub *Publisher) refill(d *delivery, folder agentFolder) error {
	var files map[string]disk.Hash
	err := pub.db.View(func(tx *store.Tx) error {
		if refilling.Get(tx, store.Name(d.agent.Name)) != nil {
			files = deliveredFiles(tx, d.agent.Name)
		}
		return nil
	})
	if err != nil || files == nil {
		return err
	}
	if err := pub.claim(d.settings, d.agent); err != nil { // a new folder has no label yet
		return err
	}
	for paths := range slices.Chunk(slices.Sorted(maps.Keys(files)), 512) {
		changes := make([]disk.Change, len(paths))
		for i, path := range paths {
			d.refilled = append(d.refilled, manifestEntry{Action: desk.Publish, Page: path, File: filepath.Join(folder.dir, path), Revision: files[path], Approvers: []string{}})
			changes[i] = d.put(path, files[path])
		}
		if err := pub.apply(folder, changes); err != nil {
			return err
		}
	}
	return nil
}
