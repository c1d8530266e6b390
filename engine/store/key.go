package store

import (
	"bytes"
	"encoding/binary"
	"time"
)

// A Key is a row of numbers and names that sorts part by part. Each shorter
// row is a prefix of it, and of no key that starts with other parts.
type Key []byte

// ID starts a key with a number.
func ID[T ~uint64](id T) Key { return binary.BigEndian.AppendUint64(make(Key, 0, 8), uint64(id)) }

// Name starts a key with a name, which must not hold a NUL byte.
func Name(name string) Key { return Key(nil).Name(name) }

// ID returns k followed by a number.
func (k Key) ID(id uint64) Key {
	return binary.BigEndian.AppendUint64(append(make(Key, 0, len(k)+8), k...), id)
}

// Name returns k followed by a name.
func (k Key) Name(name string) Key {
	next := make(Key, 0, len(k)+len(name)+1)
	return append(append(append(next, k...), name...), 0)
}

// Time returns k followed by a time, to the microsecond. Times before 1970 are 1970.
func (k Key) Time(t time.Time) Key { return k.ID(uint64(max(t.UnixMicro(), 0))) }

// CutName splits off the name that k starts with.
func (k Key) CutName() (string, Key) {
	name, rest, _ := bytes.Cut(k, []byte{0})
	return string(name), rest
}

// CutID splits off the number that k starts with.
func (k Key) CutID() (uint64, Key) { return binary.BigEndian.Uint64(k), k[8:] }

// CutTime splits off the time that k starts with.
func (k Key) CutTime() (time.Time, Key) {
	micros, rest := k.CutID()
	return time.UnixMicro(int64(micros)), rest
}

// LastID returns the number that k ends with.
func (k Key) LastID() uint64 { return binary.BigEndian.Uint64(k[len(k)-8:]) }
