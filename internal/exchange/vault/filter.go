package vault

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// maxRules bounds the patterns of all a package's filters.
const maxRules = 1000

// A Mode says what an install does with a file that the site already has.
type Mode string

// The modes. None deletes a file that the site has and the package has not.
const (
	ReplaceMode Mode = "replace" // also when empty
	updateMode  Mode = "update"  // the same, but a page keeps the nodes and properties that the package lacks
	MergeMode   Mode = "merge"   // the site's file stays
	// In mergePropertiesMode the site's file stays, but a page gains the nodes and properties that it lacks.
	mergePropertiesMode Mode = "merge_properties"
)

// keeps reports whether what the site has comes first.
func (m Mode) keeps() bool { return m == MergeMode || m == mergePropertiesMode }

// cleanupType marks a filter that is there to remove its root.
const cleanupType = "cleanup"

// A filterSet has a package's filters by their root.
type filterSet map[string][]filter

// A filter covers a path and all below it.
type filter struct {
	order   int // in the package's list
	mode    Mode
	cleanup bool

	nodes, properties rules
}

// Of rules, the last that matches decides. If none does, the result is the opposite of the first one's.
type rules []rule

// A rule includes or excludes the paths that a Java regular expression matches whole.
type rule struct {
	exclude bool
	pattern string
	match   func(path string) (bool, error)
}

type filtersXML struct {
	XMLName xml.Name    `xml:"workspaceFilter"`
	Version string      `xml:"version,attr"`
	Filters []filterXML `xml:"filter"`
}

type filterXML struct {
	Root  string    `xml:"root,attr"`
	Mode  string    `xml:"mode,attr,omitempty"`
	Type  string    `xml:"type,attr,omitempty"`
	Rules []ruleXML `xml:",any"`
}

type ruleXML struct {
	XMLName       xml.Name
	Pattern       string `xml:"pattern,attr"`
	ForProperties bool   `xml:"matchProperties,attr,omitempty"`
}

func parseFilters(src []byte) (filterSet, error) {
	var file filtersXML
	if err := decode(src, &file); err != nil {
		return nil, err
	}
	filters, patterns := filterSet{}, 0
	for i, in := range file.Filters {
		root := strings.TrimSpace(in.Root)
		mode := strings.Replace(strings.ToLower(strings.TrimSpace(in.Mode)), "update_properties", string(updateMode), 1)
		f := filter{order: i, mode: cmp.Or(Mode(mode), ReplaceMode), cleanup: in.Type == cleanupType}
		switch {
		case !strings.HasPrefix(root, "/") || slices.Contains(strings.Split(root, "/"), ".."):
			return nil, fmt.Errorf("the filter root %q is not a path in the site; write one such as /content/fr", root)
		case !slices.Contains([]Mode{ReplaceMode, updateMode, MergeMode, mergePropertiesMode}, f.mode):
			return nil, fmt.Errorf("the filter of %q has the mode %q; write replace, merge or update", root, f.mode)
		}
		for _, r := range in.Rules {
			kind := r.XMLName.Local
			if kind != "include" && kind != "exclude" {
				return nil, fmt.Errorf("the filter of %q holds <%s>; write <include> or <exclude>", root, kind)
			}
			patterns++
			if patterns > maxRules {
				return nil, fmt.Errorf("the filters have over %d patterns; use fewer", maxRules)
			}
			match, err := matcher(r.Pattern)
			if err != nil {
				return nil, fmt.Errorf("the pattern %q is not a regular expression: %w", r.Pattern, err)
			}
			list := &f.nodes
			if r.ForProperties {
				list = &f.properties
			}
			*list = append(*list, rule{kind == "exclude", r.Pattern, match})
		}
		root = path.Clean(root)
		filters[root] = append(filters[root], f)
	}
	return filters, nil
}

// matcher backtracks only for what Go's expressions lack, such as (?!…).
func matcher(pattern string) (func(string) (bool, error), error) {
	whole := `^(?:` + pattern + `)$`
	if re, err := regexp.Compile(whole); err == nil {
		return func(p string) (bool, error) { return re.MatchString(p), nil }, nil
	}
	re, err := regexp2.Compile(whole)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = time.Second
	return re.MatchString, nil
}

// covering yields the filters whose root is a path or above it.
func (s filterSet) covering(p string) iter.Seq[filter] {
	return func(yield func(filter) bool) {
		for root := range ancestors(p) {
			for _, f := range s[root] {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// mode returns "" unless some filter takes in a node. As in FileVault, the mode is then
// that of the first filter whose root covers it, whatever the rules of that one say.
func (s filterSet) mode(node string) (mode Mode, err error) {
	first, included := filter{order: -1}, false
	for f := range s.covering(node) {
		if first.order < 0 || f.order < first.order {
			first = f
		}
		if !included && err == nil {
			included, err = f.nodes.include(node)
		}
	}
	if !included {
		return "", err
	}
	return first.mode, nil
}

// excludesProperty is for a property of a node that the filters take in.
func (s filterSet) excludesProperty(p string) (bool, error) {
	for f := range s.covering(p) {
		if included, err := f.properties.include(p); included || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (list rules) include(p string) (bool, error) {
	for _, r := range slices.Backward(list) {
		ok, err := r.match(p)
		if err != nil {
			return false, fmt.Errorf("the pattern %q takes too long to match; simplify it", r.pattern)
		}
		if ok {
			return !r.exclude, nil
		}
	}
	return len(list) == 0 || list[0].exclude, nil
}

// ancestors yields a clean path, then each folder above it, up to "/".
func ancestors(p string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(p) && len(p) > 1 {
			p = path.Dir(p)
		}
	}
}
