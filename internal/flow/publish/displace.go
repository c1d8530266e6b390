package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// replaceable has, by agent and path, the bytes that may be replaced with no
// entry in the history: those that a delivery is about to write, and those that
// are stored already. So a delivery that is repeated after a crash does not
// report its own files. A path is removed when its delivery is recorded.
const replaceable store.Table[[]disk.Hash] = "publish.replaceable"

// overwritten is the event of bytes that a delivery found in its way, and kept.
const overwritten ledger.Event = "overwritten"

// storedAtOnce is about how many bytes of pages one transaction stores.
const storedAtOnce = 16 << 20

// apply makes the changes, one list after the other. Whatever they replace or
// remove that signoff did not put there is in the store first.
func (pub *Publisher) apply(folder agentFolder, lists ...[]disk.Change) (err error) {
	const attempts = 3
	for range attempts {
		err = pub.applyOnce(folder, lists)
		if !errors.Is(err, disk.ErrEdited) {
			return err
		}
	}
	return fmt.Errorf("%w; stop whatever else writes in the agent's folder", err)
}

func (pub *Publisher) applyOnce(folder agentFolder, lists [][]disk.Change) error {
	for _, changes := range lists {
		for i := range changes {
			changes[i].Guard = folder.guard(changes[i])
		}
	}
	all := slices.Concat(lists...)
	strays, err := pub.findStrays(folder.agent, all)
	if err != nil {
		return err
	}
	if err := pub.storeDisplaced(folder, strays, pub.tellOverwritten); err != nil {
		return err
	}
	var noting errgroup.Group
	noting.Go(func() error { return pub.noteWrites(folder.agent, all) })
	for _, changes := range lists {
		if len(changes) > 0 && err == nil {
			err = cmp.Or(folder.ApplyWhen(noting.Wait, changes)...)
		}
	}
	return cmp.Or(noting.Wait(), err)
}

// guard makes a change fail if its path is edited between now and the write.
func (folder agentFolder) guard(c disk.Change) *disk.Guard {
	hash, _, err := folder.Hash(c.Path)
	switch {
	case err == nil:
		return &disk.Guard{Before: hash}
	case c.Remove && errors.Is(err, fs.ErrNotExist):
		return nil // with a guard, half a file that a crash left beside it would be taken for an edit
	}
	return &disk.Guard{} // if the path cannot be read, the change fails and says why
}

// findStrays returns an entry for each guarded change that displaces bytes which signoff did not write.
func (pub *Publisher) findStrays(agent string, changes []disk.Change) (strays []ledger.Entry, err error) {
	err = pub.db.View(func(tx *store.Tx) error {
		var all map[string]expectedFile // read only if needed, since that reads every page
		for _, c := range changes {
			if c.Guard == nil || c.Guard.Before == "" || isExpected(tx, agent, c) {
				continue
			}
			if all == nil {
				all = expectedFiles(tx, agent)
			}
			if all[c.Path].hash != c.Guard.Before { // else a page that has left the address put it there
				comment := "agent " + agent + " had a file there that signoff did not write; this is a copy of it"
				strays = append(strays, ledger.Entry{Event: overwritten, Path: c.Path, Comment: comment})
			}
		}
		return nil
	})
	return strays, err
}

// isExpected reports whether the ledger's records for a path explain the bytes that were found there.
func isExpected(tx *store.Tx, agent string, c disk.Change) bool {
	key, found := assetKey(agent, c.Path), c.Guard.Before
	if !c.Remove && found == c.Hash() {
		return true
	}
	p, _ := ledger.PageAt(tx, c.Path)
	if placed := ledger.GetLive(tx, p.ID).Placements[agent]; placed.Path == c.Path && placed.Hash == found {
		return true
	}
	asset, _ := placedAssets.Get(tx, key)
	hashes, _ := replaceable.Get(tx, key)
	return asset.Hash == found || slices.Contains(hashes, found)
}

