// Package publish records releases and delivers them to each agent. What it
// publishes comes from the store, never from the working files. It is the only
// writer of what is live, and must not know how a revision came to be approved.
package publish

import (
	"cmp"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

const (
	// agentLanes has a lane under it for each agent. A task's payload is a
	// page's key, or the path of another file.
	agentLanes = "publish"
	// AppointmentLane has a task, whose payload is a page's key, for when one of
	// its releases falls due or ends. Its handler calls [Publisher.ApplyDue].
	AppointmentLane = "appointments"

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
	copies   *rollout.Copies
	notifier *notify.Notifier
	pusher   Pusher
	topic    string // of the deliveries that it queues; if empty, each has its payload as topic
	// recordTopic is that of the updates to the repository's record; if empty, [ledger.RecordTopic].
	recordTopic string
}

// New returns the site's publisher, and defines its lanes.
func New(root string, db *store.DB, q *queue.Queue, s *setup.Loader, c *rollout.Copies, n *notify.Notifier) *Publisher {
	pub := &Publisher{root: root, db: db, queue: q, setup: s, copies: c, notifier: n}
	// An approval is never given up on, and waits for at most one batch of other work.
	q.Define(queue.Lane{Name: agentLanes, Batch: 256, Handle: pub.deliver, Retry: s.Forever, Failed: pub.recordFailure})
	return pub
}

// WithTopic returns the publisher with its deliveries queued under one topic, so that they can be waited for together.
func (pub Publisher) WithTopic(topic string) *Publisher {
	pub.topic = topic
	return &pub
}

// WithRecordTopic is [Publisher.WithTopic] for the repository's record. A long job takes a topic
// of its own, or every decision meanwhile would wait for all of the job's lines.
func (pub Publisher) WithRecordTopic(topic string) *Publisher {
	pub.recordTopic = topic
	return &pub
}

func (pub *Publisher) queueRecord(tx *store.Tx, region, path string) {
	task := ledger.RecordTask(region, path)
	task.Topic = cmp.Or(pub.recordTopic, task.Topic)
	pub.queue.Add(tx, task)
}

// Converge queues a page for the agents that lack its release, as a new agent
// does, and for those that no longer take it. It forgets those that have left the settings.
func (pub *Publisher) Converge(tx *store.Tx, p ledger.Page) {
	settings, l := pub.setup.Settings(), ledger.GetLive(tx, p.ID)
	for _, agent := range settings.AgentsFor(p.Region) {
		if !hasRelease(agent, l) {
			pub.queueDelivery(tx, agent.Name, p.ID.Key())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Placements)) {
		if takesPage(settings, name, p) {
			continue
		}
		delete(l.Except, name)
		if slices.ContainsFunc(settings.Agents, hasName(name)) {
			pub.queueDelivery(tx, name, p.ID.Key())
		} else {
			entry := takeDownEntry(l, name)
			entry.Comment = "agent " + name + " has left the settings, and keeps its files"
			ledger.Log(tx, entry)
			delete(l.Placements, name)
		}
		ledger.PutLive(tx, l)
	}
}

func hasName(name string) func(site.Agent) bool {
	return func(a site.Agent) bool { return a.Name == name }
}

func takesPage(s *site.Settings, agent string, p ledger.Page) bool {
	return slices.ContainsFunc(s.AgentsFor(p.Region), hasName(agent))
}

// takeDownEntry returns the history's entry for a page that comes down from an agent.
func takeDownEntry(l ledger.Live, agent string) ledger.Entry {
	was := l.Placements[agent]
	return ledger.Entry{Event: ledger.Unpublished, Page: l.Page, Path: was.Path, Revision: was.Revision, Hash: was.Hash, Agent: agent}
}

// CampaignOf returns the campaign that counts a page: its master's, or else its
// own. The two can differ for a copy that rollouts do not change.
func CampaignOf(tx *store.Tx, p ledger.Page) string {
	if p.IsMaster() {
		return p.Campaign
	}
	return cmp.Or(ledger.GetMaster(tx, p.Family).Campaign, p.Campaign)
}

// Retry makes the deliveries that wait after a failure due now.
func (pub *Publisher) Retry(tx *store.Tx) { pub.queue.Hasten(tx, agentLanes) }

func (pub *Publisher) queueDelivery(tx *store.Tx, agent, payload string) {
	pub.queue.Add(tx, queue.Task{Lane: agentLanes + "/" + agent, Topic: cmp.Or(pub.topic, payload), Payload: payload})
}

// Recount queues a task that counts a campaign again, unless one is queued.
func (pub *Publisher) Recount(tx *store.Tx, campaign string) {
	if campaign != "" && recounts.Get(tx, store.Name(campaign)) == nil {
		recounts.Put(tx, store.Name(campaign), []byte{1})
		pub.queue.Add(tx, queue.Task{Lane: CampaignLane, Topic: CampaignTopic, Payload: campaign})
	}
}

// Recounted notes that a campaign's task is running, so that a later change queues another.
func (pub *Publisher) Recounted(tx *store.Tx, campaign string) {
	recounts.Delete(tx, store.Name(campaign))
}

// Delivered reports whether all of a page's agents have its release.
func Delivered(s *site.Settings, p ledger.Page, l ledger.Live) bool {
	return !slices.ContainsFunc(s.AgentsFor(p.Region), func(a site.Agent) bool { return !hasRelease(a, l) })
}

func hasRelease(agent site.Agent, l ledger.Live) bool {
	at, placed := l.Placements[agent.Name]
	r, _ := l.ReleaseFor(agent.Name)
	if r.Revision == 0 {
		return !placed
	}
	return at.Revision == r.Revision && at.At == agent.Path
}
