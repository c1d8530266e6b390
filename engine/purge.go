package engine

import (
	"fmt"

	"github.com/signoff/signoff/engine/store"
)

// Purge deletes an ended root instance and its children.
func (e *Engine) Purge(tx *store.Tx, id InstanceID) error {
	switch in, ok := e.Instance(tx, id); {
	case !ok:
		return fmt.Errorf("instance %d: %w", id, ErrNoInstance)
	case in.Parent != 0:
		return fmt.Errorf("instance %d is a part of instance %d; purge that", id, in.Root)
	case !in.State.Ended():
		return fmt.Errorf("instance %d is %s; abort it first", id, in.State)
	}
	deleteWithChildren(tx, id)
	return nil
}

func deleteWithChildren(tx *store.Tx, root InstanceID) {
	for key := range children.Scan(tx, store.ID(root)) {
		deleteInstance(tx, InstanceID(key.LastID()))
		children.Delete(tx, store.ID(root).ID(key.LastID()))
	}
	deleteInstance(tx, root)
}

func deleteInstance(tx *store.Tx, id InstanceID) {
	if s, ok := instances.Get(tx, store.ID(id)); ok {
		byState.Delete(tx, stateKey(s.State, id))
		instances.Delete(tx, store.ID(id))
	}
}

// PurgeModels deletes the stored versions of models that no instance uses, and
// returns how many. It reads every instance, so call it once after purging them.
func (e *Engine) PurgeModels(tx *store.Tx) (purged int) {
	type versioned struct {
		Version string `json:"version"`
	}
	used := map[string]bool{}
	for in := range store.Table[versioned](instances).Scan(tx, nil) {
		used[in.Version] = true
	}
	for key := range store.Bucket(models).Scan(tx, nil) {
		if version, _ := key.CutName(); !used[version] {
			models.Delete(tx, store.Name(version))
			purged++
		}
	}
	return purged
}
