package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/signoff/signoff/engine/store"
)

// models holds each version of a model that an instance has started with, by its hash.
const models store.Table[*Model] = "engine.models"

// storeModel checks a model, stores it if it is new, and returns its version.
func (e *Engine) storeModel(tx *store.Tx, m *Model) (string, error) {
	e.mu.RLock()
	version, known := e.versions[m]
	e.mu.RUnlock()
	if !known {
		if err := m.Validate(); err != nil {
			return "", err
		}
		if err := e.Bound(m); err != nil {
			return "", err
		}
		_ = m.FixMeanings(e.opts.Roles) // to refuse an unclear route is up to whoever read the model
		data, err := json.Marshal(m)
		if err != nil {
			return "", err
		}
		sum := sha256.Sum256(data)
		version = hex.EncodeToString(sum[:12])
		e.mu.Lock()
		delete(e.versions, e.models[version])
		e.versions[m], e.models[version] = version, m
		e.mu.Unlock()
	}
	// Its children can change while it does not.
	nested, err := m.descendants(e.childModel, nil)
	if err != nil {
		return "", err
	}
	for _, child := range nested {
		if err := e.Bound(child); err != nil {
			return "", err
		}
	}
	if store.Bucket(models).Get(tx, store.Name(version)) == nil {
		models.Put(tx, store.Name(version), m)
	}
	return version, nil
}

// ModelOf returns the version of its model that an instance started with. It must not be changed.
func (e *Engine) ModelOf(tx *store.Tx, id InstanceID) (*Model, error) {
	r, err := e.loadRun(tx, id)
	if err != nil {
		return nil, err
	}
	return r.m, nil
}

func (e *Engine) model(tx *store.Tx, version string) (*Model, error) {
	e.mu.RLock()
	m := e.models[version]
	e.mu.RUnlock()
	if m != nil {
		return m, nil
	}
	m, ok := models.Get(tx, store.Name(version))
	if !ok {
		return nil, fmt.Errorf("the store has lost model version %s; abort the instance, or put a backup in the store's place", version)
	}
	m.fixStoredMeanings(e.opts.Roles)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.models[version] == nil {
		e.models[version] = m
	}
	return m, nil
}
