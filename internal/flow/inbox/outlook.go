package inbox

import (
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
)

// An outlook is the set of things that an instance can come to next, passing
// only through steps that ask nobody and release nothing.
type outlook uint8

const (
	publishes outlook = 1 << iota
	unpublishes
	asks
	lapses // a person is asked, but time can take their place
	ends
)

func (o outlook) has(some outlook) bool { return o&some != 0 }

// ahead returns the outlook from some nodes, through children and on into the instance's parent.
func (cards *Cards) ahead(tx *store.Tx, in engine.Instance, m *engine.Model, from ...string) outlook {
	o := surveyor{cards.Setup.Current().Models, map[string]outlook{}}.from(m, from...)
	if !o.has(ends) || in.Parent == 0 {
		return o
	}
	parent, _ := cards.Engine.Instance(tx, in.Parent)
	above, err := cards.Engine.ModelOf(tx, in.Parent)
	if err != nil {
		return o
	}
	var onward []string
	for _, tr := range above.Transitions {
		if slices.Contains(parent.At, tr.From) && above.Node(tr.From).Child.Model == in.Model && tr.Route != engine.RouteReject {
			onward = append(onward, tr.To)
		}
	}
	return o | cards.ahead(tx, parent, above, onward...)
}

// A surveyor reads each child's model once, however many steps run it.
type surveyor struct {
	models map[string]*engine.Model
	known  map[string]outlook
}

func (s surveyor) from(m *engine.Model, ids ...string) (o outlook) {
	for id := range m.Reach(func(n *engine.Node) bool { return !s.at(n).has(ends) }, ids...) {
		if n := m.Node(id); n.Type == engine.EndNode {
			o |= ends
		} else {
			o |= s.at(n) &^ ends
		}
	}
	return o
}

// at returns the outlook within one node, where ends means that it is passed.
func (s surveyor) at(n *engine.Node) (o outlook) {
	switch child := s.models[n.Child.Model]; {
	case child != nil:
		if _, ok := s.known[child.Name]; !ok {
			start := slices.IndexFunc(child.Nodes, func(n engine.Node) bool { return n.Type == engine.StartNode })
			s.known[child.Name] = s.from(child, child.Nodes[start].ID)
		}
		o = s.known[child.Name]
	case n.Type == engine.HumanNode:
		o = asks
	case n.Run == "publish":
		return publishes
	case n.Run == "unpublish":
		return unpublishes
	default:
		return ends
	}
	if o.has(asks) && n.Timeout.Then == engine.Advance {
		o |= lapses
	}
	return o
}
