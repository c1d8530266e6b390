package setup

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/aem"
	"github.com/signoff/signoff/internal/exchange/script"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/internal/text/yamlfile"
	"github.com/signoff/signoff/watcher"
)

// The folders of a site's workflow files.
const (
	modelsDir    = site.WorkflowsDir + "/models"
	launchersDir = site.WorkflowsDir + "/launchers"
	scriptsDir   = site.WorkflowsDir + "/scripts"
)

// A Binder knows which steps and choosers there are.
type Binder interface {
	Bound(*engine.Model) error
	Unbound(*engine.Model) []string
}

// A Launcher is a launcher and where it came from.
type Launcher struct {
	watcher.Launcher
	File    string
	Reading string // what was made of an AEM file
}

// Roles say which steps give a route its meaning, where its name does not.
func Roles() engine.Roles {
	return engine.Roles{
		Releases: func(n *engine.Node) bool { return n.Run == "publish" || n.Run == "unpublish" },
		Submits:  func(n *engine.Node) bool { return n.Assign.Chooser == "initiator" },
	}
}

// ParseModel reads a model in the format that its file's name implies.
func ParseModel(file string, src []byte, opts aem.Options) (*engine.Model, []aem.Warning, error) {
	if ext(file) == ".xml" {
		m, warnings, err := aem.ParseModel(file, src, opts)
		if err == nil {
			_ = m.FixMeanings(Roles()) // AEM's format cannot state a meaning, so the inferred one stands
		}
		return m, warnings, err
	}
	m, err := engine.ParseModel(file, src)
	if err == nil {
		err = cmp.Or(script.Check(m), m.FixMeanings(Roles()))
	}
	return m, nil, err
}

// ParseLauncher reads a launcher in the format that its file's name implies.
func ParseLauncher(file string, src []byte) (l Launcher, err error) {
	l.File = file
	if ext(file) == ".xml" {
		l.Launcher, l.Reading, err = aem.ParseLauncher(file, src)
	} else {
		l.Launcher, err = watcher.ParseLauncher(file, src)
	}
	return l, err
}

// isLauncher tells a launcher from a model by its content, for a file that lies in no site.
func isLauncher(file string, src []byte) bool {
	if ext(file) == ".xml" {
		return aem.Kind(src) == aem.Launcher
	}
	return launcherKey().Match(src)
}

// launcherKey matches a top-level key that only a launcher has, even in a file that is broken.
var launcherKey = lazy.Regexp(`(?i)(^\x{feff}?\{?|[\r\n])["']?(workflow|on|glob|exclude|where)["']?[ \t]*:`)

func (r *reader) addWorkflow(name string, src []byte) error {
	switch {
	case strings.HasPrefix(name, modelsDir+"/"):
		return r.addModel(name, src)
	case strings.HasPrefix(name, launchersDir+"/"):
		l, err := ParseLauncher(name, src)
		if err == nil {
			r.Launchers = append(r.Launchers, l)
		}
		return err
	case path.Dir(name) == site.WorkflowsDir:
		r.Warnings = append(r.Warnings, fmt.Sprintf("%s is not read; move it to %s/ or %s/", name, modelsDir, launchersDir))
	}
	return nil
}

func (r *reader) addModel(name string, src []byte) error {
	m, warnings, err := ParseModel(name, src, r.aemOptions())
	if err == nil && ext(name) != ".xml" { // an AEM model loads with its steps unbound
		err = r.binder.Bound(m)
	}
	if err != nil {
		return err
	}
	if first, taken := r.Models[m.Name]; taken {
		return fmt.Errorf("%s:1: %s has the same name, and is in force; remove or rename one", name, first.File)
	}
	r.Models[m.Name] = m
	for _, w := range warnings {
		r.Warnings = append(r.Warnings, w.String())
	}
	if ext(name) != ".xml" { // AEM's reader gives these warnings itself
		r.warnOfUnknownAssignees(m)
	}
	return nil
}

// warnOfUnknownAssignees finds the steps whose items would reach nobody's inbox.
func (r *reader) warnOfUnknownAssignees(m *engine.Model) {
	for _, n := range m.Nodes {
		names := n.Assign.To
		if len(n.Assign.Else) > 0 {
			names = n.Assign.Else
		}
		for _, name := range slices.Concat(names, n.Timeout.To) {
			if !r.Settings.Knows(name) && !r.Settings.IsGroup(name) {
				r.Warnings = append(r.Warnings, m.Errorf(n.Line, "%q goes to %s, who is not in the settings; add that person or group", n.Name(), name).Error())
			}
		}
	}
}

func (s *Setup) aemOptions() aem.Options {
	bindings := map[string]aem.Binding{}
	for class, b := range s.Settings.Bindings {
		bindings[class] = aem.Binding{Step: b.Step, Command: b.Command}
	}
	known := func(name string) bool { return s.Settings.Knows(name) || s.Settings.IsGroup(name) }
	return aem.Options{Bindings: bindings, ReadScript: s.script, Known: known}
}

