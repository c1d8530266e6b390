package translate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/exchange/translator"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lists"
)

// requestLanes has a lane under it for each translator and language. Each has
// one batch at a time, so no two ask for the same text. A task's payload is
// the instance that waits.
const requestLanes = "translate"

// requests has the task of each instance that has one queued.
const requests store.Table[queue.TaskID] = "translate.requests"

// holdTime is how long a translator is on hold after a spent quota or a bad key.
const holdTime = 15 * time.Minute

func (p pair) lane() string { return requestLanes + "/" + p.translator.Name + "/" + p.target }

// submit queues a request for an instance, unless it has one.
func (s *Service) submit(tx *store.Tx, instance engine.InstanceID, j job, delay time.Duration) {
	if id, _ := requests.Get(tx, store.ID(instance)); !s.Queue.Has(tx, id) {
		requests.Put(tx, store.ID(instance), s.Queue.Add(tx, queue.Task{
			Lane: j.lane(), Topic: j.page.ID.Key(), Payload: strconv.FormatUint(uint64(instance), 10), NotBefore: tx.Now().Add(delay),
		}))
	}
}

// waitingInstance returns the instance of a task, and whether it still waits.
func (s *Service) waitingInstance(tx *store.Tx, t queue.Task) (engine.InstanceID, bool) {
	id, _ := strconv.ParseUint(t.Payload, 10, 64)
	in, ok := s.Engine.Instance(tx, engine.InstanceID(id))
	return engine.InstanceID(id), ok && !in.State.Ended()
}

// request asks for what the batch's pages lack now, which is nothing for one
// that has been superseded.
func (s *Service) request(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	var jobs []job
	owed := charges{}
	awaited := map[queue.TaskID]bool{} // the tasks whose answer comes later, by file
	err := s.DB.View(func(tx *store.Tx) error {
		for _, t := range batch {
			if _, ok := s.waitingInstance(tx, t); !ok {
				continue
			}
			j, err := s.loadJob(tx, ledger.PageOf(t.Topic))
			if err != nil {
				return err
			}
			if len(j.missing) > 0 && j.lane() == t.Lane { // else the settings have changed
				jobs = append(jobs, j)
				s.addCharges(tx, owed, j)
				awaited[t.ID] = j.translator.Type == site.XLIFF
			}
		}
		return nil
	})
	if err == nil && len(jobs) > 0 {
		err = s.send(ctx, jobs, owed)
	}
	if err != nil {
		return nil, err
	}
	return func(tx *store.Tx) error {
		for _, t := range batch {
			id, waits := s.waitingInstance(tx, t)
			endRequest(tx, t, id)
			if waits && !awaited[t.ID] {
				if err := s.Engine.Poll(tx, id); err != nil {
					return err
				}
			}
		}
		return nil
	}, nil
}

// send takes jobs of one pair to its translator.
func (s *Service) send(ctx context.Context, jobs []job, owed charges) error {
	p, settings := jobs[0].pair, s.Setup.Settings()
	if p.translator.Type == site.XLIFF {
		return s.export(jobs, owed)
	}
	machine, err := translator.New(s.Root, p.translator)
	if err != nil {
		return queue.Permanent(err)
	}
	// A page that is given as context needs a request of its own.
	size := len(jobs)
	if machine.UsesContext() {
		size = 1
	}
	asked := map[string]bool{}
	for group := range slices.Chunk(jobs, size) {
		r := translator.Request{Source: p.source, Target: p.target, Glossary: settings.Glossary, Paragraphs: map[string]string{}}
		if machine.UsesContext() {
			r.Context = contextOf(group[0].copy.Master)
		}
		for _, j := range group {
			for _, source := range j.missing {
				if !asked[source] {
					asked[source] = true
					r.Texts, r.Paragraphs[source] = append(r.Texts, source), j.needs[source].Paragraph
				}
			}
		}
		if err := s.ask(ctx, machine, p, r, owed); err != nil {
			return wrapError(p.translator.Name, err)
		}
	}
	return nil
}

