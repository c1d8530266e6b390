package gate

import (
	"context"
	_ "embed" // for the agreement's model
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

//go:embed agreement.yaml
var agreementSource []byte

// agreement asks one more party.
var agreement = sync.OnceValue(func() *engine.Model {
	m, err := engine.ParseModel("agreement.yaml", agreementSource)
	if err != nil {
		panic(err)
	}
	m.Name = setup.AgreementModel
	return m
})

// A followUp is what one review's progress means for the page's others. It is
// a task, since a step must not move another instance while its own is unsaved.
type followUp struct {
	Page ledger.PageID `json:"page"`

	// For is a review that waits until Ask has been done.
	For     engine.InstanceID `json:"for,omitempty"`
	Ask     approval.Outcome  `json:"ask,omitempty"`
	Model   string            `json:"model,omitempty"`
	Starter string            `json:"starter,omitempty"`

	Stop  []engine.InstanceID `json:"stop,omitempty"`
	Drop  []engine.InstanceID `json:"drop,omitempty"` // are ended too, and have no successor
	Cause string              `json:"cause,omitempty"`

	Lapsed string `json:"lapsed,omitempty"` // the model of a review that the page needs, and that has ended with no approval

	Wake bool `json:"wake,omitempty"` // have the waiting reviews judged again
}

const lane = "gate"

// DefineLane defines the lanes of follow-ups and of sets.
func (g *Gate) DefineLane() {
	g.Queue.Define(queue.Lane{Name: ledger.SetLane, Batch: 256, Retry: g.Setup.Forever, Handle: g.handleSets})
	g.Queue.Define(queue.Lane{Name: lane, Batch: 64, Retry: g.Setup.Forever, Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
		return func(tx *store.Tx) error {
			for _, t := range batch {
				var f followUp
				if err := json.Unmarshal([]byte(t.Payload), &f); err != nil {
					return err
				}
				if err := errors.Join(g.stopReviews(tx, f), g.failSets(tx, f), g.startMissingReview(tx, f), g.judgeWaiting(tx, f)); err != nil {
					return err
				}
			}
			return nil
		}, nil
	}})
}

func (g *Gate) queueFollowUp(tx *store.Tx, page ledger.PageID, f followUp) {
	f.Page = page
	payload, _ := json.Marshal(f) // it has only numbers and text
	g.Queue.Add(tx, queue.Task{Lane: lane, Topic: page.Key(), Payload: string(payload)})
}

// HandleEnd follows the end of each instance. A review that ends with its rejection standing
// stops the page's others, and so does a required one that ends with no approval.
func (g *Gate) HandleEnd(tx *store.Tx, ev engine.Event) error {
	in, page := ev.Instance, ledger.PageOf(ev.Instance.Subject)
	if ev.Kind == engine.ItemUndone { // a set may have waited for the decision
		g.wakeSets(tx, page)
	}
	if ev.Kind != engine.InstanceCompleted && ev.Kind != engine.InstanceAborted || in.Parent != 0 || page == 0 {
		return nil
	}
	if set, _ := ledger.GetPage(tx, page); set.IsSet() {
		g.endSetReview(tx, set, ledger.GetRevision(tx, set.Head), ev)
		return nil
	}
	isAlone := !slices.ContainsFunc(g.Engine.Live(tx, in.Subject), func(other engine.Instance) bool { return other.ID != in.ID })
	if isAlone && len(ledger.SetsOf(tx, page)) == 0 || ev.Actor == "" && strings.HasPrefix(ev.Cause, superseded) {
		return nil
	}
	defer g.wakeSets(tx, page)
	p, head := subject(tx, in)
	if p.IsMaster() && in.Model != setup.AgreementModel || ledger.GetLive(tx, page).Released(head.CountsAs()) {
		g.queueFollowUp(tx, page, followUp{Wake: true})
		return nil
	}
	required, err := g.requiredModels(tx, p, head, []string{in.Model})
	if err != nil {
		return err
	}
	f := followUp{Wake: true}
	switch v, rejected := head.Rejection(); {
	case rejected && v.Instance == in.ID:
		f.Cause = fmt.Sprintf("%s rejected the page: %s", v.Actor, v.Comment)
	case !slices.Contains(required, in.Model) && in.Model != setup.AgreementModel:
	case ev.Kind == engine.InstanceCompleted && !in.Attended:
		head.Excused = append(head.Excused, in.Model)
		ledger.PutRevision(tx, &head)
	default:
		f.Cause = in.Model + " ended with no approval"
		if !rejected {
			f.Lapsed = in.Model
		}
	}
	if f.Cause != "" {
		f.Stop = g.otherReviews(tx, page, in.ID)
	}
	g.queueFollowUp(tx, page, f)
	return nil
}

