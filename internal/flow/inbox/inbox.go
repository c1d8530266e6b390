// Package inbox turns what the engine reports into the ledger's records:
// cards, verdicts, faults and history. It must not move an instance.
package inbox

import (
	"cmp"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/review"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/opinion"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
)

// Cards keeps one site's cards, verdicts and history up to date with its engine.
type Cards struct {
	Engine    *engine.Engine
	Setup     *setup.Loader
	Copies    *rollout.Copies
	Notifier  *notify.Notifier
	Publisher *publish.Publisher
	Opinions  *opinion.Service

	inspections rollout.Foreseen[*page.Page, review.Inspection]
	sentBack    sendBack // the last; only the store's writer uses it
}

// RecordEvent records one of the engine's events, in the transaction that caused it.
func (cards *Cards) RecordEvent(tx *store.Tx, ev engine.Event) error {
	p, _ := ledger.GetPage(tx, ledger.PageOf(ev.Instance.Subject))
	head := ledger.GetRevision(tx, p.Head)
	entry := head.About(ledger.Event(ev.Kind))
	entry.Instance, entry.Actor, entry.Comment = ev.Instance.Root, ev.Actor, ev.Cause
	if ev.Item.ID != 0 {
		return cards.recordItemEvent(tx, ev, p, head, entry)
	}
	fault := ledger.Fault{}
	switch ev.Kind {
	case engine.InstanceStarted:
		entry.Actor, entry.Comment = "", ev.Instance.Model+" for "+ev.Instance.Initiator
	case engine.InstanceCompleted:
		entry.Comment = ev.Instance.Model
	case engine.StepDone:
		entry.Comment = ev.Node.Name()
	case engine.InstancePaused, engine.InstanceResumed:
		for _, item := range cards.Engine.OpenItems(tx, ev.Instance.Root) {
			ledger.EditCard(tx, item.ID, func(c *ledger.Card) { c.Item.Paused = ev.Kind == engine.InstancePaused })
		}
	case engine.StepPostponed:
		fault = ledger.Fault{Cause: ev.Cause, Retrying: true}
	case engine.InstanceFailed:
		fault.Cause = ev.Cause
		cards.Notifier.Failure(tx, p, ev.Cause)
	}
	if fault.Cause != "" || len(ledger.GetFaults(tx, p.ID)) > 0 && !cards.stillFailed(tx, ev) {
		ledger.SetFault(tx, p.ID, ledger.Workflow, fault)
	}
	if ev.Kind != engine.InstanceFailed {
		ledger.Log(tx, entry)
	}
	return nil
}

// stillFailed reports whether any instance on the event's page is failed after it.
func (cards *Cards) stillFailed(tx *store.Tx, ev engine.Event) bool {
	clearsFailure := ev.Kind == engine.InstanceRetried || ev.Kind == engine.InstanceAborted || ev.Kind == engine.InstanceCompleted
	for _, in := range cards.Engine.Live(tx, ev.Instance.Subject) {
		if in.State == engine.Failed && (in.ID != ev.Instance.Root || !clearsFailure) {
			return true
		}
	}
	return false
}

func (cards *Cards) recordItemEvent(tx *store.Tx, ev engine.Event, p ledger.Page, head ledger.Revision, entry ledger.Entry) error {
	c, known := ledger.GetCard(tx, ev.Item.ID)
	if !known {
		var err error
		if c, err = cards.newCard(tx, ev, p, head); err != nil {
			return err
		}
	}
	entry.Revision, entry.Hash = c.Revision, ledger.GetRevision(tx, c.Revision).Hash
	copyItemState(&c, ev.Item)
	switch ev.Kind {
	case engine.ItemOpened:
		entry.Comment = c.Item.Step + " to " + c.Item.Assignee
	case engine.ItemEscalated, engine.ItemDelegated:
		c.Routed = false
		entry.Comment = strings.TrimSuffix("to "+strings.Join(ev.Added, ", ")+": "+ev.Cause, ": ")
	case engine.ItemSentBack:
		cards.sentBack = sendBack{ev.Instance.Root, tx.Now()}
	case engine.ItemHeld:
		c.Held = true
	case engine.ItemUndone:
		c.Held, c.Signature = false, ledger.Signature{}
		c.SortChecks(tx)
	case engine.ItemDecided:
		c.Ended, c.Held = tx.Now(), false
		entry = cards.recordVerdict(tx, ev, c, entry)
	case engine.ItemWithdrawn:
		c.Ended, c.Held, c.Withdrawn = tx.Now(), false, cmp.Or(ev.Cause, "it was withdrawn")
	}
	signature := c.Signature
	if !c.Ended.IsZero() {
		c.Signature.Reason, c.Signature.Remarks = ledger.Remark{}, nil
	}
	c = ledger.PutCard(tx, c)
	if ev.Kind != engine.ItemHeld {
		ledger.Log(tx, entry)
	}
	if ev.Kind == engine.ItemDecided && c.Revision != 0 && c.Item.Kind != desk.FailureItem {
		cards.discussDecision(tx, p, ev.Decision, signature, c.Group(), entry.Event)
	}
	if ev.Kind == engine.ItemOpened || ev.Kind == engine.ItemUndone {
		cards.Opinions.Ask(tx, c)
	}
	cards.tellPeople(tx, ev, c)
	return nil
}
