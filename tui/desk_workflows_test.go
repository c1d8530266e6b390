package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// nobody is the one name that the desk does not know.
const nobody = "nobody"

var errNobody = errors.New("nobody is no known person or group")

func (d *memoryDesk) Models(ctx context.Context) ([]desk.Model, error) {
	return answer(ctx, d, "Models", func() []desk.Model { return d.models })
}

func (d *memoryDesk) Instances(ctx context.Context, q desk.InstanceQuery) ([]desk.Instance, error) {
	return answer(ctx, d, "Instances", func() []desk.Instance {
		all := slices.DeleteFunc(slices.Clone(d.instances), func(in desk.Instance) bool { return q.State != "" && in.State != q.State })
		return all[:min(len(all), q.Limit)]
	})
}

func (d *memoryDesk) instance(id string) *desk.Instance {
	if i := slices.IndexFunc(d.instances, func(in desk.Instance) bool { return in.ID == id }); i >= 0 {
		return &d.instances[i]
	}
	return &desk.Instance{}
}

func (d *memoryDesk) Trace(ctx context.Context, id string) (desk.Trace, error) {
	return answer(ctx, d, "Trace", func() desk.Trace {
		t := desk.Trace{Instance: *d.instance(id), Model: nth(d.models, 0), History: d.history}
		for _, n := range t.Model.Nodes {
			if t.Instance.Step != "" && strings.HasPrefix(n.Title, strings.TrimSuffix(t.Instance.Step, "e")) {
				t.At = append(t.At, n.ID)
			}
		}
		if r := d.reviews["1"]; r != nil && t.Instance.State == "SUSPENDED" {
			t.Items = []desk.Item{r.Item}
		}
		return t
	})
}

// request notes a change and makes it, unless it names nobody.
func request[T any](ctx context.Context, d *memoryDesk, what string, change func() T) (T, error) {
	if strings.Contains(what, nobody) {
		return *new(T), errNobody
	}
	defer d.change(func() {})
	return answer(ctx, d, "request", func() T {
		d.requests = append(d.requests, strings.Join(strings.Fields(what), " "))
		return change()
	})
}

func (d *memoryDesk) Start(ctx context.Context, q desk.StartRequest) (desk.Instance, error) {
	return request(ctx, d, fmt.Sprintln("start", q.Model, q.Page, q.Metadata), func() desk.Instance {
		in := desk.Instance{ID: itoa(len(d.instances) + 10), Model: q.Model, Page: q.Page, State: "RUNNING", Metadata: q.Metadata, Started: noon}
		d.instances = slices.Insert(d.instances, 0, in)
		return in
	})
}

func (d *memoryDesk) Control(ctx context.Context, q desk.ControlRequest) (desk.Instance, error) {
	return request(ctx, d, fmt.Sprintln(q.Control, q.Instance, q.Comment, q.Signal, q.Metadata), func() desk.Instance {
		in := d.instance(q.Instance)
		in.Paused = q.Control == desk.Pause
		if state, ok := map[desk.Control]string{desk.Abort: aborted, desk.Retry: "RUNNING"}[q.Control]; ok {
			in.State, in.Cause = state, q.Comment
		}
		return *in
	})
}

func (d *memoryDesk) HandOver(ctx context.Context, q desk.Handover) (desk.Outcome, error) {
	o, err := request(ctx, d, fmt.Sprintf("hand %s to %q %s", q.Item, q.To, q.Comment), func() desk.Outcome {
		d.end(desk.ItemID(q.Item), desk.End{Refusal: desk.Decided, Message: "handed on"})
		return desk.Outcome{}
	})
	if errors.Is(err, errNobody) {
		return desk.Outcome{Refusal: desk.Invalid, Message: err.Error()}, nil
	}
	return o, err
}

func (d *memoryDesk) SetAbsence(ctx context.Context, a desk.Absence) ([]desk.Absence, error) {
	return request(ctx, d, fmt.Sprintf("away %q %v", a.Deputy, a.Until), func() []desk.Absence {
		d.absence = &a
		if a.Deputy == "" {
			d.absence = nil
		}
		return nil
	})
}

func (t *terminal) requested(d *memoryDesk, want ...string) {
	t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Equal(d.requests, want) {
		t.Fatalf("requested %q, want %q:\n%s", d.requests, want, t.screen())
	}
}

var reviewers = desk.FormField{Name: "reviewers", Label: "Reviewers", Kind: desk.PeopleField, Required: true, Options: []string{"fr1", "fr2", "legal"}}

func regionalModel() desk.Model {
	return desk.Model{
		Name: "regional-campaign-approval", Title: "Regional Campaign Approval",
		Nodes: []desk.Node{
			{ID: "start", Type: "start", Title: "Start"},
			{ID: "translate", Type: "process", Title: "Translation", Detail: "runs translate"},
			{ID: "review", Type: "participant", Title: "Regional Review", Detail: "asks region-approver; escalates after 24h"},
			{ID: "publish", Type: "process", Title: "Publish", Detail: "runs publish"},
			{ID: "notify", Type: "process", Title: "Tell the Author", Detail: "runs notify-rejection"},
			{ID: "end", Type: "end", Title: "End"},
		},
		Transitions: []desk.Transition{
			{From: "start", To: "translate"}, {From: "translate", To: "review"}, {From: "review", To: "publish", Label: "approve"},
			{From: "review", To: "notify", Label: "reject"}, {From: "publish", To: "end"}, {From: "notify", To: "end"},
		},
	}
}

func routed(r desk.Review, accepts string, rejects []string, routes ...string) desk.Review {
	r.Item.Accepts, r.Item.Rejects, r.Item.Routes = accepts, rejects, routes
	return r
}

func adminDesk() *memoryDesk {
	d := busyDesk()
	d.admin = true
	return d
}

// errandsDesk has a failure, a step with routes of its own, a form, and work that is paused.
func errandsDesk() *memoryDesk {
	p := clean(4)
	p[0] = routed(wrongPrice(), "", nil, "retry", "abort")
	p[0].Item.Kind, p[0].Item.Step, p[0].Item.Note, p[0].Item.Due = desk.FailureItem, "Publish", "publish: the disk is full", nil
	p[1] = routed(p[1], "Go Live", []string{"Request Changes", "Deny"}, "Go Live", "Ask Legal", "Request Changes", "Deny")
	p[1].Item.CanBack, p[1].Item.Note = true, "fr2 passed this on: you know the prices"
	p[2].Item.Form = []desk.FormField{
		{Name: "season", Label: "Season", Kind: desk.TextField},
		{Name: "risk", Label: "Legal risk", Kind: desk.ChoiceField, Required: true, Options: []string{"Low", "Medium", "High"}}, reviewers,
	}
	p[3] = routed(p[3], "", nil, "done")
	p[3].Item.Kind, p[3].Item.Step, p[3].Item.Paused = desk.WorkItem, "Translate", true
	return newDesk(p...)
}
