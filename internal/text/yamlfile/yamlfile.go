// Package yamlfile reads the YAML files that people write by hand: settings,
// models and launchers. It is strict, and each error is one line that names
// the file, the line, the cause and the remedy. It knows nothing of what the
// files mean.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// MaxSize is the largest file that Decode reads, in bytes.
const MaxSize = 1 << 20

// Error is a fault in a file.
type Error struct {
	File string
	Line int // 0 when the fault is in the file as a whole
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Doc is a decoded file, kept so that later faults can be given a line.
// Its methods take a path of keys and list indices, such as
// {"steps", "2", "routes"}. It is for one goroutine.
type Doc struct {
	name  string
	root  *yaml.Node                      // nil for an empty file
	keyed map[*yaml.Node]map[string]entry // each mapping that a path has led through
}

// Decode fills into, a pointer, from src. What the file does not set keeps its
// value, so defaults can be put in first. Every error is an *Error.
func Decode(name string, src []byte, into any) (*Doc, error) {
	root, err := parse(src)
	if err == nil && root != nil {
		err = Strict(root, into)
	}
	if err != nil {
		fault := &Error{Err: err}
		errors.As(err, &fault)
		fault.File = name
		return nil, fault
	}
	return &Doc{name: name, root: root, keyed: map[*yaml.Node]map[string]entry{}}, nil
}

// Strict is node.Decode under Decode's rules, for use in UnmarshalYAML methods.
func Strict(node *yaml.Node, into any) error {
	if err := check(node, reflect.TypeOf(into).Elem(), ""); err != nil {
		return err
	}
	return located(node, node.Decode(into))
}

func parse(src []byte) (*yaml.Node, error) {
	if len(src) > MaxSize {
		return nil, errors.New("the file is larger than the limit of 1 MiB; make it smaller")
	}
	var root *yaml.Node
	for dec := yaml.NewDecoder(bytes.NewReader(src)); ; {
		var doc yaml.Node
		switch err := dec.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(src, err)
		case len(doc.Content) == 0 || isNull(doc.Content[0]):
			continue
		case root != nil:
			return nil, faultf(&doc, `a second document starts here; remove the "---" line`)
		}
		root = doc.Content[0]
		budget := maxNodes
		if err := checkSize(root, &budget, 0); err != nil {
			return nil, err
		}
	}
}

const (
	maxNodes = 200_000
	maxDepth = 100
	maxKeys  = 20_000 // of one mapping, in which the library compares every two
)

// checkSize bounds the tree with its aliases expanded, which also rules out cycles.
func checkSize(n *yaml.Node, budget *int, depth int) error {
	*budget--
	if *budget < 0 || depth > maxDepth {
		return errors.New("the file nests too deeply, or its aliases expand too far; write the values out")
	}
	if n.Kind == yaml.MappingNode && len(n.Content) > 2*maxKeys {
		return faultf(n, "there are more than %d keys here; remove some, or split the file", maxKeys)
	}
	for _, child := range resolve(n).Content {
		if err := checkSize(child, budget, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// Errorf returns an *Error on the line of path. It understands %w.
func (d *Doc) Errorf(path []string, format string, args ...any) error {
	return &Error{File: d.name, Line: d.Line(path...), Err: fmt.Errorf(format, args...)}
}

// Line returns the line of path, or of as much of it as the file has.
func (d *Doc) Line(path ...string) int {
	_, line := d.find(path)
	return line
}

// Has reports whether the file mentions path, even with no value.
func (d *Doc) Has(path ...string) bool {
	n, _ := d.find(path)
	return n != nil
}

// Keys returns the keys of the mapping at path, in the file's order.
func (d *Doc) Keys(path ...string) []string {
	n, _ := d.find(path)
	var keys []string
	for _, e := range entries(n) {
		keys = append(keys, e.key.Value)
	}
	return keys
}

func (d *Doc) find(path []string) (n *yaml.Node, line int) {
	n, line = d.root, 1
	for _, step := range path {
		if n == nil {
			break
		}
		parent := resolve(n)
		n = nil
		if i, err := strconv.Atoi(step); err == nil && parent.Kind == yaml.SequenceNode && i >= 0 && i < len(parent.Content) {
			n, line = parent.Content[i], parent.Content[i].Line
		}
		if e, ok := d.byKey(parent)[step]; ok {
			n, line = e.value, e.key.Line
		}
	}
	return n, line
}

func (d *Doc) byKey(n *yaml.Node) map[string]entry {
	if d.keyed[n] == nil {
		d.keyed[n] = map[string]entry{}
		for _, e := range entries(n) {
			d.keyed[n][e.key.Value] = e
		}
	}
	return d.keyed[n]
}
