package notify

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/courier"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

const (
	// webhookLanes has a lane under it for each webhook. A task's payload is an event.
	webhookLanes = "webhooks"
	// WebhookTopic is the topic of those tasks.
	WebhookTopic = "webhooks"

	// outageWait is how long a server that fails is left alone. A webhook's events wait in order.
	outageWait = 30 * time.Second
)

// An event is a [courier.Event] as it is stored.
type event struct {
	ID       string    `json:"id"`
	Type     string    `json:"type"`
	Time     time.Time `json:"time"`
	Page     string    `json:"page,omitempty"`
	Title    string    `json:"title,omitempty"`
	Region   string    `json:"region,omitempty"`
	Campaign string    `json:"campaign,omitempty"`
	Revision string    `json:"revision,omitempty"`
	Actor    string    `json:"actor,omitempty"`
	Text     string    `json:"text,omitempty"`
}

// Announce queues an event for the webhooks that want it.
func (n *Notifier) Announce(tx *store.Tx, kind string, about desk.Item, actor, text string) {
	for _, hook := range n.setup.Settings().Webhooks {
		if hook.Wants(kind) {
			e := event{"msg_" + rand.Text(), kind, tx.Now(), about.Page, about.Title, about.Region, about.Campaign, about.Revision, actor, text}
			payload, _ := json.Marshal(e) // strings and the present time cannot fail
			n.queue.Add(tx, queue.Task{Lane: webhookLanes + "/" + hook.Name, Order: hook.Name, Topic: WebhookTopic, Payload: string(payload)})
		}
	}
}

func (n *Notifier) postEvent(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	hooks, name := n.setup.Settings().Webhooks, strings.TrimPrefix(batch[0].Lane, webhookLanes+"/")
	i := slices.IndexFunc(hooks, func(h site.Webhook) bool { return h.Name == name })
	if i < 0 { // it has left the settings
		return nil, nil
	}
	var e event
	if err := json.Unmarshal([]byte(batch[0].Payload), &e); err != nil {
		return nil, err
	}
	err := courier.Post(ctx, hooks[i], courier.Event(e))
	if _, refused := errors.AsType[*courier.Refused](err); refused {
		return n.tellUndeliverable(e.Page, fmt.Sprintf("the event %s was not delivered: %v", e.Type, err)), nil
	}
	if err == nil {
		return nil, nil
	}
	wait := outageWait
	if busy, ok := errors.AsType[*courier.Busy](err); ok {
		wait = max(busy.Wait, time.Second)
	}
	return nil, queue.Hold(fmt.Errorf("%w; its events wait, and signoff keeps trying", err), wait)
}

// tellUndeliverable tells the admins of a message that was refused for good. It sends no mail, which could be refused too.
func (n *Notifier) tellUndeliverable(page, text string) queue.Record {
	return func(tx *store.Tx) error {
		for _, admin := range n.setup.Settings().Members([]string{site.Admins}) {
			ledger.AddNotice(tx, admin, desk.Notice{Kind: desk.NoticeFailed, Page: page, Text: text})
		}
		return nil
	}
}
