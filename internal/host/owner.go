package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/script"
	"github.com/signoff/signoff/internal/flow/campaign"
	"github.com/signoff/signoff/internal/flow/gate"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/jobs"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/recorder"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/schedule"
	"github.com/signoff/signoff/internal/flow/steps"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/host/local"
	"github.com/signoff/signoff/internal/host/remote"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/throttle"
)

// An owner has a site's store open, and serves its desk to the other processes.
type owner struct {
	*local.Site
	claim   claim
	server  *remote.Server
	stop    context.CancelFunc
	running sync.WaitGroup
}

func storePath(root string) string  { return filepath.Join(root, site.StateDir, "state.db") }
func socketPath(root string) string { return filepath.Join(root, site.StateDir, "socket") }

// own returns [store.ErrLocked] if another process is the owner.
func own(root string, opts Options) (*owner, error) {
	db, held, err := openStore(root)
	if err != nil {
		return nil, err
	}
	o := &owner{Site: assemble(root, db), claim: held}
	_, err = o.Setup.Reload()
	if err == nil {
		err = o.Recorder.Open()
	}
	if err == nil && opts.Run {
		err = o.Intake.Ready()
	}
	if err == nil {
		o.server, err = remote.Serve(socketPath(root), opts.Version, func(c desk.Caller) desk.Desk { return o.Desk(c) })
	}
	if err != nil {
		defer held.release()
		o.Queue.Close()
		return nil, errors.Join(err, db.Close())
	}
	var ctx context.Context
	ctx, o.stop = context.WithCancel(context.Background())
	o.running.Go(func() { o.keep(ctx) })
	o.running.Go(func() { o.SaveShownRegularly(ctx) })
	if opts.Run {
		o.running.Go(func() { o.Intake.Watch(ctx) })
		o.running.Go(func() { o.work(ctx) })
	}
	return o, nil
}

// openStore makes a store if there is none, but only in a site.
func openStore(root string) (*store.DB, claim, error) {
	if _, err := os.Stat(storePath(root)); err != nil {
		if _, err := setup.Read(root, Catalogue()); err != nil {
			return nil, claim{}, err
		}
	}
	folder, err := os.Open(root)
	if err != nil {
		return nil, claim{}, err
	}
	held := claim{folder}
	if first := held.take(); missing(storePath(root)) {
		err = store.ErrLocked
		if first {
			err = makeStateDir(root)
		}
	} else if first && missing(filepath.Join(root, site.StateDir, ".gitignore")) { // as after a backup is restored
		_ = makeStateDir(root) // the store serves without it
	}
	var db *store.DB
	if err == nil {
		db, err = store.Open(storePath(root), queue.Schema(), engine.Schema(), ledger.Schema())
	}
	if err != nil {
		held.release()
	}
	return db, held, err
}

func makeStateDir(root string) error {
	dir := filepath.Join(root, site.StateDir)
	if err := os.MkdirAll(dir, 0o770); err != nil {
		return disk.Explain(err)
	}
	folder, err := disk.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Apply([]disk.Change{{Path: "/.gitignore", Data: []byte("*\n")}})[0]; err != nil {
		return fmt.Errorf("write in %s: %w", dir, err)
	}
	return nil
}

func (o *owner) close() error {
	defer o.claim.release()
	o.server.Close()
	o.stop()
	o.Queue.Close()
	o.running.Wait()
	err := o.restore()
	o.Recorder.NoteProgress()
	return errors.Join(err, o.DB.Close())
}

