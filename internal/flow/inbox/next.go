package inbox

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/setup"
)

// nextSteps is the set of the kinds of step that an instance can reach next,
// passing only through steps that ask nobody and release nothing.
type nextSteps uint8

const (
	publishes nextSteps = 1 << iota
	unpublishes
	asks
	timesOut // a person is asked, but a timeout can advance without them
	ends
)

func (next nextSteps) has(some nextSteps) bool { return next&some != 0 }

// findNextSteps returns what comes next from some nodes, also inside child models and in the instance's parent.
func (cards *Cards) findNextSteps(tx *store.Tx, in engine.Instance, m *engine.Model, from ...string) nextSteps {
	type question struct {
		config *setup.Setup
		model  *engine.Model
		from   string
	}
	config := cards.Setup.Current()
	next := store.Memo(tx, question{config, m, strings.Join(from, "\x00")}, func() nextSteps {
		return modelWalker{config.Models, map[string]nextSteps{}}.walk(m, from...)
	})
	if !next.has(ends) || in.Parent == 0 {
		return next
	}
	parent, _ := cards.Engine.Instance(tx, in.Parent)
	above, err := cards.Engine.ModelOf(tx, in.Parent)
	if err != nil {
		return next
	}
	var onward []string
	for _, tr := range above.Transitions {
		if slices.Contains(parent.At, tr.From) && above.Node(tr.From).Child.Model == in.Model && tr.Route != engine.RouteReject {
			onward = append(onward, tr.To)
		}
	}
	return next | cards.findNextSteps(tx, parent, above, onward...)
}

// A modelWalker reads each child's model once, however many steps run it.
type modelWalker struct {
	models map[string]*engine.Model
	known  map[string]nextSteps
}

func (w modelWalker) walk(m *engine.Model, ids ...string) (next nextSteps) {
	for id := range m.Reach(func(n *engine.Node) bool { return !w.inside(n).has(ends) }, ids...) {
		if n := m.Node(id); n.Type == engine.EndNode {
			next |= ends
		} else {
			next |= w.inside(n) &^ ends
		}
	}
	return next
}

// inside returns what comes next inside one node. There, ends means that an instance can pass through it.
func (w modelWalker) inside(n *engine.Node) (next nextSteps) {
	child := w.models[n.Child.Model]
	switch {
	case child != nil:
		if _, ok := w.known[child.Name]; !ok {
			start := slices.IndexFunc(child.Nodes, func(n engine.Node) bool { return n.Type == engine.StartNode })
			w.known[child.Name] = w.walk(child, child.Nodes[start].ID)
		}
		next = w.known[child.Name]
	case n.Type == engine.HumanNode:
		next = asks
	case n.Run == "publish":
		return publishes
	case n.Run == "unpublish":
		return unpublishes
	default:
		return ends
	}
	if next.has(asks) && n.Timeout.Then == engine.Advance {
		next |= timesOut
	}
	return next
}
