package aem

import (
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/exchange/script"
)

// A graph is a model in AEM's own terms, from either of its forms.
type graph struct {
	head  *element // has the title and the variables
	props *element // has transient and the stages
	steps []step
	links []link
}

type step struct {
	id, kind, title string
	meta            *element
	target          string // a goto's
	line            int
}

type link struct {
	from, to, rule, name string
	isDefault            bool
	line                 int
}

// A reader turns a graph into a model.
type reader struct {
	Options
	m        *engine.Model
	warnings []Warning
	unbound  map[string]bool
	dialogs  map[string]bool // human nodes at which AEM shows a dialog
}

// ParseModel reads and validates a runtime or design model, and names it after
// its file. One with unbound steps loads, with a warning for each.
func ParseModel(file string, src []byte, opts Options) (*engine.Model, []Warning, error) {
	root, err := parse(file, src)
	if err != nil {
		return nil, nil, err
	}
	r := &reader{
		Options: opts, m: &engine.Model{Name: NameOf(file), File: file, Remedy: remedy},
		unbound: map[string]bool{}, dialogs: map[string]bool{},
	}
	var g *graph
	switch {
	case root.designForm() != nil:
		g, err = r.design(root.designForm())
	case root.runtimeForm() != nil:
		g = runtime(root.runtimeForm())
	case root.kind() == Launcher:
		err = r.m.Errorf(root.line, "this is a launcher, not a model; put it with the launchers")
	default:
		err = r.m.Errorf(root.line, "this is no workflow model: it has neither nodes nor a jcr:content/flow")
	}
	if err == nil {
		err = r.read(g)
	}
	if err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(r.warnings, func(a, b Warning) int { return a.Line - b.Line })
	return r.m, r.warnings, nil
}

func (r *reader) read(g *graph) error {
	if len(g.steps) > engine.MaxNodes || len(g.links) > 4*engine.MaxNodes {
		return r.m.Errorf(g.head.line, "the model has more than %d steps or %d transitions; split it", engine.MaxNodes, 4*engine.MaxNodes)
	}
	r.readHeader(g)
	for _, l := range g.links {
		rule, err := r.rule(l.rule, l.line)
		if err != nil {
			return err
		}
		r.m.Transitions = append(r.m.Transitions, engine.Transition{From: l.from, To: l.to, Rule: rule, Default: l.isDefault, Line: l.line})
	}
	for _, s := range g.steps {
		n, err := r.node(s)
		if err != nil {
			return err
		}
		r.m.Nodes = append(r.m.Nodes, n)
		if n.Stage != "" && !slices.Contains(r.m.Stages, n.Stage) {
			r.m.Stages = append(r.m.Stages, n.Stage)
		}
	}
	r.pairJoins()
	r.assignRoutes(g.links)
	if err := r.m.Validate(); err != nil {
		return err
	}
	return script.Check(r.m)
}

func (r *reader) readHeader(g *graph) {
	r.m.Title, r.m.Description = g.head.text("title"), g.head.text("description")
	r.m.Transient, r.m.Stages = g.props.flag("transient"), g.props.list("workflowStages")
	for _, v := range g.head.child("variables").all() {
		if v.has("defaultValue") {
			if r.m.Defaults == nil {
				r.m.Defaults = engine.Metadata{}
			}
			r.m.Defaults[v.name] = v.text("defaultValue")
		}
	}
}

func (r *reader) warn(line int, format string, args ...any) {
	r.warnings = append(r.warnings, Warning{r.m.File, max(line, 1), fmt.Sprintf(format, args...)})
}

func remedy(unbound []string) string {
	var entries []string
	for _, name := range unbound {
		entries = append(entries, fmt.Sprintf("%q: noop", name))
	}
	return "add to signoff.yaml, with a step or {command: […]} in place of noop where it should do something: bindings: {" + strings.Join(entries, ", ") + "}"
}

// runtimeForm returns the element with a runtime model's nodes, or nil. Older
// exports keep it under the model's page.
func (e *element) runtimeForm() *element {
	for _, form := range []*element{e, e.child("content").child("model")} {
		if form.child("nodes") != nil {
			return form
		}
	}
	return nil
}

func runtime(form *element) *graph {
	g := &graph{head: form, props: form.child("metaData")}
	for _, e := range form.child("nodes").all() {
		meta := e.child("metaData")
		g.steps = append(g.steps, step{
			id: e.name, kind: strings.ToUpper(e.text("type")), title: e.text("title"),
			meta: meta, target: meta.text("TARGET_NODE_ID"), line: e.line,
		})
	}
	for _, e := range form.child("transitions").all() {
		g.links = append(g.links, link{
			from: e.text("from"), to: e.text("to"), rule: e.text("rule"),
			isDefault: e.flag("default") || e.child("metaData").flag("isDefault"), line: e.line,
		})
	}
	return g
}