// updateOrHold runs an update. If that fails, as on a full disk, it puts the lane on hold, so that no page loses an attempt.
func (s *Service) updateOrHold(update func(*store.Tx) error) error {
	if err := s.DB.Update(update); err != nil {
		return queue.Hold(err, diskWait)
	}
	return nil
}

// ask keeps every answer that comes, even with an error: it has been paid for.
func (s *Service) ask(ctx context.Context, machine translator.Translator, p pair, r translator.Request, owed charges) error {
	if len(r.Texts) == 0 {
		return nil
	}
	ctx, cancel := s.Setup.Settings().Runner.Limit(ctx)
	defer cancel()
	// An empty text counts as an answer only if the whole request has succeeded.
	keep := func(tx *store.Tx, texts, got []string, whole bool) {
		var paid []string
		for i, xml := range got {
			if key := p.answerKey(texts[i]); (xml != "" || whole) && answers.Get(tx, key) == nil {
				answers.Put(tx, key, []byte(xml))
				paid = append(paid, texts[i])
			}
		}
		owed.record(tx, p.translator.Name, paid)
	}
	r.Keep = func(texts, got []string) error {
		return s.updateOrHold(func(tx *store.Tx) error {
			keep(tx, texts, got, false)
			return nil
		})
	}
	got, cause := machine.Translate(ctx, r)
	if cause != nil && ctx.Err() != nil {
		cause = context.Cause(ctx)
	}
	return errors.Join(cause, s.updateOrHold(func(tx *store.Tx) error {
		keep(tx, r.Texts, got, cause == nil)
		if held, ok := errors.AsType[*translator.Held](cause); ok {
			s.tellOfHold(tx, p.translator.Name, held)
		}
		return nil
	}))
}

// A toldHold is what the admins last heard of a translator's hold.
type toldHold struct {
	Cause string    `json:"cause"`
	Time  time.Time `json:"time"`
}

const toldHolds store.Table[toldHold] = "translate.toldHolds"

// tellOfHold tells the admins of each cause once a day, however many languages and tries meet it.
func (s *Service) tellOfHold(tx *store.Tx, name string, held *translator.Held) {
	told, _ := toldHolds.Get(tx, store.Name(name))
	if told.Cause != held.Cause || tx.Now().Sub(told.Time) >= 24*time.Hour {
		toldHolds.Put(tx, store.Name(name), toldHold{held.Cause, tx.Now()})
		s.Notifier.Failure(tx, ledger.Page{}, wrapError(name, held).Error())
	}
}

// wrapError names the translator in its error, and puts the lane on hold if the translator asks for that.
func wrapError(name string, err error) error {
	if held, ok := errors.AsType[*translator.Held](err); ok {
		return queue.Hold(fmt.Errorf("translator %s is on hold: %w", name, held), holdTime)
	}
	if busy, ok := errors.AsType[*translator.Busy](err); ok {
		return queue.Hold(fmt.Errorf("translator %s asks to wait: %w", name, busy), max(busy.RetryAfter, time.Second))
	}
	return fmt.Errorf("translator %s: %w", name, err)
}

func (s *Service) requestFailed(tx *store.Tx, t queue.Task, cause error, last bool) error {
	id, waits := s.waitingInstance(tx, t)
	if waits && !last {
		ledger.SetFault(tx, ledger.PageOf(t.Topic), ledger.Translating, ledger.Fault{Cause: cause.Error(), Retrying: true})
	}
	if last {
		endRequest(tx, t, id)
	}
	if waits && last {
		return s.Engine.Fail(tx, id, cause)
	}
	return nil
}

func endRequest(tx *store.Tx, t queue.Task, id engine.InstanceID) {
	requests.Delete(tx, store.ID(id))
	ledger.SetFault(tx, ledger.PageOf(t.Topic), ledger.Translating, ledger.Fault{})
}

// contextOf returns a page's segments, one a line, as context for a translator.
// Comments, code and other properties are left out: they may be private, and
// only text that is to be translated may leave the machine.
func contextOf(p *page.Page) string {
	return strings.Join(lists.Map(p.Segments, func(s page.Segment) string { return s.Text.XML() }), "\n")
}
