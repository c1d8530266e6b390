// Package gate brings a page's reviews before the rules of package approval,
// and does what those say. It must not decide anything itself.
package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
)

// The steps by which a model changes the live site.
const (
	PublishStep   = "publish"
	UnpublishStep = "unpublish"
)

// A Gate stands between one site's models and its publisher.
type Gate struct {
	Queue      *queue.Queue
	Engine     *engine.Engine
	Setup      *setup.Loader
	Copies     *rollout.Copies
	Translator *translate.Service
	Publisher  *publish.Publisher
	Launcher   *launch.Launcher
	Notifier   *notify.Notifier

	lessons rollout.Foreseen[lessonKey, lesson]
}

// Register makes the steps available to models.
func (g *Gate) Register(e *engine.Engine) {
	e.RegisterStep(engine.Step{
		Name: PublishStep, Record: g.publish,
		// The end of another review sets off a poll at once, so the interval is only a fallback.
		Interval: time.Hour,
		Poll:     func(_ context.Context, call engine.Call) (engine.Record, error) { return g.publishAgain(call), nil },
	})
	e.RegisterStep(engine.Step{Name: UnpublishStep, Record: g.unpublish})
}

var errNoPage = errors.New("this step needs a page; start the model on one")

func subject(tx *store.Tx, in engine.Instance) (ledger.Page, ledger.Revision) {
	p, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
	return p, ledger.GetRevision(tx, p.Head)
}

// publish trusts nothing that a model can set: only the verdicts on the revision itself.
func (g *Gate) publish(tx *store.Tx, call engine.Call) (engine.Result, error) {
	p, head := subject(tx, call.Instance)
	if head.ID == 0 {
		return engine.Result{}, errNoPage
	}
	if p.IsSet() {
		return g.publishSet(tx, p, head, call.Instance)
	}
	g.wakeSets(tx, p.ID)
	c, asking, err := g.buildCase(tx, p, head, call.Instance)
	if err != nil {
		return engine.Result{}, err
	}
	ruling, err := approval.Judge(c, asking, call.Instance.Initiator)
	switch {
	case err != nil, ruling.Outcome == approval.Pass:
		return engine.Result{}, err
	case ruling.Outcome == approval.Publish:
		if len(c.Reviews) > 0 {
			g.queueFollowUp(tx, p.ID, followUp{Wake: true})
		}
		return engine.Result{}, g.release(tx, p, head, ruling.Ground, ledger.SetRef{})
	case ruling.Outcome != approval.Wait:
		g.queueFollowUp(tx, p.ID, followUp{For: asking.Instance, Ask: ruling.Outcome, Model: ruling.Model, Starter: ruling.Starter})
	}
	return engine.Result{Wait: true}, nil
}

// publishAgain is for a step that has waited. Another review may have released the page on its approval too.
func (g *Gate) publishAgain(call engine.Call) engine.Record {
	return func(tx *store.Tx) (engine.Result, error) {
		p, head := subject(tx, call.Instance)
		if l := ledger.GetLive(tx, p.ID); l.Approved == head.ID && slices.Contains(l.Reviews, call.Instance.Root) {
			return engine.Result{}, nil
		}
		result, err := g.publish(tx, call)
		if err != nil {
			err = queue.Permanent(err)
		}
		return result, err
	}
}

func (g *Gate) release(tx *store.Tx, p ledger.Page, head ledger.Revision, why approval.Ground, with ledger.SetRef) error {
	when, err := g.Publisher.Planned(tx, p, head)
	if err != nil {
		return err
	}
	if !p.IsMaster() {
		tx.OnCommit(func() { g.Copies.Forget(head) })
		learned, err := g.takeLesson(tx, head)
		if err != nil {
			return err
		}
		g.Translator.Pardon(tx, p, learned.approved)
		if err := g.Translator.LearnCorrections(tx, p, learned.approved); err != nil {
			return err
		}
		g.Translator.Learn(tx, p.Region, learned.approved, learned.pairs)
		ledger.AcceptFindings(tx, head)
		ledger.AddFamiliar(tx, p.Region, learned.sentences)
	}
	if head.SameAs != 0 { // it now has an approval of its own
		head.SameAs = 0
		ledger.PutRevision(tx, &head)
	}
	when.With = with
	return g.Publisher.Release(tx, p.ID, head.ID, why, when)
}

func (g *Gate) unpublish(tx *store.Tx, call engine.Call) (engine.Result, error) {
	p, head := subject(tx, call.Instance)
	if head.ID == 0 {
		return engine.Result{}, errNoPage
	}
	if p.IsSet() {
		return g.unpublishSet(tx, p, head, call.Instance)
	}
	g.takeDown(tx, head, call.Instance)
	return engine.Result{}, nil
}

func (g *Gate) takeDown(tx *store.Tx, head ledger.Revision, in engine.Instance) {
	root := in.Root
	why := publish.Removal{Basis: ledger.Reviewed, By: append(head.Approvers(root, true), head.Approvers(root, false)...)}
	if len(why.By) == 0 {
		why.Basis, why.By = ledger.Unreviewed, []string{cmp.Or(in.Initiator, ledger.System)}
	}
	g.Publisher.TakeDown(tx, head.Page, why)
}
