package yamlfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

type entry struct{ key, value *yaml.Node }

// entries lists a mapping with its merges (<<) expanded. As in YAML, the
// mapping's own keys win over merged ones.
func entries(n *yaml.Node) []entry {
	if n == nil || resolve(n).Kind != yaml.MappingNode {
		return nil
	}
	var own, merged []entry
	seen := map[string]bool{}
	for c := resolve(n).Content; len(c) > 1; c = c[2:] {
		key, value := resolve(c[0]), c[1]
		switch {
		case key.ShortTag() != "!!merge":
			own = append(own, entry{key, value})
			seen[key.Value] = true
		case resolve(value).Kind == yaml.SequenceNode:
			for _, m := range resolve(value).Content {
				merged = append(merged, entries(m)...)
			}
		default:
			merged = append(merged, entries(value)...)
		}
	}
	for _, e := range merged {
		if !seen[e.key.Value] {
			own = append(own, e)
			seen[e.key.Value] = true
		}
	}
	return own
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// describe names what a node holds, for an error.
func describe(n *yaml.Node) string {
	switch n.Kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys and values"
	}
	if r := []rune(n.Value); len(r) > 40 {
		return strconv.Quote(string(r[:40]) + "…")
	}
	return strconv.Quote(n.Value)
}

func faultf(n *yaml.Node, format string, args ...any) error {
	return &Error{Line: n.Line, Err: fmt.Errorf(format, args...)}
}

// located gives err the line of n unless it has one, and keeps the library's
// Go type names out of it.
func located(n *yaml.Node, err error) error {
	var fault *Error
	var mismatch *yaml.TypeError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &fault):
		return fault
	case errors.As(err, &mismatch):
		line, cause := splitLine(mismatch.Errors[0])
		if strings.HasPrefix(cause, "cannot unmarshal") {
			cause = "this kind of value does not belong here"
		}
		return &Error{Line: max(line, n.Line), Err: errors.New(cause)}
	}
	if cause, ok := strings.CutPrefix(err.Error(), "yaml: "); ok {
		return faultf(n, "%s", cause)
	}
	return &Error{Line: n.Line, Err: err}
}