// noteWrites records the bytes that the changes are about to write.
func (pub *Publisher) noteWrites(agent string, changes []disk.Change) error {
	coming := map[string]disk.Hash{}
	for _, c := range changes {
		if hash := c.Hash(); !c.Remove && hash != c.Guard.Before {
			coming[c.Path] = hash
		}
	}
	return pub.db.Update(func(tx *store.Tx) error {
		for path, hash := range coming {
			allowReplacing(tx, agent, path, hash)
		}
		return nil
	})
}

func allowReplacing(tx *store.Tx, agent, path string, hash disk.Hash) {
	key := assetKey(agent, path)
	hashes, _ := replaceable.Get(tx, key)
	if !slices.Contains(hashes, hash) {
		replaceable.Put(tx, key, append(hashes, hash))
	}
}

// forgetReplaceable ends the exceptions for a delivery's paths, once it is recorded.
func (d *delivery) forgetReplaceable(tx *store.Tx) {
	for _, c := range d.changes() {
		replaceable.Delete(tx, assetKey(d.agent.Name, c.Path))
	}
	for _, c := range d.refilled {
		replaceable.Delete(tx, assetKey(d.agent.Name, c.Page))
	}
}

// storeDisplaced stores the file at each entry's path, if there is one, and logs
// the entry with its hash. tell, unless it is nil, gets each transaction's entries.
func (pub *Publisher) storeDisplaced(folder agentFolder, entries []ledger.Entry, tell func(*store.Tx, []ledger.Entry)) error {
	upload := pub.db.NewUpload()
	defer upload.Close()
	for len(entries) > 0 {
		files, err := folder.stageSome(upload, entries)
		if err != nil {
			return err
		}
		err = pub.db.Update(func(tx *store.Tx) error {
			logged := slices.Clone(entries[:len(files)])
			for i, file := range files {
				entry := &logged[i]
				p, _ := ledger.PageAt(tx, entry.Path)
				entry.Page, entry.Agent = p.ID, folder.agent
				if file.Hash != "" {
					entry.Hash = file.Put(tx)
					allowReplacing(tx, folder.agent, entry.Path, entry.Hash)
				}
				ledger.Log(tx, *entry)
			}
			if tell != nil {
				tell(tx, logged)
			}
			return nil
		})
		if err != nil {
			return err
		}
		entries = entries[len(files):]
	}
	return nil
}

// stageSome reads the files of as many of the first entries as fit a transaction. A path with no plain file gives the zero one.
func (folder agentFolder) stageSome(upload *store.Upload, entries []ledger.Entry) (files []ledger.Staged, err error) {
	const maxFiles = 256
	size := 0
	for _, entry := range entries {
		file, info, err := ledger.StageFile(upload, folder.Folder, entry.Path)
		switch {
		case info == nil && errors.Is(err, fs.ErrNotExist), errors.Is(err, disk.ErrNotPlain):
		case info != nil && info.Size() > ledger.MaxAsset:
			return nil, fmt.Errorf("%s is over %s, too large to keep a copy of; move it out of the folder yourself", entry.Path, disk.DescribeLimit(ledger.MaxAsset))
		case err != nil:
			return nil, err
		}
		files = append(files, file)
		size += len(file.Data)
		if size >= storedAtOnce || len(files) == maxFiles {
			break
		}
	}
	return files, upload.Sync()
}

// tellOverwritten sends the admins one notice for all the entries.
func (pub *Publisher) tellOverwritten(tx *store.Tx, entries []ledger.Entry) {
	first := entries[0]
	text := fmt.Sprintf(`agent %s had a %s that signoff did not write; it was in the way, and "signoff show %s --revision %.12s" prints it`,
		first.Agent, first.Path, first.Path, first.Hash)
	if len(entries) > 1 {
		text += fmt.Sprintf(`; "signoff history" lists it and %d more as %s`, len(entries)-1, overwritten)
	}
	pub.notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeMessage, Page: first.Path, Text: text})
}
