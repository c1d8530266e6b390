// Package store is one bbolt file with a format version, migrations and group
// commit, and a folder of large files beside it. It must not know what is kept in it.
//
// One command is one transaction: the caller opens it with [DB.Update] or
// [DB.View], and everything that reads or writes takes the [Tx].
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

var (
	// ErrLocked is returned by Open while another process has the file open.
	ErrLocked = errors.New("another process has the store open")
	// ErrClosed is returned by Update and View after Close.
	ErrClosed = errors.New("the store is closed")
)

// A DB is an open store. It is safe for concurrent use.
type DB struct {
	path  string
	shelf *shelf
	swap  sync.RWMutex // held to replace file, which only the writer does
	file  *file

	recent recentRecords

	exclusive chan func()
	writes    chan *write
	closing   chan struct{}
	closed    chan struct{}
	once      sync.Once

	mu      sync.Mutex
	changed chan struct{}
}

// Open opens or creates the store at path and brings each schema up to date.
// A store written by a newer release is refused untouched, as is one whose pages
// are damaged. A damaged record is an [ErrDamaged] from the command that meets it.
func Open(path string, schemas ...Schema) (*DB, error) {
	f, err := openStore(path)
	if errors.Is(err, ErrLocked) {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		target, err = filepath.Abs(target)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), f.Close())
	}
	_ = os.Remove(target + compactSuffix) // there only after a crash
	f.takeNote(target)
	db := &DB{
		path:      target,
		file:      f,
		shelf:     openShelf(path, target),
		exclusive: make(chan func()),
		writes:    make(chan *write),
		closing:   make(chan struct{}),
		closed:    make(chan struct{}),
		changed:   make(chan struct{}),
	}
	go db.writer()
	if err := db.prepare(schemas); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return db, nil
}

func (db *DB) prepare(schemas []Schema) error {
	var pagesEnd int64
	err := db.View(func(tx *Tx) error {
		pagesEnd = tx.bolt.Size()
		db.shelf.countStored(tx)
		return refuseNewer(tx, schemas)
	})
	if err == nil {
		err = db.unpackAttachments(pagesEnd)
	}
	if err != nil {
		return err
	}
	return db.Update(func(tx *Tx) error { return migrate(tx, schemas) })
}

// Close waits for the transactions under way and releases the file.
func (db *DB) Close() error {
	db.once.Do(func() { close(db.closing) })
	<-db.closed
	db.file.leaveNote(db.path)
	return db.file.Close()
}

// View runs fn on a snapshot. It must not be called inside another
// transaction, which can deadlock when the file grows.
func (db *DB) View(fn func(*Tx) error) error {
	db.swap.RLock()
	f := db.file
	b, err := f.begin(false)
	db.swap.RUnlock()
	if err != nil {
		return err
	}
	defer b.Rollback() //nolint:errcheck // fails only on a transaction that has ended
	return db.newTx(b, f).run(fn)
}

// Changed returns a channel that the next commit closes. It means "look
// again": take it before reading, and no change is missed.
func (db *DB) Changed() <-chan struct{} {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.changed
}

func (db *DB) notifyChanged() {
	db.mu.Lock()
	defer db.mu.Unlock()
	close(db.changed)
	db.changed = make(chan struct{})
}
