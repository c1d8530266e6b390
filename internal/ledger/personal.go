package ledger

import (
	"cmp"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
)

const (
	// snoozes has a person, the time until which they hide a listed card, and its id.
	snoozes store.Bucket = "ledger.snoozes"
	// decisions has a person, the time at which they decided a card, and its id.
	decisions store.Bucket = "ledger.decisions"
)

func (c Card) snoozeKeys() (keys []store.Key) {
	for person, until := range c.Snoozes {
		if c.Listed() {
			keys = append(keys, store.Name(person).Time(until).ID(uint64(c.ID)))
		}
	}
	return keys
}

// Snoozed has the time until which one person hides each of some cards.
type Snoozed map[engine.ItemID]time.Time

// GetSnoozed returns the listed cards that a person hides just now.
func GetSnoozed(tx *store.Tx, person string) Snoozed {
	snoozed, prefix := Snoozed{}, store.Name(person)
	for key := range snoozes.Scan(tx, prefix) {
		if until, _ := key[len(prefix):].CutTime(); until.After(tx.Now()) {
			snoozed[engine.ItemID(key.LastID())] = until
		}
	}
	return snoozed
}

// NextEnd returns when the first of the cards shows again, or the zero time.
func (s Snoozed) NextEnd() (first time.Time) {
	for _, until := range s {
		if first.IsZero() || until.Before(first) {
			first = until
		}
	}
	return first
}

// DecidedAt returns when the card's decision was made.
func (c Card) DecidedAt() time.Time { return cmp.Or(c.Signature.Time, c.Ended) }

func (c Card) decisionKeys() []store.Key {
	if c.Signature.Actor == "" || c.Listed() || c.Withdrawn != "" {
		return nil
	}
	return []store.Key{store.Name(c.Signature.Actor).Time(c.DecidedAt()).ID(uint64(c.ID))}
}

// Decided returns a window of the cards that a person has decided, newest first, and how many there are in all.
// regions are the site's, for the filter.
func Decided(tx *store.Tx, person string, regions []string, q desk.InboxQuery) (window []Card, total int) {
	f := parseFilter(tx, q.Filter, Viewer{Regions: regions})
	for key := range decisions.Backward(tx, store.Name(person)) {
		wanted := total >= q.Offset && (q.Limit <= 0 || len(window) < q.Limit)
		if wanted || !f.isEmpty() {
			c, _ := GetCard(tx, engine.ItemID(key.LastID()))
			if passes, _ := f.try(tx, readStub(c.stub()), never); !passes {
				continue
			}
			if wanted {
				window = append(window, c)
			}
		}
		total++
	}
	return window, total
}
