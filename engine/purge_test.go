package engine_test

import (
	"slices"
	"testing"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
)

func TestInstancesAreListedByState(t *testing.T) {
	w := newWorld(t, engine.Options{})
	m := parse(t, "steps: [{id: review, assign: ann}]")
	for range 4 {
		w.start(engine.Start{Model: m})
	}
	w.update(func(tx *store.Tx) error { return w.Abort(tx, 2, "ann", "no") })
	w.update(func(tx *store.Tx) error { return w.Abort(tx, 3, "ann", "no") })
	w.update(func(tx *store.Tx) error { return w.Purge(tx, 3) })
	for state, want := range map[engine.State][]engine.InstanceID{engine.Suspended: {4, 1}, engine.Aborted: {2}, engine.Failed: nil} {
		var got []engine.InstanceID
		w.view(func(tx *store.Tx) {
			for in := range w.InState(tx, state) {
				got = append(got, in.ID)
			}
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", state, got, want)
		}
	}
}

func TestOnlyUnusedModelVersionsArePurged(t *testing.T) {
	w := newWorld(t, engine.Options{})
	old, kept := parse(t, "steps: [{id: review, assign: ann}]"), parse(t, "steps: [{id: review, assign: ben}]")
	first, second := w.start(engine.Start{Model: old}), w.start(engine.Start{Model: kept})
	purge := func(want int) {
		t.Helper()
		var got int
		w.update(func(tx *store.Tx) error { got = w.PurgeModels(tx); return nil })
		if got != want {
			t.Errorf("purged %d versions, want %d", got, want)
		}
	}
	w.update(func(tx *store.Tx) error { return w.Abort(tx, first.ID, "ann", "no") })
	purge(0)
	w.update(func(tx *store.Tx) error { return w.Purge(tx, first.ID) })
	purge(1)
	again := w.start(engine.Start{Model: old})
	w.close()
	w = openWorld(t, w.path, engine.Options{})
	w.view(func(tx *store.Tx) {
		for _, in := range []engine.Instance{second, again} {
			_, err := w.ModelOf(tx, in.ID)
			must(t, err)
		}
	})
}
