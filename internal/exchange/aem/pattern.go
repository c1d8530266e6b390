package aem

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/signoff/signoff/watcher"
)

// matchLimit bounds a regular expression that backtracks.
const matchLimit = 100 * time.Millisecond

var (
	regexpSign = regexp.MustCompile(`[()|\\^$]|[^*]\.[*+]|\][*+{]`)
	comparison = regexp.MustCompile(`(?s)^(.+?)\s*(==|!=)\s*(.*)$`)
)

type pattern struct {
	text  string
	match func(string) bool
}

func (p pattern) Match(text string) bool { return p.match(text) }
func (p pattern) String() string         { return p.text }

// pathPattern goes by how a glob is written, not by its file's dialect: read as
// a regular expression, /content/*/sale would silently match nothing.
func pathPattern(glob string, inDoubt bool) (_ watcher.Pattern, how string, err error) {
	var p watcher.Pattern
	switch {
	case regexpSign.MatchString(glob) || strings.HasPrefix(glob, ".*"):
		how = "a regular expression"
		p, err = javaRegexp(glob, inDoubt)
	case strings.HasSuffix(glob, "/*"):
		how = "wildcards, the last covering all below"
		p, err = watcher.Glob(glob + "*")
	case strings.ContainsAny(glob, "*?[{"):
		how = "wildcards"
		p, err = watcher.Glob(glob)
	default:
		page, _, _ := strings.Cut(glob, "/jcr:content")
		how, p = "a path and all below it", watcher.Under(page)
	}
	// AEM names a page without an extension, and keeps its content in a node below it.
	return pattern{glob, func(file string) bool {
		page := strings.TrimSuffix(file, path.Ext(file))
		return p.Match(file) || p.Match(page) || strings.Contains(glob, "jcr:content") && p.Match(page+"/jcr:content")
	}}, how, err
}

// javaRegexp matches all of a text. A match that takes too long counts as
// inDoubt, which the caller sets so that a review is started rather than skipped.
func javaRegexp(expr string, inDoubt bool) (watcher.Pattern, error) {
	if p, err := watcher.Regexp(expr); err == nil {
		return p, nil
	}
	re, err := regexp2.Compile(`^(?:` + expr + `)$`)
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid regular expression: %w", expr, err)
	}
	re.MatchTimeout = matchLimit
	return pattern{expr, func(text string) bool {
		ok, err := re.MatchString(text)
		return ok || err != nil && inDoubt
	}}, nil
}

var aliases = map[string]string{"jcr:title": "title", "jcr:description": "description", "jcr:language": "language"}

// condition reads path==regex or path!=regex.
func condition(text string) (c watcher.Condition, how string, err error) {
	parts := comparison.FindStringSubmatch(text)
	if parts == nil {
		return nil, "", fmt.Errorf("the condition %q cannot be read; write property==value or property!=value", text)
	}
	property, equal, value := path.Base(parts[1]), parts[2] == "==", parts[3]
	property = cmp.Or(aliases[property], property)
	switch {
	case value == "":
		c, how, equal = watcher.Has(property), "set", !equal
	case !strings.ContainsAny(value, `.*+?()[]{}|\^$`):
		c, how = watcher.Is(property, value), value
	default:
		p, err := javaRegexp(value, equal)
		if err != nil {
			return nil, "", err
		}
		c, how = watcher.Like(property, p), "like "+value
	}
	if !equal {
		return watcher.Not(c), property + " is not " + how, nil
	}
	return c, property + " is " + how, nil
}
