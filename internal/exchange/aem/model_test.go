package aem

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine"
)

func TestTheHandWrittenDialect(t *testing.T) {
	m, warnings := load(t, articleXML, Options{})
	if timeout := m.Node("review").Timeout; warnings != "" || timeout.After != 2*time.Hour || timeout.Then != engine.Escalate {
		t.Errorf("timeout %+v, warnings %s", timeout, warnings)
	}
	w := newWorld(t)
	for route, ran := range map[string]string{approve: "translate, publish", reject: "translate, notify-rejection"} {
		in := w.start(m, nil)
		if item := w.item(); item.Assignees[0] != "approvers-de" || !slices.Equal(item.Rejects, []string{reject}) {
			t.Errorf("item %+v", item)
		}
		w.decide(route)
		w.ended(in, ran)
	}
}

func TestADesignModel(t *testing.T) {
	m, _ := load(t, designXML, Options{})
	w := newWorld(t)
	in := w.start(m, nil)
	// Nothing in its name says so, but it cannot publish.
	if item := w.item(); !slices.Equal(item.Rejects, []string{"Try again"}) || !slices.Equal(m.Stages, []string{"Check"}) {
		t.Errorf("item %+v, stages %q", item, m.Stages)
	}
	w.decide("Try again", "Try again", "Ship it")
	if item := w.item(); item.Title != "Print" || len(w.ran) != 1 {
		t.Errorf("at %s after %q", item.Title, w.ran)
	}
	w.decide(w.item().Routes[0])
	w.ended(in, publish)
}

func expression(operator, value string) string {
	return `\{"nodeName":"ROOT","items":[{"nodeName":"CONDITION","choice":{"nodeName":"COMPARISON_EXPRESSION","items":[
		{"nodeName":"EXPRESSION","choice":{"nodeName":"COMPONENT","value":{"id":"size"}}},
		{"nodeName":"OPERATOR","choice":{"nodeName":"` + operator + `"}},
		{"nodeName":"EXPRESSION","choice":{"nodeName":"STRING_LITERAL","value":` + value + `}}]}}]}`
}

func TestRules(t *testing.T) {
	files := scripts(map[string]string{"/apps/shop/large.ecma": `function check() { return workflowData.getMetaDataMap().get("size", 0) > 9 }`})
	w := newWorld(t)
	for rule, want := range map[string]string{
		`function check() { return jcrSession.getNode(workflowData.getPayload()).getProperty("jcr:title").getString().equals("Sale") }`: "yes",
		`function check() { return page.region == "fr" }`: "no",
		`/* a comment is no path */ metadata.size == 10`:  "yes",
		"/apps/shop/large.ecma":                           "yes",
		"/apps/shop/../shop/large.ecma":                   "yes",
		"/apps/shop/bound.ecma":                           "no",
		expression("EQUALS_TO", `"10"`):                   "yes",
		expression("EQUALS_TO", `"x') || ('1"`):           "no",
		expression("IS_GREATER_THAN", `"9"`):              "yes",
		expression("NOT_EQUALS_TO", `10`):                 "no",
	} {
		t.Log(rule)
		m, _ := load(t, splitXML(rule), Options{ReadScript: files, Bindings: map[string]Binding{"bound.ecma": {Step: noop}}})
		w.ended(w.start(m, engine.Metadata{"size": "10"}), want)
	}
}

func TestScriptFilesAsStepAndChooser(t *testing.T) {
	m, _ := load(t, runtimeXML([]string{processXML("mark", "/apps/mark.ecma"), nodeXML("ask", "DYNAMIC_PARTICIPANT", `DYNAMIC_PARTICIPANT="/apps/who.ecma"`)},
		pathXML("start", "mark", "ask", "end")), Options{ReadScript: scripts(map[string]string{
		"/apps/mark.ecma": `workflowData.getMetaDataMap().put("team", "legal-" + page.region)`,
		"/apps/who.ecma":  `function getParticipant() { return workItem.getWorkflowData().getMetaDataMap().get("team") }`,
	})})
	w := newWorld(t)
	w.start(m, nil)
	if !slices.Equal(w.item().Assignees, []string{"legal-de"}) {
		t.Errorf("assigned to %q", w.item().Assignees)
	}
}

func TestATasksButtonsAreItsRoutes(t *testing.T) {
	m, _ := load(t, runtimeXML([]string{
		nodeXML("task", "PROCESS", `PROCESS="com.adobe.cq.projects.ProjectTaskWorkflowProcess" argActions="[Approve,Reject]" script="task.setCurrentAssignee('eds')"`),
		nodeXML("again", "PROCESS", `PROCESS="com.adobe.granite.workflow.core.process.GotoProcess" TARGET_NODE_ID="task"`+attr("script", `metadata.lastTaskAction == "Reject"`)),
	}, pathXML("start", "task", "again", "end")), Options{})
	w := newWorld(t)
	in := w.start(m, nil)
	w.decide(reject)
	if w.item().Assignees[0] != "eds" {
		t.Errorf("item %+v", w.item())
	}
	w.decide(approve)
	w.ended(in, "")
	if w.now(in).Metadata["lastTaskCompletedBy"] != "ann" {
		t.Errorf("metadata %v", w.now(in).Metadata)
	}
}

