// Package steps is the built-in steps and choosers: thin adapters from the
// engine to the packages that do the work. It must not know what started an instance.
package steps

import (
	"cmp"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/script"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// Steps holds what one site's built-in steps work with.
type Steps struct {
	Root       string
	DB         *store.DB
	Setup      *setup.Loader
	Copies     *rollout.Copies
	Translator *translate.Service
	Publisher  *publish.Publisher
	Notifier   *notify.Notifier
}

// Register makes the steps and choosers available to models.
func (s *Steps) Register(e *engine.Engine) {
	e.RegisterStep(engine.Step{
		Name: "translate", Record: s.Translator.Advance,
		// An answer sets off a poll at once, so the interval is only a fallback.
		Interval: 10 * time.Minute,
		Poll:     s.Translator.Poll,
	})
	e.RegisterStep(engine.Step{Name: "command", Work: s.command, Poll: s.command})
	e.RegisterStep(engine.Step{Name: "sitemap", Work: s.sitemap})
	e.RegisterStep(engine.Step{Name: "remind-overdue", Record: s.remind})
	e.RegisterStep(engine.Step{Name: "notify", Record: s.notify})
	e.RegisterStep(engine.Step{Name: "notify-rejection", Record: s.notifyRejection})
	e.RegisterStep(engine.Step{Name: "noop", Record: func(*store.Tx, engine.Call) (engine.Result, error) { return engine.Result{}, nil }})
	e.RegisterChooser(engine.Chooser{Name: site.RegionApprover, Choose: func(tx *store.Tx, call engine.Call) ([]string, error) {
		p, head := subject(tx, call.Instance)
		var names []string
		for _, m := range head.Members {
			if m.Region != "" {
				names = append(names, s.Setup.Settings().Approvers(m.Region, "")...)
			}
		}
		if len(names) > 0 {
			return lists.Distinct(names), nil
		}
		return s.Setup.Settings().Approvers(p.Region, head.Language), nil
	}})
	e.RegisterChooser(engine.Chooser{Name: inbox.Initiator, Choose: func(_ *store.Tx, call engine.Call) ([]string, error) {
		return []string{cmp.Or(call.Instance.Initiator, site.Admins)}, nil
	}})
	script.Pages(s.Copies.DescribeSubject).Register(e)
}

// subject returns an instance's page and its newest revision, which are zero if it has none.
func subject(tx *store.Tx, in engine.Instance) (ledger.Page, ledger.Revision) {
	p, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
	return p, ledger.GetRevision(tx, p.Head)
}
