// Package publish records releases and brings each agent up to them. What it
// publishes comes from the store, never from the working files. It must not
// know why a revision was released.
package publish

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/notify"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

const (
	// agentLanes has a lane under it for each agent. A task's payload is a
	// page's key, or the path of another file.
	agentLanes = "publish"
	// appointments wakes a page's key when one of its releases falls due or ends.
	appointments = "appointments"

	// CampaignLane has a task, whose payload is a campaign's id, whenever that
	// may have become ready or complete. Its handler calls [Publisher.Recounted].
	CampaignLane = "campaigns"
	// CampaignTopic is the topic of those tasks, and of what follows from them.
	CampaignTopic = "campaigns"

	// recounts has each campaign that has a task queued.
	recounts store.Bucket = "publish.recounts"
)

// A Publisher publishes one site.
type Publisher struct {
	root     string
	db       *store.DB
	queue    *queue.Queue
	setup    *setup.Loader
	notifier *notify.Notifier
	topic    string // of its deliveries, in place of each page's own
}

// New returns the site's publisher, and defines its lanes.
func New(root string, db *store.DB, q *queue.Queue, s *setup.Loader, n *notify.Notifier) *Publisher {
	pub := &Publisher{root: root, db: db, queue: q, setup: s, notifier: n}
	// An approval is never given up on, and waits for at most one batch of other work.
	q.Define(queue.Lane{Name: agentLanes, Batch: 256, Handle: pub.deliver, Retry: s.Forever, Failed: pub.failed})
	q.Define(queue.Lane{Name: appointments, Batch: 512, Retry: s.Forever,
		Handle: func(_ context.Context, batch []queue.Task) (queue.Record, error) {
			return func(tx *store.Tx) error {
				for _, t := range batch {
					if t.NotBefore.After(tx.Now()) { // the clock has just been set back
						q.Add(tx, t)
					}
					ledger.EditPage(tx, ledger.PageOf(t.Payload), func(p *ledger.Page) { pub.Keep(tx, p) })
				}
				return nil
			}, nil
		}})
	return pub
}

// On returns the publisher with its deliveries queued under one topic, so that they can be waited for together.
func (pub Publisher) On(topic string) *Publisher {
	pub.topic = topic
	return &pub
}

// Converge queues a page for the agents that lack its release, as a new agent
// does, and for those that no longer take it. It forgets those that have left
// the settings. The caller stores the page.
func (pub *Publisher) Converge(tx *store.Tx, p *ledger.Page) {
	settings := pub.setup.Settings()
	for _, agent := range settings.AgentsFor(p.Region) {
		if !has(agent, *p) {
			pub.send(tx, agent.Name, p.ID.Key())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Live)) {
		if takes(settings, name, *p) {
			continue
		}
		if delete(p.Except, name); slices.ContainsFunc(settings.Agents, named(name)) {
			pub.send(tx, name, p.ID.Key())
			continue
		}
		entry := takenFrom(*p, name)
		entry.Comment = "agent " + name + " has left the settings, and keeps its files"
		ledger.Log(tx, entry)
		delete(p.Live, name)
	}
}

func named(name string) func(site.Agent) bool {
	return func(a site.Agent) bool { return a.Name == name }
}

func takes(s *site.Settings, agent string, p ledger.Page) bool {
	return slices.ContainsFunc(s.AgentsFor(p.Region), named(agent))
}

// takenFrom returns the entry for a page's going from an agent.
func takenFrom(p ledger.Page, agent string) ledger.Entry {
	was := p.Live[agent]
	return ledger.Entry{Event: ledger.Unpublished, Page: p.ID, Path: was.Path, Revision: was.Revision, Hash: was.Hash, Agent: agent}
}

// CampaignOf returns the campaign that counts a page: its master's, which a
// copy that signoff does not write may not name, or else its own.
func CampaignOf(tx *store.Tx, p ledger.Page) string {
	if p.IsMaster() {
		return p.Campaign
	}
	return cmp.Or(ledger.GetMaster(tx, p.Family).Campaign, p.Campaign)
}

// Retry makes the deliveries that wait after a failure due now.
func (pub *Publisher) Retry(tx *store.Tx) { pub.queue.Hasten(tx, agentLanes) }

func (pub *Publisher) send(tx *store.Tx, agent, payload string) {
	pub.queue.Add(tx, queue.Task{Lane: agentLanes + "/" + agent, Topic: cmp.Or(pub.topic, payload), Payload: payload})
}

// Recount has a campaign looked at again.
func (pub *Publisher) Recount(tx *store.Tx, campaign string) {
	if campaign != "" && recounts.Get(tx, store.Name(campaign)) == nil {
		recounts.Put(tx, store.Name(campaign), []byte{1})
		pub.queue.Add(tx, queue.Task{Lane: CampaignLane, Topic: CampaignTopic, Payload: campaign})
	}
}

// Recounted notes that a campaign is being looked at, in this transaction.
func (pub *Publisher) Recounted(tx *store.Tx, campaign string) {
	recounts.Delete(tx, store.Name(campaign))
}

// Delivered reports whether all of a page's agents have its release.
func Delivered(s *site.Settings, p ledger.Page) bool {
	for _, agent := range s.AgentsFor(p.Region) {
		if !has(agent, p) {
			return false
		}
	}
	return true
}

func has(agent site.Agent, p ledger.Page) bool {
	at, placed := p.Live[agent.Name]
	r, _ := p.ReleaseFor(agent.Name)
	if r.Revision == 0 {
		return !placed
	}
	return at.Revision == r.Revision && at.At == agent.Path
}
