package store

import (
	"bytes"
	"iter"
	"slices"
)

// A Bucket names a sorted set of keys with bytes for values. It exists from
// its first write. The keys and values that it hands out must not be changed,
// and die with their transaction.
type Bucket string

// Get returns the value of key, or nil if there is none.
func (b Bucket) Get(tx *Tx, key Key) []byte {
	if bucket := tx.bucket(string(b)); bucket != nil {
		return bucket.get(key)
	}
	return nil
}

// Put sets key. The caller must not change value afterwards.
func (b Bucket) Put(tx *Tx, key Key, value []byte) {
	if value == nil {
		value = []byte{}
	}
	tx.write(string(b), key, value)
}

// Delete removes key if it is there.
func (b Bucket) Delete(tx *Tx, key Key) { tx.write(string(b), key, nil) }

// Writes counts the changes to b, and their rollbacks, among the commands that share a commit.
func (b Bucket) Writes(tx *Tx) int {
	if bucket := tx.bucket(string(b)); bucket != nil {
		return bucket.writes
	}
	return 0
}

// NextID returns a number from 1 up that no committed command has been given.
func (b Bucket) NextID(tx *Tx) uint64 {
	bucket := tx.ensure(string(b))
	if bucket == nil {
		return 0
	}
	bucket.FillPercent = 0.9 // ascending keys never fill the room left in a split page
	id, err := bucket.NextSequence()
	tx.fail(string(b), err)
	bucket.lastKey, bucket.lastValue = append(bucket.lastKey[:0], ID(id)...), nil // so that its first write need not look for it
	return id
}

// Scan yields the keys that start with prefix, in order. The loop may write.
func (b Bucket) Scan(tx *Tx, prefix Key) iter.Seq2[Key, []byte] {
	return func(yield func(Key, []byte) bool) {
		for key, value := range b.From(tx, prefix) {
			if !bytes.HasPrefix(key, prefix) || !yield(key, value) {
				return
			}
		}
	}
}

// From yields the keys from first on, in order. The loop may write.
func (b Bucket) From(tx *Tx, first Key) iter.Seq2[Key, []byte] {
	return func(yield func(Key, []byte) bool) {
		bucket := tx.bucket(string(b))
		if bucket == nil {
			return
		}
		cursor := bucket.Cursor()
		for key, value := cursor.Seek(first); key != nil; {
			if len(key) == 0 {
				tx.fail(string(b), errEmptyKey)
				return
			}
			tx.countRead()
			writes := tx.writes
			if !yield(key, value) {
				return
			}
			if writes == tx.writes {
				key, value = cursor.Next()
			} else { // a cursor can skip keys after a write
				key, value = cursor.Seek(append(slices.Clip(key), 0))
			}
		}
	}
}

// Backward yields the keys that are prefix and then a number, highest first.
// The loop must not write to b.
func (b Bucket) Backward(tx *Tx, prefix Key) iter.Seq2[Key, []byte] {
	return func(yield func(Key, []byte) bool) {
		bucket := tx.bucket(string(b))
		if bucket == nil {
			return
		}
		cursor := bucket.Cursor()
		step := cursor.Prev
		if beyond, _ := cursor.Seek(prefix.ID(1<<64 - 1)); beyond == nil {
			step = cursor.Last
		}
		for key, value := step(); key != nil && bytes.HasPrefix(key, prefix); key, value = cursor.Prev() {
			if !yield(key, value) {
				return
			}
		}
	}
}
