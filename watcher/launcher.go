package watcher

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/language"
)

// Launcher says which events start a workflow.
type Launcher struct {
	Name        string
	Description string
	Workflow    string // a model's name
	On          EventMask
	Disabled    bool
	ForAssets   bool        // a condition says that it is for assets
	Include     []Pattern   // one must match; none means every path
	Exclude     []Pattern   // none may match
	Where       []Condition // all must hold
}

// Match reports whether e starts the workflow. The reason is the first thing
// that stands in the way, or else all that matched.
func (l Launcher) Match(e Event) (ok bool, reason string) {
	if l.Disabled {
		return false, "it is disabled"
	}
	if l.On&e.Mask == 0 {
		return false, fmt.Sprintf("it starts on %s, not on %s", l.On, e.Mask)
	}
	matches := func(p Pattern) bool { return p.Match(e.Path) }
	reasons := []string{"it starts on " + (l.On & e.Mask).String()}
	if len(l.Include) > 0 {
		i := slices.IndexFunc(l.Include, matches)
		if i < 0 {
			var all []string
			for _, p := range l.Include {
				all = append(all, p.String())
			}
			return false, "the path does not match " + joinWithOr(all)
		}
		reasons = append(reasons, "the path matches "+l.Include[i].String())
	}
	if i := slices.IndexFunc(l.Exclude, matches); i >= 0 {
		return false, "the path is excluded by " + l.Exclude[i].String()
	}
	for _, c := range l.Where {
		ok, why := c.Holds(e)
		if !ok {
			return false, why
		}
		reasons = append(reasons, why)
	}
	return true, strings.Join(reasons, "; ")
}

// Pattern picks paths. Its String stands in reasons.
type Pattern interface {
	Match(path string) bool
	String() string
}

type pattern struct {
	text  string
	match func(path string) bool
}

func (p pattern) Match(path string) bool { return p.match(path) }
func (p pattern) String() string         { return p.text }

// Glob returns a pattern in which * stays within a folder, ** spans folders
// and {a,b} is a choice. The leading slash is optional. A glob with no
// wildcard, or one that ends in a slash, also covers all that is below it.
func Glob(glob string) (Pattern, error) {
	rooted := path.Clean("/" + glob)
	if !doublestar.ValidatePattern(rooted) {
		return nil, fmt.Errorf(`%q is not a valid glob; close its bracket, or put \ before it`, glob)
	}
	if strings.HasSuffix(glob, "/") || !strings.ContainsAny(glob, "*?[{") {
		rooted = path.Join(rooted, "**")
	}
	return pattern{glob, func(name string) bool { return doublestar.MatchUnvalidated(rooted, name) }}, nil
}

// Regexp returns a pattern that matches a path when expr matches all of it.
func Regexp(expr string) (Pattern, error) {
	if _, err := regexp.Compile(expr); err != nil {
		return nil, err
	}
	whole, err := regexp.Compile(`^(?:` + expr + `)$`)
	if err != nil {
		return nil, err
	}
	return pattern{expr, whole.MatchString}, nil
}

// Under returns a pattern for one path, taken literally, and all below it.
func Under(dir string) Pattern {
	prefix := strings.TrimSuffix(path.Clean("/"+dir), "/") + "/"
	return pattern{dir, func(name string) bool { return strings.HasPrefix(name+"/", prefix) }}
}

// Condition is a test of an event, beyond its kind and path.
type Condition interface {
	// Holds gives its reason either way: `role is "master", not "regional"`.
	Holds(e Event) (ok bool, reason string)
}

// ConditionFunc makes a function a Condition.
type ConditionFunc func(e Event) (ok bool, reason string)

// Holds calls f.
func (f ConditionFunc) Holds(e Event) (ok bool, reason string) { return f(e) }

// Is holds when a property has one of the values, in any letter case.
// Languages compare as BCP 47, and a property that is not set is "false".
func Is(property string, values ...string) Condition {
	key := strings.ToLower(property)
	same := strings.EqualFold
	if slices.Contains(languageKeys, key) {
		same = sameLanguage
	}
	var quoted []string
	for _, v := range values {
		quoted = append(quoted, fmt.Sprintf("%q", v))
	}
	return testProperty(property, joinWithOr(quoted), func(value string) bool {
		return slices.ContainsFunc(values, func(v string) bool {
			return same(v, value) || value == "" && strings.EqualFold(v, "false")
		})
	})
}

// Like holds when p matches a property's value.
func Like(property string, p Pattern) Condition {
	return testProperty(property, "like "+p.String(), p.Match)
}

// Has holds when a property is set and is not empty.
func Has(property string) Condition {
	return ConditionFunc(func(e Event) (bool, string) {
		value, fact := lookUp(e, property)
		return value != "", fact
	})
}

// Not holds when c does not.
func Not(c Condition) Condition {
	return ConditionFunc(func(e Event) (bool, string) {
		ok, reason := c.Holds(e)
		if ok {
			reason += ", which it rules out"
		}
		return !ok, reason
	})
}

func testProperty(property, wanted string, accept func(value string) bool) Condition {
	return ConditionFunc(func(e Event) (bool, string) {
		value, fact := lookUp(e, property)
		switch {
		case accept(value):
			return true, fact
		case value == "":
			return false, fact + ", so it is not " + wanted
		}
		return false, fact + ", not " + wanted
	})
}

func lookUp(e Event, property string) (value, fact string) {
	value = e.Properties[strings.ToLower(property)]
	if value == "" {
		return "", property + " is not set"
	}
	return value, fmt.Sprintf("%s is %q", property, value)
}

var languageKeys = []string{"language", "lang", "locale", "jcr:language"}

func sameLanguage(a, b string) bool {
	x, errA := language.Parse(a)
	y, errB := language.Parse(b)
	if errA != nil || errB != nil {
		return strings.EqualFold(a, b)
	}
	return x.String() == y.String()
}
