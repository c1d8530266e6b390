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

// batchPages is the most pages of one request, and so of one agency's job.
const batchPages = 200

// requests has the task of each instance that has one queued.
const requests store.Table[queue.TaskID] = "translate.requests"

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
	jobs := make([]job, 0, len(batch))
	owed := charges{}
	lacks := map[queue.TaskID][]string{} // what each task's page needs of the translator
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
				lacks[t.ID] = j.missing
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	got := outcome{answered: make(map[string]bool, len(owed)), refused: translator.Refused{}}
	if len(jobs) > 0 {
		got.comesLater = jobs[0].translator.Type == site.XLIFF
		err = s.send(ctx, jobs, owed, got)
	}
	isUnderWay := func(t queue.Task) bool { return !got.settles(lacks[t.ID]) }
	if err != nil { // the pages that have all their answers need not wait for the translator
		settled := slices.DeleteFunc(slices.Clone(batch), isUnderWay)
		if len(settled) > 0 {
			_ = s.DB.Update(func(tx *store.Tx) error { return s.finish(tx, settled, lacks, got) }) // or else they go on with the rest
		}
		return nil, err
	}
	return func(tx *store.Tx) error { return s.finish(tx, batch, lacks, got) }, nil
}

// An outcome is what a translator made of the sources that it was sent.
type outcome struct {
	answered   map[string]bool
	refused    translator.Refused
	comesLater bool // by file
}

// refusal returns why one of the sources was refused, or nil.
func (o outcome) refusal(sources []string) error {
	for _, source := range sources {
		if err := o.refused[source]; err != nil {
			return err
		}
	}
	return nil
}

// settles reports whether a page that lacked the sources has nothing more to ask.
func (o outcome) settles(sources []string) bool {
	return o.refusal(sources) != nil || !slices.ContainsFunc(sources, func(source string) bool { return !o.answered[source] })
}

// finish ends some tasks. A page with a refused text fails, and one that still lacks something asks again.
func (s *Service) finish(tx *store.Tx, tasks []queue.Task, lacks map[queue.TaskID][]string, got outcome) error {
	for _, t := range tasks {
		id, waits := s.waitingInstance(tx, t)
		s.Queue.Cancel(tx, t.ID)
		endRequest(tx, t, id)
		var err error
		switch refusal := got.refusal(lacks[t.ID]); {
		case !waits, got.comesLater && lacks[t.ID] != nil:
		case refusal != nil:
			err = s.Engine.Fail(tx, id, refusal)
		default:
			err = s.Engine.Poll(tx, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// send takes jobs of one pair to its translator, and notes in got what comes of it.
func (s *Service) send(ctx context.Context, jobs []job, owed charges, got outcome) error {
	p, settings := jobs[0].pair, s.Setup.Settings()
	if p.translator.Type == site.XLIFF {
		filled, err := s.fillJob(jobs, owed)
		if err != nil || len(filled) == 0 {
			return err
		}
		return s.export(filled, owed)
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
	objections, err := s.objectionsTo(jobs)
	if err != nil {
		return err
	}
	asked := make(map[string]bool, len(owed))
	for group := range slices.Chunk(jobs, size) {
		r := translator.Request{Source: p.source, Target: p.target, Glossary: settings.Glossary, Objections: objections, Paragraphs: map[string]string{}}
		r.Pacer = s.Outages.Pacer("translator "+p.translator.Name, p.target)
		if machine.UsesContext() {
			r.Context = contextOf(group[0].copy.Master)
		}
		for _, j := range group {
			for _, source := range j.missing {
				if !asked[source] {
					asked[source] = true
					r.Texts = append(r.Texts, source)
					if paragraph := j.needs[source].Paragraph; paragraph != "" {
						r.Paragraphs[source] = paragraph
					}
				}
			}
		}
		if err := s.ask(ctx, machine, p, r, owed, got); err != nil {
			return err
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
func (s *Service) ask(ctx context.Context, machine translator.Translator, p pair, r translator.Request, owed charges, out outcome) error {
	if len(r.Texts) == 0 {
		return nil
	}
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
	err := s.updateOrHold(func(tx *store.Tx) error {
		keep(tx, r.Texts, got, cause == nil)
		return nil
	})
	if err != nil {
		return err
	}
	for i, source := range r.Texts {
		out.answered[source] = got[i] != "" || cause == nil
	}
	refused, isTexts := errors.AsType[translator.Refused](cause)
	if !isTexts {
		return cause
	}
	for source, why := range refused {
		out.refused[source] = fmt.Errorf("translator %s: %w; write that text in the copy, or reword it in the master", p.translator.Name, why)
	}
	return nil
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
