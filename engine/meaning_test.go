package engine_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
)

var shipping = engine.Roles{Releases: func(n *engine.Node) bool { return n.Run == "ship" }}

func modelWithRoute(t *testing.T, route string) *engine.Model {
	t.Helper()
	m, err := engine.ParseModel("m.yaml", []byte(`steps:
- {id: ask, assign: ann, routes: {`+route+`, x: lapse, y: fork}}
- {id: lapse, assign: ben, timeout: {after: 1h, then: advance}}
- {id: fork, split: [{when: a, to: ship}, {to: end}]}
- {id: ship, run: ship}`))
	if err != nil {
		t.Fatal(err)
	}
	m.Node("ask").Rejects = append(m.Node("ask").Rejects, "y")
	return m
}

func TestRouteMeanings(t *testing.T) {
	const unclear = engine.Meaning("")
	for route, want := range map[string]engine.Meaning{
		"approve: lapse":     engine.Approves,
		"Accepted: end":      engine.Approves,
		"rush: ship":         engine.Approves,
		"done: ship":         engine.Approves,
		"no-objection: ship": engine.Approves,
		"rejected-ok: {to: ship, rejects: false}":  engine.Approves,
		"genehmigen: {to: lapse, means: approves}": engine.Approves,
		"done: end":                               engine.Depends,
		"needs-legal-approval: lapse":             engine.Passes,
		"pre-approve: lapse":                      engine.Passes,
		"unacceptable: end":                       engine.Passes,
		"ablehnen: end":                           engine.Passes,
		"approve: {to: ship, means: passes}":      engine.Passes,
		"deny: ship":                              engine.Rejects,
		"request changes: lapse":                  engine.Rejects,
		"not-approved: ship":                      engine.Rejects,
		"rejected by legal: end":                  engine.Rejects,
		"shelve: {to: end, rejects: true}":        engine.Rejects,
		"rejected-items-ok: ship":                 unclear,
		"rejected-items-ok: lapse":                unclear,
		"approval-pending: ship":                  unclear,
		"accept-with-changes: ship":               unclear,
		"nein: {to: fork, set: {answer: 'nein'}}": unclear,
	} {
		m := modelWithRoute(t, route)
		err := m.FixMeanings(shipping)
		got := m.Routes(m.Node("ask"))[0].Meaning
		if want == unclear {
			if err == nil || !strings.HasPrefix(err.Error(), "m.yaml:2: ") || !strings.Contains(err.Error(), "means: approves") {
				t.Errorf("%s: the error is %v", route, err)
			}
		} else if err != nil || got != want {
			t.Errorf("%s: %s, %v; want %s", route, got, err, want)
		}
	}
}

func TestAStoredVersionKeepsItsRejections(t *testing.T) {
	for route, want := range map[string]engine.Meaning{
		"needs-legal-approval: lapse":       engine.Passes,
		"rush: ship":                        engine.Approves,
		"reject: {to: end, rejects: false}": engine.Passes,
	} {
		data, err := json.Marshal(modelWithRoute(t, route))
		if err != nil {
			t.Fatal(err)
		}
		var m engine.Model
		if err := json.Unmarshal(data, &m); err != nil {
			t.Fatal(err)
		}
		engine.FixStoredMeanings(&m, shipping)
		if routes := m.Routes(m.Node("ask")); routes[0].Meaning != want || routes[2].Meaning != engine.Rejects {
			t.Errorf("%s: %+v; want %s", route, routes, want)
		}
	}
}
