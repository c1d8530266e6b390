package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Repair queues the deliveries that undo the findings. The bytes that these
// displace are kept, and the history names them. After an error, some may be queued.
func (pub *Publisher) Repair(findings []desk.Finding, by desk.Caller) error {
	settings := pub.setup.Settings()
	var faults []error
	for _, agent := range settings.Agents {
		if !agent.HasFolder() {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(findings), func(f desk.Finding) bool { return f.Agent != agent.Name })
		if err := pub.repair(settings, agent, own, by); err != nil {
			faults = append(faults, fmt.Errorf("repair the agent %s: %w", agent.Name, err))
		}
	}
	return errors.Join(faults...)
}

// repair undoes one agent's findings. If somebody else had files in the folder first, it removes no added file, and says so.
func (pub *Publisher) repair(settings *site.Settings, agent site.Agent, findings []desk.Finding, by desk.Caller) error {
	if err := pub.claim(settings, agent); err != nil {
		return err
	}
	if agent.Type == site.PackageAgent {
		return pub.repairPackages(agent, findings, by)
	}
	var others []string
	err := pub.db.View(func(tx *store.Tx) error {
		others, _ = othersFiles.Get(tx, store.Name(agent.Path))
		return nil
	})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(findings, func(f desk.Finding) bool { return f.Difference == desk.AddedFile && slices.Contains(others, f.Page) })
	if i < 0 {
		return pub.undoFindings(agent, findings, by)
	}
	if err := pub.undoFindings(agent, withoutAdded(findings), by); err != nil {
		return err
	}
	return fmt.Errorf("%s had files such as %s before signoff wrote there, so no added file is removed; move them out, or give the agent a folder of its own", agent.Path, findings[i].Page)
}

// withoutAdded returns the findings that can be undone with every added file left in place.
func withoutAdded(findings []desk.Finding) []desk.Finding {
	added, holdsAdded := map[string]bool{}, map[string]bool{}
	for _, f := range findings {
		if f.Difference != desk.AddedFile {
			continue
		}
		added[f.Page] = true
		for dir := path.Dir(f.Page); dir != "/"; dir = path.Dir(dir) {
			holdsAdded[dir] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f desk.Finding) bool {
		for name := f.Page; name != "/"; name = path.Dir(name) {
			if added[name] {
				return true
			}
		}
		return holdsAdded[f.Page]
	})
}

// undoFindings stores all that the findings name, and only then queues the deliveries that replace or remove it.
func (pub *Publisher) undoFindings(agent site.Agent, findings []desk.Finding, by desk.Caller) error {
	if len(findings) == 0 {
		return nil
	}
	folder, err := pub.openFolder(agent)
	if err != nil {
		return err
	}
	defer folder.Close()
	entries := make([]ledger.Entry, len(findings))
	for i, f := range findings {
		comment := fmt.Sprintf("agent %s: it had been %s", f.Agent, f.Difference)
		entries[i] = ledger.Entry{Event: ledger.Repaired, Path: f.Page, Actor: by.Person, Account: by.Account, Comment: comment}
	}
	if err := pub.storeDisplaced(folder, entries, nil); err != nil {
		return err
	}
	for _, f := range findings {
		if err := removeObstacles(folder.dir, f.Page); err != nil {
			return err
		}
	}
	return pub.db.Update(func(tx *store.Tx) error {
		all := expectedFiles(tx, agent.Name)
		for _, f := range findings {
			pub.queueDelivery(tx, agent.Name, cmp.Or(all[f.Page].task, f.Page))
		}
		return nil
	})
}

// removeObstacles removes what no delivery would: anything but folders above a path,
// and anything but a file at it. It follows no link.
func removeObstacles(dir, name string) error {
	parts := strings.Split(name[1:], "/")
	for i, part := range parts {
		dir = filepath.Join(dir, part)
		info, err := os.Lstat(dir)
		last := i == len(parts)-1
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case last && !info.Mode().IsRegular(), !last && !info.IsDir():
			return os.RemoveAll(dir)
		}
	}
	return nil
}
