package store

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"
)

// Work on one thing reads the same few records again and again, and to copy one takes a fraction of the time
// to decode it. So the records that were lately read or written are kept decoded, for all transactions.
// One serves only where the file has its very bytes, so no write, rollback or snapshot can make it stale.
type recentRecords struct {
	mu       sync.Mutex
	byBucket map[string]*recordSlots // only those that records are asked of by key
}

type recordSlots [2048]atomic.Pointer[decodedRecord]

type decodedRecord struct {
	data   []byte
	record any // a pointer, to what is never handed out
}

const (
	// largestKept is in bytes of JSON.
	largestKept = 4 << 10
	// keptFor is when all are dropped, so that an idle program holds none.
	keptFor = 10 * time.Second
	// keptPerView is how many records of a bucket a reader keeps. One that reads more is going through them all, once.
	keptPerView = 256
)

// of returns a bucket's slots. Unless create is set, that is nil if it has none.
func (r *recentRecords) of(bucket string, create bool) *recordSlots {
	r.mu.Lock()
	defer r.mu.Unlock()
	if create && r.byBucket[bucket] == nil {
		if r.byBucket == nil {
			r.byBucket = map[string]*recordSlots{}
			time.AfterFunc(keptFor, r.forget)
		}
		r.byBucket[bucket] = new(recordSlots)
	}
	return r.byBucket[bucket]
}

func (r *recentRecords) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byBucket = nil
}

// at returns a key's slot. Ids that are near each other have different ones.
func (s *recordSlots) at(key Key) *atomic.Pointer[decodedRecord] {
	var sum uint
	for _, b := range key {
		sum = sum*257 + uint(b)
	}
	return &s[sum%uint(len(s))]
}

// decodeRecent is decode for the data at a key, and may spare the work.
func (t Table[V]) decodeRecent(tx *Tx, b *openBucket, key Key, data []byte) (V, bool) {
	if b.recent == nil || data == nil || len(data) > largestKept {
		return valueOf(t.decode(tx, data))
	}
	if known := b.recent.at(key).Load(); known != nil && bytes.Equal(known.data, data) {
		if record, ok := known.record.(*V); ok {
			return copierOf[V](b).copy(record), true
		}
	}
	record := t.decode(tx, data)
	if record == nil || b.kept >= keptPerView && !tx.bolt.Writable() || !copierOf[V](b).isFaithful {
		return valueOf(record)
	}
	keep(b, key, bytes.Clone(data), record)
	return copierOf[V](b).copy(record), true
}

// keep notes that data is the JSON of a record. Neither may change, nor be shared with a caller.
func keep[V any](b *openBucket, key Key, data []byte, record *V) {
	b.kept++
	b.recent.at(key).Store(&decodedRecord{data, record})
}

func copierOf[V any](b *openBucket) *copier[V] {
	c, ok := b.copier.(*copier[V])
	if !ok {
		c = newCopier[V]()
		b.copier = c
	}
	return c
}
