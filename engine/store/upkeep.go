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
// updates wait. The store stays locked throughout, and a crash leaves either
// the old file or the new.
func (db *DB) Compact() (before, after int64, err error) {
	var old *file
	err = db.runExclusive(func() error {
		info, err := db.file.handle.Stat()
		if err != nil {
			return err
		}
		before = info.Size()
		db.file.distrust()
		next, err := db.compacted(info)
		if err != nil {
			return err
		}
		db.swap.Lock()
		old, db.file = db.file, next
		db.swap.Unlock()
		info, err = next.handle.Stat()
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

// compacted copies the store to a file that is synced and locked before it takes the store's name.
func (db *DB) compacted(old os.FileInfo) (*file, error) {
	draft := db.path + compactSuffix
	defer os.Remove(draft)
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
		err = os.Rename(draft, db.path)
	}
	if err != nil {
		return nil, errors.Join(err, next.Close())
	}
	return next, nil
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
