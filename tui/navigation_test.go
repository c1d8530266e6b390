package tui

import (
	"reflect"
	"testing"
)

func TestNoScreenCanReachTheModel(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(path string, of reflect.Type)
	visit = func(path string, of reflect.Type) {
		if of == reflect.TypeFor[model]() {
			t.Errorf("%s is the model; send it a message instead", path)
			return
		}
		if seen[of] {
			return
		}
		seen[of] = true
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(path, of.Elem())
		case reflect.Struct:
			for f := range of.Fields() {
				visit(path+"."+f.Name, f.Type)
			}
		}
	}
	for _, s := range []screen{&inbox{}, &review{}, &campaigns{}, &workflows{}, &jobs{}, &models{}, &notices{}, &history{}, &help{}, &problems{}} {
		visit(reflect.TypeOf(s).String(), reflect.TypeOf(s))
	}
}
