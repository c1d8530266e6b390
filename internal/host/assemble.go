package host

import (
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/script"
	"github.com/signoff/signoff/internal/flow/branch"
	"github.com/signoff/signoff/internal/flow/campaign"
	"github.com/signoff/signoff/internal/flow/gate"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/jobs"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/opinion"
	"github.com/signoff/signoff/internal/flow/outage"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/recorder"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/schedule"
	"github.com/signoff/signoff/internal/flow/steps"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/flow/withdraw"
	"github.com/signoff/signoff/internal/flow/wording"
	"github.com/signoff/signoff/internal/host/local"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/throttle"
)

// assemble makes a site's parts, each from those before it. It reads nothing.
func assemble(root string, db *store.DB) *local.Site {
	p := intake.Parts{Root: root, DB: db, Queue: queue.New(db), Setup: setup.NewLoader(root, db, Catalogue())}
	p.Copies, p.Notifier = rollout.New(p.Queue, p.Setup), notify.New(db, p.Queue, p.Setup)
	p.Engine = newEngine(db, p.Queue, p.Setup, p.Copies)
	p.Publisher = publish.New(root, db, p.Queue, p.Setup, p.Copies, p.Notifier)
	p.Launcher = &launch.Launcher{Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Notifier: p.Notifier}
	outages := &outage.Services{DB: db, Setup: p.Setup, Notifier: p.Notifier}
	p.Translator = translate.New(translate.Parts{
		Root: root, DB: db, Queue: p.Queue, Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Notifier: p.Notifier,
		Publisher: p.Publisher, Launcher: p.Launcher, Outages: outages,
	})
	withdrawer := &withdraw.Withdrawer{Copies: p.Copies, Translator: p.Translator, Publisher: p.Publisher, Launcher: p.Launcher, Notifier: p.Notifier}
	p.Recorder = &recorder.Recorder{Root: root, DB: db, Queue: p.Queue, Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Publisher: p.Publisher, Notifier: p.Notifier, Withdrawer: withdrawer}

	p.Cards = &inbox.Cards{Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Notifier: p.Notifier, Publisher: p.Publisher}
	p.Cards.Opinions = &opinion.Service{DB: db, Queue: p.Queue, Setup: p.Setup, Copies: p.Copies, Outages: outages, Recheck: p.Cards.Recheck}
	p.Cards.Opinions.DefineLane()
	p.Translator.Foresee = p.Cards.Foresee
	p.Engine.Listen(p.Cards.RecordEvent)
	p.Engine.Listen(p.Translator.HandleRejection)
	p.Notifier.DefineMailLane(p.Cards)

	builtIn := &steps.Steps{Root: root, DB: db, Setup: p.Setup, Copies: p.Copies, Translator: p.Translator, Publisher: p.Publisher, Notifier: p.Notifier}
	builtIn.Register(p.Engine)
	g := &gate.Gate{Queue: p.Queue, Engine: p.Engine, Setup: p.Setup, Copies: p.Copies, Translator: p.Translator, Publisher: p.Publisher, Launcher: p.Launcher, Notifier: p.Notifier}
	g.Register(p.Engine)
	g.DefineLane()
	p.Engine.Listen(g.HandleEnd)

	s := &local.Site{Parts: p, Gate: g, Withdrawer: withdrawer, Intake: intake.New(p), Campaigner: campaign.New(p.Queue, p.Setup, p.Publisher, p.Notifier), Throttle: newThrottle(p.Queue, p.Setup)}
	p.Translator.AwaitIntake = s.Intake.AwaitPass
	p.Translator.IsWatched = func() bool { return s.Intake.Health().Watching }
	s.Branches = &branch.Keeper{Root: root, DB: db, Setup: p.Setup, Publisher: p.Publisher, Notifier: p.Notifier}
	p.Publisher.SetPusher(s.Branches)
	s.Wording = wording.New(s.Intake, s)
	s.Runner = jobs.New(p, s.Intake, s.Throttle.Cause)
	s.Scheduler = &schedule.Scheduler{DB: db, Queue: p.Queue, Engine: p.Engine, Setup: p.Setup, Notifier: p.Notifier, Publisher: p.Publisher, Look: s.Intake.Look}
	s.Scheduler.Define()
	p.Setup.Follow(func(next *site.Settings) {
		_ = s.Scheduler.Follow(next) // a store that refuses this refuses all, and says so; the next start follows again
	})
	return s
}

// newEngine returns an engine that knows the site's people, zones, models and limits.
func newEngine(db *store.DB, q *queue.Queue, config *setup.Loader, copies *rollout.Copies) *engine.Engine {
	e := engine.New(db, q, engine.Options{
		Roles:    setup.Roles(),
		Rule:     script.Pages(copies.DescribeSubject).Rule,
		Escalate: func() []string { return config.Settings().Fallback() },
		Known:    func(name string) bool { return config.Settings().Knows(name) || config.Settings().IsGroup(name) },
		Members:  func(names []string) []string { return config.Settings().Members(names) },
		Admins:   func() []string { return []string{site.Admins} },
		Zone: func(tx *store.Tx, in engine.Instance) *time.Location {
			page, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
			return config.Settings().Zone(page.Region)
		},
		Model: func(name string) (*engine.Model, bool) {
			m, ok := config.Current().Models[name]
			return m, ok
		},
	})
	config.Follow(func(next *site.Settings) {
		r := next.Runner
		e.SetLimits(engine.Limits{Workers: r.Workers, Retry: queue.Retry{Times: r.Retries, Delay: r.RetryDelay}, StepTimeout: r.StepTimeout})
	})
	return e
}

// newThrottle holds the queue back while the machine is past the settings' limits.
func newThrottle(q *queue.Queue, config *setup.Loader) *throttle.Gate {
	t := throttle.New(func() throttle.Limits {
		r := config.Settings().Runner
		return throttle.Limits{MaxCPU: float64(r.MaxCPU) / 100, MaxMemory: float64(r.MaxMemory) / 100, Cooldown: r.Cooldown}
	})
	config.Follow(func(*site.Settings) { q.SetThrottle(t.Wait) }) // which also ends a wait under the old limits
	return t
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
