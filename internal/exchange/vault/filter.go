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

// The modes. None deletes what the site has and the package has not.
const (
	ReplaceMode Mode = "replace" // also when empty
	updateMode  Mode = "update"  // for files, the same
	MergeMode   Mode = "merge"   // the site's file stays
)

// A filterSet has a package's filters by their root.
type filterSet map[string][]filter

// A filter covers a path and all below it.
type filter struct {
	order int // in the package's list
	mode  Mode
	// The last rule that matches decides. If none does, the result is the opposite of the first rule's.
	rules []rule
}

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
		mode := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(in.Mode)), "_properties")
		f := filter{order: i, mode: cmp.Or(Mode(mode), ReplaceMode)}
		switch {
		case !strings.HasPrefix(root, "/") || slices.Contains(strings.Split(root, "/"), ".."):
			return nil, fmt.Errorf("the filter root %q is not a path in the site; write one such as /content/fr", root)
		case !slices.Contains([]Mode{ReplaceMode, updateMode, MergeMode}, f.mode):
			return nil, fmt.Errorf("the filter of %q has the mode %q; write replace, merge or update", root, f.mode)
		}
		for _, r := range in.Rules {
			kind := r.XMLName.Local
			if kind != "include" && kind != "exclude" {
				return nil, fmt.Errorf("the filter of %q holds <%s>; write <include> or <exclude>", root, kind)
			}
			if r.ForProperties {
				continue
			}
			patterns++
			if patterns > maxRules {
				return nil, fmt.Errorf("the filters have over %d patterns; use fewer", maxRules)
			}
			match, err := matcher(r.Pattern)
			if err != nil {
				return nil, fmt.Errorf("the pattern %q is not a regular expression: %w", r.Pattern, err)
			}
			f.rules = append(f.rules, rule{kind == "exclude", r.Pattern, match})
		}
		root = path.Clean(root)
		filters[root] = append(filters[root], f)
	}
	return filters, nil
}

// filtersToXML makes each file the root of its own filter.
func filtersToXML(paths []string, mode Mode) ([]byte, error) {
	file := filtersXML{Version: "1.0"}
	for _, p := range paths {
		file.Filters = append(file.Filters, filterXML{Root: p, Mode: string(mode)})
	}
	body, err := xml.MarshalIndent(file, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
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

// mode returns that of the first filter to take in a path, or "".
func (s filterSet) mode(p string) (mode Mode, err error) {
	first := -1
	for root := range ancestors(p) {
		for _, f := range s[root] {
			if first >= 0 && f.order > first {
				break
			}
			ok, err := f.includes(p)
			if err != nil {
				return "", err
			}
			if ok {
				first, mode = f.order, f.mode
			}
		}
	}
	return mode, nil
}

func (f filter) includes(p string) (bool, error) {
	for _, r := range slices.Backward(f.rules) {
		ok, err := r.match(p)
		if err != nil {
			return false, fmt.Errorf("the pattern %q takes too long to match; simplify it", r.pattern)
		}
		if ok {
			return !r.exclude, nil
		}
	}
	return len(f.rules) == 0 || f.rules[0].exclude, nil
}

// ancestors yields a clean path, then each folder above it, up to "/".
func ancestors(p string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(p) && len(p) > 1 {
			p = path.Dir(p)
		}
	}
}
