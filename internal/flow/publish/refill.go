package publish

import (
	"cmp"
	"errors"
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

// refilling has each agent whose folder is being filled again. Until that is
// done no "after" may run, which could mirror the gaps to the live site.
const refilling store.Bucket = "publish.refilling"

// emptied reports whether a folder is gone, or has nothing but a repository's own files.
func emptied(dir string) bool {
	entries, err := os.ReadDir(dir)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != ".git" })
}

// Refill has each directory agent whose folder was emptied filled again,
// and returns how many files that takes. It also renews the site's claim to
// each folder, so that a site which has moved is known at its new place.
func (pub *Publisher) Refill() (files int, err error) {
	settings := pub.setup.Settings()
	for _, agent := range settings.Agents {
		if agent.Type != site.Directory {
			continue
		}
		if pub.claim(settings, agent) != nil {
			if err := pub.reportOutage(agent.Name); err != nil {
				return 0, err
			}
			continue
		}
		if !emptied(Folder(pub.root, agent)) {
			continue
		}
		all, err := pub.holdings(agent.Name)
		maps.DeleteFunc(all, func(_ string, h holding) bool { return h.hash == "" })
		files += len(all)
		if err == nil && len(all) > 0 {
			err = pub.db.Update(func(tx *store.Tx) error { pub.send(tx, agent.Name, ""); return nil })
		}
		if err != nil {
			return 0, err
		}
	}
	return files, nil
}

// reportOutage queues an empty delivery, which meets the agent's fault and reports it until it is mended.
func (pub *Publisher) reportOutage(agent string) error {
	return pub.db.Update(func(tx *store.Tx) error {
		if stalled.Get(tx, store.Name(agent)) == nil {
			pub.send(tx, agent, "")
		}
		return nil
	})
}

// refill makes an agent's folder and, if it was emptied, writes into it all that the ledger says it has.
func (pub *Publisher) refill(d *delivery, dir string) (err error) {
	key, begun := store.Name(d.agent.Name), false
	if emptied(dir) {
		begun, err = true, pub.db.Update(func(tx *store.Tx) error { refilling.Put(tx, key, []byte{1}); return nil })
	} else {
		err = pub.db.View(func(tx *store.Tx) error { begun = refilling.Get(tx, key) != nil; return nil })
	}
	if err != nil || !begun {
		return err
	}
	all, err := pub.holdings(d.agent.Name)
	if err := cmp.Or(err, disk.Explain(os.MkdirAll(dir, 0o755))); err != nil {
		return err
	}
	if err := pub.claim(d.settings, d.agent); err != nil { // a new folder has no label yet
		return err
	}
	folder, err := disk.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	maps.DeleteFunc(all, func(_ string, h holding) bool { return h.hash == "" })
	for paths := range slices.Chunk(slices.Sorted(maps.Keys(all)), 512) {
		changes := make([]disk.Change, len(paths))
		err := pub.db.View(func(tx *store.Tx) (err error) {
			for i, path := range paths {
				d.refilled = append(d.refilled, change{Action: desk.Publish, Page: path, File: filepath.Join(dir, path), Revision: all[path].hash, Approvers: []string{}})
				changes[i].Path = path
				if changes[i].Data, err = ledger.GetBytes(tx, all[path].hash); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := pub.apply(target{folder, d.agent.Name}, changes); err != nil {
			return err
		}
	}
	return nil
}
