package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// CheckModels returns, by name, the fault of each model whose children cannot
// run: one is absent, contains itself, or brings a person into a transient model.
func CheckModels(models map[string]*Model) map[string]error {
	faults, names := map[string]error{}, slices.Sorted(maps.Keys(models))
	find := func(name string) (*Model, bool) { return models[name], models[name] != nil }
	for name, m := range models {
		if m == nil {
			continue
		}
		if _, err := m.descendants(find, names); err != nil {
			faults[name] = err
		}
	}
	return faults
}

// descendants returns the models that m runs, at any depth. Known, if given,
// has the names to suggest for one that is absent.
func (m *Model) descendants(find func(name string) (*Model, bool), known []string) (all []*Model, err error) {
	var visit func(parent *Model, path []string) error
	visit = func(parent *Model, path []string) error {
		for _, n := range parent.Nodes {
			if n.Type == HumanNode && m.Transient {
				return parent.Errorf(n.Line, "step %q waits for a person, but runs within the transient model %s; remove transient", n.ID, m.Name)
			}
			if n.Type != ChildNode {
				continue
			}
			name := n.Child.Model
			child, ok := find(name)
			switch i := slices.Index(path, name); {
			case i >= 0:
				return parent.Errorf(n.Line, "the model %s contains itself (%s); loop with a goto instead", name, strings.Join(appendCopy(path[i:], name), " > "))
			case !ok && yamlfile.Nearest(name, known) != "":
				return parent.Errorf(n.Line, "step %q runs the model %q, which is absent; %s", n.ID, name, yamlfile.Suggest(name, known))
			case !ok:
				return parent.Errorf(n.Line, "step %q runs the model %q, which is absent; add it", n.ID, name)
			case !slices.ContainsFunc(all, func(seen *Model) bool { return seen.Name == name }):
				all = append(all, child)
				if err := visit(child, appendCopy(path, name)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err = visit(m, []string{m.Name})
	return all, err
}

func (e *Engine) childModel(name string) (*Model, bool) {
	if e.opts.Model == nil {
		return nil, false
	}
	return e.opts.Model(name)
}
