package setup

import (
	"fmt"

	"github.com/signoff/signoff/engine"
)

// Roles say which steps give a route its meaning, where its name does not.
func Roles() engine.Roles {
	return engine.Roles{
		Releases: func(n *engine.Node) bool { return n.Run == "publish" || n.Run == "unpublish" },
		Submits:  func(n *engine.Node) bool { return n.Assign.Chooser == "initiator" },
	}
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
