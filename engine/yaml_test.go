package engine_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
)

func TestBadModelsAreRefusedWithTheirLine(t *testing.T) {
	const fork = "{id: s, parallel: [a, b]}|"
	// Each step is on a line of its own, from line 2.
	for steps, want := range map[string]string{
		"{id: a, asign: ann}":                            `2: unknown key "asign"; did you mean "assign"?`,
		"{id: a, run: x}|{id: b, assign: {ned: all}}":    `3: unknown key "ned"; did you mean "need"?`,
		"{id: a, assign: ann, routes: {ok: {too: end}}}": `2: unknown key "too"; did you mean "to"?`,
		"{run: x}":                                             `2: the step has no id`,
		"{id: end, run: x}":                                    `2: every model has a "end" already`,
		"{id: a}":                                              `2: step "a" does nothing`,
		"{id: a, run: }":                                       `2: step "a" names nothing to run`,
		"{id: a, run: x}|{id: a, run: y}":                      `3: two steps have the id "a"`,
		"{id: a, run: x, assign: ann}":                         `2: step "a" has run, so it cannot have assign`,
		"{id: a, run: x, when: page.urgent}":                   `2: step "a" has run, so it cannot have when`,
		"{id: a, run: x, limit: 3}":                            `2: limit counts the runs of a step with until`,
		"{id: a, run: x, retries: -1}":                         `2: step "a" has a count below 0`,
		"{id: a, run: x, until: y, signal: z}":                 `2: step "a" waits for both`,
		"{id: a, command: ./push.sh now}":                      `2: "command" must be a list`,
		"{id: a, run: x}|{id: b, run: x, next: c}":             `3: the transition from "b" to "c" dangles`,
		"{id: a, run: x}|{id: b, run: x, next: a}":             `3: there is no way from step "b" to the end`,
		"{id: a, run: x, next: end}|{id: b, run: x}":           `3: nothing leads to step "b"`,
		"{id: a, split: []}":                                   `2: step "a" is a split with no route`,
		"{id: a, parallel: }":                                  `2: step "a" is a split with no route`,
		"{id: a, split: [{to: end}, {to: end}]}":               `2: step "a" has two branches with no when`,
		"{id: a, split: [{when: , to: end}]}":                  `2: when is empty`,
		"{id: a, run: x}|{id: b, goto: a}":                     `3: step "b" would always jump`,
		"{id: a, run: x}|{id: b, goto: a, limit: 1, when: }":   `3: when is empty`,
		"{id: a, assign: }":                                    `2: step "a" is assigned to nobody`,
		"{id: a, assign: {to: x, need: most}}":                 `2: need cannot be "most"`,
		"{id: a, assign: {to: x, need: 0}}":                    `2: step "a" needs nobody to agree`,
		"{id: a, assign: x, routes: {ok: end, OK: end}}":       `2: step "a" has two routes with one name`,
		"{id: a, assign: x, routes: {ok: end}, next: end}":     `2: step "a" already says where it leads`,
		"{id: a, assign: x, form: [{name: f, kind: peple}]}":   `2: step "a" has a field of the unknown kind "peple"; did you mean "people"?`,
		"{id: a, assign: x, form: [{name: f, kind: choice}]}":  `2: step "a" has the field "f", which needs options`,
		"{id: a, assign: x, timeout: {then: remind}}":          `2: step "a" has a timeout with no time`,
		"{id: a, assign: x, timeout: {after: 1h, then: stop}}": `2: the timeout's then cannot be "stop"`,
		"{id: a, run: x, timeout: {after: 1h, then: remind}}":  `2: step "a" has nobody to remind`,
		"{id: a, wait: {for: 1h, signal: go}}":                 `2: step "a" must wait for exactly one`,
		"{id: a, wait: {until: 03/04/2027}}":                   `2: step "a" cannot wait: cannot read "03/04/2027" as a date`,
		"{id: a, workflow: test}":                              `2: step "a" runs test, so the model contains itself`,
		"{id: a, workflow: w, each: list}":                     `2: step "a" needs both each`,
		"{id: a, workflow: w, routes: {reject: end}}":          `2: step "a" needs one route for when its children complete`,
		"{id: a, workflow: w, routes: {deny: end}}":            `2: a workflow's routes are done and reject`,
		"{id: a, run: x}|{id: j, join: a}":                     `3: step "j" joins "a", which is no step with parallel`,

		"{id: a, assign: {to: x, need: all}, routes: {ok: end, fine: b}}|{id: b, run: x}":             `2: step "a" asks several people`,
		"{id: a, assign: x, routes: {ok: end, no: end}, timeout: {after: 1h, then: advance}}":         `2: step "a" has a timeout that advances by none of its routes; set route to one of ok, no`,
		fork + "{id: a, run: x}|{id: b, run: x}|{id: j, join: s}":                                     `4: step "b" is on two branches of "s"`,
		fork + "{id: a, run: x, next: c}|{id: b, run: x}|{id: c, run: publish}":                       `5: step "c" is on two branches of "s"`,
		fork + "{id: a, run: x, next: end}|{id: b, run: x}|{id: j, join: s}":                          `2: the branch "a" of "s" must be reached from there alone, and lead to "j"`,
		fork + "{id: a, run: x, next: j}|{id: b, run: x}|{id: j, join: s}|{id: k, join: s}":           `6: the branches of "s" already meet at "j"`,
		fork + "{id: a, run: x, next: j}|{id: b, run: x}|{id: j, join: s}|{id: g, goto: a, limit: 1}": `5: step "j" can be reached without passing "s"`,

		"{id: a, assign: x}\ntransient: true":                  `2: step "a" waits for a person, which a transient model may not`,
		"{id: a, run: x, stage: Reviw}\nstages: [Review]":      `2: step "a" has the unknown stage "Reviw"; did you mean "Review"?`,
		"{id: a, run: x}\ninputs: [{name: f}, {name: f}]":      `3: the model has two fields called "f"`,
		strings.Repeat("{id: a, run: x}|", 998) + "{id: last}": `1: the model has 999 steps, and the limit is 1000`,
	} {
		_, err := engine.ParseModel("models/test.yaml", []byte("steps:\n- "+strings.ReplaceAll(steps, "|", "\n- ")))
		if err == nil || !strings.HasPrefix(err.Error(), "models/test.yaml:"+want) {
			t.Errorf("%.100s\n got %v\nwant %s", steps, err, want)
		}
	}
}

