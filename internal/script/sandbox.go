package script

import (
	_ "embed" // for the AEM objects
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

const (
	// timeLimit is short because scripts run inside the store's transaction.
	timeLimit = 250 * time.Millisecond
	maxDepth  = 200
	maxPut    = 64 << 10 // bytes that one run may put in the metadata
)

//go:embed aem.js
var aemSource string

var aemObjects = sync.OnceValue(func() *goja.Program { return goja.MustCompile("aem.js", aemSource, false) })

// run runs a script in a runtime of its own, and hands its last value to finish.
func run[T any](src string, env Env, finish func(*goja.Runtime, goja.Value) (T, error)) (result T, err error) {
	p, err := compile(src)
	if err != nil {
		return result, err
	}
	vm, changes := sandbox(env)
	if _, err := vm.RunProgram(aemObjects()); err != nil {
		return result, err
	}
	// A built-in function cannot be interrupted, so the script has a goroutine
	// that can be left behind to stop by itself.
	var found T
	done := make(chan error, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				done <- errors.New("the script's result cannot be read")
			}
		}()
		last, err := vm.RunProgram(p.Program)
		if err == nil {
			found, err = finish(vm, last)
		}
		done <- worded(err)
	}()
	limit := time.NewTimer(timeLimit)
	defer limit.Stop()
	select {
	case err = <-done:
	case <-limit.C:
		err = fmt.Errorf("the script was stopped after %s; look for a loop that never ends", timeLimit)
		vm.Interrupt(err)
	}
	if err != nil {
		return result, err
	}
	if env.Changes != nil {
		maps.Copy(env.Changes, changes)
	}
	return found, nil
}

// worded makes plain text of an error, which otherwise calls into its runtime.
func worded(err error) error {
	if _, ok := errors.AsType[*goja.StackOverflowError](err); ok {
		return fmt.Errorf("the script's calls nest more than %d deep; look for a function that calls itself", maxDepth)
	}
	if thrown, ok := errors.AsType[*goja.Exception](err); ok {
		return fmt.Errorf("the script failed: %.300s", thrown.Value().String())
	}
	return err
}

// sandbox returns a runtime with copies of env's values, and the changes that it will make.
func sandbox(env Env) (vm *goja.Runtime, changes map[string]string) {
	vm, changes = goja.New(), map[string]string{}
	vm.SetMaxCallStackSize(maxDepth)
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	page := texts{vm: vm, values: map[string]string{}, fold: true}
	for key, value := range env.Properties {
		page.values[strings.ToLower(key)] = value
	}
	page.values["path"] = env.Page
	metadata := texts{vm: vm, values: map[string]string{}, changes: changes, room: maxPut}
	maps.Copy(metadata.values, env.Metadata)
	for name, value := range map[string]goja.Value{
		"page":        vm.NewDynamicObject(&page),
		"metadata":    vm.NewDynamicObject(&metadata),
		"stepArgs":    vm.NewDynamicObject(&texts{vm: vm, values: maps.Clone(env.Args)}),
		"initiator":   vm.ToValue(env.Initiator),
		"payloadPath": vm.ToValue(strings.TrimSuffix(env.Page, path.Ext(env.Page))),
	} {
		_ = vm.Set(name, value) // a new runtime refuses no global
	}
	return vm, changes
}

// texts is an object whose values are all text, and "" where not set.
type texts struct {
	vm      *goja.Runtime
	values  map[string]string
	fold    bool              // keys are lower case
	changes map[string]string // nil if it is read-only
	room    int
}

func (t *texts) value(key string) string {
	if t.fold {
		key = strings.ToLower(key)
	}
	return t.values[key]
}

func (t *texts) Get(key string) goja.Value { return t.vm.ToValue(t.value(key)) }
func (t *texts) Has(key string) bool       { return t.value(key) != "" }
func (t *texts) Keys() []string            { return slices.Sorted(maps.Keys(t.values)) }
func (t *texts) Delete(key string) bool    { return t.Set(key, goja.Null()) }

func (t *texts) Set(key string, value goja.Value) bool {
	if t.changes == nil {
		return false
	}
	text := ""
	if !goja.IsNull(value) && !goja.IsUndefined(value) {
		text = value.String()
	}
	if t.room -= len(key) + len(text); t.room < 0 {
		panic(t.vm.NewTypeError("it put more than %d KiB in the metadata", maxPut>>10))
	}
	t.values[key], t.changes[key] = text, text
	return true
}
