package aem

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/watcher"
)

// pageTypes are the node types of a page and of its parts.
var pageTypes = []string{"cq:Page", "cq:PageContent", "nt:unstructured", "nt:base"}

// assetTypes are those of an asset, its content and its renditions.
var assetTypes = []string{"dam:Asset", "dam:AssetContent", "nt:file", "nt:resource", "oak:Resource"}

// A launcherReader builds a launcher, and the notes on how it was read.
type launcherReader struct {
	watcher.Launcher
	root  *element
	notes []string
}

// ParseLauncher reads a launcher in either dialect, and names it after its
// file. The reading says in one line what was made of each part, so that a
// wrong guess can be seen.
func ParseLauncher(file string, src []byte) (l watcher.Launcher, reading string, err error) {
	root, err := parse(file, src)
	if err != nil {
		return l, "", err
	}
	switch root.kind() {
	case Model:
		return l, "", errorf(file, root.line, "this is a model, not a launcher; put it with the models")
	case Unknown:
		return l, "", errorf(file, root.line, "this is no launcher: it needs a workflow, a glob and an eventType")
	}
	r := &launcherReader{root: root}
	r.Name, r.Description = NameOf(file), root.text("description")
	for _, part := range []func() error{r.trigger, r.paths, r.exclusions, r.conditions} {
		if err := part(); err != nil {
			return l, "", errorf(file, root.line, "%w", err)
		}
	}
	r.enabled()
	return r.Launcher, strings.Join(r.notes, "; "), nil
}

func (r *launcherReader) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *launcherReader) trigger() error {
	r.Workflow = modelName(r.root.text("workflow"))
	if r.Workflow == "" {
		return errors.New(`the launcher names no model; add workflow="/var/workflow/models/NAME"`)
	}
	events := r.root.text("eventType", "event")
	mask, err := strconv.ParseUint(events, 10, 6)
	if err != nil || mask == 0 {
		return fmt.Errorf("the event type is %q; write a sum of 1 (added), 2 (removed), 16 (changed) and 32 (moved)", events)
	}
	r.On = watcher.EventMask(mask)
	r.note("starts %s on %s", r.Workflow, r.On)
	return nil
}

func (r *launcherReader) paths() error {
	glob := r.root.text("glob")
	if glob == "" {
		r.note("it has no glob, so every path matches")
		return nil
	}
	p, how, err := pathPattern(glob, true)
	r.Include = []watcher.Pattern{p}
	r.note("%s is read as %s", glob, how)
	return err
}

// exclusions reads paths. Real exports list property names there, to keep a
// workflow's own writes from starting another, which never happens here.
func (r *launcherReader) exclusions() error {
	entries := r.root.list("excludeList")
	if len(entries) == 1 && !strings.Contains(entries[0], "{") {
		entries = strings.Split(entries[0], ",")
	}
	var properties []string
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if !strings.HasPrefix(entry, "/") {
			properties = append(properties, entry)
			continue
		}
		p, how, err := pathPattern(entry, false)
		if err != nil {
			return err
		}
		r.Exclude = append(r.Exclude, p)
		r.note("it excludes %s, read as %s", entry, how)
	}
	if len(properties) > 0 {
		r.note("a change to any property counts, even %s", strings.Join(properties, ", "))
	}
	return nil
}

func (r *launcherReader) conditions() error {
	for _, text := range slices.Concat(r.root.list("nodetype"), r.root.list("condition"), r.root.list("conditions")) {
		if strings.Contains(text, ":") && !strings.ContainsAny(text, "=/ ") {
			r.nodeType(text)
			continue
		}
		c, how, err := condition(text)
		if err != nil {
			return err
		}
		r.Where = append(r.Where, c)
		r.note("only where %s", how)
	}
	return nil
}

func (r *launcherReader) nodeType(name string) {
	isNamed, isAsset := func(t string) bool { return strings.EqualFold(t, name) }, watcher.Is("role", "asset")
	if slices.ContainsFunc(assetTypes, isNamed) {
		r.note("%s is any asset, so NO PAGE starts it", name)
		r.ForAssets, r.Where = true, append(r.Where, isAsset)
		return
	}
	if slices.ContainsFunc(pageTypes, isNamed) {
		r.note("%s is any page", name)
		if strings.HasPrefix(strings.ToLower(name), "cq:") { // assets have parts of the other types too
			r.Where = append(r.Where, watcher.ConditionFunc(func(e watcher.Event) (bool, string) {
				asset, _ := isAsset.Holds(e)
				return !asset, "it watches pages"
			}))
		}
		return
	}
	r.note("it watches %s nodes, so NO PAGE starts it", name)
	r.Where = append(r.Where, watcher.ConditionFunc(func(watcher.Event) (bool, string) {
		return false, "it watches " + name + " nodes, not pages"
	}))
}

func (r *launcherReader) enabled() {
	modes := strings.ToLower(r.root.text("runModes"))
	switch {
	case strings.EqualFold(r.root.text("enabled"), "false"):
		r.Disabled = true
		r.note("it is DISABLED")
	case strings.Contains(modes, "publish") && !strings.Contains(modes, "author"):
		r.Disabled = true
		r.note("it is for AEM's publish servers, so it is DISABLED")
	}
	if features := slices.Concat(r.root.list("features"), r.root.list("disabledFeatures")); len(features) > 0 {
		r.note("it does not depend on %s", strings.Join(features, ", "))
	}
}

// matchLimit bounds a regular expression that backtracks.
const matchLimit = 100 * time.Millisecond

var (
	regexpSign = lazy.Regexp(`[()|\\^$]|[^*]\.[*+]|\][*+{]`)
	comparison = lazy.Regexp(`(?s)^(.+?)\s*(==|!=)\s*(.*)$`)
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
	case regexpSign().MatchString(glob) || strings.HasPrefix(glob, ".*"):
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
	parts := comparison().FindStringSubmatch(text)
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
