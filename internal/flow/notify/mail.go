package notify

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/courier"
	"github.com/signoff/signoff/internal/ledger"
)

// mailLane has one task, whose payload is the person, for each mailbox with lines in it.
const mailLane = "mail"

// A line is one thing that a person's next mail will say: an item, or else a notice.
type line struct {
	ID   uint64          `json:"id"`
	Item engine.ItemID   `json:"item,omitempty"`
	Kind desk.NoticeKind `json:"kind,omitempty"`
	Page string          `json:"page,omitempty"`
	Text string          `json:"text,omitempty"`
	// Shared is the notice that the line has in common with those of the other pages of its group.
	Shared uint64 `json:"shared,omitempty"`
}

type mailbox struct {
	Next    string    `json:"next,omitempty"` // names the next mail; empty if none is queued
	Sent    time.Time `json:"sent,omitzero"`
	Problem string    `json:"problem,omitempty"`
}

const (
	lines     store.Table[line]    = "notify.lines" // by person and id
	mailboxes store.Table[mailbox] = "notify.mailboxes"
)

// gather adds a line to a person's next mail, if they get mail.
func (n *Notifier) gather(tx *store.Tx, person string, l line) {
	settings := n.setup.Settings()
	if settings.Mail == nil || settings.People[person].Email == "" {
		return
	}
	l.ID = lines.NextID(tx)
	lines.Put(tx, store.Name(person).ID(l.ID), l)
	if box, _ := mailboxes.Get(tx, store.Name(person)); box.Next == "" {
		n.queueMail(tx, person, box)
	}
}

// queueMail queues a person's next mail, for when both the time to gather and the interval are over.
func (n *Notifier) queueMail(tx *store.Tx, person string, box mailbox) {
	due := tx.Now()
	if server := n.setup.Settings().Mail; server != nil {
		due = slices.MaxFunc([]time.Time{due.Add(server.Gather), box.Sent.Add(server.Interval)}, time.Time.Compare)
	}
	box.Next = rand.Text()
	mailboxes.Put(tx, store.Name(person), box)
	n.queue.Add(tx, queue.Task{Lane: mailLane, Topic: mailLane, Payload: person, NotBefore: due})
}

// Flush makes the mail that is being gathered due now.
func (n *Notifier) Flush(tx *store.Tx) error {
	n.queue.Hasten(tx, mailLane)
	return nil
}

// Reviews lays out the items that a mail has attached.
type Reviews interface {
	LayOut(*store.Tx, ledger.Card) (desk.Review, error)
}

// A mailer writes and sends what a notifier has gathered.
type mailer struct {
	*Notifier
	reviews Reviews
}

// DefineMailLane defines the lane that sends mail.
func (n *Notifier) DefineMailLane(reviews Reviews) {
	n.queue.Define(queue.Lane{Name: mailLane, Workers: 4, Handle: mailer{n, reviews}.sendMail, Retry: n.setup.Forever, Failed: n.recordMailFailure})
}

func (n mailer) sendMail(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	person, settings := batch[0].Payload, n.setup.Settings()
	var gathered []line
	var m courier.Mail
	err := n.db.View(func(tx *store.Tx) (err error) {
		gathered = slices.Collect(lines.Scan(tx, store.Name(person)))
		box, _ := mailboxes.Get(tx, store.Name(person))
		m, err = n.compose(tx, person, gathered)
		// A retry keeps the id, unless lines were added: mailboxes drop a mail whose id they have seen.
		m.ID = fmt.Sprintf("%s.%d", box.Next, len(gathered))
		return err
	})
	sending := err == nil && m.Text != "" && m.To != "" && settings.Mail != nil
	if sending {
		err = courier.SendMail(ctx, *settings.Mail, m)
	}
	if _, down := errors.AsType[*courier.Down](err); down { // so no other mail waits for its own timeout
		return nil, queue.Hold(fmt.Errorf("%w; all mail waits, and signoff keeps trying", err), outageWait)
	}
	refusal, refused := errors.AsType[*courier.Refused](err)
	if err != nil && !refused {
		return nil, err
	}
	return func(tx *store.Tx) error {
		for _, l := range gathered {
			lines.Delete(tx, store.Name(person).ID(l.ID))
		}
		box, _ := mailboxes.Get(tx, store.Name(person))
		box.Next, box.Problem = "", ""
		if sending {
			box.Sent = tx.Now()
		}
		mailboxes.Put(tx, store.Name(person), box)
		if added := slices.Collect(lines.Scan(tx, store.Name(person))); len(added) > 0 {
			n.queueMail(tx, person, box)
		}
		if refused {
			return n.tellUndeliverable("", fmt.Sprintf("a mail to %s was not delivered: %v", person, refusal))(tx)
		}
		return nil
	}, nil
}

func (n *Notifier) recordMailFailure(tx *store.Tx, t queue.Task, cause error, _ bool) error {
	box, _ := mailboxes.Get(tx, store.Name(t.Payload))
	box.Problem = fmt.Sprintf("%v; the mail waits, and signoff keeps trying", cause)
	mailboxes.Put(tx, store.Name(t.Payload), box)
	return nil
}

// Problems lists what holds mail up, a line for each cause.
func (n *Notifier) Problems(tx *store.Tx) (problems []string) {
	for box := range mailboxes.Scan(tx, nil) {
		if box.Problem != "" && !slices.Contains(problems, box.Problem) {
			problems = append(problems, box.Problem)
		}
	}
	return problems
}
