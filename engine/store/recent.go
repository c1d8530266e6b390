package store

import (
	"bytes"
	"reflect"
	"sync"
)

// A command reads the same few records again and again, and to copy one takes a fraction of the time to decode it.
// So the writer's transaction keeps the last that it decoded from each bucket. They are found by their bytes and not
// by their keys, so no write or rollback can make one stale.
type recentRecords struct {
	all  [4]decodedRecord
	next int
}

type decodedRecord struct {
	data   []byte
	record any // a pointer, to what is never handed out
}

// decodeRecent is decode for data from a bucket's lookup, and may spare the work.
func (t Table[V]) decodeRecent(tx *Tx, recent *recentRecords, data []byte) (V, bool) {
	for _, known := range recent.all {
		if record, ok := known.record.(*V); ok && bytes.Equal(known.data, data) {
			return deepCopy(record), true
		}
	}
	record, ok := t.decode(tx, data)
	if !ok {
		return record, false
	}
	recent.all[recent.next] = decodedRecord{data, &record}
	recent.next = (recent.next + 1) % len(recent.all)
	return deepCopy(&record), true
}

func deepCopy[V any](original *V) V {
	record := *original
	unshare(reflect.ValueOf(&record).Elem())
	return record
}

// unshare gives v its own copy of all that it refers to.
func unshare(v reflect.Value) {
	kind := v.Kind()
	switch {
	case kind == reflect.Struct:
		for _, i := range sharingFields(v.Type()) {
			unshare(v.Field(i))
		}
	case kind == reflect.Array:
		unshareElements(v)
	case !isReference(kind) || v.IsNil() || !v.CanSet():
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		unshareElements(v)
	case kind == reflect.Map:
		own := reflect.MakeMapWithSize(v.Type(), v.Len())
		for entry := v.MapRange(); entry.Next(); {
			own.SetMapIndex(entry.Key(), copyValue(entry.Value()))
		}
		v.Set(own)
	case kind == reflect.Pointer:
		v.Set(copyValue(v.Elem()).Addr())
	default:
		v.Set(copyValue(v.Elem()))
	}
}

func isReference(k reflect.Kind) bool {
	return k == reflect.Slice || k == reflect.Map || k == reflect.Pointer || k == reflect.Interface
}

var fieldsByType sync.Map // what sharingFields has found

// sharingFields returns the fields of a struct that may refer to something. It leaves out unexported ones, which JSON does not fill.
func sharingFields(t reflect.Type) (found []int) {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]int)
	}
	for i := range t.NumField() {
		field := t.Field(i)
		kind := field.Type.Kind()
		shares := isReference(kind) || kind == reflect.Array || kind == reflect.Struct && sharingFields(field.Type) != nil
		if shares && (field.IsExported() || field.Anonymous) {
			found = append(found, i)
		}
	}
	fieldsByType.Store(t, found)
	return found
}

func unshareElements(v reflect.Value) {
	for i := range v.Len() {
		unshare(v.Index(i))
	}
}

func copyValue(original reflect.Value) reflect.Value {
	own := reflect.New(original.Type()).Elem()
	own.Set(original)
	unshare(own)
	return own
}
