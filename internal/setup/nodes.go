package setup

import (
	"path"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/watcher"
)

// fitLaunchersToNodes has the launchers of an AEM site go by AEM's paths.
func (r *reader) fitLaunchersToNodes() {
	if !r.Settings.HasNodes() {
		return
	}
	byNode := func(p watcher.Pattern) watcher.Pattern { return nodePattern{p} }
	for i := range r.Launchers {
		l := &r.Launchers[i]
		l.Include, l.Exclude = lists.Map(l.Include, byNode), lists.Map(l.Exclude, byNode)
	}
	r.coverPrerequisites()
}

// A nodePattern takes a file by its path in AEM's repository, or by its own where the pattern is written for files.
type nodePattern struct{ watcher.Pattern }

func (p nodePattern) Match(name string) bool {
	root, _ := site.SplitNodeRoot(name)
	isFile := root != "" || path.Base(name) != docview.FileName || strings.Contains(p.String(), ".xml")
	return p.Pattern.Match(site.NodePath(name)) || isFile && p.Pattern.Match(name)
}

// coverPrerequisites has the regions review what their pages cannot go live without, and no launcher takes:
// fragments, and the new pages above those that a launcher is written for.
func (r *reader) coverPrerequisites() {
	asksRegion := func(l Launcher) bool {
		m := r.Models[l.Workflow]
		return !l.Disabled && l.On&watcher.Changed != 0 && m != nil &&
			r.HasNode(m, func(n engine.Node) bool { return n.Assign.Chooser == site.RegionApprover })
	}
	reviews := lists.Filter(r.Launchers, asksRegion)
	if len(reviews) == 0 || slices.ContainsFunc(reviews, func(l Launcher) bool { return len(l.Include) == 0 }) {
		return
	}
	settings := r.Settings
	isLeft := watcher.ConditionFunc(func(e watcher.Event) (bool, string) {
		takes := func(l Launcher) bool { ok, _ := l.Match(e); return ok }
		isNewAbove := func(l Launcher) bool { return e.Properties["live"] != "true" && l.liesBelow(e.Path) }
		switch {
		case !settings.IsNodePage(e.Path) || settings.RegionAt(e.Path).Name == "":
			return false, "it is no page of a region"
		case slices.ContainsFunc(reviews, takes):
			return false, "another launcher has it reviewed"
		case settings.IsFragment(e.Path):
			return true, "it is a fragment that no other launcher has reviewed"
		case slices.ContainsFunc(reviews, isNewAbove):
			return true, "it is a new page above those that a launcher has reviewed"
		}
		return false, "it is no fragment, and no new page above those that a launcher has reviewed"
	})
	l := reviews[0]
	l.Name, l.Reading = l.Name+" (prerequisites)", "also starts "+l.Workflow+" on the regions' fragments, and on new pages above its own, if no launcher has them reviewed"
	l.Include, l.Exclude, l.Where = nil, nil, []watcher.Condition{isLeft}
	r.Launchers = append(r.Launchers, l)
}

// liesBelow reports whether the pages that a launcher's patterns take are below a page, and not that page.
func (l Launcher) liesBelow(name string) bool {
	matches := func(p watcher.Pattern) bool { return p.Match(name) }
	if slices.ContainsFunc(l.Include, matches) || slices.ContainsFunc(l.Exclude, matches) {
		return false
	}
	node := site.NodePath(name)
	return slices.ContainsFunc(l.Include, func(p watcher.Pattern) bool {
		return globLeadsBelow(p.String(), node) || regexpLeadsBelow(p.String(), node) || regexpLeadsBelow(p.String(), path.Dir(name))
	})
}

// globLeadsBelow reports whether a glob takes paths below a folder.
func globLeadsBelow(glob, dir string) bool {
	for above := path.Join("/", glob); above != "/"; above = path.Dir(above) {
		if fits, _ := doublestar.Match(above, dir); fits { // a part of a regular expression may be no glob
			return true
		}
	}
	return false
}

// javaOnly matches what Java's regular expressions have and Go's lack: a look around, a possessive quantifier, a back reference.
var javaOnly = lazy.Regexp(`\(\?<?[=!>]|[*+?}]\+|\\[1-9]`)

// regexpLeadsBelow reports whether a regular expression takes paths below a folder, which it does unless its
// machine has stopped by the folder's end. From the first part that only Java can read, it is taken to match anything.
func regexpLeadsBelow(expr, dir string) bool {
	if at := javaOnly().FindStringIndex(expr); at != nil {
		expr = expr[:at[0]]
		expr += ".*" + strings.Repeat(")", max(strings.Count(expr, "(")-strings.Count(expr, ")"), 0)) + ".*"
	}
	parsed, err := syntax.Parse(expr, syntax.Perl)
	if err != nil { // it is a glob
		return false
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return false
	}
	reading := map[uint32]bool{}
	addStates(program, uint32(program.Start), reading)
	for _, r := range dir + "/" {
		next := map[uint32]bool{}
		for at := range reading {
			if inst := program.Inst[at]; len(inst.Rune) > 0 && inst.MatchRune(r) {
				addStates(program, inst.Out, next)
			}
		}
		reading = next
	}
	return len(reading) > 0
}

// addStates adds a state of a regular expression's machine, and those that it reaches without reading.
func addStates(program *syntax.Prog, at uint32, states map[uint32]bool) {
	if states[at] {
		return
	}
	states[at] = true
	switch inst := program.Inst[at]; inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		addStates(program, inst.Arg, states)
		addStates(program, inst.Out, states)
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		addStates(program, inst.Out, states)
	default:
	}
}
