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

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
)

const (
	maxDepth = 200
	maxPut   = 64 << 10 // bytes that one run may put in the metadata
	maxNames = 64 << 10 // bytes that a chooser may return
)

//go:embed aem.js
var aemSource string

var aemObjects = sync.OnceValue(func() *goja.Program { return goja.MustCompile("aem.js", aemSource, false) })

// evaluate runs a script in a runtime of its own. It limits neither time nor memory.
func evaluate(r request) (found result, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the script made a value that is too large, or that cannot be read")
		}
	}()
	s, err := parse(r.Source)
	if err != nil {
		return found, err
	}
	program, err := s.compile()
	if err != nil || r.Purpose == compileOnly {
		return found, err
	}
	vm, changes := sandbox(r.Env)
	if _, err := vm.RunProgram(aemObjects()); err != nil {
		return found, err
	}
	last, err := vm.RunProgram(program)
	if err != nil {
		return found, plainError(err)
	}
	found.Changes = changes
	switch r.Purpose {
	case asRule:
		found.Verdict, err = readVerdict(vm, last)
	case asChooser:
		found.Names, err = readNames(vm, last)
	}
	return found, plainError(err)
}

func readVerdict(vm *goja.Runtime, last goja.Value) (bool, error) {
	verdict, err := callIfDefined(vm, "check", last)
	if err != nil {
		return false, err
	}
	if goja.IsUndefined(verdict) && vm.Get("check") == nil {
		return false, errors.New("the rule has no result; write an expression, or a function check()")
	}
	// Properties and metadata are text, in which "false" must not be true.
	return verdict.ToBoolean() && !strings.EqualFold(verdict.String(), "false"), nil
}

func readNames(vm *goja.Runtime, last goja.Value) (string, error) {
	if task := vm.Get("task"); task != nil {
		last = task.ToObject(vm).Get("assignee")
	}
	chosen, err := callIfDefined(vm, "getParticipant", last)
	if err != nil || chosen == nil || !chosen.ToBoolean() {
		return "", err
	}
	names := chosen.String()
	if len(names) > maxNames {
		return "", fmt.Errorf("the script chose more than %d KiB of names; name a group instead", maxNames>>10)
	}
	return names, nil
}

// callIfDefined calls a global function, or returns otherwise if there is none.
func callIfDefined(vm *goja.Runtime, name string, otherwise goja.Value) (goja.Value, error) {
	if fn, ok := goja.AssertFunction(vm.Get(name)); ok {
		return fn(goja.Undefined())
	}
	return otherwise, nil
}

// plainError returns an error as plain text, since a goja error calls into its runtime when printed.
func plainError(err error) error {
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
	properties := textObject{vm: vm, values: map[string]string{}, fold: true}
	for key, value := range env.Properties {
		properties.values[strings.ToLower(key)] = value
	}
	properties.values["path"] = env.Page
	metadata := textObject{vm: vm, values: map[string]string{}, changes: changes, room: maxPut}
	maps.Copy(metadata.values, env.Metadata)
	for name, value := range map[string]goja.Value{
		"page":        vm.NewDynamicObject(&properties),
		"metadata":    vm.NewDynamicObject(&metadata),
		"stepArgs":    vm.NewDynamicObject(&textObject{vm: vm, values: maps.Clone(env.Args)}),
		"initiator":   vm.ToValue(env.Initiator),
		"payloadPath": vm.ToValue(payloadPath(env.Page)),
	} {
		_ = vm.Set(name, value) // a new runtime refuses no global
	}
	return vm, changes
}

// payloadPath returns the path by which AEM knows a page, an asset or a folder. Only a page loses its extension.
func payloadPath(file string) string {
	file = site.AssetName(file)
	if path.Base(file) == docview.FileName || strings.Contains(file, "/jcr_root/") {
		return site.NodePath(file)
	}
	if !page.Supported(file) {
		return file
	}
	return strings.TrimSuffix(file, path.Ext(file))
}

// textObject is an object whose values are all text, and "" where not set.
type textObject struct {
	vm      *goja.Runtime
	values  map[string]string
	fold    bool              // keys are lower case
	changes map[string]string // nil if it is read-only
	room    int
}

func (t *textObject) value(key string) string {
	if t.fold {
		key = strings.ToLower(key)
	}
	return t.values[key]
}

func (t *textObject) Get(key string) goja.Value { return t.vm.ToValue(t.value(key)) }
func (t *textObject) Has(key string) bool       { return t.value(key) != "" }
func (t *textObject) Keys() []string            { return slices.Sorted(maps.Keys(t.values)) }
func (t *textObject) Delete(key string) bool    { return t.Set(key, goja.Null()) }

func (t *textObject) Set(key string, value goja.Value) bool {
	if t.changes == nil {
		return false
	}
	text := ""
	if !goja.IsNull(value) && !goja.IsUndefined(value) {
		text = value.String()
	}
	t.room -= len(key) + len(text)
	if t.room < 0 {
		panic(t.vm.NewTypeError("it put more than %d KiB in the metadata", maxPut>>10))
	}
	t.values[key], t.changes[key] = text, text
	return true
}
