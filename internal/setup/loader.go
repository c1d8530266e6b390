package setup

import (
	"bytes"
	"context"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/git"
)

// lastGood keeps the files in force, so that they outlast a restart.
const lastGood store.Bucket = "setup.files"

// A Loader keeps a running site's setup. It is safe for concurrent use.
type Loader struct {
	root      string
	db        *store.DB
	binder    Binder
	followers []func(*site.Settings)
	current   atomic.Pointer[Setup]
	loading   sync.Mutex
	source    string // the branch that the files in force were read from; guarded by loading
}

// NewLoader returns a loader that has nothing until its first Reload.
func NewLoader(root string, db *store.DB, binder Binder) *Loader {
	return &Loader{root: root, db: db, binder: binder}
}

// Follow has each version of the settings passed to follow as it comes into force. Call it before the first Reload.
func (l *Loader) Follow(follow func(*site.Settings)) { l.followers = append(l.followers, follow) }

// Current returns the setup in force.
func (l *Loader) Current() *Setup { return l.current.Load() }

// Settings returns the settings in force. They are the same value for as long as the file and the generator's config are.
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
		for _, follow := range l.followers {
			follow(next.Settings)
		}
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

// sourceBranch keeps the branch that the files in force were read from.
const sourceBranch store.Table[string] = "setup.branch"

var sourceBranchKey = store.Name("branch")

// A branchRule says which checkouts may change the setup.
type branchRule struct {
	named string // by the settings in force; "" for any
	// source is where those settings were read. It may change them too, so that a wrong name can be corrected.
	source string
}

func (b branchRule) allows(state git.State) bool {
	return b.named == "" || state.Busy == "" && (state.Branch == b.named || state.Branch == b.source)
}

// wasRenamed reports whether the checkout's branch has taken the place of the
// named one: that is gone, and the settings on disk name this one.
func (b branchRule) wasRenamed(repo *git.Repo, root string, state git.State) bool {
	if state.Busy != "" {
		return false
	}
	onDisk, err := site.Load(root)
	return err == nil && onDisk.Branch == state.Branch && repo.Lacks(context.Background(), b.named)
}

// readOwnBranch reads the files unless git has those of another branch there. It also returns their branch.
func (l *Loader) readOwnBranch(prior *Setup, good files) (next *Setup, source string, err error) {
	repo := git.Open(l.root)
	if repo == nil {
		next, err = read(l.root, l.binder, prior, good)
		return next, "", err
	}
	rule := branchRule{source: l.source}
	if prior != nil {
		rule.named = prior.Settings.Branch
	} else if kept, err := site.Parse(good[site.File]); err == nil {
		rule.named = kept.Branch
	}
	before, stateErr := repo.State()
	next, err = read(l.root, l.binder, prior, good)
	after := before
	// A checkout writes its files before it moves HEAD, so git is asked again.
	if stateErr == nil && rule.named != "" && (next == nil || next != prior) {
		after, stateErr = repo.SettledState(context.Background())
	}
	sameBranch := stateErr == nil && after.Branch == before.Branch
	if rule.named == "" || sameBranch && (rule.allows(after) || rule.wasRenamed(repo, l.root, after)) {
		return next, after.Branch, err
	}
	if prior != nil {
		return prior, l.source, nil
	}
	next, err = restore(l.root, l.binder, good)
	return next, l.source, err
}

// restore returns the setup that files make, and reads nothing.
func restore(root string, binder Binder, good files) (*Setup, error) {
	r := newReader(root, binder, good)
	var err error
	if r.Settings, err = site.ParseKept(root, good[site.File], good.ofGenerator()); err != nil {
		return nil, err
	}
	r.found, r.good[site.File] = maps.Clone(good), good[site.File]
	r.takeFingerprint()
	if err := r.applyRules(); err != nil {
		return nil, err
	}
	r.parseAll()
	return r.Setup, nil
}
