package ledger

import (
	"bytes"
	"iter"
	"strconv"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

// A Card ties a work item to the one revision that it stands for. It stays
// when the item ends, so that a late decision can be told what happened.
type Card struct {
	Item      desk.Item         `json:"item"` // as the inbox shows it
	ID        engine.ItemID     `json:"id"`
	Instance  engine.InstanceID `json:"instance"` // the root
	Page      PageID            `json:"page"`
	Revision  RevisionID        `json:"revision"`
	Assignees []string          `json:"assignees"`
	// Routed is set while the assignees are just the region's approvers, and
	// so follow the settings.
	Routed bool `json:"routed,omitempty"`

	Difference Difference `json:"difference,omitzero"`
	// Question stands for all that the card asks but its findings. It is empty for a card that is in no group.
	// [PutCard] works it out, and the item's Change, for as long as the card is listed.
	Question string `json:"question,omitempty"`

	// Snoozes has the time until which each of some people hides the card.
	Snoozes map[string]time.Time `json:"snoozes,omitempty"`

	Signature Signature `json:"signature,omitzero"`
	Held      bool      `json:"held,omitempty"`
	Ended     time.Time `json:"ended,omitzero"`
	Withdrawn string    `json:"withdrawn,omitempty"` // why, if it ended with no decision
}

// A Signature is a decision as the desk took it down.
type Signature struct {
	Actor      string    `json:"actor"`
	Account    string    `json:"account,omitempty"`
	Route      string    `json:"route"`
	Agrees     bool      `json:"agrees,omitempty"` // the route is an approval
	Comment    string    `json:"comment,omitempty"`
	Time       time.Time `json:"time,omitzero"`
	Overridden []string  `json:"overridden,omitempty"`
	Quote      string    `json:"quote,omitempty"`

	ToTranslator bool `json:"toTranslator,omitempty"` // see [desk.Decision]

	// Reason and Remarks wait here until the decision takes effect, and then join the discussion.
	Reason  Remark   `json:"reason,omitzero"`
	Remarks []Remark `json:"remarks,omitempty"`
}

// Listed reports whether the card is in the inbox.
func (c Card) Listed() bool { return c.ID != 0 && c.Ended.IsZero() && !c.Held }

const (
	cards store.Table[Card] = "ledger.cards"
	// openCards has the page and id of each card that has not ended.
	openCards store.Bucket = "ledger.openCards"
)

// FormatItemID returns a card's id as people know it.
func FormatItemID(id engine.ItemID) desk.ItemID {
	return desk.ItemID(strconv.FormatUint(uint64(id), 10))
}

// parseItemID returns 0, which is no card's, for what is not an id.
func parseItemID(id desk.ItemID) engine.ItemID {
	number, _ := strconv.ParseUint(string(id), 10, 64)
	return engine.ItemID(number)
}

// GetCard returns a card, and whether there is one with that id.
func GetCard(tx *store.Tx, id engine.ItemID) (Card, bool) { return cards.Get(tx, store.ID(id)) }

// PutCard stores a card, and returns it as it is stored.
func PutCard(tx *store.Tx, c Card) Card {
	was, _ := GetCard(tx, c.ID)
	if was.Listed() && (!c.Listed() || !bytes.Equal(was.inboxKey(), c.inboxKey())) {
		inbox.Delete(tx, was.inboxKey())
	}
	replaceKeys(tx, snoozes, was.snoozeKeys(), c.snoozeKeys())
	replaceKeys(tx, decisions, was.decisionKeys(), c.decisionKeys())
	replaceKeys(tx, findingCards, was.findingKeys(), c.findingKeys())
	c.Item.ID = FormatItemID(c.ID)
	c.setChange(tx)
	cards.Put(tx, store.ID(c.ID), c)
	if c.Listed() {
		inbox.Put(tx, c.inboxKey(), c.stub())
	}
	if key := store.ID(c.Page).ID(uint64(c.ID)); c.Ended.IsZero() {
		openCards.Put(tx, key, nil)
	} else {
		openCards.Delete(tx, key)
		cardWords.Delete(tx, store.ID(c.ID))
	}
	return c
}

func replaceKeys(tx *store.Tx, index store.Bucket, was, now []store.Key) {
	for _, key := range was {
		index.Delete(tx, key)
	}
	for _, key := range now {
		index.Put(tx, key, nil)
	}
}

// EditCard changes a card in place.
func EditCard(tx *store.Tx, id engine.ItemID, edit func(*Card)) {
	if c, ok := GetCard(tx, id); ok {
		edit(&c)
		PutCard(tx, c)
	}
}

// OpenCards yields a page's cards that have not ended, held ones too, oldest first.
func OpenCards(tx *store.Tx, page PageID) iter.Seq[Card] {
	return cards.Via(tx, openCards.Scan(tx, store.ID(page)))
}
