package watcher

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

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
