package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup/describe"
)

// Models implements [desk.Workflows].
func (d *Desk) Models(context.Context) (_ []desk.Model, err error) {
	defer d.withholdError(&err)
	config, err := d.Setup.Reload()
	if err != nil {
		return nil, err
	}
	models := []desk.Model{}
	for _, name := range slices.Sorted(maps.Keys(config.Models)) {
		m := describe.Model(config.Models[name], d.Engine.Unbound(config.Models[name]))
		d.offerPeople(m.Inputs)
		d.withholdFromModel(&m)
		models = append(models, m)
	}
	return models, nil
}

func formatInstanceID(id engine.InstanceID) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatUint(uint64(id), 10)
}

func (d *Desk) describeInstance(tx *store.Tx, in engine.Instance, p ledger.Page) desk.Instance {
	out := desk.Instance{
		ID: formatInstanceID(in.ID), Model: in.Model, Page: p.Path, State: string(in.State), Step: in.Step, Metadata: map[string]string{},
		Started: in.Started, Cause: in.Cause, Initiator: in.Initiator, Stage: in.Stage, Paused: in.Paused, Parent: formatInstanceID(in.Parent),
	}
	maps.Copy(out.Metadata, in.Metadata)
	if p.IsSet() {
		out.Members = d.Cards.Describe(p, ledger.GetRevision(tx, p.Head)).Members
	}
	d.withholdFromInstance(&out)
	return out
}

// pageOfInstance returns an instance's page, and whether the caller may read the instance.
func (d *Desk) pageOfInstance(tx *store.Tx, in engine.Instance) (ledger.Page, bool) {
	p, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
	return p, in.Initiator == d.Person || d.canRead(tx, p)
}

// Instances implements [desk.Workflows].
func (d *Desk) Instances(_ context.Context, q desk.InstanceQuery) ([]desk.Instance, error) {
	return read(d, func(tx *store.Tx) ([]desk.Instance, error) {
		instances := []desk.Instance{}
		listed := d.Engine.Instances(tx)
		if q.State != "" {
			listed = d.Engine.InState(tx, engine.State(strings.ToUpper(q.State)))
		}
		for in := range listed {
			if p, readable := d.pageOfInstance(tx, in); readable {
				instances = append(instances, d.describeInstance(tx, in, p))
				if len(instances) == q.Limit {
					break
				}
			}
		}
		return instances, nil
	})
}

func (d *Desk) findInstance(tx *store.Tx, id string) (engine.Instance, ledger.Page, error) {
	n, _ := strconv.ParseUint(strings.TrimSpace(id), 10, 64)
	in, ok := d.Engine.Instance(tx, engine.InstanceID(n))
	p, readable := d.pageOfInstance(tx, in)
	if !ok || !readable {
		return in, p, fmt.Errorf(`there is no instance %s; "signoff instances" lists them`, id)
	}
	return in, p, nil
}

// Trace implements [desk.Workflows].
func (d *Desk) Trace(_ context.Context, id string) (desk.Trace, error) {
	return read(d, func(tx *store.Tx) (desk.Trace, error) {
		in, p, err := d.findInstance(tx, id)
		if err != nil {
			return desk.Trace{}, err
		}
		m, err := d.Engine.ModelOf(tx, in.ID)
		if err != nil {
			return desk.Trace{}, err
		}
		trace := desk.Trace{
			Instance: d.describeInstance(tx, in, p), Model: describe.Model(m, nil), At: append([]string{}, in.At...), Items: []desk.Item{},
			History: d.listHistory(tx, p.ID, desk.HistoryQuery{}, func(e ledger.Entry) bool { return e.Instance == in.Root }),
		}
		d.withholdFromModel(&trace.Model)
		if !in.State.Ended() {
			trace.Instance.Waits = d.view(tx).SetWait(p)
		}
		for _, item := range d.Engine.OpenItems(tx, in.ID) {
			c, _ := ledger.GetCard(tx, item.ID)
			d.withholdFromItem(&c.Item)
			trace.Items = append(trace.Items, c.Item)
		}
		return trace, nil
	})
}

// takeInPage takes in the setup as it is on disk, and the page if one is named.
func (d *Desk) takeInPage(ctx context.Context, name string) (topics []string, err error) {
	if name == "" {
		_, err = d.Setup.Reload()
		return nil, err
	}
	return d.Intake.Look(ctx, d.sitePath(name))
}

