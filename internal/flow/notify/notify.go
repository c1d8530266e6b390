// Package notify tells people and programs what happened: by notices, mail and
// webhooks. The last two go through the queue, so a dead server delays them
// and nothing else. It must not know why anything happened.
package notify

import (
	"strconv"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

// A Notifier tells the people of one site.
type Notifier struct {
	db    *store.DB
	queue *queue.Queue
	setup *setup.Loader
}

// New returns the site's notifier, and defines the lane of webhooks. Mail waits for [Notifier.DefineMailLane].
func New(db *store.DB, q *queue.Queue, s *setup.Loader) *Notifier {
	n := &Notifier{db, q, s}
	q.Define(queue.Lane{Name: webhookLanes, Handle: n.postEvent, Retry: s.Forever})
	return n
}

// people returns whom the names stand for, with the deputies of those who are away.
func (n *Notifier) people(tx *store.Tx, names []string) []string {
	return ledger.WithDeputies(tx, n.setup.Settings().Members(names))
}

// Tell gives a notice to each person whom the names stand for.
func (n *Notifier) Tell(tx *store.Tx, names []string, notice desk.Notice) {
	n.TellOfGroup(tx, names, Topic{}, notice)
}

// A Topic is what the notices about a group's pages have in common, so that a person gets one of them.
type Topic struct {
	Group string // the change; if it is empty, each notice stands alone
	Says  string // what is said of each page, without naming it
}

// TellOfGroup is [Notifier.Tell] for a page that may be one of a group.
func (n *Notifier) TellOfGroup(tx *store.Tx, names []string, topic Topic, notice desk.Notice) {
	n.TellEach(tx, n.people(tx, names), topic, notice)
}

// TellEach gives a notice to just these people.
func (n *Notifier) TellEach(tx *store.Tx, people []string, topic Topic, notice desk.Notice) {
	// TellOfItem mails the item itself, so a notice of an item is not mailed too.
	ofItem := notice.Kind == desk.NoticeAssigned && notice.Page != "" || notice.Kind == desk.NoticeEscalated
	for _, person := range people {
		l := line{Kind: notice.Kind, Page: notice.Page, Text: notice.Text}
		if topic.Group == "" {
			ledger.AddNotice(tx, person, notice)
		} else {
			l.Shared = ledger.AddGroupNotice(tx, person, topic.Group+" "+topic.Says, notice)
		}
		if !ofItem {
			n.gather(tx, person, l)
		}
	}
}

// TellOfArrival gives a notice of an item that has come to some people from others, and which
// [Notifier.TellOfItem] mails. Those that one actor passes on in a burst share a notice.
func (n *Notifier) TellOfArrival(tx *store.Tx, names []string, actor string, notice desk.Notice) {
	for _, person := range n.people(tx, names) {
		ledger.AddBurstNotice(tx, person, actor, notice)
	}
}

// Deputise tells a person that they stand in for another, and of the items that this brings them.
func (n *Notifier) Deputise(tx *store.Tx, a desk.Absence) {
	settings, until := n.setup.Settings(), ""
	if a.Until != nil {
		until = " until " + a.Until.In(settings.Zone("")).Format("Mon 2 Jan 15:04 MST")
	}
	n.Tell(tx, []string{a.Deputy}, desk.Notice{Kind: desk.NoticeAssigned, Text: a.Person + " is away" + until + ", and their items are in your inbox too"})
	for _, item := range ledger.Inbox(tx, ledger.Viewer{Names: settings.Names(a.Person)}, desk.InboxQuery{}).Items {
		if id, err := strconv.ParseUint(string(item.ID), 10, 64); err == nil && item.Kind != desk.FailureItem {
			n.gather(tx, a.Deputy, line{Item: engine.ItemID(id)})
		}
	}
}

// TellOfItem mails an item to those who have just got it, and gives the webhooks the event.
func (n *Notifier) TellOfItem(tx *store.Tx, names []string, c ledger.Card, event string) {
	if c.Item.Kind == desk.FailureItem { // Failure has told of it
		return
	}
	for _, person := range n.people(tx, names) {
		n.gather(tx, person, line{Item: c.ID})
	}
	n.Announce(tx, event, c.Item, ledger.System, c.Item.Assignee)
}

// Failure records that a page has failed, and tells the admins, and also those who are named.
func (n *Notifier) Failure(tx *store.Tx, p ledger.Page, cause string, also ...string) {
	ledger.Log(tx, ledger.Entry{Event: ledger.Failed, Page: p.ID, Path: p.Path, Comment: cause})
	n.Tell(tx, append([]string{site.Admins}, also...), desk.Notice{Kind: desk.NoticeFailed, Page: p.Path, Text: cause})
	n.Announce(tx, site.EventFailed, desk.Item{Page: p.Path, Region: p.Region, Campaign: p.Campaign}, ledger.System, cause)
}

// Author returns whom to tell about a revision: the person whom it or its
// master names, else the last git author, else the admins.
func (n *Notifier) Author(tx *store.Tx, rev ledger.Revision) string {
	master, _ := rev.Root(tx)
	candidates := []string{rev.Author, master.Author, master.Commit.Author, rev.Commit.Author}
	if rev.IsOwnWork() { // so its own commit comes first
		candidates[2], candidates[3] = candidates[3], candidates[2]
	}
	for _, author := range candidates {
		if author == "" {
			continue
		}
		if person, ok := n.setup.Settings().FindPerson(author); ok {
			return person
		}
	}
	return site.Admins
}
