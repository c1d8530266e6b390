package setup

import (
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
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

// coverPrerequisites gives the regions' review the fragments that no launcher takes. AEM's launchers are
// written for pages, and a page cannot go live before the fragments that it shows.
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
		switch {
		case !settings.IsFragment(e.Path) || settings.RegionAt(e.Path).Name == "":
			return false, "it is no fragment of a region"
		case slices.ContainsFunc(reviews, takes):
			return false, "another launcher has it reviewed"
		}
		return true, "it is a fragment that no other launcher has reviewed"
	})
	l := reviews[0]
	l.Name, l.Reading = l.Name+" (fragments)", "starts "+l.Workflow+" on the regions' fragments that no other launcher has reviewed"
	l.Include, l.Exclude, l.Where = nil, nil, []watcher.Condition{isLeft}
	r.Launchers = append(r.Launchers, l)
}