// changeInstance applies a change to an instance, runs the tasks that this makes due, and returns the instance.
func (d *Desk) changeInstance(ctx context.Context, topics []string, detach bool, change func(*store.Tx) (engine.Instance, error)) (desk.Instance, error) {
	// The receipt goes without the metadata, which may be large and must not outlive a purge.
	var metadata engine.Metadata
	in, err := writeOnce(ctx, d, func(tx *store.Tx) (engine.Instance, error) {
		in, err := change(tx)
		metadata, in.Metadata, in.StartMetadata = in.Metadata, nil, nil
		return in, err
	})
	in.Metadata = metadata
	var throttled string
	if m := d.Setup.Current().Models[in.Model]; err == nil && (ledger.PageOf(in.Subject) == 0 || m != nil && m.Tool) {
		throttled, err = d.runTool(ctx, in, detach)
	}
	if err == nil && throttled == "" {
		err = d.runFollowUps(ctx, append(topics, in.Subject))
	}
	if err != nil {
		return desk.Instance{}, err
	}
	return read(d, func(tx *store.Tx) (desk.Instance, error) {
		p, _ := d.pageOfInstance(tx, in)
		if now, stored := d.Engine.Instance(tx, in.ID); stored {
			out := d.describeInstance(tx, now, p)
			out.Waits = d.view(tx).SetWait(p)
			if throttled != "" && now.State == engine.Running {
				out.Waits = "waits for the throttle: " + throttled
			}
			return out, nil
		}
		// A transient instance is deleted when it ends, so only the history says how it ended.
		in.State, in.Step, in.Cause = engine.Completed, "", ""
		aborted := func(e ledger.Entry) bool {
			return e.Instance == in.ID && e.Event == ledger.Event(engine.InstanceAborted)
		}
		for _, e := range d.listHistory(tx, p.ID, desk.HistoryQuery{}, aborted) {
			in.State, in.Cause = engine.Aborted, e.Comment
		}
		return d.describeInstance(tx, in, p), nil
	})
}

// Control implements [desk.Workflows].
func (d *Desk) Control(ctx context.Context, r desk.ControlRequest) (desk.Instance, error) {
	may := d.mustBeAdmin
	if r.Control == desk.Signal {
		may = d.mayOperate
	}
	if err := cmp.Or(may(string(r.Control)+" an instance"), desk.CheckComment(r.Comment)); err != nil {
		return desk.Instance{}, err
	}
	p, err := read(d, func(tx *store.Tx) (ledger.Page, error) {
		_, p, err := d.findInstance(tx, r.Instance)
		return p, err
	})
	if err != nil {
		return desk.Instance{}, err
	}
	topics, err := d.takeInPage(ctx, p.Path)
	if err != nil {
		return desk.Instance{}, err
	}
	return d.changeInstance(ctx, topics, true, func(tx *store.Tx) (engine.Instance, error) {
		in, _, err := d.findInstance(tx, r.Instance)
		if err != nil {
			return in, err
		}
		if in.State.Ended() {
			return in, errors.New(strings.TrimSuffix(fmt.Sprintf("instance %d is already %s: %s", in.ID, in.State, in.Cause), ": "))
		}
		return in, d.applyControl(tx, in, r)
	})
}

func (d *Desk) applyControl(tx *store.Tx, in engine.Instance, r desk.ControlRequest) error {
	switch r.Control {
	case desk.Pause:
		return d.Engine.Pause(tx, in.ID, d.Person)
	case desk.Resume:
		return d.Engine.Resume(tx, in.ID, d.Person)
	case desk.Retry:
		return d.Engine.Retry(tx, in.ID, d.Person)
	case desk.Signal:
		return d.Engine.Signal(tx, in.ID, r.Signal, d.Person, r.Metadata)
	case desk.Abort:
		// A decision that was acknowledged is not lost to an abort.
		for _, item := range d.Engine.OpenItems(tx, in.ID) {
			if err := d.Engine.Confirm(tx, item.ID); err != nil {
				return err
			}
		}
		err := d.Engine.Abort(tx, in.ID, d.Person, cmp.Or(r.Comment, "aborted by "+d.Person))
		if errors.Is(err, engine.ErrEnded) { // by one of those decisions
			return nil
		}
		return err
	}
	return fmt.Errorf("there is no control %q", r.Control)
}