// script finds a script by its whole AEM path under scriptsDir, or else by its name there.
func (s *Setup) script(aemPath string) ([]byte, error) {
	for _, name := range []string{path.Join(scriptsDir, aemPath), path.Join(scriptsDir, path.Base(aemPath))} {
		if src, ok := s.found[name]; ok {
			return src, nil
		}
	}
	return nil, fmt.Errorf("%s: %w", path.Join(scriptsDir, aemPath), fs.ErrNotExist)
}

// crossCheck finds the faults that involve more than one file.
func (r *reader) crossCheck() {
	faults := engine.CheckModels(r.Models)
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		r.Problems = append(r.Problems, faults[name].Error())
		delete(r.Models, name)
	}
	for i := range r.Launchers {
		l := &r.Launchers[i]
		if m := r.findModelByTitle(*l); m != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: no model is named %s, so it starts %s, which has that title", l.File, l.Workflow, m.File))
			l.Workflow = m.Name
		}
		if _, err := r.Model(l.Workflow); err != nil && !l.Disabled && !r.hasModelFile(l.Workflow) {
			line := 1 + bytes.Count(bytes.SplitN(r.good[l.File], []byte(l.Workflow), 2)[0], []byte("\n"))
			r.Problems = append(r.Problems, fmt.Sprintf("%s:%d: %v", l.File, line, err))
		}
	}
	for _, sch := range r.Settings.Schedules {
		m, err := r.Model(sch.Model)
		if err == nil && sch.Page == "" && slices.ContainsFunc([]string{"translate", "publish", "unpublish"}, func(step string) bool { return r.Runs(m, step) }) {
			err = fmt.Errorf(`%s needs a page; add "page" to the schedule`, m.Name)
		}
		if err != nil && (m != nil || !r.hasModelFile(sch.Model)) {
			r.Problems = append(r.Problems, fmt.Sprintf("%s:%d: schedule %s: %v", site.File, sch.Line, sch.Name, err))
		}
	}
}

// findModelByTitle finds the one model that an AEM launcher means, where no file has its
// name. AEM names a model after its title, and an export may be just model.xml.
func (r *reader) findModelByTitle(l Launcher) (found *engine.Model) {
	if ext(l.File) != ".xml" || r.hasModelFile(l.Workflow) {
		return nil
	}
	words := func(name string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" -_", r) }), " ")
	}
	for _, m := range r.Models {
		if ext(m.File) == ".xml" && words(m.Title) == words(l.Workflow) {
			if found != nil {
				return nil
			}
			found = m
		}
	}
	return found
}

// hasModelFile reports whether a model that is not in force has a file, whose own fault is reported instead.
func (r *reader) hasModelFile(model string) bool {
	for name := range r.found {
		if strings.HasPrefix(name, modelsDir+"/") && aem.NameOf(name) == model {
			return true
		}
	}
	return false
}

// Model returns the model with a name.
func (s *Setup) Model(name string) (*engine.Model, error) {
	if m, ok := s.Models[name]; ok {
		return m, nil
	}
	for _, problem := range s.Problems {
		if file, _, _ := strings.Cut(problem, ":"); strings.HasPrefix(problem, modelsDir+"/"+name+".") || strings.HasPrefix(file, modelsDir+"/") && aem.NameOf(file) == name {
			return nil, fmt.Errorf("the model %s is broken: %s", name, problem)
		}
	}
	remedy := `run "signoff init" to write the starter ones`
	if len(s.Models) > 0 {
		remedy = yamlfile.Suggest(name, slices.Sorted(maps.Keys(s.Models)))
	}
	return nil, fmt.Errorf("%s/ has no model %q; %s", modelsDir, name, remedy)
}

// HasNode reports whether a model, or one that it runs as a child, has a node that passes a test.
func (s *Setup) HasNode(m *engine.Model, passes func(engine.Node) bool) bool {
	return m != nil && slices.ContainsFunc(m.Nodes, func(n engine.Node) bool { return passes(n) || s.HasNode(s.Models[n.Child.Model], passes) })
}

// Runs reports whether a model, or one that it runs as a child, has a step.
func (s *Setup) Runs(m *engine.Model, step string) bool {
	return s.HasNode(m, func(n engine.Node) bool { return n.Run == step })
}

// AsksPeople reports whether a model, or one that it runs as a child, has a human step.
func (s *Setup) AsksPeople(m *engine.Model) bool {
	return s.HasNode(m, func(n engine.Node) bool { return n.Type == engine.HumanNode })
}

// AgreementModel names signoff's own model, which asks for a word that is still lacking. No file can give a model this name.
const AgreementModel = "signoff/agreement"

// TakesDown reports whether a model's decisions are on taking a page down, and not on its words.
func (s *Setup) TakesDown(m *engine.Model) bool {
	return s.Runs(m, "unpublish") && !s.Runs(m, "publish")
}
