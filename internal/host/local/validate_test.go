package local_test

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestADecisionIsCheckedAgainstItsItem(t *testing.T) {
	type values = map[string]string
	for name, c := range map[string]struct {
		decision   desk.Decision
		wrongPrice bool
		status     desk.Status
		refusal    desk.Refusal
		message    string
	}{
		"a route in any case":         {decision: desk.Decision{Route: " Approve "}, status: desk.Live},
		"a status for a route":        {decision: desk.Decision{Route: "approved"}, status: desk.Live},
		"a route implied by a status": {decision: desk.Decision{Set: values{"approvalStatus": "Approved"}}, status: desk.Live},
		"no route":                    {refusal: desk.Invalid, message: "offers approve, reject; choose one"},
		"an unknown route":            {decision: desk.Decision{Route: "maybe"}, refusal: desk.Invalid, message: `no route "maybe"`},
		"a route against the status": {
			decision: desk.Decision{Route: "approve", Comment: "No", Set: values{"approvalStatus": "rejected"}}, refusal: desk.Invalid, message: "disagree",
		},
		"a rejection":            {decision: desk.Decision{Route: "reject", Comment: "No"}, status: desk.Rejected},
		"a rejection by values":  {decision: desk.Decision{Set: values{"approvalStatus": "rejected", "rejectionReason": "No"}}, status: desk.Rejected},
		"no reason":              {decision: desk.Decision{Route: "reject"}, refusal: desk.Invalid, message: "needs a reason"},
		"a blank reason":         {decision: desk.Decision{Route: "reject", Comment: " \n"}, refusal: desk.Invalid, message: "needs a reason"},
		"a blocking check":       {decision: desk.Decision{Route: "approve"}, wrongPrice: true, refusal: desk.Blocked, message: "blocked by number"},
		"blocked, by a status":   {decision: desk.Decision{Set: values{"approvalStatus": "approved"}}, wrongPrice: true, refusal: desk.Blocked, message: "blocked by number"},
		"blocked, and forced":    {decision: desk.Decision{Route: "approve", Force: true}, wrongPrice: true, status: desk.Live},
		"blocked, and rejected":  {decision: desk.Decision{Route: "reject", Comment: "30%"}, wrongPrice: true, status: desk.Rejected},
		"forced, with no reason": {decision: desk.Decision{Route: "reject", Force: true}, refusal: desk.Invalid, message: "needs a reason"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, settings)
			if c.wrongPrice {
				f.Replace(french, "30%", "20%")
				f.sync()
			}
			if c.refusal != "" {
				c.status = desk.InReview
			}
			out := f.decide("fr1", french, c.decision)
			if out.Status != c.status || out.Refusal != c.refusal || !strings.Contains(out.Message, c.message) {
				t.Errorf("got %+v; want %s, %q, %q", out, c.status, c.refusal, c.message)
			}
			for _, e := range f.events(french, "approved") {
				if strings.HasPrefix(strings.Join(e.Overridden, ""), "number") != c.wrongPrice {
					t.Errorf("the history has the overrides %q", e.Overridden)
				}
			}
		})
	}
}

func TestRoutesWithNamesOfTheirOwn(t *testing.T) {
	for name, c := range map[string]struct {
		routes, asked string
		step, refusal string // where the instance is afterwards, or why it has not moved
	}{
		"the only route":    {routes: "{onward: one}", step: "one"},
		"one of two":        {routes: "{left: one, right: two}", asked: "RIGHT", step: "two"},
		"neither of two":    {routes: "{left: one, right: two}", refusal: "offers left, right"},
		"no way to reject":  {routes: "{onward: one}", asked: "reject", refusal: "no way to reject"},
		"no way to approve": {routes: "{onward: one}", asked: "approve", refusal: `no route "approve"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, settings)
			in := f.start("- {id: ask, assign: lead, routes: " + c.routes + "}\n- {id: one, assign: de1}\n- {id: two, assign: de1}")
			out := f.decide("lead", french, desk.Decision{Route: c.asked, Comment: "Because"})
			if c.refusal != "" {
				c.step = "ask"
			}
			at := must(f.local("ops").Trace(t.Context(), in.ID)).At
			if !strings.Contains(out.Message, c.refusal) || strings.Join(at, " ") != c.step {
				t.Errorf("got %+v, and the instance is at %s; want %q, at %s", out, at, c.refusal, c.step)
			}
		})
	}
}