func TestAModelReadsTheSameHoweverItIsSaved(t *testing.T) {
	const clean = `steps:
  - {id: push, command: [./push.sh, "", --now]}
  - id: review
    assign: {to: [ann], need: in-turn}
    timeout: {after: 24h, then: advance, route: reject}
    routes: {approve: end, reject: end}
`
	typed := strings.NewReplacer("\n", "\r\n", "[ann]", "ann", "in-turn", "In Turn", "24h", "1 day", "advance", "Advance", "reject", "Reject")
	want := parse(t, clean)
	if got := parse(t, "\ufeff"+typed.Replace(clean)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if push := want.Node("push"); push.Run != "command" || !reflect.DeepEqual(push.Command, []string{"./push.sh", "", "--now"}) {
		t.Errorf("the command step is %+v", push)
	}
}

func TestCheckModels(t *testing.T) {
	models := map[string]*engine.Model{}
	for name, step := range map[string]string{
		"review": "assign: ann}", "fine": "workflow: review}", "typo": "workflow: reveiw}",
		"a": "workflow: b}", "b": "workflow: a}", "above": "workflow: a}", "quick": "workflow: fine}\ntransient: true",
	} {
		m, err := engine.ParseModel(name+".yaml", []byte("steps:\n- {id: x, "+step))
		must(t, err)
		models[name] = m
	}
	got := map[string]string{}
	for name, err := range engine.CheckModels(models) {
		got[name] = err.Error()
	}
	want := map[string]string{
		"typo":  `typo.yaml:2: step "x" runs the model "reveiw", which is absent; did you mean "review"?`,
		"a":     "b.yaml:2: the model a contains itself (a > b > a); loop with a goto instead",
		"b":     "a.yaml:2: the model b contains itself (b > a > b); loop with a goto instead",
		"above": "b.yaml:2: the model a contains itself (a > b > a); loop with a goto instead",
		"quick": `review.yaml:2: step "x" waits for a person, but runs within the transient model quick; remove transient`,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

// BenchmarkLargestModel loads a model at the size limit, with as many AND splits as fit.
func BenchmarkLargestModel(b *testing.B) {
	src := "steps:\n"
	for i := range engine.MaxNodes/4 - 1 {
		src += fmt.Sprintf("- {id: s%d, parallel: [a%[1]d, b%[1]d]}\n- {id: a%[1]d, run: x, next: j%[1]d}\n- {id: b%[1]d, run: x}\n- {id: j%[1]d, join: s%[1]d}\n", i)
	}
	for b.Loop() {
		parse(b, src)
	}
}
