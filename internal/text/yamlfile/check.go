package yamlfile

import (
	"cmp"
	"encoding"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/signoff/signoff/internal/text/lazy"
)

// check finds the first place where n does not fit t. The key is the nearest
// one above n, by which the error names it.
func check(n *yaml.Node, t reflect.Type, key string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	n = resolve(n)
	if isNull(n) || t == reflect.TypeFor[yaml.Node]() {
		return nil
	}
	probe := reflect.New(t).Interface()
	switch probe.(type) {
	case yaml.Unmarshaler:
		return located(n, n.Decode(probe))
	case encoding.TextUnmarshaler:
		if n.Kind != yaml.ScalarNode {
			return mismatch(n, key, "a single value")
		}
		return located(n, n.Decode(probe))
	}
	switch t.Kind() {
	case reflect.Interface:
		return nil
	case reflect.Struct, reflect.Map:
		return checkMapping(n, t, key)
	case reflect.Slice:
		if n.Kind != yaml.SequenceNode {
			return mismatch(n, key, "a list such as [a, b]")
		}
		for _, item := range n.Content {
			if err := check(item, t.Elem(), key); err != nil {
				return err
			}
		}
		return nil
	}
	return checkScalar(n, reflect.ValueOf(probe), key)
}

func checkScalar(n *yaml.Node, probe reflect.Value, key string) error {
	ok := n.Kind == yaml.ScalarNode && n.Decode(probe.Interface()) == nil
	want := "a single value"
	switch v := probe.Elem(); {
	case v.Kind() == reflect.Bool:
		want = "true or false"
	case v.CanInt() || v.CanUint():
		// The library would round 2.5 down silently.
		want, ok = "a whole number", ok && n.ShortTag() == "!!int"
	case v.CanFloat():
		want = "a number"
	case n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0:
		return faultf(n, "%s must be a single value; put text that starts with { in quotes", subject(key))
	}
	if ok {
		return nil
	}
	if plain := plainSpelling(n, probe); plain != "" {
		how := "write it as " + plain
		if plain == n.Value {
			how = "remove the quotes, which make it text"
		}
		return faultf(n, "%s must be %s, not %s; %s", subject(key), want, describe(n), how)
	}
	return mismatch(n, key, want)
}

// groupedNumber matches 1,200, 1 200, 500.0 and 80%.
var groupedNumber = lazy.Regexp(`^(\d{1,3}(?:[, '\x{a0}\x{202f}]\d{3})+|\d+)(?:\.0{1,2})? ?%?$`)

// plainSpelling returns a value as it would fit, if only its quotes or the way its digits are written are at fault, or else "".
func plainSpelling(n *yaml.Node, probe reflect.Value) string {
	text := strings.TrimSpace(n.Value)
	if m := groupedNumber().FindStringSubmatch(text); m != nil {
		text = strings.Join(strings.FieldsFunc(m[1], func(c rune) bool { return c < '0' || c > '9' }), "")
	}
	plain := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	isInt := probe.Elem().CanInt() || probe.Elem().CanUint()
	if n.Kind != yaml.ScalarNode || isNull(plain) || plain.Decode(probe.Interface()) != nil || isInt && plain.ShortTag() != "!!int" {
		return ""
	}
	return text
}

func checkMapping(n *yaml.Node, t reflect.Type, key string) error {
	if n.Kind != yaml.MappingNode {
		return mismatch(n, key, `keys and values ("key: value", with a space after the colon)`)
	}
	known := map[string]reflect.Type{}
	rest := collectKeys(t, known)
	lines := map[string]int{}
	for _, e := range entries(n) {
		name := e.key.Value
		if e.key.Kind != yaml.ScalarNode || isNull(e.key) {
			return faultf(e.key, "a key must be a name; put text that starts with { or [ in quotes")
		}
		if first, twice := lines[name]; twice {
			return faultf(e.key, "%q is already set on line %d; keep one of them", name, first)
		}
		lines[name] = e.key.Line
		vt := cmp.Or(known[name], rest)
		if vt == nil {
			if strings.Contains(name, ":") {
				return faultf(e.key, "unknown key %q; put a space after the colon", name)
			}
			return faultf(e.key, "unknown key %q; %s", name, Suggest(name, slices.Sorted(maps.Keys(known))))
		}
		if err := check(e.value, vt, name); err != nil {
			return err
		}
	}
	return nil
}

// collectKeys adds the keys that t takes to known, and returns the type of any
// other key's value, or nil if t takes no others.
func collectKeys(t reflect.Type, known map[string]reflect.Type) (rest reflect.Type) {
	switch t.Kind() {
	case reflect.Map:
		return t.Elem()
	case reflect.Pointer:
		return collectKeys(t.Elem(), known)
	}
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(options, "inline"):
			rest = cmp.Or(collectKeys(f.Type, known), rest)
		case f.IsExported() && name != "-":
			known[cmp.Or(name, strings.ToLower(f.Name))] = f.Type
		}
	}
	return rest
}

func mismatch(n *yaml.Node, key, want string) error {
	return faultf(n, "%s must be %s, not %s", subject(key), want, describe(n))
}

func subject(key string) string {
	if key == "" {
		return "this"
	}
	return strconv.Quote(key)
}
