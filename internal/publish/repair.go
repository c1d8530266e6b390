package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/disk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// Repair queues the deliveries that undo the findings. The bytes that these
// displace are kept, and the history names them.
func (pub *Publisher) Repair(findings []desk.Finding, by desk.Caller) error {
	for _, agent := range pub.setup.Settings().Agents {
		own := slices.DeleteFunc(slices.Clone(findings), func(f desk.Finding) bool { return f.Agent != agent.Name })
		if len(own) == 0 {
			continue
		}
		if err := pub.repair(agent, own, by); err != nil {
			return fmt.Errorf("repair the agent %s: %w", agent.Name, err)
		}
	}
	return nil
}

// repair removes nothing until all that it displaces is in the store.
func (pub *Publisher) repair(agent site.Agent, findings []desk.Finding, by desk.Caller) error {
	dir := Folder(pub.root, agent)
	for some := range slices.Chunk(findings, 256) {
		if err := pub.keepDisplaced(dir, some, by); err != nil {
			return err
		}
	}
	for _, f := range findings {
		if err := clearWay(dir, f.Page); err != nil {
			return err
		}
	}
	return pub.db.Update(func(tx *store.Tx) error {
		all := holdings(tx, agent.Name)
		for _, f := range findings {
			pub.send(tx, agent.Name, cmp.Or(all[f.Page].task, f.Page))
		}
		return nil
	})
}

func (pub *Publisher) keepDisplaced(dir string, findings []desk.Finding, by desk.Caller) (err error) {
	kept := make([][]byte, len(findings))
	for i, f := range findings {
		if kept[i], err = displaced(dir, f); err != nil {
			return err
		}
	}
	return pub.db.Update(func(tx *store.Tx) error {
		for i, f := range findings {
			p, _ := ledger.PageAt(tx, f.Page)
			entry := ledger.Entry{Event: ledger.Repaired, Page: p.ID, Path: f.Page, Actor: by.Person, Account: by.Account, Agent: f.Agent}
			if entry.Comment = fmt.Sprintf("agent %s: it had been %s", f.Agent, f.Difference); kept[i] != nil {
				entry.Hash = ledger.PutBytes(tx, kept[i])
			}
			ledger.Log(tx, entry)
		}
		return nil
	})
}

// maxDisplaced is the largest stray file that a repair keeps a copy of, and so the largest that it removes.
const maxDisplaced = 64 << 20

// displaced returns the bytes that are in a repair's way, if they are a file's.
func displaced(dir string, f desk.Finding) ([]byte, error) {
	info, err := os.Lstat(filepath.Join(dir, f.Page))
	switch {
	case f.Difference == desk.Lost, errors.Is(err, fs.ErrNotExist), err == nil && !info.Mode().IsRegular():
		return nil, nil
	case err == nil && info.Size() > maxDisplaced:
		return nil, fmt.Errorf("%s is over %d MB, too large to keep a copy of; move it out of the folder yourself", f.Page, maxDisplaced>>20)
	}
	folder, err := disk.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	data, _, err := folder.Read(f.Page, maxDisplaced)
	return data, err
}

// clearWay removes what no delivery would: anything but folders above a path,
// and anything but a file at it. It follows no link.
func clearWay(dir, path string) error {
	parts := strings.Split(path[1:], "/")
	for i, part := range parts {
		dir = filepath.Join(dir, part)
		info, err := os.Lstat(dir)
		switch last := i == len(parts)-1; {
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
