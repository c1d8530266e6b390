package setup

import (
	"bytes"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/site"
)

// lastGood keeps the files in force, so that they outlast a restart.
const lastGood store.Bucket = "setup.files"

// A Loader keeps a running site's setup. It is safe for concurrent use.
type Loader struct {
	root    string
	db      *store.DB
	bound   Binder
	apply   func(*site.Settings)
	current atomic.Pointer[Setup]
	loading sync.Mutex
	source  string // the branch that the files in force were read from; guarded by loading
}

// NewLoader returns a loader that has nothing until its first Reload. apply
// hears of each version of the settings as it comes into force.
func NewLoader(root string, db *store.DB, bound Binder, apply func(*site.Settings)) *Loader {
	return &Loader{root: root, db: db, bound: bound, apply: apply}
}

// Current returns the setup in force.
func (l *Loader) Current() *Setup { return l.current.Load() }

// Settings returns the settings in force. They are the same value for as long as the file is.
func (l *Loader) Settings() *site.Settings { return l.Current().Settings }

// Root returns the site's folder.
func (l *Loader) Root() string { return l.root }

// Forever is the retry policy of work that is never given up.
func (l *Loader) Forever() queue.Retry {
	return queue.Retry{Times: queue.Forever, Delay: l.Settings().Runner.RetryDelay}
}

// Reload reads the files again, unless git is on another branch than the
// settings in force name. It must not be called inside a transaction.
func (l *Loader) Reload() (*Setup, error) {
	l.loading.Lock()
	defer l.loading.Unlock()
	prior := l.Current()
	good, err := l.goodFiles(prior)
	if err != nil {
		return nil, err
	}
	next, source, err := l.readOwnBranch(prior, good)
	if err != nil {
		return nil, err
	}
	if !maps.EqualFunc(good, next.good, bytes.Equal) || source != l.source {
		err := l.db.Update(func(tx *store.Tx) error {
			sourceBranch.Put(tx, sourceBranchKey, source)
			for name := range good {
				lastGood.Delete(tx, store.Key(name))
			}
			for name, src := range next.good {
				lastGood.Put(tx, store.Key(name), src)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	l.source = source
	l.current.Store(next)
	if prior == nil || next.Settings != prior.Settings {
		l.apply(next.Settings)
	}
	return next, nil
}

func (l *Loader) goodFiles(prior *Setup) (files, error) {
	if prior != nil {
		return prior.good, nil
	}
	good := files{}
	return good, l.db.View(func(tx *store.Tx) error {
		l.source, _ = sourceBranch.Get(tx, sourceBranchKey)
		for name, src := range lastGood.Scan(tx, nil) {
			good[string(name)] = bytes.Clone(src)
		}
		return nil
	})
}