func (g *Gate) otherReviews(tx *store.Tx, page ledger.PageID, except engine.InstanceID) (ids []engine.InstanceID) {
	for _, other := range g.reviewsOf(tx, page) {
		if other.ID != except {
			ids = append(ids, other.ID)
		}
	}
	return ids
}

// stopReviews ends reviews. Their reviewers are asked again when the page changes.
func (g *Gate) stopReviews(tx *store.Tx, f followUp) error {
	for _, id := range slices.Concat(f.Stop, f.Drop) {
		if err := g.confirmHeld(tx, id); err != nil {
			return err
		}
		in, ok := g.Engine.Instance(tx, id)
		if !ok || in.State.Ended() {
			continue
		}
		var err error
		if p, _ := subject(tx, in); slices.Contains(f.Drop, id) {
			err = g.Engine.Abort(tx, id, "", f.Cause)
		} else {
			err = g.Launcher.Stop(tx, in, f.Cause, p.Head)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// confirmHeld lets an instance's held decisions take effect, so that none is lost to an abort.
func (g *Gate) confirmHeld(tx *store.Tx, id engine.InstanceID) error {
	for _, item := range g.Engine.OpenItems(tx, id) {
		if err := g.Engine.Confirm(tx, item.ID); err != nil {
			return err
		}
	}
	return nil
}

// startMissingReview starts the review that another waits for. If it cannot, the one that waits fails with the cause.
func (g *Gate) startMissingReview(tx *store.Tx, f followUp) error {
	if f.Ask == 0 || !g.Engine.Polls(tx, f.For, PublishStep) {
		return nil
	}
	err := tx.Try(func() error {
		start, err := g.describeStart(tx, f)
		if err == nil {
			_, err = g.Engine.Start(tx, start)
		}
		return err
	})
	if err == nil || errors.Is(err, engine.ErrLive) {
		return nil
	}
	return g.Engine.Fail(tx, f.For, fmt.Errorf("the page needs another review, which cannot start: %w", err))
}

func (g *Gate) describeStart(tx *store.Tx, f followUp) (start engine.Start, err error) {
	p, _ := ledger.GetPage(tx, f.Page)
	head, settings := ledger.GetRevision(tx, p.Head), g.Setup.Settings()
	start = engine.Start{Model: agreement(), Key: p.ID.Key(), Initiator: g.Notifier.Author(tx, head)}
	reviewers := settings.Approvers(p.Region, "")
	switch approvers := strings.Join(head.Approvers(f.For, false), ", "); {
	case f.Ask == approval.StartRequired:
		start.Model, err = g.Setup.Current().Model(f.Model)
		return start, err
	case f.Ask == approval.AskRegion && approval.SentElsewhere(settings, p.Region, head.Language):
		start.Note = fmt.Sprintf("%s approved it as a page in the language %q; it goes live in %s only if you agree", approvers, head.Language, p.Region)
	case f.Ask == approval.AskRegion:
		start.Note = fmt.Sprintf("%s approved it; it goes live in %s only if you agree", approvers, p.Region)
	default:
		start.Note = f.Starter + " started its review and is its only reviewer; it goes live only if you agree"
		reviewers = otherThan(settings, f.Starter, reviewers, settings.Fallback(), []string{site.Admins})
	}
	start.Metadata = engine.Metadata{"reviewers": strings.Join(reviewers, ",")}
	return start, nil
}

// otherThan returns the first of some lists of names that has people other than a person, and returns those people.
func otherThan(s *site.Settings, person string, lists ...[]string) []string {
	for _, names := range lists {
		if others := slices.DeleteFunc(s.Members(names), func(member string) bool { return member == person }); len(others) > 0 {
			return others
		}
	}
	return []string{site.Admins}
}

// judgeWaiting has the waiting reviews judged again, and ends an agreement that is no longer needed.
func (g *Gate) judgeWaiting(tx *store.Tx, f followUp) (err error) {
	if !f.Wake {
		return nil
	}
	p, _ := ledger.GetPage(tx, f.Page)
	released := ledger.GetLive(tx, p.ID).Released(ledger.GetRevision(tx, p.Head).CountsAs())
	reviews := g.reviewsOf(tx, f.Page)
	for _, in := range reviews {
		switch {
		case g.Engine.Polls(tx, in.ID, PublishStep):
			err = g.Engine.Poll(tx, in.ID)
		case in.Model == setup.AgreementModel && (released || len(reviews) == 1 && len(ledger.SetsOf(tx, p.ID)) == 0):
			err = g.stopReviews(tx, followUp{Stop: []engine.InstanceID{in.ID}, Cause: "no review waits for it any more"})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
