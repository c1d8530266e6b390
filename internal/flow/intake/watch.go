package intake

import (
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/docview"
	"github.com/signoff/signoff/watcher"
)

// Health is how the watching of a site goes.
type Health struct {
	Watching bool // the watches are in place, and the first scan is done
	Problems []string
	Pull     string // the one of them, if any, that stopped the last pull
	// Changed is closed when there is reason to ask again.
	Changed <-chan struct{}
}

type health struct {
	sync.Mutex
	watching       bool
	watcher, taken error // the watcher's own problem, and that of the last look
	pulled         error // that of the last pull
	changed        chan struct{}
}

// Health says how the watching goes.
func (in *Intake) Health() Health {
	h := &in.health
	h.Lock()
	defer h.Unlock()
	if h.changed == nil {
		h.changed = make(chan struct{})
	}
	out := Health{Watching: h.watching, Changed: h.changed}
	for _, err := range []error{h.watcher, h.taken, h.pulled} {
		if err != nil {
			out.Problems = append(out.Problems, err.Error())
		}
	}
	if h.pulled != nil {
		out.Pull = h.pulled.Error()
	}
	return out
}

// SignalHealth has those who wait on [Health.Changed] ask again.
func (in *Intake) SignalHealth() { in.health.edit(func() {}) }

func (h *health) edit(change func()) {
	h.Lock()
	defer h.Unlock()
	change()
	if h.changed != nil {
		close(h.changed)
		h.changed = nil
	}
}

// lookAgain is how soon a look that failed, or was held, is
// repeated: the end of neither cause need touch a watched file.
const lookAgain = 2 * time.Second

// AwaitAdoption waits until the site needs no adoption, which is its problem
// until then. It reports false if ctx ends first.
func (in *Intake) AwaitAdoption(ctx context.Context) bool {
	for {
		committed := in.DB.Changed()
		if !errors.Is(in.Ready(), errNotAdopted) { // the watcher reports any other fault
			in.health.edit(func() { in.health.taken = nil })
			return true
		}
		in.health.edit(func() { in.health.taken = errNotAdopted })
		select {
		case <-committed:
		case <-time.After(lookAgain): // the pages may go, or the layout change
		case <-ctx.Done():
			return false
		}
	}
}

// Watch takes in the site's changes as they happen, until ctx ends.
func (in *Intake) Watch(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	defer in.health.edit(func() { in.health.watching = false })
	again := make(chan struct{}, 1)
	running.Go(func() {
		for {
			select {
			case <-again:
				if waitToLookAgain(ctx) {
					in.takeChanges(ctx, watcher.Changes{Scan: true}, again)
				}
			case <-ctx.Done():
				return
			}
		}
	})
	for ctx.Err() == nil {
		config := in.Setup.Current()
		watching, rewatch := context.WithCancel(ctx)
		in.included.follow(rewatch)
		included := in.included.list()
		err := watcher.Watch(watching, withAssetDirs(watched(in.Root, config.Settings, included), config), watcher.Options{}, func(c watcher.Changes) {
			in.takeChanges(ctx, c, again)
			in.health.edit(func() { in.health.watching, in.health.watcher = true, c.Problem })
			now := in.Setup.Current()
			if now.Settings != config.Settings || now != config && !slices.Equal(now.AssetDirs(), config.AssetDirs()) || len(in.included.list()) != len(included) {
				rewatch()
			}
		})
		rewatch()
		if err != nil {
			in.health.edit(func() { in.health.watching, in.health.watcher = false, err })
			waitToLookAgain(ctx)
		}
	}
}

func waitToLookAgain(ctx context.Context) (goOn bool) {
	select {
	case <-time.After(lookAgain):
		return true
	case <-ctx.Done():
		return false
	}
}

func (in *Intake) takeChanges(ctx context.Context, c watcher.Changes, again chan<- struct{}) {
	if !c.Scan && len(c.Paths) == 0 {
		return
	}
	report, err := in.Take(ctx, Request{Scan: c.Scan, Paths: c.Paths, Limited: true})
	if c.Scan || slices.ContainsFunc(c.Paths, in.Setup.Settings().Reserved) {
		in.Translator.Collect()
		if err == nil {
			_, err = in.Publisher.Refill()
		}
	}
	if errors.Is(err, context.Canceled) {
		return
	}
	if err != nil || c.Scan {
		in.health.edit(func() { in.health.taken = err })
	}
	if err != nil || report.Held != "" && (in.Setup.Settings().Project.Fault != nil || in.whyCheckoutIsHeld(ctx) != "") {
		select {
		case again <- struct{}{}:
		default: // a look is already on its way
		}
	}
}

// watched is the tree of pages and assets, with the files that they include, the site's setup and XLIFF inboxes.
func watched(root string, s *site.Settings, included []string) watcher.Tree {
	t := tree(root, s)
	included = slices.Concat(included, s.RuleFiles(), slices.Sorted(maps.Keys(s.Project.Files)))
	t.Files = slices.Concat(t.Files, included)
	t.Dirs = slices.Concat(t.Dirs, setup.Dirs(s), s.ApproverNodes.Dirs)
	skip, hidden := t.Skip, t.Hidden
	t.Hidden = func(name string, dir bool) bool {
		return hidden(name, dir) || s.HasNodes() && path.Base(name) == docview.FileName
	}
	t.Skip = func(name string, dir bool) bool { // an agent's folder is not entered, but its deletion is seen
		isIncluded := func(file string) bool { return file == name || within(file, name) }
		return skip(name, dir) && !slices.ContainsFunc(included, isIncluded) && (dir || !slices.ContainsFunc(s.Agents, func(a site.Agent) bool { return path.Join("/", a.Path) == name }))
	}
	for _, translator := range s.Translators {
		if filepath.IsLocal(translator.Inbox) { // any other is read at each scan
			t.Dirs = append(t.Dirs, path.Join("/", translator.Inbox))
		}
	}
	return t
}

// includedFiles are the files outside the content that pages have included, or workflows have run on, since the process began.
type includedFiles struct {
	sync.Mutex
	paths   []string
	rewatch func() // nil until the site is watched
}

// follow has rewatch called by [includedFiles.watchNow].
func (f *includedFiles) follow(rewatch func()) {
	f.Lock()
	defer f.Unlock()
	f.rewatch = rewatch
}

// watchNow is for files that were added by a request, which the watcher does not hear of.
func (f *includedFiles) watchNow() {
	f.Lock()
	defer f.Unlock()
	if f.rewatch != nil {
		f.rewatch()
	}
}

// note has a file watched from now on, if it is text that lies outside the content. Any others are found by the scans.
func (f *includedFiles) note(s *site.Settings, name string) {
	isAsset := func(dir string) bool { return within(name, path.Join("/", dir)) }
	if site.IsDisplayed(name) && !page.Supported(name) || s.IsContent(name) || slices.ContainsFunc(s.Assets, isAsset) {
		return
	}
	f.add(name)
}

func (f *includedFiles) add(name string) {
	const most = 500
	f.Lock()
	defer f.Unlock()
	if len(f.paths) < most && !slices.Contains(f.paths, name) {
		f.paths = append(f.paths, name)
	}
}

func (f *includedFiles) list() []string {
	f.Lock()
	defer f.Unlock()
	return slices.Clip(f.paths)
}
