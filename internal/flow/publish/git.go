package publish

import (
	"context"
	"slices"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A Pusher keeps the branches of git agents.
type Pusher interface {
	// Push brings an agent's branch level with all that is released, and returns the pages that it
	// has to hold back. Unless look is set, it may trust that nobody else has moved either branch.
	Push(ctx context.Context, agent site.Agent, look bool) (held []ledger.PageID, err error)
}

// SetPusher must be called before any task runs.
func (pub *Publisher) SetPusher(p Pusher) { pub.pusher = p }

// QueueLook has a git agent see whether its branch or the authors' has moved.
func (pub *Publisher) QueueLook(tx *store.Tx, agent site.Agent) {
	pub.queueDelivery(tx, agent.Name, "")
}

// queueLooks is for each git agent that does not look again and again by itself, as one does that has failed.
func (pub *Publisher) queueLooks(settings *site.Settings) error {
	for _, agent := range settings.Agents {
		if agent.Type != site.GitAgent {
			continue
		}
		err := pub.db.Update(func(tx *store.Tx) error {
			if toldOutages.Get(tx, store.Name(agent.Name)) == nil {
				pub.QueueLook(tx, agent)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// deliverToBranch leaves in the delivery only the pages that the branch now has. It has the masters from their authors.
func (pub *Publisher) deliverToBranch(ctx context.Context, d *delivery) error {
	held, err := pub.pusher.Push(ctx, d.agent, d.look)
	if err != nil {
		return outage{err}
	}
	d.pages = slices.DeleteFunc(d.pages, func(p batchPage) bool {
		isHeld := slices.Contains(held, p.page.ID)
		if isHeld {
			d.held = append(d.held, p.page.ID)
		}
		return isHeld
	})
	return nil
}

func hasLook(batch []queue.Task) bool {
	return slices.ContainsFunc(batch, func(t queue.Task) bool { return t.Payload == "" })
}
