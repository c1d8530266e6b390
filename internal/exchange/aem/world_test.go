package aem

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/script"
)

const salePage = "/content/mysite/de/campaigns/sale.md"

// A world is a real engine with a site's steps and choosers, which only note that they ran.
type world struct {
	*engine.Engine
	t      *testing.T
	db     *store.DB
	q      *queue.Queue
	models map[string]*engine.Model // for child steps
	page   map[string]string        // its properties
	ran    []string                 // each step's name and, for noop, its title
}

func newWorld(t *testing.T) *world {
	t.Helper()
	db, err := store.Open(filepath.Join(t.TempDir(), "state.db"), queue.Schema(), engine.Schema())
	must(t, err)
	w := &world{t: t, db: db, q: queue.New(db), models: map[string]*engine.Model{}, page: map[string]string{"title": "Sale", "region": "de"}}
	t.Cleanup(func() {
		w.q.Close()
		must(t, errors.Join(db.Check(), db.Close()))
	})
	pages := script.Pages(func(*store.Tx, engine.Instance) (string, map[string]string, error) {
		return salePage, w.page, nil
	})
	w.Engine = engine.New(db, w.q, engine.Options{
		Rule: pages.Rule, Escalate: func() []string { return []string{admins} },
		Model: func(name string) (*engine.Model, bool) { return w.models[name], w.models[name] != nil },
	})
	pages.Register(w.Engine)
	for _, name := range []string{"translate", publish, unpublish, "notify-rejection", noop, command} {
		w.RegisterStep(engine.Step{Name: name, Record: func(_ *store.Tx, call engine.Call) (engine.Result, error) {
			if name == noop {
				w.ran = append(w.ran, call.Node.Name())
			} else {
				w.ran = append(w.ran, name)
			}
			return engine.Result{}, nil
		}})
	}
	for name, who := range map[string]string{regionApprover: "approvers-de", initiator: "maya"} {
		w.RegisterChooser(engine.Chooser{Name: name, Choose: func(*store.Tx, engine.Call) ([]string, error) { return []string{who}, nil }})
	}
	return w
}

func (w *world) update(change func(*store.Tx) error) error {
	if err := w.db.Update(change); err != nil {
		return err
	}
	return w.q.Drain(w.t.Context())
}

func (w *world) tryStart(m *engine.Model, metadata engine.Metadata) (in engine.Instance, err error) {
	w.ran = nil
	err = w.update(func(tx *store.Tx) (err error) {
		in, err = w.Start(tx, engine.Start{Model: m, Initiator: "maya", Metadata: metadata})
		return err
	})
	return w.now(in), err
}

func (w *world) start(m *engine.Model, metadata engine.Metadata) engine.Instance {
	w.t.Helper()
	in, err := w.tryStart(m, metadata)
	must(w.t, err)
	return in
}

// now returns an instance as it is stored, or as it was if it was transient.
func (w *world) now(in engine.Instance) engine.Instance {
	must(w.t, w.db.View(func(tx *store.Tx) error {
		if stored, ok := w.Instance(tx, in.ID); ok {
			in = stored
		} else {
			in.State = engine.Completed
		}
		return nil
	}))
	return in
}

func (w *world) items() (open []engine.Item) {
	must(w.t, w.db.View(func(tx *store.Tx) error {
		open = slices.Collect(w.Items(tx))
		return nil
	}))
	return open
}

// item returns the oldest open item.
func (w *world) item() engine.Item {
	w.t.Helper()
	open := w.items()
	if len(open) == 0 {
		w.t.Fatalf("no item is open after %q", w.ran)
	}
	return open[0]
}

// decide ends the oldest item by each route in turn, and sets the verdict as the inbox does.
func (w *world) decide(routes ...string) {
	w.t.Helper()
	for _, route := range routes {
		item, set := w.item(), engine.Metadata{approvalKey: "approved"}
		if slices.Contains(item.Rejects, route) {
			set = engine.Metadata{approvalKey: "rejected", "rejectionReason": "no"}
		}
		must(w.t, w.update(func(tx *store.Tx) error {
			return w.Complete(tx, item.ID, engine.Decision{Actor: "ann", Route: route, Set: set})
		}))
	}
}

func (w *world) ended(in engine.Instance, ran string) {
	w.t.Helper()
	in = w.now(in)
	if in.State != engine.Completed || strings.Join(w.ran, ", ") != ran {
		w.t.Errorf("it is %s at %q (%s) after %q; want it completed after %q", in.State, in.Step, in.Cause, w.ran, ran)
	}
}

func scripts(files map[string]string) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if src, ok := files[path]; ok {
			return []byte(src), nil
		}
		return nil, fs.ErrNotExist
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want an error with %s", err, text)
		}
	}
}
