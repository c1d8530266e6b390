package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/test/testenv"
)

func (w *world) start(s engine.Start) (in engine.Instance) {
	w.t.Helper()
	w.update(func(tx *store.Tx) (err error) {
		in, err = w.Start(tx, s)
		return err
	})
	return in
}

func TestOneOfManySimultaneousCommandsStands(t *testing.T) {
	w := newWorld(t, engine.Options{})
	m := parse(t, "steps: [{id: review, assign: ann}]")
	race := func(n int, refusal error, command func(*store.Tx) error) {
		var stood atomic.Int32
		var callers sync.WaitGroup
		for range n {
			callers.Go(func() {
				if err := w.db.Update(command); err == nil {
					stood.Add(1)
				} else if !errors.Is(err, refusal) {
					t.Error(err)
				}
			})
		}
		callers.Wait()
		if stood.Load() != 1 {
			t.Errorf("%d of %d stood", stood.Load(), n)
		}
	}
	race(100, engine.ErrLive, func(tx *store.Tx) error {
		_, err := w.Start(tx, engine.Start{Model: m, Key: "page"})
		return err
	})
	race(8, engine.ErrNoItem, func(tx *store.Tx) error {
		return w.Complete(tx, 1, engine.Decision{Actor: "ann", Route: engine.RouteDone})
	})
}

func TestAnUnboundModelDoesNotStart(t *testing.T) {
	m := parse(t, "steps:\n- {id: a, run: stamp}\n- {id: b, run: stmap}\n- {id: c, assign: {chooser: boss}}\n- {id: d, run: stmap}")
	w := newWorld(t, engine.Options{Model: func(string) (*engine.Model, bool) { return m, true }})
	w.RegisterStep(setter("stamp", "a", "b"))
	refused := func(m *engine.Model, want string) {
		t.Helper()
		err := w.db.Update(func(tx *store.Tx) error {
			_, err := w.Start(tx, engine.Start{Model: m})
			return err
		})
		if err == nil || err.Error() != want {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
	refused(m, `models/test.yaml:3: unknown step "stmap"; did you mean "stamp"?`)

	m.Missing, m.Remedy = []string{"/rule.ecma"}, func(names []string) string { return fmt.Sprint("bind these ", len(names)) }
	if got := w.Unbound(m); !slices.Equal(got, []string{"stmap", "boss", "/rule.ecma"}) {
		t.Errorf("unbound: %q", got)
	}
	const want = "models/test.yaml:3: nothing is bound to stmap, boss, /rule.ecma; bind these 3"
	refused(m, want)
	parent := parse(t, "steps: [{id: a, workflow: child}]")
	parent.Name = "parent"
	refused(parent, want)
}

func TestEndlessLoopsFail(t *testing.T) {
	testenv.Slow(t)
	const again = "\n- {id: again, goto: a, limit: 999999}"
	list := engine.Metadata{"list": "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20"}
	for steps, want := range map[string]string{
		"{id: a, run: noop}" + again: "the model loops",
		"{id: a, parallel: [b, j]}\n- {id: b, run: noop}\n- {id: j, join: a}" + again: "the model loops",
		"{id: a, workflow: wide, each: list, as: x}":                                  "its lists are too long",
	} {
		models := map[string]*engine.Model{}
		for name, step := range map[string]string{"wide": "workflow: wider, each: list, as: x", "wider": "workflow: leaf, each: list, as: x", "leaf": "run: noop"} {
			models[name] = parse(t, "steps: [{id: a, "+step+"}]")
			models[name].Name = name
		}
		w := newWorld(t, engine.Options{Model: func(name string) (*engine.Model, bool) { return models[name], true }})
		w.RegisterStep(setter("noop", "", ""))
		in := w.start(engine.Start{Model: parse(t, "steps:\n- "+steps), Metadata: list})
		if in.State != engine.Failed || !strings.Contains(in.Cause, want) {
			t.Errorf("%s: %s, %q", steps, in.State, in.Cause)
		}
	}
}

func TestAChildSharesItsRootsSubjectAndTopic(t *testing.T) {
	child := parse(t, "steps: [{id: a, run: work}, {id: b, assign: ann}]")
	child.Name = "child"
	w := newWorld(t, engine.Options{Model: func(string) (*engine.Model, bool) { return child, true }})
	w.RegisterStep(engine.Step{Name: "work", Work: func(context.Context, engine.Call) (engine.Record, error) { return nil, nil }})
	parent := parse(t, "steps: [{id: a, workflow: child}]")
	one, other := w.start(engine.Start{Model: parent, Key: "one"}), w.start(engine.Start{Model: parent, Key: "other"})
	must(t, w.q.Drain(t.Context(), "one"))
	w.view(func(tx *store.Tx) {
		open := w.OpenItems(tx, one.ID)
		if len(open) != 1 || len(w.OpenItems(tx, other.ID)) != 0 {
			t.Errorf("draining one topic opened %+v", slices.Collect(w.Items(tx)))
			return
		}
		in, _ := w.Instance(tx, open[0].Instance)
		if m, _ := w.ModelOf(tx, in.ID); m != child || in.Subject != "one" || in.Key != "" || in.Root != one.ID || in.Parent != one.ID || one.Root != one.ID {
			t.Errorf("the child is %+v", in)
		}
	})
}