// assemble wires a site's parts together. It reads nothing.
func assemble(root string, db *store.DB) *local.Site {
	p := intake.Parts{Root: root, DB: db, Queue: queue.New(db), Cards: &inbox.Cards{}}
	s, builtIn, g := &local.Site{}, &steps.Steps{}, &gate.Gate{}
	settings := func() *site.Settings { return p.Setup.Settings() }
	p.Engine = engine.New(db, p.Queue, engine.Options{
		Roles: setup.Roles(),
		OnEvent: func(tx *store.Tx, ev engine.Event) error {
			return errors.Join(p.Cards.RecordEvent(tx, ev), g.Hear(tx, ev))
		},
		Rule:     script.Pages(builtIn.Page).Rule,
		Escalate: func() []string { return settings().Fallback() },
		Known:    func(name string) bool { return settings().Knows(name) || settings().IsGroup(name) },
		Members:  func(names []string) []string { return settings().Members(names) },
		Admins:   func() []string { return []string{site.Admins} },
		Zone: func(tx *store.Tx, in engine.Instance) *time.Location {
			page, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
			return settings().Zone(page.Region)
		},
		Model: func(name string) (*engine.Model, bool) {
			m, ok := p.Setup.Current().Models[name]
			return m, ok
		},
	})
	p.Setup = setup.NewLoader(root, db, p.Engine, func(next *site.Settings) {
		r := next.Runner
		p.Engine.SetLimits(engine.Limits{Workers: r.Workers, Retry: queue.Retry{Times: r.Retries, Delay: r.RetryDelay}, StepTimeout: r.StepTimeout})
		p.Queue.SetThrottle(s.Throttle.Wait) // which also ends a wait under the old limits
		_ = s.Scheduler.Follow(next)         // a store that refuses this refuses all, and says so; the next start follows again
	})
	p.Copies, p.Notifier = rollout.New(p.Queue, p.Setup), notify.New(db, p.Queue, p.Setup, func(tx *store.Tx, c ledger.Card) (desk.Review, error) { return s.Lay(tx, c) })
	p.Publisher = publish.New(root, db, p.Queue, p.Setup, p.Copies, p.Notifier)
	p.Translator = translate.New(translate.Parts{
		Root: root, DB: db, Queue: p.Queue, Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Notifier: p.Notifier,
	})
	*p.Cards = inbox.Cards{Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Notifier: p.Notifier, Publisher: p.Publisher}
	*builtIn = steps.Steps{
		Root: root, DB: db, Setup: p.Setup, Copies: p.Copies, Translator: p.Translator, Publisher: p.Publisher, Notifier: p.Notifier,
	}
	builtIn.Register(p.Engine)
	*g = gate.Gate{Queue: p.Queue, Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Translator: p.Translator, Publisher: p.Publisher, Notifier: p.Notifier}
	g.Register(p.Engine)
	g.DefineLane()
	p.Recorder = &recorder.Recorder{Root: root, DB: db, Queue: p.Queue, Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Publisher: p.Publisher, Notifier: p.Notifier}
	*s = local.Site{Parts: p, Gate: g, Intake: intake.New(p), Campaigner: campaign.New(p.Queue, p.Setup, p.Publisher, p.Notifier)}
	equip(s)
	return s
}

// equip gives a site its operators' tools.
func equip(s *local.Site) {
	s.Throttle = throttle.New(func() throttle.Limits {
		r := s.Setup.Settings().Runner
		return throttle.Limits{MaxCPU: float64(r.MaxCPU) / 100, MaxMemory: float64(r.MaxMemory) / 100, Cooldown: r.Cooldown}
	})
	s.Runner = jobs.New(s.Parts, s.Intake, s.Throttle.Cause)
	s.Scheduler = &schedule.Scheduler{DB: s.DB, Queue: s.Queue, Engine: s.Engine, Setup: s.Setup, Notifier: s.Notifier, Publisher: s.Publisher, Look: s.Intake.Look}
	s.Scheduler.Define()
}

// Catalogue knows the built-in steps and choosers, for checking models with no store.
func Catalogue() setup.Binder {
	q := queue.New(nil)
	defer q.Close()
	e := engine.New(nil, q, engine.Options{})
	new(steps.Steps).Register(e)
	new(gate.Gate).Register(e)
	return e
}