func TestAContainer(t *testing.T) {
	const child = "/etc/workflow/models/shop/child/jcr:content/model"
	src, w := chainXML("CONTAINER", attr("CONTAINER", child)), newWorld(t)
	m, _ := load(t, src, Options{})
	_, err := w.tryStart(m, nil)
	wantError(t, err, `"child", which is absent`)

	w.models["child"], _, err = ParseModel("child.xml", []byte(articleXML), Options{})
	must(t, err)
	in := w.start(m, nil)
	w.decide(approve)
	w.ended(in, "translate, publish")

	m, _ = load(t, src, Options{Bindings: map[string]Binding{child: {Step: noop}}})
	w.ended(w.start(m, nil), "step")
}

func TestAnUnboundModelLoadsAndSaysWhatToBind(t *testing.T) {
	w := newWorld(t)
	for name, src := range map[string]string{
		"com.shop.Push":   chainXML("PROCESS", `PROCESS="com.shop.Push"`),
		"com.shop.Who":    chainXML("DYNAMIC_PARTICIPANT", `DYNAMIC_PARTICIPANT="com.shop.Who"`),
		"/apps/rule.ecma": splitXML("/apps/rule.ecma"),
		// Only Adobe's class of this name is known to mean going live, and only to the publish agent.
		"com.shop.ActivatePageProcess": chainXML("PROCESS", `PROCESS="com.shop.ActivatePageProcess"`),
		activate:                       chainXML("PROCESS", `PROCESS="`+activate+`" PROCESS_ARGS="agentId=preview"`),
		"com.day.CommandLineProcess":   chainXML("PROCESS", `PROCESS="com.day.CommandLineProcess" commands="[echo]"`),
	} {
		m, warnings := load(t, src, Options{})
		_, err := w.tryStart(m, nil)
		wantError(t, err, fmt.Sprintf("bindings: {%q: noop}", name))
		if !strings.Contains(warnings, name) {
			t.Errorf("%s: warnings %q", name, warnings)
		}
		m, _ = load(t, src, Options{Bindings: map[string]Binding{name: {Step: noop}}})
		w.start(m, nil)
	}
}

func TestBindings(t *testing.T) {
	for _, key := range []string{activate, "ActivatePageProcess", "step"} {
		m, _ := load(t, chainXML("PROCESS", attr("PROCESS", activate)), Options{Bindings: map[string]Binding{key: {Command: []string{"./push.sh"}}}})
		if n := m.Node("step"); n.Run != command || n.Command[0] != "./push.sh" {
			t.Errorf("bound by %s: %+v", key, n)
		}
	}
	known := func(name string) bool { return name == "legal" }
	for step, want := range map[string]string{"legal": "[legal] ", noop: "[admins] ", initiator: "[] initiator"} {
		m, _ := load(t, chainXML("DYNAMIC_PARTICIPANT", `DYNAMIC_PARTICIPANT="a.Who"`), Options{Known: known, Bindings: map[string]Binding{"Who": {Step: step}}})
		if a := m.Node("step").Assign; fmt.Sprint(a.To, " ", a.Chooser) != want {
			t.Errorf("bound to %s: %+v", step, a)
		}
	}
	if m, _ := load(t, chainXML("PARTICIPANT", `PARTICIPANT="administrators"`), Options{Known: known}); m.Node("step").Assign.To[0] != admins {
		t.Errorf("assigned %+v", m.Node("step").Assign)
	}
}

func TestWarnings(t *testing.T) {
	for src, want := range map[string]string{
		chainXML("PARTICIPANT", `PARTICIPANT="ghosts"`):                                                     "m.xml:3: \"step\" goes to ghosts, who is not in the settings",
		chainXML("PARTICIPANT", `PARTICIPANT="a" DIALOG_PATH="/apps/d"`):                                    "the dialog /apps/d",
		chainXML("PARTICIPANT", `PARTICIPANT="a" timeoutMillis="{Long}3600" timeoutHandler="AutoAdvancer"`): "write 3600000",
		chainXML("PARTICIPANT", `PARTICIPANT="a" timeoutMillis="9" timeoutHandler="com.shop.Late"`):         "an overdue item is escalated",
		chainXML("PROCESS", ""): "names no process",
		runtimeXML([]string{nodeXML("ask", "PARTICIPANT", `PARTICIPANT="a" timeoutMillis="9" timeoutHandler="AutoAdvancer"`), processXML("live", activate)},
			pathXML("start", "ask", "live", "end")): "advances towards publishing",
	} {
		if _, got := load(t, src, Options{Known: func(name string) bool { return name == "a" }}); !strings.Contains(got, want) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestTimeIsNoApproval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := load(t, strings.Replace(articleXML, "ESCALATE", "AUTO_ADVANCE", 1), Options{})
		w := newWorld(t)
		in := w.start(m, nil)
		time.Sleep(3 * time.Hour)
		must(t, w.q.Drain(t.Context()))
		w.ended(in, "translate, notify-rejection")
	})
}

func TestAnAbsoluteTimeIsAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := load(t, chainXML("PARTICIPANT", `PARTICIPANT="admin" timeoutMillis="0" timeoutHandler="com.adobe.AbsoluteTimeAutoAdvancer"`), Options{})
		w := newWorld(t)
		w.ended(w.start(m, nil), "")
		in := w.start(m, engine.Metadata{"absoluteTime": fmt.Sprint(time.Now().Add(time.Hour).UnixMilli())})
		if in.State.Ended() || len(in.Items) > 0 {
			t.Errorf("it does not wait: %+v", in)
		}
		time.Sleep(time.Hour)
		must(t, w.q.Drain(t.Context()))
		w.ended(in, "")
	})
}
