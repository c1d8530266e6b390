package store

import (
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
)

// A copier makes of a record what encoding and decoding it would, but for text that is not UTF-8. It is for one goroutine.
type copier[V any] struct {
	copyPlan
	scratch V
}

// A copyPlan says how the values of one type are copied.
type copyPlan struct {
	mend       mender
	isFaithful bool // false if only JSON can tell what becomes of a value
}

// A mender turns a shallow copy into what its JSON would be read as. It is nil for a type that needs none.
type mender func(reflect.Value)

var copyPlans sync.Map // by type

func newCopier[V any]() *copier[V] {
	t := reflect.TypeFor[V]()
	known, ok := copyPlans.Load(t)
	if !ok {
		p := planner{isFaithful: true, structs: map[reflect.Type]*mender{}}
		mend := p.plan(t)
		known = copyPlan{mend, p.isFaithful}
		copyPlans.Store(t, known)
	}
	return &copier[V]{copyPlan: known.(copyPlan)}
}

func (c *copier[V]) copy(original *V) V {
	c.scratch = *original
	return *c.detach(&c.scratch)
}

// detach makes a shallow copy a whole one, in place.
func (c *copier[V]) detach(shallow *V) *V {
	if c.mend != nil {
		c.mend(reflect.ValueOf(shallow).Elem())
	}
	return shallow
}

type planner struct {
	isFaithful bool
	structs    map[reflect.Type]*mender // that are being planned, since one may hold itself
}

// ownEncodings are the interfaces by which a type takes its JSON in hand.
var ownEncodings = []reflect.Type{reflect.TypeFor[json.Marshaler](), reflect.TypeFor[json.MarshalerTo](), reflect.TypeFor[encoding.TextMarshaler]()}

func (p *planner) plan(t reflect.Type) mender {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return mendTime
	case kind == reflect.Interface, slices.ContainsFunc(ownEncodings, reflect.PointerTo(t).Implements):
		p.isFaithful = false
	case kind == reflect.Struct:
		return p.planStruct(t)
	case kind == reflect.Array:
		return eachElement(p.plan(t.Elem()))
	case t == reflect.TypeFor[[]string](): // the usual kind, and slow to make by reflection
		return func(v reflect.Value) { texts := v.Addr().Interface().(*[]string); *texts = slices.Clone(*texts) }
	case kind == reflect.Slice:
		return unlessNil(ownSlice, eachElement(p.plan(t.Elem())))
	case kind == reflect.Pointer:
		mend := p.plan(t.Elem())
		return unlessNil(func(v reflect.Value) { v.Set(copyValue(v.Elem(), mend).Addr()) }, nil)
	case kind == reflect.Map:
		return unlessNil(ownMap(t, p.plan(t.Elem())), nil)
	}
	return nil
}

func (p *planner) planStruct(t reflect.Type) (whole mender) {
	if outer := p.structs[t]; outer != nil {
		return func(v reflect.Value) { (*outer)(v) }
	}
	p.structs[t] = &whole
	defer delete(p.structs, t)
	var fields []int
	var menders []mender
	for i := range t.NumField() {
		if mend := p.planField(t.Field(i)); mend != nil {
			fields, menders = append(fields, i), append(menders, mend)
		}
	}
	if fields == nil {
		return nil
	}
	return func(v reflect.Value) {
		for k, i := range fields {
			menders[k](v.Field(i))
		}
	}
}

func (p *planner) planField(f reflect.StructField) mender {
	tag, kind := f.Tag.Get("json"), f.Type.Kind()
	switch {
	case !f.IsExported() && (!f.Anonymous || kind != reflect.Struct):
		p.isFaithful = false
		return nil
	case tag == "-":
		return reflect.Value.SetZero
	}
	mend := p.plan(f.Type)
	if mend == nil || kind != reflect.Slice && kind != reflect.Map || !strings.Contains(tag, ",omitempty") {
		return mend
	}
	return func(v reflect.Value) {
		if v.Len() == 0 {
			v.SetZero()
		} else {
			mend(v)
		}
	}
}

// mendTime drops what JSON does not keep: the monotonic clock, and the zone's name.
func mendTime(v reflect.Value) {
	if t := v.Addr().Interface().(*time.Time); t.Location() != time.UTC {
		text, _ := t.MarshalText() // its record has been encoded
		_ = t.UnmarshalText(text)
	}
}

func unlessNil(first, then mender) mender {
	return func(v reflect.Value) {
		if v.IsNil() {
			return
		}
		first(v)
		if then != nil {
			then(v)
		}
	}
}

func eachElement(mend mender) mender {
	if mend == nil {
		return nil
	}
	return func(v reflect.Value) {
		for i := range v.Len() {
			mend(v.Index(i))
		}
	}
}

func ownSlice(v reflect.Value) {
	if v.Cap() == 0 {
		return
	}
	own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
	reflect.Copy(own, v)
	v.Set(own)
}

func ownMap(t reflect.Type, mend mender) mender {
	if texts := reflect.TypeFor[map[string]string](); t.ConvertibleTo(texts) { // the usual kind, and slow to go through by reflection
		return func(v reflect.Value) {
			v.Set(reflect.ValueOf(maps.Clone(v.Convert(texts).Interface().(map[string]string))))
		}
	}
	return func(v reflect.Value) {
		own := reflect.MakeMapWithSize(t, v.Len())
		for entry := v.MapRange(); entry.Next(); {
			own.SetMapIndex(entry.Key(), copyValue(entry.Value(), mend))
		}
		v.Set(own)
	}
}

func copyValue(original reflect.Value, mend mender) reflect.Value {
	own := reflect.New(original.Type()).Elem()
	own.Set(original)
	if mend != nil {
		mend(own)
	}
	return own
}
