package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/text/yamlfile"
)

// fault says what is wrong with one node, or "".
func (m *Model) fault(n *Node) string {
	out := m.From(n.ID)
	switch {
	case n.Type == EndNode:
		return ""
	case len(out) == 0 && (n.Type == OrSplitNode || n.Type == AndSplitNode):
		return "is a split with no route; give it one"
	case len(out) == 0:
		return "leads nowhere; give it a transition"
	case len(out) > 1 && slices.Contains([]NodeType{StartNode, ProcessNode, WaitNode, OrJoinNode, AndJoinNode}, n.Type):
		return "has several transitions; put a split after it"
	case n.Stage != "" && len(m.Stages) > 0 && !slices.Contains(m.Stages, n.Stage):
		return fmt.Sprintf("has the unknown stage %q; %s", n.Stage, yamlfile.Suggest(n.Stage, m.Stages))
	case n.Limit < 0 || n.Retries != nil && *n.Retries < 0:
		return "has a count below 0; write 0 or more"
	}
	return cmp.Or(m.typeFault(n, out), m.timeoutFault(n))
}

func (m *Model) typeFault(n *Node, out []Transition) string {
	switch n.Type {
	case StartNode, OrSplitNode, OrJoinNode, AndJoinNode:
	case ProcessNode:
		if n.Run == "" {
			return "names nothing to run"
		}
		if n.Repeat && n.Wait.Signal != "" {
			return "waits for both a condition and a signal; keep one"
		}
	case HumanNode:
		return m.humanFault(n)
	case AndSplitNode:
		if join := m.Node(n.Join); join == nil || join.Type != AndJoinNode && join.Type != EndNode {
			return "has branches that never meet; give it a join"
		}
	case GotoNode:
		if !slices.ContainsFunc(out, func(t Transition) bool { return t.Default }) {
			return "has nowhere to go when it does not jump; give it a default transition"
		}
	case ChildNode:
		return m.childFault(n)
	case WaitNode:
		return n.Wait.fault()
	default:
		return fmt.Sprintf("has the unknown type %q", n.Type)
	}
	return ""
}

func (m *Model) humanFault(n *Node) string {
	a, routes := n.Assign, m.Routes(n)
	var names, onward []string
	for _, route := range routes {
		names = append(names, route.Name)
		if !n.rejects(route.Name) && !slices.Contains(onward, route.To) {
			onward = append(onward, route.To)
		}
	}
	switch {
	case m.Transient:
		return "waits for a person, which a transient model may not; remove transient"
	case len(a.To) == 0 && a.Chooser == "" && a.From == "":
		return "is assigned to nobody; name people, a metadata key or a chooser"
	case len(union(names)) < len(names):
		return "has two routes with one name; name each"
	case !slices.Contains([]Need{"", NeedAll, NeedSome, NeedInTurn, NeedEach}, a.Need):
		return fmt.Sprintf("has the unknown need %q", a.Need)
	case a.Need == NeedSome && a.Count < 1:
		return "needs nobody to agree; ask for 1 or more"
	case a.Need != "" && len(onward) > 1:
		return "asks several people, who could choose different ways on; keep one route that is no rejection"
	}
	return fieldsFault(n.Form)
}

func (m *Model) childFault(n *Node) string {
	routes := m.exits(n)
	others := slices.DeleteFunc(slices.Clone(routes), func(r Route) bool { return r.Name == RouteReject })
	switch {
	case n.Child.Model == "":
		return "names no model to run"
	case n.Child.Model == m.Name:
		return fmt.Sprintf("runs %s, so the model contains itself; loop with a goto instead", m.Name)
	case (n.Child.Each == "") != (n.Child.As == ""):
		return "needs both each, the list, and as, the key under which a child gets its entry"
	case len(others) != 1 || len(routes) > 2:
		return `needs one route for when its children complete, and may have "reject" beside it`
	}
	return ""
}

func (w Wait) fault() string {
	if w.Signal != "" && (w.For > 0 || w.Until != "") || w.For > 0 && w.Until != "" || w == (Wait{}) {
		return "must wait for exactly one of a length of time, a time and a signal"
	}
	if _, err := parseTime(w.Until, time.UTC); w.literal() && err != nil {
		return "cannot wait: " + err.Error()
	}
	return ""
}

func (m *Model) timeoutFault(n *Node) string {
	t := n.Timeout
	switch {
	case t.Then == "" && t.After <= 0 && t.Remind <= 0:
	case t.Then != "" && t.After <= 0:
		return "has a timeout with no time; say after how long"
	case n.Type != HumanNode && (!t.ends() || t.Remind > 0):
		return "has nobody to remind or escalate from; its timeout can advance or fail"
	case !t.ends() && t.Then != "" && t.Then != Escalate && t.Then != Remind:
		return fmt.Sprintf("has the unknown timeout action %q", t.Then)
	case t.Then == Advance:
		if _, ok := m.timeoutRoute(n); !ok {
			var names []string
			for _, route := range m.exits(n) {
				names = append(names, route.Name)
			}
			return "has a timeout that advances by none of its routes; set route to one of " + strings.Join(names, ", ")
		}
	}
	return ""
}

func fieldsFault(fields []Field) string {
	kinds, seen := []string{string(TextField), string(ChoiceField), string(PeopleField)}, map[string]bool{}
	for _, f := range fields {
		switch {
		case f.Name == "":
			return "has a field with no name; give it one"
		case seen[f.Name]:
			return fmt.Sprintf("has two fields called %q; rename one", f.Name)
		case !slices.Contains(kinds, string(f.Kind)):
			return fmt.Sprintf("has a field of the unknown kind %q; %s", f.Kind, yamlfile.Suggest(string(f.Kind), kinds))
		case (f.Kind == ChoiceField) != (len(f.Options) > 0):
			return fmt.Sprintf("has the field %q, which needs options if it is a choice, and none otherwise", f.Name)
		}
		seen[f.Name] = true
	}
	return ""
}
