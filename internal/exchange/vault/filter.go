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

// A filter covers a path and all below it.
type filter struct {
	Root string
	Mode Mode
	// The last rule that matches decides. If none does, the result is the opposite of the first rule's.
	Rules []rule
}

// A rule includes or excludes the paths that a Java regular expression matches whole.
type rule struct {
	Exclude bool
	Pattern string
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

func parseFilters(src []byte) (sieve, error) {
	var file filtersXML
	if err := decode(src, &file); err != nil {
		return nil, err
	}
	var filters []filter
	for _, in := range file.Filters {
		mode := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(in.Mode)), "_properties")
		f := filter{Root: strings.TrimSpace(in.Root), Mode: cmp.Or(Mode(mode), ReplaceMode)}
		for _, r := range in.Rules {
			if kind := r.XMLName.Local; kind != "include" && kind != "exclude" {
				return nil, fmt.Errorf("the filter of %q holds <%s>; write <include> or <exclude>", f.Root, kind)
			}
			if !r.ForProperties {
				f.Rules = append(f.Rules, rule{r.XMLName.Local == "exclude", r.Pattern})
			}
		}
		filters = append(filters, f)
	}
	return compile(filters)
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

// A sieve is filters by root, ready to match.
type sieve map[string][]mesh

type mesh struct {
	filter
	order    int
	patterns []func(string) (bool, error)
}

func compile(filters []filter) (sieve, error) {
	s, rules := sieve{}, 0
	for i, f := range filters {
		rules += len(f.Rules)
		switch {
		case !strings.HasPrefix(f.Root, "/") || slices.Contains(strings.Split(f.Root, "/"), ".."):
			return nil, fmt.Errorf("the filter root %q is not a path in the site; write one such as /content/fr", f.Root)
		case !slices.Contains([]Mode{"", ReplaceMode, updateMode, MergeMode}, f.Mode):
			return nil, fmt.Errorf("the filter of %q has the mode %q; write replace, merge or update", f.Root, f.Mode)
		case rules > maxRules:
			return nil, fmt.Errorf("the filters have over %d patterns; use fewer", maxRules)
		}
		m := mesh{filter: f, order: i}
		for _, r := range f.Rules {
			match, err := matcher(r.Pattern)
			if err != nil {
				return nil, fmt.Errorf("the pattern %q is not a regular expression: %w", r.Pattern, err)
			}
			m.patterns = append(m.patterns, match)
		}
		s[path.Clean(f.Root)] = append(s[path.Clean(f.Root)], m)
	}
	return s, nil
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
func (s sieve) mode(p string) (mode Mode, err error) {
	first := -1
	for root := range ancestors(p) {
		for _, m := range s[root] {
			if first >= 0 && m.order > first {
				break
			}
			if ok, err := m.passes(p); err != nil {
				return "", err
			} else if ok {
				first, mode = m.order, cmp.Or(m.Mode, ReplaceMode)
			}
		}
	}
	return mode, nil
}

func (m mesh) passes(p string) (bool, error) {
	for i, match := range slices.Backward(m.patterns) {
		if ok, err := match(p); err != nil {
			return false, fmt.Errorf("the pattern %q takes too long to match; simplify it", m.Rules[i].Pattern)
		} else if ok {
			return !m.Rules[i].Exclude, nil
		}
	}
	return len(m.Rules) == 0 || m.Rules[0].Exclude, nil
}

// ancestors yields a clean path, then each folder above it, up to "/".
func ancestors(p string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(p) && len(p) > 1 {
			p = path.Dir(p)
		}
	}
}
