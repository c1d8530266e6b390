package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	bolt "go.etcd.io/bbolt"
)

const (
	compactSuffix = ".compact"
	// compactStep bounds the memory that compacting takes.
	compactStep = 32 << 20
)

// Check verifies the structure of the whole file, with bbolt's own check too.
func (db *DB) Check() error {
	return db.runExclusive(func() error {
		db.file.distrust() // bbolt checks on a goroutine of its own, where a fault would end the program
		// The check reads the free list, which only a write transaction may do safely.
		b, err := db.file.begin(true)
		if err != nil {
			return err
		}
		defer b.Rollback() //nolint:errcheck // fails only on a transaction that has ended
		var first error
		for fault := range b.Check() {
			if first == nil {
				first = damaged(fault.Error())
			}
		}
		return first
	})
}

// Compact gives the file's free space back, and returns its size before and
// after. It needs room for a copy of what is kept. Views go on meanwhile and
// updates wait. The store stays locked throughout, but for a moment on Windows,
// and a crash leaves either the old file or the new.
func (db *DB) Compact() (before, after int64, err error) {
	var old *file
	err = db.runExclusive(func() error {
		info, err := db.file.handle.Stat()
		if err != nil {
			return err
		}
		before = info.Size()
		db.file.distrust()
		draft := db.path + compactSuffix
		defer os.Remove(draft)
		next, err := db.compactInto(draft, info)
		if err != nil {
			return err
		}
		if renamesOpenFiles {
			old, err = db.replaceOpen(draft, next)
		} else {
			err = db.replaceClosed(draft, next)
		}
		if err != nil {
			return err
		}
		info, err = db.file.handle.Stat()
		if err == nil {
			after = info.Size()
		}
		return errors.Join(err, syncFolder(filepath.Dir(db.path)))
	})
	if old != nil {
		err = errors.Join(err, old.Close()) // waits for the views that began on it
	}
	if err != nil {
		return before, before, fmt.Errorf("compact the store: %w", explain(err))
	}
	return before, after, nil
}

// compactInto copies the store to a file, which it returns synced and locked.
func (db *DB) compactInto(draft string, old os.FileInfo) (*file, error) {
	next, err := openFile(draft)
	if err != nil {
		return nil, err
	}
	spare := next.AllocSize
	next.NoSync, next.AllocSize = true, 0
	err = db.View(func(tx *Tx) error {
		next.base = tx.Version()
		if err := bolt.Compact(next.DB, db.file.DB, compactStep); err != nil {
			return err
		}
		return errors.Join(inherit(next.handle, old), next.handle.Sync())
	})
	next.NoSync, next.AllocSize = false, spare
	if err == nil {
		err = next.verify(draft)
	}
	if err != nil {
		return nil, errors.Join(err, next.Close())
	}
	return next, nil
}

// replaceOpen puts the draft in the store's place with both locked, and returns the old file for the caller to close.
func (db *DB) replaceOpen(draft string, next *file) (old *file, err error) {
	if err := rename(draft, db.path); err != nil {
		return nil, errors.Join(err, next.Close())
	}
	db.swap.Lock()
	defer db.swap.Unlock()
	old, db.file = db.file, next
	return old, nil
}

// replaceClosed is for a system that renames only closed files. If it refuses all the same, the old file is opened again.
// A process that gets the store in between removes the draft, so nothing that it writes is replaced; this DB then stays closed.
func (db *DB) replaceClosed(draft string, next *file) error {
	if err := next.Close(); err != nil {
		return err
	}
	db.swap.Lock()
	defer db.swap.Unlock()
	refusal := db.file.Close() // waits for the views under way
	if refusal == nil {
		refusal = rename(draft, db.path)
	}
	if refusal != nil {
		next, refusal = db.file, fmt.Errorf("%w; close any program that has the file open", refusal)
	}
	reopened, err := openStore(db.path)
	if err != nil {
		return errors.Join(refusal, err)
	}
	if reopened.last != next.last {
		return errors.Join(errReplaced, reopened.Close())
	}
	reopened.base, db.file = next.base, reopened
	return refusal
}

// runExclusive runs fn in place of the writer, between two commits.
func (db *DB) runExclusive(fn func() error) error {
	done := make(chan error, 1)
	select {
	case db.exclusive <- func() { done <- fn() }:
		return <-done
	case <-db.closing:
		return ErrClosed
	}
}
