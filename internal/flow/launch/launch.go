// Package launch ends the instances of a page that has changed, and starts
// those that it is owed. It must not know how the page changed.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
)

// A Launcher starts and ends the instances of one site's pages.
type Launcher struct {
	Engine   *engine.Engine
	Setup    *setup.Loader
	Copies   *rollout.Copies
	Notifier *notify.Notifier
}

// ConfirmHeld lets the decisions that can still be undone on a page, or on a set of it, take
// effect, on the revision that they were made on. It reports whether there were any.
func (l *Launcher) ConfirmHeld(tx *store.Tx, id ledger.PageID) (confirmed bool, err error) {
	cards := slices.Collect(ledger.OpenCards(tx, id))
	for _, set := range ledger.SetsOf(tx, id) {
		cards = slices.AppendSeq(cards, ledger.OpenCards(tx, set))
	}
	for _, c := range cards {
		if c.Held && id != 0 {
			confirmed = true
			if err := l.Engine.Confirm(tx, c.ID); err != nil {
				return true, err
			}
		}
	}
	return confirmed, nil
}

// Interrupt ends a page's live instances. Each is started anew by the next [Launcher.Start].
func (l *Launcher) Interrupt(tx *store.Tx, id ledger.PageID, cause string) error {
	if _, err := l.ConfirmHeld(tx, id); err != nil {
		return err
	}
	for _, in := range l.Engine.Live(tx, id.Key()) {
		if err := l.Stop(tx, in, cause, 0); err != nil {
			return err
		}
	}
	return nil
}

// Stop ends one instance. Its successor waits until the page has a revision other than after.
func (l *Launcher) Stop(tx *store.Tx, in engine.Instance, cause string, after ledger.RevisionID) error {
	owe(tx, ledger.PageOf(in.Subject), l.successors(tx, after, in))
	return l.Engine.Abort(tx, in.ID, "", cause)
}

// Recall ends a page's live instances, and has the next [Launcher.Start] start them anew, with those
// that waited for the page to change and the one that rejected it.
func (l *Launcher) Recall(tx *store.Tx, id ledger.PageID, rejecter engine.InstanceID) error {
	if err := l.Interrupt(tx, id, "the page was sent to review again"); err != nil {
		return err
	}
	owed := ledger.GetOwed(tx, id)
	// A member that goes to review again is a change, at which the set that rejected it starts anew.
	if in, stored := l.Engine.Instance(tx, rejecter); stored && in.Subject == id.Key() {
		owed.Restarts = append(owed.Restarts, l.successors(tx, 0, in)...)
	}
	for i := range owed.Restarts {
		owed.Restarts[i].After = 0
	}
	ledger.PutOwed(tx, id, owed)
	return nil
}

// successors leaves out signoff's own agreement, which the gate asks for again if it must.
func (l *Launcher) successors(tx *store.Tx, after ledger.RevisionID, instances ...engine.Instance) (restarts []ledger.Restart) {
	for _, in := range instances {
		if m, err := l.Engine.ModelOf(tx, in.ID); in.Model != setup.AgreementModel {
			restarts = append(restarts, ledger.Restart{
				Model: in.Model, Initiator: in.Initiator, Metadata: in.StartMetadata, Paused: in.Paused, After: after,
				TakeDown: err == nil && l.Setup.Current().TakesDown(m),
			})
		}
	}
	return restarts
}

// Postpone notes a change to a page that cannot start any workflow just now.
func (l *Launcher) Postpone(tx *store.Tx, id ledger.PageID, c Change) {
	ledger.PutOwed(tx, id, c.addTo(ledger.GetOwed(tx, id)))
}

// Start starts what a page is owed after a change, and returns how many instances
// that is. What cannot start stays owed, and its cause is the page's fault.
func (l *Launcher) Start(tx *store.Tx, p ledger.Page, c Change) (started int, err error) {
	properties := func() (map[string]string, error) { return l.Copies.Properties(tx, p) }
	d, err := splitOwed(l.Setup.Current(), p, c.addTo(ledger.GetOwed(tx, p.ID)), c.Saved, properties)
	if err != nil {
		return 0, err
	}
	var models []string
	var failure error
	for _, r := range d.restarts {
		if err := l.startOnce(tx, p, r, &models); err != nil {
			failure, d.later.Restarts = cmp.Or(failure, err), append(d.later.Restarts, r)
		}
	}
	for _, launcher := range d.launchers {
		r := ledger.Restart{Model: launcher.Workflow, Initiator: l.Notifier.Author(tx, ledger.GetRevision(tx, p.Head))}
		if err := l.startOnce(tx, p, r, &models); err != nil {
			failure = cmp.Or(failure, fmt.Errorf("the launcher %s cannot start its workflow: %w", launcher.Name, err))
			d.later.Events |= d.events
		}
	}
	ledger.PutOwed(tx, p.ID, d.later)
	if failure == nil {
		ledger.SetFault(tx, p.ID, ledger.Launching, ledger.Fault{})
	} else if ledger.SetFault(tx, p.ID, ledger.Launching, ledger.Fault{Cause: failure.Error()}) {
		l.Notifier.Failure(tx, p, failure.Error())
	}
	return len(models), nil
}

// startOnce starts a model on a page and adds it to started, unless it is among those or is live already.
func (l *Launcher) startOnce(tx *store.Tx, p ledger.Page, r ledger.Restart, started *[]string) error {
	m, err := l.Setup.Current().Model(r.Model)
	if err != nil || slices.Contains(*started, r.Model) {
		return err
	}
	err = tx.Try(func() error {
		in, err := l.Engine.Start(tx, engine.Start{Model: m, Key: p.ID.Key(), Initiator: r.Initiator, Metadata: r.Metadata, Note: r.Note})
		if err == nil && r.Paused && !in.State.Ended() { // a save does not lift an admin's pause
			err = l.Engine.Pause(tx, in.ID, "")
		}
		return err
	})
	if errors.Is(err, engine.ErrLive) {
		return nil
	}
	if err == nil {
		*started = append(*started, r.Model)
	}
	return err
}

// Count returns how many instances a change would start on a page that is not stored as such yet. It only reads.
func (l *Launcher) Count(tx *store.Tx, p ledger.Page, c Change, properties func() (map[string]string, error)) int {
	owed, running := ledger.GetOwed(tx, p.ID), l.Engine.Live(tx, p.ID.Key())
	if c.Interrupt != "" {
		owed.Restarts, running = append(owed.Restarts, l.successors(tx, 0, running...)...), nil
	}
	d, _ := splitOwed(l.Setup.Current(), p, c.addTo(owed), c.Saved, properties) // Start meets the error too, and names it
	models := map[string]bool{}
	for _, r := range d.restarts {
		models[r.Model] = true
	}
	for _, launcher := range d.launchers {
		models[launcher.Workflow] = true
	}
	for _, in := range running {
		delete(models, in.Model)
	}
	return len(models)
}
