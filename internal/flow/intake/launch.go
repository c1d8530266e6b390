package intake

import (
	"errors"
	"fmt"
	"slices"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/internal/flow/gate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// confirm lets the decisions that are held on the page take effect, on the revision that they were made on.
func (t *turn) confirm() error {
	for _, c := range slices.Collect(ledger.OpenCards(t.tx, t.p.ID)) {
		if c.Held {
			if err := t.withEngine(func() error { return t.Engine.Confirm(t.tx, c.ID) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// interrupt ends the page's live instances, and owes each a successor.
func (t *turn) interrupt(cause string) error {
	if t.p.ID == 0 {
		return nil
	}
	if err := t.confirm(); err != nil {
		return err
	}
	for _, in := range t.Engine.Live(t.tx, t.p.ID.Key()) {
		if !gate.IsAgreement(in.Model) { // which the gate asks for again, if it must
			t.p.Owed.Restarts = append(t.p.Owed.Restarts, ledger.Restart{
				Model: in.Model, Initiator: in.Initiator, Metadata: in.StartMetadata, TakeDown: t.Cards.TakesDown(t.tx, in), Paused: in.Paused,
			})
		}
		if err := t.withEngine(func() error { return t.Engine.Abort(t.tx, in.ID, "", cause) }); err != nil {
			return err
		}
	}
	return nil
}

// comeBack is for a page that was on its way out, once it has been interrupted.
func (t *turn) comeBack() {
	t.p.Owed.Restarts = slices.DeleteFunc(t.p.Owed.Restarts, func(r ledger.Restart) bool { return r.TakeDown })
	t.p.Owed.Events &^= watcher.Removed
	head := t.head()
	if _, rejected := head.Rejection(); !rejected && !ledger.GetLive(t.tx, t.p.ID).Released(head.Standing()) {
		t.p.Owed.Events |= watcher.Added
	}
}

// settle starts what the page is owed, if it is fit to, and follows the setup.
func (t *turn) settle() error {
	if t.p.IsMaster() {
		if err := t.publishMaster(); err != nil {
			return err
		}
	}
	t.put()
	t.Publisher.ApplyDue(t.tx, t.p.ID)
	if ledger.Unreadable(t.tx, t.p.ID) == "" && ledger.GetFaults(t.tx, t.p.ID)[ledger.Rolling].Cause == "" && !t.waitsForMaster() {
		t.pay()
	}
	if t.reconfigured() {
		return t.remeasure()
	}
	return nil
}

func (t *turn) pay() {
	owed := t.p.Owed
	// A page on its way out keeps its reviews for when it comes back, unless somebody saves it.
	leaving := t.p.Gone || t.p.Retired != "" && (!t.saved || slices.ContainsFunc(owed.Restarts, func(r ledger.Restart) bool { return r.TakeDown }))
	var failures []error
	owed.Restarts = slices.DeleteFunc(slices.Clone(owed.Restarts), func(r ledger.Restart) bool {
		if leaving && !r.TakeDown || r.After != 0 && r.After == t.p.Head {
			return false
		}
		if _, err := t.config.Model(r.Model); err != nil { // whatever has taken its place is launched instead
			owed.Events |= watcher.Changed
			return true
		}
		err := t.start(r)
		failures = append(failures, err)
		return err == nil
	})
	events := owed.Events &^ watcher.Removed
	if leaving {
		events = owed.Events & watcher.Removed
	}
	if events != 0 {
		taken, err := t.fire(events)
		// A copy that no launcher takes would never be reviewed, so it waits for one that does.
		failures = append(failures, err)
		if err == nil && (taken || leaving || t.p.IsMaster()) {
			owed.Events &^= events
		}
	}
	t.p.Owed = owed
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		t.fail(ledger.Launching, failures[i])
	} else {
		ledger.SetFault(t.tx, t.p.ID, ledger.Launching, ledger.Fault{})
	}
}

// fire starts the workflow of each launcher that matches, and reports whether any did.
func (t *turn) fire(events watcher.EventMask) (taken bool, err error) {
	properties, err := t.Copies.Properties(t.tx, t.p)
	if err != nil {
		return false, err
	}
	for _, l := range t.config.Launchers {
		if ok, _ := l.Match(watcher.Event{Mask: events, Path: t.p.Path, Properties: properties}); ok {
			taken = true
			if failed := t.start(ledger.Restart{Model: l.Workflow, Initiator: t.Notifier.Author(t.tx, t.head())}); failed != nil && err == nil {
				err = fmt.Errorf("the launcher %s cannot start its workflow: %w", l.Name, failed)
			}
		}
	}
	return taken, err
}

// start starts a model on the page, unless it has been in this turn or is live already.
func (t *turn) start(r ledger.Restart) error {
	m, err := t.config.Model(r.Model)
	if err != nil || slices.Contains(t.started, r.Model) {
		return err
	}
	err = t.withEngine(func() error {
		return t.tx.Try(func() error {
			in, err := t.Engine.Start(t.tx, engine.Start{Model: m, Key: t.p.ID.Key(), Initiator: r.Initiator, Metadata: r.Metadata})
			if err == nil && r.Paused && !in.State.Ended() { // a save does not lift an admin's pause
				err = t.Engine.Pause(t.tx, in.ID, "")
			}
			return err
		})
	})
	if errors.Is(err, engine.ErrLive) {
		return nil
	}
	if err == nil {
		t.started = append(t.started, r.Model)
		t.report.Reviews++
	}
	return err
}
