package engine_test

import (
	"errors"
	"path/filepath"
	"sync"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

// A world is an engine on a real store, which is checked when it closes.
type world struct {
	*engine.Engine
	t     testing.TB
	path  string
	db    *store.DB
	q     *queue.Queue
	close func()
}

func newWorld(t testing.TB, opts engine.Options) *world {
	return openWorld(t, filepath.Join(t.TempDir(), "state.db"), opts)
}

func openWorld(t testing.TB, path string, opts engine.Options) *world {
	t.Helper()
	db, err := store.Open(path, queue.Schema(), engine.Schema())
	must(t, err)
	w := &world{t: t, path: path, db: db, q: queue.New(db)}
	w.Engine = engine.New(db, w.q, opts)
	w.close = sync.OnceFunc(func() {
		w.q.Close()
		if err := errors.Join(db.View(w.Audit), db.Check(), db.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(w.close)
	return w
}

func (w *world) view(fn func(*store.Tx)) {
	w.t.Helper()
	must(w.t, w.db.View(func(tx *store.Tx) error { fn(tx); return nil }))
}

func (w *world) update(fn func(*store.Tx) error) {
	w.t.Helper()
	must(w.t, w.db.Update(fn))
}

func (w *world) drain() {
	w.t.Helper()
	must(w.t, w.q.Drain(w.t.Context()))
}

func setter(name, key, value string) engine.Step {
	return engine.Step{Name: name, Record: func(*store.Tx, engine.Call) (engine.Result, error) {
		return engine.Result{Set: engine.Metadata{key: value}}, nil
	}}
}

func parse(t testing.TB, src string) *engine.Model {
	t.Helper()
	m, err := engine.ParseModel("models/test.yaml", []byte(src))
	must(t, err)
	return m
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
