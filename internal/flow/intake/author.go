package intake

import (
	"cmp"
	"fmt"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// Topics returns those of the tasks that the editor's changes have queued.
func (e Editor) Topics() []string { return e.ps.topics }

// Revise makes an author's edit the page's next revision. A rejected copy on which no
// workflow runs waits for [Editor.Resubmit]; any other page goes on as after a save.
func (e Editor) Revise(tx *store.Tx, p ledger.Page, edit desk.Edit) error {
	_, rejected := ledger.StandingRejection(tx, ledger.GetRevision(tx, p.Head))
	waits := rejected && !p.IsMaster() && len(e.ps.in.Engine.Live(tx, p.ID.Key())) == 0
	return e.apply(tx, p, func(pl plan.Planner, in plan.Input) ([]plan.Page, error) {
		plans, err := pl.Revise(in, p.Region, edit, waits)
		if err == nil && (edit.Kind == desk.EditRow || e.ps.By.Remote) {
			err = e.checkRights(tx, p, plans)
		}
		return plans, err
	})
}

// Resubmit starts the reviews that a save of the page would, and the one that rejected it.
// A copy gets a new revision, so that no verdict on the old one counts, for or against it.
func (e Editor) Resubmit(tx *store.Tx, p ledger.Page) error {
	head, launcher := ledger.GetRevision(tx, p.Head), e.ps.in.Launcher
	rejection, _ := ledger.StandingRejection(tx, head)
	err := launcher.Recall(tx, p.ID, rejection.Instance)
	switch {
	case err != nil:
	case p.IsMaster() || p.IsPlain():
		entry := head.About(ledger.Resubmitted)
		entry.Actor, entry.Account = e.ps.By.Person, e.ps.By.Account
		ledger.Log(tx, entry)
		_, err = launcher.Start(tx, p, launch.Change{Events: watcher.Changed, Saved: true})
	default:
		err = e.apply(tx, p, func(pl plan.Planner, in plan.Input) ([]plan.Page, error) { return pl.Resubmit(in, p.Region) })
	}
	if err != nil || len(e.ps.in.Engine.Live(tx, p.ID.Key())) > 0 {
		return err
	}
	cause := cmp.Or(ledger.GetFaults(tx, p.ID).Gravest().Cause, `no launcher takes it; "signoff start" starts a review`)
	return fmt.Errorf("%s cannot go to review: %s", p.Path, cause)
}
