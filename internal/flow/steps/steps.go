// Package steps is the built-in steps and choosers: thin adapters from the
// engine to the packages that do the work. It must not know what started an instance.
package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/script"
	"github.com/signoff/signoff/internal/flow/inbox"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

// Steps are one site's.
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
		// An answer sets off a poll at once, so the interval is only a net.
		Interval: 10 * time.Minute,
		Poll:     s.Translator.Poll,
	})
	e.RegisterStep(engine.Step{Name: "command", Work: s.command, Poll: s.command})
	e.RegisterStep(engine.Step{Name: "sitemap", Work: s.sitemap})
	e.RegisterStep(engine.Step{Name: "remind-overdue", Record: s.remind})
	for name, record := range map[string]func(*store.Tx, engine.Call) error{
		"notify": s.notify, "notify-rejection": s.notifyRejection,
		"noop": func(*store.Tx, engine.Call) error { return nil },
	} {
		e.RegisterStep(engine.Step{Name: name, Record: func(tx *store.Tx, call engine.Call) (engine.Result, error) {
			return engine.Result{}, record(tx, call)
		}})
	}
	e.RegisterChooser(engine.Chooser{Name: site.RegionApprover, Choose: func(tx *store.Tx, call engine.Call) ([]string, error) {
		p, head := subject(tx, call.Instance)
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

func (s *Steps) notifyRejection(tx *store.Tx, call engine.Call) error {
	p, head := subject(tx, call.Instance)
	text := fmt.Sprintf("%q was rejected: %s", head.Title, cmp.Or(call.Instance.Metadata[inbox.RejectionReason], "no reason was given"))
	for _, v := range slices.Backward(head.Verdicts) {
		if v.Instance != call.Instance.Root || !v.Rejected {
			continue
		}
		what := fmt.Sprintf("%q", cmp.Or(head.Title, p.Path))
		if v.TakeDown {
			what = "the take-down of " + what
		}
		text = fmt.Sprintf("%s rejected %s: %s", v.Actor, what, v.Comment)
		if v.Quote != "" {
			text += fmt.Sprintf(" (at %q)", v.Quote)
		}
		break
	}
	s.Notifier.Tell(tx, []string{s.Notifier.Author(tx, head)}, desk.Notice{Kind: desk.NoticeRejected, Page: p.Path, Text: text})
	return nil
}

// notify tells those in the argument "to", where "author" and "initiator" stand for those people.
func (s *Steps) notify(tx *store.Tx, call engine.Call) error {
	p, head := subject(tx, call.Instance)
	to := engine.List(cmp.Or(call.Node.Args["to"], "initiator"))
	for i, name := range to {
		switch {
		case s.Setup.Settings().Knows(name):
		case name == "initiator":
			to[i] = cmp.Or(call.Instance.Initiator, site.Admins)
		case name == "author":
			to[i] = s.Notifier.Author(tx, head)
		}
	}
	fields := []string{"{page}", p.Path, "{title}", head.Title, "{region}", p.Region}
	for key, value := range call.Instance.Metadata {
		fields = append(fields, "{"+key+"}", value)
	}
	text := strings.NewReplacer(fields...).Replace(cmp.Or(call.Node.Args["text"], call.Node.Name()))
	s.Notifier.Tell(tx, to, desk.Notice{Kind: desk.NoticeMessage, Page: p.Path, Text: text})
	return nil
}
