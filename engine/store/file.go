package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const fileMode = 0o660

// Windows renames neither an open file nor over one. These are variables so that a test can have any system refuse.
var (
	renamesOpenFiles = runtime.GOOS != "windows"
	rename           = os.Rename
)

// A file is one locked bbolt file. Compact replaces it with another.
type file struct {
	*bolt.DB
	handle   *os.File
	base     int          // added to transaction ids, which start again in each file
	page     int64        // the size of a page
	released atomic.Int64 // when releasePages last looked
	sound    soundness
	last     int // the id of the last transaction that is known to be in it
}

// openFile locks path, and writes nothing to a file that has any bytes.
func openFile(path string) (*file, error) {
	f := &file{}
	err := guard(func() (err error) {
		f.DB, err = bolt.Open(path, fileMode, &bolt.Options{
			Timeout:        time.Nanosecond, // without one, bbolt waits for the lock forever
			FreelistType:   bolt.FreelistMapType,
			NoFreelistSync: true, // or it would add a free list to a file that has none
			OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
				f.handle, err = os.OpenFile(name, flag, mode)
				return f.handle, err
			},
		})
		return err
	})
	switch {
	case err == nil:
		f.NoFreelistSync, f.page = false, int64(f.Info().PageSize)
		return f, nil
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, ErrLocked
	case errors.Is(err, bolterrors.ErrVersionMismatch):
		return nil, errors.New("its file format is not one that this release reads; install a newer release")
	case errors.Is(err, ErrDamaged): // bbolt did not get to close it
		unlock(f.handle)
		_ = f.handle.Close() // nothing was written
		return nil, err
	case errors.As(err, new(syscall.Errno)):
		return nil, explain(err)
	}
	return nil, damaged(err.Error())
}

// openStore opens the file at path, making it if there is none.
func openStore(path string) (*file, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		if err := create(path); err != nil {
			return nil, err
		}
	case err == nil && !info.Mode().IsRegular():
		return nil, damaged("it is not a plain file")
	case err == nil && info.Size() == 0:
		return nil, damaged("the file is empty")
	}
	if checkOpenable(path) != nil {
		if err := confirmDamage(path); err != nil {
			return nil, err
		}
	}
	f, err := openFile(path)
	if err != nil {
		return nil, err
	}
	if err := f.verify(path); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// confirmDamage looks again under a lock, since a file that another process is writing may only seem damaged.
func confirmDamage(path string) error {
	b, err := bolt.Open(path, fileMode, &bolt.Options{ReadOnly: true, Timeout: time.Nanosecond}) // which reads only the head
	if errors.Is(err, bolterrors.ErrTimeout) {
		return ErrLocked
	}
	if err == nil {
		defer b.Close()
	}
	return checkOpenable(path)
}

// create makes a store appear whole or not at all, so that a short file is
// always a damaged one and never a new one.
func create(path string) error {
	draft := fmt.Sprintf("%s.new%d", path, rand.Uint64())
	defer os.Remove(draft)
	f, err := openFile(draft)
	if err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return explain(err)
	}
	if os.Link(draft, path) != nil {
		return nil //nolint:nilerr // another process was first, or there are no links here and bbolt makes the file in place
	}
	return syncFolder(filepath.Dir(path))
}

func (f *file) verify(path string) error {
	held, err := f.handle.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(path); err != nil || !os.SameFile(held, named) {
		return ErrLocked // its owner compacted it between our opening and our locking it
	}
	return f.View(func(b *bolt.Tx) error {
		f.last = b.ID()
		return nil
	})
}

// begin starts a transaction, unless the file is damaged. bbolt reads the head while it
// holds its locks, where a fault cannot be recovered from, so that is checked every time.
func (f *file) begin(writable bool) (*bolt.Tx, error) {
	if err := f.checkHead(); err != nil {
		return nil, err
	}
	if err := f.ensureSound(); err != nil {
		return nil, err
	}
	b, err := f.beginOrExit(writable)
	if errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
		return nil, ErrClosed
	}
	return b, err
}

// beginOrExit is for a file that is ruined in the moment after it was checked. bbolt's locks then
// stay held, so that every transaction would wait for ever, and all that is left is to say why.
func (f *file) beginOrExit(writable bool) (b *bolt.Tx, err error) {
	if fault := guard(func() error { b, err = f.Begin(writable); return nil }); fault != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", f.Path(), fault)
		os.Exit(1)
	}
	return b, err
}

// checkHead looks for bbolt's mark on either of the two pages that begin the file.
func (f *file) checkHead() error {
	var found [4]byte
	for _, page := range []int64{f.page, 0} {
		_, err := f.handle.ReadAt(found[:], page+headerSize)
		switch {
		case errors.Is(err, io.EOF):
			return damaged("it was cut short while open")
		case errors.Is(err, fs.ErrClosed):
			return ErrClosed
		case err != nil || native.Uint32(found[:]) == boltMark:
			return err
		}
	}
	return damaged("it was overwritten while open")
}

var errReplaced = errors.New("another file was put in its place while it was open; stop the program and start it again")

// beginCommit starts a write, unless the next start would not find it.
func (f *file) beginCommit(path string) (*bolt.Tx, error) {
	held, _ := f.handle.Stat()
	switch named, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; it was moved or deleted while open: try again once it is back", err)
	case err == nil && !os.SameFile(held, named):
		return nil, errReplaced
	}
	b, err := f.begin(true)
	if err == nil && b.ID() <= f.last { // an older copy was written over it
		_ = b.Rollback() // fails only on a transaction that has ended
		return nil, errReplaced
	}
	return b, err
}
