package engine_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/script"
)

// A site is a running world with people, scripts and some steps, on synctest's
// clock. Its page's properties are the instance's metadata.
type site struct {
	*world
	models map[string]*engine.Model
	extra  []engine.Step

	mu     sync.Mutex
	events []engine.Event
	faults int  // how many of the next calls of flaky or brittle fail
	ready  bool // ends the external step
}

var (
	groups = map[string][]string{"admins": {"ops"}, "legal": {"lee", "lou"}, "brand": {"bea", "lou"}, "vacant": {}}
	people = strings.Fields("ann ben cat dan ivy lead ops lee lou bea fr1")
)

func members(names []string) (all []string) {
	for _, name := range names {
		if group, ok := groups[name]; ok {
			all = append(all, group...)
		} else {
			all = append(all, name)
		}
	}
	return all
}

func newSite(t *testing.T, models map[string]*engine.Model, extra ...engine.Step) *site {
	s := &site{models: models, extra: extra}
	s.open(t, filepath.Join(t.TempDir(), "state.db"))
	return s
}

func (s *site) restart() {
	s.close()
	s.open(s.t, s.path)
}

func (s *site) open(t testing.TB, path string) {
	pages := script.Pages(func(_ *store.Tx, in engine.Instance) (string, map[string]string, error) {
		return in.Subject, in.Metadata, nil
	})
	w := openWorld(t, path, engine.Options{
		Rule:     pages.Rule,
		Escalate: func() []string { return []string{"lead"} },
		Admins:   func() []string { return []string{"ops"} },
		Members:  members,
		Zone:     func(*store.Tx, engine.Instance) *time.Location { return time.FixedZone("", 2*60*60) },
		Known:    func(name string) bool { return groups[name] != nil || slices.Contains(people, name) },
		Model:    func(name string) (*engine.Model, bool) { return s.models[name], s.models[name] != nil },
	})
	s.world = w
	w.Listen(func(tx *store.Tx, ev engine.Event) error {
		tx.OnCommit(func() { s.locked(func() { s.events = append(s.events, ev) }) })
		return nil
	})
	pages.Register(w.Engine)
	w.SetLimits(engine.Limits{Workers: 2, Retry: queue.Retry{Times: 3, Delay: 2 * time.Second}, StepTimeout: time.Hour})
	for _, step := range append(s.steps(), s.extra...) {
		w.RegisterStep(step)
	}
	w.RegisterChooser(engine.Chooser{Name: "initiator", Choose: func(_ *store.Tx, call engine.Call) ([]string, error) {
		return []string{call.Instance.Initiator}, nil
	}})
	w.RegisterChooser(engine.Chooser{Name: "region-approver", Choose: func(*store.Tx, engine.Call) ([]string, error) {
		return []string{"fr1"}, nil
	}})
	go func() { _ = w.q.Run(context.Background()) }() // ends when the queue closes
	synctest.Wait()
}

func (s *site) steps() []engine.Step {
	type result = engine.Result
	record := func(fn func(engine.Call) (result, error)) func(*store.Tx, engine.Call) (result, error) {
		return func(_ *store.Tx, call engine.Call) (result, error) { return fn(call) }
	}
	work := func(fn func(engine.Call) (result, error)) engine.Work {
		return func(_ context.Context, call engine.Call) (engine.Record, error) {
			r, err := fn(call)
			return func(*store.Tx) (result, error) { return r, nil }, err
		}
	}
	nothing := func(engine.Call) (result, error) { return result{}, nil }
	flaky := func(engine.Call) (r result, err error) {
		s.locked(func() {
			if s.faults > 0 {
				s.faults, err = s.faults-1, errors.New("no answer")
			}
		})
		return r, err
	}
	external := work(func(engine.Call) (r result, _ error) {
		s.locked(func() { r.Wait = !s.ready })
		return r, nil
	})
	return []engine.Step{
		{Name: "noop", Labels: strings.Fields("publish unpublish translate notify notify-rejection command"), Record: record(nothing)},
		{Name: "flaky", Work: work(flaky)},
		{Name: "brittle", Record: record(flaky)},
		{Name: "external", Work: external, Poll: external},
		{Name: "hopeless", Work: work(func(engine.Call) (result, error) { return result{}, queue.Permanent(errors.New("no such key")) })},
		{Name: "quit", Record: record(func(engine.Call) (result, error) { return result{Abort: "embargoed"}, nil })},
		{Name: "manual", Record: record(func(call engine.Call) (result, error) {
			if call.DoneBy == "" {
				return result{HandTo: []string{"dan"}}, nil
			}
			return result{Set: engine.Metadata{"by": call.DoneBy}}, nil
		})},
		{Name: "slow", Work: func(ctx context.Context, call engine.Call) (engine.Record, error) {
			takes, _ := time.ParseDuration(call.Node.Args["takes"])
			select {
			case <-time.After(takes):
				return nil, nil
			case <-ctx.Done():
				return nil, fmt.Errorf("slow: %w", ctx.Err())
			}
		}},
	}
}

func (s *site) locked(fn func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fn()
}

// do runs a command, waits for all that follows at once, and checks the store.
func (s *site) do(command func(*store.Tx) error) error {
	s.t.Helper()
	err := s.db.Update(command)
	s.pass(0)
	return err
}

func (s *site) pass(d time.Duration) {
	s.t.Helper()
	time.Sleep(d)
	synctest.Wait()
	must(s.t, s.db.View(s.Audit))
}
