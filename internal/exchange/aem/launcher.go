package aem

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/watcher"
)

// pageTypes are the node types of a page and of its parts.
var pageTypes = []string{"cq:Page", "cq:PageContent", "nt:unstructured", "nt:base"}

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
	if slices.ContainsFunc(pageTypes, func(t string) bool { return strings.EqualFold(t, name) }) {
		r.note("%s is any page", name)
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
