package store

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// asRecord makes the second version of encoding/json, which decodes in half the
// time, read and write what the first does.
var asRecord = json.JoinOptions(
	json.Deterministic(true), json.FormatNilMapAsNull(true), json.FormatNilSliceAsNull(true),
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
	jsonv1.FormatDurationAsNano(true), jsonv1.OmitEmptyWithLegacySemantics(true),
)

// notUTF8 is what a record has in place of bytes that are no text.
var notUTF8 = []byte("\ufffd")

// A Table names a [Bucket] whose values are records, stored as JSON so that
// the file can be read with any bbolt tool.
type Table[V any] string

// Get returns the record at key, and whether there is one.
func (t Table[V]) Get(tx *Tx, key Key) (V, bool) {
	b := tx.bucket(string(t))
	if b == nil {
		return valueOf[V](nil)
	}
	if b.recent == nil {
		b.recent = tx.recent.of(string(t), true)
	}
	return t.decodeRecent(tx, b, key, b.get(key))
}

// GetOnce is [Table.Get] for a table whose records are seldom asked for again, and so are not worth keeping decoded.
func (t Table[V]) GetOnce(tx *Tx, key Key) (V, bool) {
	return valueOf(t.decode(tx, Bucket(t).Get(tx, key)))
}

// Put sets the record at key.
func (t Table[V]) Put(tx *Tx, key Key, record V) {
	data, err := json.Marshal(&record, asRecord)
	tx.fail(string(t), err)
	Bucket(t).Put(tx, key, data)
	tx.noteTable(string(t))
	b := tx.bucket(string(t))
	if tx.err == nil && b.recent != nil && len(data) <= largestKept && !bytes.Contains(data, notUTF8) && copierOf[V](b).isFaithful {
		keep(b, key, data, copierOf[V](b).detach(&record))
	}
}

// Delete removes the record at key if it is there.
func (t Table[V]) Delete(tx *Tx, key Key) { Bucket(t).Delete(tx, key) }

// NextID is [Bucket.NextID].
func (t Table[V]) NextID(tx *Tx) uint64 { return Bucket(t).NextID(tx) }

// Scan is [Bucket.Scan] for records.
func (t Table[V]) Scan(tx *Tx, prefix Key) iter.Seq[V] {
	return t.records(tx, Bucket(t).Scan(tx, prefix))
}

// Backward is [Bucket.Backward] for records.
func (t Table[V]) Backward(tx *Tx, prefix Key) iter.Seq[V] {
	return t.records(tx, Bucket(t).Backward(tx, prefix))
}

// Via yields the records whose ids end the keys of an index.
func (t Table[V]) Via(tx *Tx, index iter.Seq2[Key, []byte]) iter.Seq[V] {
	return func(yield func(V) bool) {
		for key := range index {
			b, id := tx.bucket(string(t)), key[len(key)-8:]
			if b == nil {
				return
			}
			if record, ok := t.decodeRecent(tx, b, id, b.get(id)); ok && !yield(record) {
				return
			}
		}
	}
}

func (t Table[V]) records(tx *Tx, pairs iter.Seq2[Key, []byte]) iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, data := range pairs {
			if record := t.decode(tx, data); record == nil || !yield(*record) {
				return
			}
		}
	}
}

// decode returns nil for no data, and for a damaged record.
func (t Table[V]) decode(tx *Tx, data []byte) *V {
	if data == nil {
		return nil
	}
	record := new(V)
	if json.Unmarshal(data, record, asRecord) != nil {
		t.Damaged(tx)
		return nil
	}
	return record
}

func valueOf[V any](record *V) (value V, ok bool) {
	if record == nil {
		return value, false
	}
	return *record, true
}

// Damaged fails the command, for a record that no command could have written.
func (t Table[V]) Damaged(tx *Tx) { tx.fail(string(t), errBadRecord) }
