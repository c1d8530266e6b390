package intake

import (
	"errors"
	"io/fs"
	"os/user"
	"sync"
	"syscall"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

// A file is what a pass found at a path.
type file struct {
	path string
	data []byte
	// hash is empty if nothing is there. For a file that cannot be read it
	// stands for the fault, so that the same fault is no news either.
	hash  disk.Hash
	fault error
	stamp watcher.Stamp // zero unless it can be trusted
	owner string
	// shared is set for an asset whose every page has a turn in this pass.
	shared bool
}

func unreadable(path string, fault error) *file {
	return &file{path: path, fault: fault, hash: "fault " + disk.Sum([]byte(fault.Error()))}
}

// asRecorded stands in for a page's file where the disk is not looked at. A write still checks it.
func asRecorded(p ledger.Page) *file { return &file{path: p.Path, hash: p.Disk} }

// coarsestClock is the largest tick of a file system's clock: a file changed
// more recently may change again and keep its stamp.
const coarsestClock = 2 * time.Second

func (ps *pass) load(path string, limit int64) *file {
	began := time.Now()
	data, info, err := ps.folder.Read(path, limit)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENAMETOOLONG):
		return &file{path: path}
	case err != nil:
		return unreadable(path, err)
	}
	f := &file{path: path, data: data, hash: disk.Sum(data), owner: disk.Owner(info)}
	if stamp := watcher.StampOf(info); began.Sub(stamp.Changed()) > coarsestClock {
		f.stamp = stamp
	}
	return f
}

// read returns a page's file, as the pass first found it with its bytes.
func (ps *pass) read(path string) *file {
	f := ps.files[path]
	if f == nil || f.data == nil && f.fault == nil && f.hash != "" {
		f = ps.load(path, page.MaxSize)
		ps.files[path] = f
	}
	return f
}

// stamp records how the files stood that the ledger is now level with.
func (ps *pass) stamp(tx *store.Tx) {
	for path, f := range ps.files {
		if !ps.Scan || f.stamp == (watcher.Stamp{}) {
			continue
		}
		record, _ := ledger.GetFile(tx, path)
		if p, ok := ledger.GetPage(tx, record.Page); ok && p.Disk == f.hash {
			ledger.PutFile(tx, path, ledger.File{Page: p.ID, Present: true, Stamp: f.stamp})
		}
	}
	for path, f := range ps.assets {
		ps.stampAsset(tx, path, f)
	}
}

var accounts sync.Map // names by id

// account returns the name of the system account that owns the file, or "".
func (f *file) account() string {
	if name, ok := accounts.Load(f.owner); ok {
		return name.(string)
	}
	name := f.owner
	if u, err := user.LookupId(f.owner); err == nil {
		name = u.Username
	}
	accounts.Store(f.owner, name)
	return name
}
