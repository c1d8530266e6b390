package store

import (
	"fmt"
	"runtime"
	"sync"
	"time"
)

const (
	// groupSpan bounds how long a group goes on taking commands, and so how long
	// its first command waits for the others.
	groupSpan = 10 * time.Millisecond
	// A group of nothing but commands of [DB.UpdateAmongMany] goes on for bulkSpan, and waits bulkGap for each next one.
	bulkSpan = 50 * time.Millisecond
	bulkGap  = 2 * time.Millisecond
)

type write struct {
	fn     func(*Tx) error
	isBulk bool
	err    error
	done   chan struct{}
}

// Update runs fn once, and returns when its writes are synced to disk. If fn
// fails or panics, none of its writes remain.
//
// Commands that arrive together share one commit, on one goroutine: fn must
// not block, nor open another transaction.
func (db *DB) Update(fn func(*Tx) error) error { return db.update(&write{fn: fn}) }

// UpdateAmongMany is [DB.Update] for a command that no person waits for, and that others are about to follow.
// It may wait a moment for them, so that they share its commit.
func (db *DB) UpdateAmongMany(fn func(*Tx) error) error {
	return db.update(&write{fn: fn, isBulk: true})
}

func (db *DB) update(w *write) error {
	w.done = make(chan struct{})
	select {
	case db.writes <- w:
	case <-db.closing:
		return ErrClosed
	}
	<-w.done
	return w.err
}

// writer has no delay timer: a lone command commits at once, and groups form
// under load because commands queue up while the last commit syncs.
func (db *DB) writer() {
	defer close(db.closed)
	for {
		select {
		case first := <-db.writes:
			db.commitGroup(first)
		case fn := <-db.exclusive:
			fn()
		case <-db.closing:
			return
		}
	}
}

// undoLogs spares each commit the growing of its own.
var undoLogs = sync.Pool{New: func() any { return new([]undo) }}

func (db *DB) commitGroup(first *write) {
	b, err := db.file.beginCommit(db.path)
	if err != nil {
		first.err = fmt.Errorf("write the store: %w", err)
		close(first.done)
		return
	}
	tx, began := db.newTx(b, db.file), time.Now()
	log := undoLogs.Get().(*[]undo)
	tx.undo = *log
	defer func() {
		*log = tx.undo[:0]
		clear(tx.undo[:cap(tx.undo)])
		undoLogs.Put(log)
	}()
	var group []*write
	isBulk := true
	for w := first; w != nil; w = db.queued(began, isBulk) {
		group, isBulk = append(group, w), isBulk && w.isBulk
		w.err = tx.run(w.fn)
	}
	id := b.ID()
	if tx.dirty && tx.broken == nil {
		err = db.file.ownWrite(func() error { return guard(b.Commit) })
		if err == nil {
			db.file.last = id
		} else {
			_ = guard(b.Rollback) // has an effect only after a panic
			err = explain(err)
		}
	} else {
		_ = b.Rollback() // fails only on a transaction that has ended
		err = tx.broken
	}
	if err == nil {
		for _, hook := range tx.hooks {
			hook()
		}
	}
	if db.file.last == id {
		db.notifyChanged()
	}
	for _, w := range group {
		if err != nil {
			w.err = fmt.Errorf("write the store: %w", err)
		}
		close(w.done)
	}
}

// queued returns a group's next command, or nil to end it.
func (db *DB) queued(began time.Time, isBulk bool) *write {
	if isBulk && time.Since(began) < bulkSpan {
		select {
		case w := <-db.writes:
			return w
		case <-time.After(bulkGap):
			return nil
		}
	}
	if time.Since(began) > groupSpan {
		return nil
	}
	// The second try follows a yield, which lets the callers that the last
	// commit released hand in their next command.
	for range 2 {
		select {
		case w := <-db.writes:
			return w
		default:
			runtime.Gosched()
		}
	}
	return nil
}
