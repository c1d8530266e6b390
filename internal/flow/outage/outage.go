// Package outage paces the calls to an outside service, and holds all of them
// back while it has a fault. It must not know what the calls are for.
package outage

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/translator"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
)

const (
	// diskWait is how long a lane rests when the store takes no record of a fault.
	diskWait = 15 * time.Second
	// lasting is the wait from which the admins are told of a hold.
	lasting = 5 * time.Minute
)

// records has a record for each service that has had a fault, and for each of its languages that has had one alone.
const records store.Table[record] = "outage.records"

// notices has the time at which the admins last heard of each cause.
const notices store.Table[time.Time] = "outage.notices"

// Services are the outside services of one site.
type Services struct {
	DB       *store.DB
	Setup    *setup.Loader
	Notifier *notify.Notifier

	mu    sync.Mutex
	turns map[string]chan struct{} // each is full while its service has its one call
}

// Resume lets every service be tried at once. The queue's own holds are the caller's to end.
func Resume(tx *store.Tx) {
	for r := range records.Scan(tx, nil) {
		if r.InARow > 0 || r.Level > 0 {
			r.Until, r.Level = time.Time{}, r.InARow
			r.put(tx)
		}
	}
}

// ResumeMended is for a start of signoff. It ends the holds that may have been mended meanwhile, and leaves those that a service asked for.
func ResumeMended(tx *store.Tx, q *queue.Queue) {
	for r := range records.Scan(tx, nil) {
		if r.MayBeMended && r.Until.After(tx.Now()) {
			r.Until = time.Time{}
			r.put(tx)
			q.Resume(tx)
		}
	}
}

// A Pacer is a [translator.Pacer] for a lane's handler. The error that ends its
// calls is a [queue.Hold], with the same cause and end in every lane of the service.
type Pacer struct {
	services *Services
	name     string
	language string
	turn     chan struct{}
}

// Pacer returns the pacer of a service's calls for a language. The name is how its cause begins, as in "translator deepl".
func (s *Services) Pacer(name, language string) Pacer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turns == nil {
		s.turns = map[string]chan struct{}{}
	}
	if s.turns[name] == nil {
		s.turns[name] = make(chan struct{}, 1)
	}
	return Pacer{s, name, language, s.turns[name]}
}

// A standing is the two records that bear on a call.
type standing struct{ whole, language record }

func (p Pacer) read(tx *store.Tx) standing {
	return standing{getRecord(tx, p.name, ""), getRecord(tx, p.name, p.language)}
}

func (p Pacer) load() (s standing) {
	_ = p.services.DB.View(func(tx *store.Tx) error { // a store that cannot be read stops the handler elsewhere
		s = p.read(tx)
		return nil
	})
	return s
}

// IsInDoubt implements [translator.Pacer].
func (p Pacer) IsInDoubt() bool {
	s := p.load()
	return s.whole.InDoubt || s.language.InDoubt
}

// Call implements [translator.Pacer].
func (p Pacer) Call(ctx context.Context, call func(context.Context) error) error {
	if err := waitOut(ctx, p.load().language); err != nil {
		return err
	}
	before := p.load()
	if before.whole.isFragile(time.Now()) {
		select {
		case p.turn <- struct{}{}:
			defer func() { <-p.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
		before = p.load()
	}
	if err := waitOut(ctx, before.whole); err != nil {
		return err
	}
	limited, cancel := p.services.Setup.Settings().Runner.Limit(ctx)
	defer cancel()
	err := call(limited)
	switch {
	case err == nil:
		p.noteSuccess(before)
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return p.noteFault(before, err)
}

// waitOut sits out a pause. For a hold, it returns the error that leaves the waiting to the queue.
func waitOut(ctx context.Context, r record) error {
	wait := time.Until(r.Until)
	if wait <= 0 {
		return nil
	}
	if r.IsHeld {
		return queue.Hold(errors.New(r.Cause), wait)
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p Pacer) noteSuccess(before standing) {
	if before.whole.Level == 0 && before.language.Level == 0 {
		return
	}
	_ = p.services.DB.Update(func(tx *store.Tx) error { // the answer is worth more than the record of it
		now := p.read(tx)
		if now.whole.Faults == before.whole.Faults { // else another call has met a fault meanwhile
			now.whole.afterSuccess().put(tx)
		}
		now.language.afterSuccess().put(tx)
		return nil
	})
}

// noteFault records the error of a call that was made under the standing before, if it is the service's.
func (p Pacer) noteFault(before standing, fault error) error {
	held, isHeld := errors.AsType[*translator.Held](fault)
	outage, isOutage := errors.AsType[*translator.Outage](fault)
	if !isHeld && !isOutage {
		return fault
	}
	var r record
	err := p.services.DB.Update(func(tx *store.Tx) error {
		now := p.read(tx)
		r = now.whole
		if isHeld && held.OneLanguage || isOutage && outage.OneLanguage {
			r = now.language
		} else if r.Faults != before.whole.Faults { // another call, under way at the same time, has met it
			return nil
		}
		if isHeld {
			r = r.afterHold(held, tx.Now())
			p.tell(tx, held.Cause, r.Cause)
		} else {
			r = r.afterOutage(outage, p.services.Setup.Settings().Runner, tx.Now())
		}
		if isOutage && r.Until.Sub(tx.Now()) >= lasting {
			p.tell(tx, "outage", r.Cause) // whose wording may change with each try
		}
		r.put(tx)
		return nil
	})
	switch {
	case err != nil:
		return queue.Hold(err, diskWait)
	case r.IsHeld:
		return queue.Hold(errors.New(r.Cause), max(time.Until(r.Until), 0))
	}
	return &translator.Outage{Err: fault}
}

// tell tells the admins of each cause once a day, however many lanes and tries meet it.
func (p Pacer) tell(tx *store.Tx, cause, text string) {
	key := store.Name(p.name).Name(cause)
	if told, ok := notices.Get(tx, key); !ok || tx.Now().Sub(told) >= 24*time.Hour {
		notices.Put(tx, key, tx.Now())
		p.services.Notifier.Failure(tx, ledger.Page{}, text)
	}
}
