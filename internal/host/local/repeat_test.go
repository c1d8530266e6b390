package local_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// requestContext returns the context of a request that may be sent again.
func requestContext(t *testing.T, name string) context.Context {
	return desk.WithRequestID(t.Context(), time.Now().UTC().Format(time.RFC3339)+" "+name)
}

func TestARepeatedRequestTakesEffectOnce(t *testing.T) {
	for event, send := range map[string]func(context.Context, desk.Desk) (answer string, _ error){
		"rejected": func(ctx context.Context, d desk.Desk) (string, error) {
			out, err := d.Decide(ctx, desk.Decision{Items: []desk.Ref{french}, Route: desk.RouteReject, Comment: "No"})
			return fmt.Sprint(out), err
		},
		"delegated": func(ctx context.Context, d desk.Desk) (string, error) {
			out, err := d.HandOver(ctx, desk.Handover{Item: french, To: "lead"})
			return fmt.Sprint(out), err
		},
		"started": func(ctx context.Context, d desk.Desk) (string, error) {
			in, err := d.Start(ctx, desk.StartRequest{Model: "parallel-approval", Page: french, Metadata: map[string]string{"reviewers": "lead"}})
			return in.ID, err
		},
		"away": func(ctx context.Context, d desk.Desk) (string, error) {
			all, err := d.SetAbsence(ctx, desk.Absence{Deputy: "lead"})
			return fmt.Sprint(all), err
		},
	} {
		t.Run(event, func(t *testing.T) {
			t.Parallel()
			f, ctx := newFixture(t, settings), requestContext(t, "first")
			before := len(f.events("", event))
			first := must(send(ctx, f.local("fr1")))
			again, err := send(ctx, f.local("fr1"))
			times := len(f.events("", event)) - before
			if err != nil || again != first || times != 1 {
				t.Errorf("it took effect %d times, and answered %s, then %s, %v", times, first, again, err)
			}
		})
	}
}

// A long request is recorded in several transactions, each with a receipt of its own.
func TestALongRequestGetsTheSameAnswersAgain(t *testing.T) {
	f, ctx := newFixture(t, settings), requestContext(t, "first")
	const count = 300
	decision := desk.Decision{Route: desk.RouteApprove}
	for n := range count {
		decision.Items = append(decision.Items, desk.Ref(fmt.Sprint(1000+n)))
	}
	decision.Items[0], decision.Items[count-1] = french, german
	for range 2 {
		outcomes := must(f.local("ops").Decide(ctx, decision))
		for n, ref := range decision.Items {
			exists := n == 0 || n == count-1
			if outcomes[n].Ref != ref || (outcomes[n].Refusal == "") != exists {
				t.Fatalf("the outcome of %s is %+v", ref, outcomes[n])
			}
		}
	}
	another := must(f.local("ops").Decide(requestContext(t, "second"), decision))
	if another[0].Refusal != desk.Decided || len(f.events("", "approved")) != 2 {
		t.Errorf("another request got %+v, and the history has %+v", another[0], f.events("", "approved"))
	}
}
