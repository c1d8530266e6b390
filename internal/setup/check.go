package setup

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/aem"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

// A Report is what checking found, a line each.
type Report struct {
	Problems  []string `json:"problems"`
	Warnings  []string `json:"warnings"`
	Models    []string `json:"models"`
	Launchers []string `json:"launchers"` // each with how it was read
	Routes    []Route  `json:"routes"`
}

// newReport makes every list empty, so that none is null in JSON.
func newReport() Report { return Report{[]string{}, []string{}, []string{}, []string{}, []Route{}} }

func (r *Report) addModel(m *engine.Model, binder Binder) {
	line := fmt.Sprintf("%s: model %q, %d nodes", m.File, cmp.Or(m.Title, m.Name), len(m.Nodes))
	if unbound := binder.Unbound(m); len(unbound) > 0 {
		line += "; unbound: " + strings.Join(unbound, ", ")
	}
	r.Models = append(r.Models, line)
	r.Routes = append(r.Routes, ListRoutes(m)...)
}

func (r *Report) addLauncher(l Launcher) {
	reading := l.Reading
	if reading == "" {
		what := "a page"
		if l.ForAssets || slices.ContainsFunc(l.Include, func(glob watcher.Pattern) bool { return namesAssets().MatchString(glob.String()) }) {
			what = "an asset"
		}
		reading = fmt.Sprintf("starts %s when %s is %s", l.Workflow, what, l.On)
		if l.Disabled {
			reading += " (disabled)"
		}
	}
	r.Launchers = append(r.Launchers, l.File+": "+reading)
}

// Check checks the site at root. events returns, for each regional page, the
// event that saving it would give the launchers.
func Check(root string, binder Binder, events func(*site.Settings) []watcher.Event) Report {
	r := newReport()
	s, err := Read(root, binder)
	if err != nil {
		r.Problems = append(r.Problems, err.Error())
		return r
	}
	if fault := s.Settings.Project.Fault; fault != nil {
		r.Problems = append(r.Problems, fault.Error())
	}
	r.Problems, r.Warnings = append(r.Problems, s.Problems...), append(r.Warnings, slices.Concat(s.Settings.Warnings(), s.Settings.ScopeWarnings(os.DirFS(root)), s.Warnings)...)
	for _, name := range slices.Sorted(maps.Keys(s.Models)) {
		r.addModel(s.Models[name], binder)
	}
	for _, l := range s.Launchers {
		r.addLauncher(l)
		m, ok := s.Models[l.Workflow]
		if !ok || l.Disabled {
			continue
		}
		if err := binder.Bound(m); err != nil {
			r.Problems = append(r.Problems, fmt.Sprintf("%v (the launcher %s starts this model)", err, l.Name))
		}
	}
	r.Warnings = append(r.Warnings, warnOfUnreviewedPages(s.Launchers, events(s.Settings))...)
	return r
}

// warnOfUnreviewedPages warns of pages that nothing would send to review.
func warnOfUnreviewedPages(launchers []Launcher, events []watcher.Event) (warnings []string) {
	var missed []string
	for _, e := range events {
		if !slices.ContainsFunc(launchers, func(l Launcher) bool { ok, _ := l.Match(e); return ok }) {
			missed = append(missed, e.Path)
		}
	}
	if len(missed) > 0 {
		warnings = append(warnings, fmt.Sprintf(`no launcher takes %d of %d regional pages, such as %s, so they are never reviewed; "signoff why" says what stands in the way`,
			len(missed), len(events), missed[0]))
	}
	return warnings
}

// maxFile bounds what is read of a named file; it is just enough for any parser to refuse.
const maxFile = aem.MaxSize + 1

func readFile(name string) ([]byte, error) {
	f, err := disk.OpenNamed(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxFile))
}

// ReadModel reads a model's file, with the bindings and scripts of s if it is not nil.
func ReadModel(name string, s *Setup) (*engine.Model, []aem.Warning, error) {
	src, err := readFile(name)
	if err != nil {
		return nil, nil, err
	}
	var opts aem.Options
	if s != nil {
		opts = s.aemOptions()
	}
	return ParseModel(filepath.ToSlash(name), src, opts)
}

// CheckFiles checks models and launchers by themselves, so that what they
// refer to may be absent. s is the site that they are for, or nil.
func CheckFiles(names []string, s *Setup, binder Binder) Report {
	r := newReport()
	models := map[string]bool{}
	var launchers []Launcher
	for _, name := range names {
		src, err := readFile(name)
		switch {
		case err != nil:
		case filepath.Base(name) == site.File:
			_, err = site.Parse(src)
		case isLauncher(name, src):
			var l Launcher
			l, err = ParseLauncher(filepath.ToSlash(name), src)
			if err == nil {
				launchers = append(launchers, l)
			}
		default:
			err = r.checkModel(name, s, binder, models)
		}
		if err != nil {
			r.Problems = append(r.Problems, err.Error())
		}
	}
	for _, l := range launchers {
		r.addLauncher(l)
		if !models[l.Workflow] && (s == nil || s.Models[l.Workflow] == nil) {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: its model %s is not at hand", l.File, l.Workflow))
		}
	}
	return r
}

func (r *Report) checkModel(name string, s *Setup, binder Binder, models map[string]bool) error {
	m, warnings, err := ReadModel(name, s)
	if err != nil {
		return err
	}
	if err := engine.CheckModels(map[string]*engine.Model{m.Name: m})[m.Name]; err != nil {
		if slices.ContainsFunc(m.Nodes, func(n engine.Node) bool { return n.Child.Model == m.Name }) {
			return err
		}
		r.Warnings = append(r.Warnings, err.Error())
	}
	models[m.Name] = true
	r.addModel(m, binder)
	for _, w := range warnings {
		r.Warnings = append(r.Warnings, w.String())
	}
	if err := binder.Bound(m); err != nil && len(warnings) == 0 {
		r.Warnings = append(r.Warnings, err.Error())
	}
	return nil
}

// A Route is a way to end a human step, with its meaning.
type Route struct {
	File    string         `json:"file"`
	Step    string         `json:"step"`
	Name    string         `json:"name"`
	Meaning engine.Meaning `json:"meaning"`
}

func (r Route) String() string { return fmt.Sprintf("%s: %q %s", r.Step, r.Name, r.Meaning) }

// ListRoutes returns the routes of a model's human steps.
func ListRoutes(m *engine.Model) (routes []Route) {
	for i := range m.Nodes {
		if n := &m.Nodes[i]; n.Type == engine.HumanNode {
			for _, route := range m.Routes(n) {
				routes = append(routes, Route{m.File, n.Name(), route.Name, route.Meaning})
			}
		}
	}
	return routes
}
