package store

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// A Tx is one command's transaction. It dies when the command returns.
//
// Reads and writes return no error. The first that fails is remembered, as in
// a bufio.Writer, and fails the whole command.
type Tx struct {
	bolt    *bolt.Tx
	file    *file
	reads   int
	shelf   *shelf
	buckets map[string]*openBucket // nil for one that is known not to exist
	recent  *recentRecords
	memos   map[any]any
	now     time.Time
	err     error

	// bbolt has no savepoints, so a failed command is taken back write by write.
	undo   []undo
	hooks  []func()
	writes int
	dirty  bool
	broken error // taking a command back failed, so nothing may be committed
}

// An openBucket keeps one cursor for its lookups, where bbolt would allocate one for each.
type openBucket struct {
	*bolt.Bucket
	finder *bolt.Cursor
	// The key that was last looked up or set, since the next is so often the same.
	lastKey, lastValue []byte

	recent *recordSlots // nil while no record has been asked for by key
	kept   int          // counts the records that it has put there
	copier any          // of its records

	isNoted bool // as a table
	writes  int
}

func (b *openBucket) get(key []byte) []byte {
	if !bytes.Equal(key, b.lastKey) {
		found, value := b.finder.Seek(key)
		if !bytes.Equal(found, key) {
			value = nil
		}
		b.lastKey, b.lastValue = append(b.lastKey[:0], key...), value
	}
	return b.lastValue
}

// set deletes the key if value is nil.
func (b *openBucket) set(key, value []byte) (err error) {
	if value == nil {
		err = b.Delete(key)
	} else {
		err = b.Put(key, value)
	}
	if err == nil {
		b.writes++
		b.lastKey, b.lastValue = append(b.lastKey[:0], key...), value
	}
	return err
}

type undo struct {
	bucket     *openBucket
	key, value []byte // a nil value: the key was absent
}

func (db *DB) newTx(b *bolt.Tx, f *file) *Tx {
	return &Tx{bolt: b, file: f, shelf: db.shelf, recent: &db.recent, buckets: map[string]*openBucket{}}
}

// Now is when the command began, so that all it records bears one time.
func (tx *Tx) Now() time.Time { return tx.now }

// Version differs between two snapshots if anything was committed between them.
func (tx *Tx) Version() int { return tx.file.base + tx.bolt.ID() }

// OnCommit runs fn, which must not block, once the command is on disk and
// before Update returns.
func (tx *Tx) OnCommit(fn func()) { tx.hooks = append(tx.hooks, fn) }

// Memo returns what find returns, and calls it once for each key among the commands that share a snapshot or a commit.
// It is for facts that no write or rollback changes, unless the key has their [Bucket.Writes]. Its type should be the caller's own.
func Memo[K comparable, V any](tx *Tx, key K, find func() V) V {
	value, known := tx.memos[key].(V)
	if !known {
		value = find()
		if tx.memos == nil {
			tx.memos = map[any]any{}
		}
		tx.memos[key] = value
	}
	return value
}

// Try runs fn as a part of the command that may fail alone: if it returns an
// error or panics, only its own writes are taken back.
func (tx *Tx) Try(fn func() error) (err error) {
	undos, hooks, outer := len(tx.undo), len(tx.hooks), tx.err
	defer func() {
		if tx.err != nil {
			err = tx.err // whatever fn made of a failed read is only a symptom
		}
		if err != nil {
			tx.rollBack(undos)
			tx.hooks, tx.err = tx.hooks[:hooks], outer
		}
	}()
	return guard(fn)
}

func (tx *Tx) run(fn func(*Tx) error) error {
	tx.now, tx.undo = time.Now().UTC(), tx.undo[:0]
	err := tx.Try(func() error { return fn(tx) })
	tx.dirty = tx.dirty || len(tx.undo) > 0
	return err
}

func (tx *Tx) rollBack(keep int) {
	for _, u := range slices.Backward(tx.undo[keep:]) {
		if err := guard(func() error { return u.bucket.set(u.key, u.value) }); err != nil {
			tx.broken = explain(err)
		}
	}
	tx.undo = tx.undo[:keep]
	tx.writes++
}

func (tx *Tx) fail(bucket string, err error) {
	if tx.err == nil && err != nil {
		tx.err = fmt.Errorf("store bucket %s: %w", bucket, err)
	}
}

func (tx *Tx) countRead() {
	if tx.reads%32 == 0 && tx.shelf.hasMany() {
		tx.releasePages()
	}
	tx.reads++
}

// bucket returns nil for a bucket that nothing was ever written to.
func (tx *Tx) bucket(name string) *openBucket {
	tx.countRead()
	open, sought := tx.buckets[name]
	if !sought {
		if b := tx.bolt.Bucket([]byte(name)); b != nil {
			open = &openBucket{Bucket: b, finder: b.Cursor(), recent: tx.recent.of(name, false)}
		}
		tx.buckets[name] = open
	}
	return open
}

func (tx *Tx) ensure(name string) *openBucket {
	if b := tx.bucket(name); b != nil {
		return b
	}
	_, err := tx.bolt.CreateBucket([]byte(name))
	tx.fail(name, err)
	delete(tx.buckets, name)
	return tx.bucket(name)
}

func (tx *Tx) write(name string, key, value []byte) {
	b := tx.ensure(name)
	if b == nil {
		return
	}
	old := b.get(key)
	if (old == nil) == (value == nil) && bytes.Equal(old, value) {
		return
	}
	if err := b.set(key, value); err != nil {
		tx.fail(name, err)
		return
	}
	tx.undo = append(tx.undo, undo{b, key, old})
	tx.writes++
}
