// Package store is one bbolt file with a format version, migrations and group
// commit. It must not know what is kept in it.
//
// One command is one transaction: the caller opens it with [DB.Update] or
// [DB.View], and everything that reads or writes takes the [Tx].
package store

import (
	"errors"
	"fmt"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

var (
	// ErrLocked is returned by Open while another process has the file open.
	ErrLocked = errors.New("another process has the store open")
	// ErrClosed is returned by Update and View after Close.
	ErrClosed = errors.New("the store is closed")
)

// A DB is an open store. It is safe for concurrent use.
type DB struct {
	bolt    *bolt.DB
	writes  chan *write
	closing chan struct{}
	closed  chan struct{}
	once    sync.Once

	mu      sync.Mutex
	changed chan struct{}
}

// Open opens or creates the store at path and brings each schema up to date.
// A store written by a newer release is refused untouched.
func Open(path string, schemas ...Schema) (*DB, error) {
	// bbolt waits for the lock forever unless it is given a timeout.
	b, err := bolt.Open(path, 0o660, &bolt.Options{Timeout: time.Nanosecond, FreelistType: bolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrLocked
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db := &DB{
		bolt:    b,
		writes:  make(chan *write),
		closing: make(chan struct{}),
		closed:  make(chan struct{}),
		changed: make(chan struct{}),
	}
	go db.writer()
	if err := db.Update(func(tx *Tx) error { return migrate(tx, schemas) }); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return db, nil
}

// Close waits for the transactions under way and releases the file.
func (db *DB) Close() error {
	db.once.Do(func() { close(db.closing) })
	<-db.closed
	return db.bolt.Close()
}

// View runs fn on a snapshot. It must not be called inside another
// transaction, which can deadlock when the file grows.
func (db *DB) View(fn func(*Tx) error) error {
	err := db.bolt.View(func(b *bolt.Tx) error { return newTx(b).run(fn) })
	if errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
		return ErrClosed
	}
	return err
}

// Changed returns a channel that the next commit closes. It means "look
// again": take it before reading, and no change is missed.
func (db *DB) Changed() <-chan struct{} {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.changed
}

func (db *DB) announce() {
	db.mu.Lock()
	defer db.mu.Unlock()
	close(db.changed)
	db.changed = make(chan struct{})
}

// Check verifies the structure of the whole file.
func (db *DB) Check() error {
	// The check reads the free list, which only a write transaction may do safely.
	b, err := db.bolt.Begin(true)
	if err != nil {
		return err
	}
	var faults []error
	for fault := range b.Check() {
		faults = append(faults, fault)
	}
	return errors.Join(append(faults, b.Rollback())...)
}
