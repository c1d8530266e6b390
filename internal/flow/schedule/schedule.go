// Package schedule starts models, and keeps appointments, by the clock. Each schedule that has a next
// start has one task in the queue. The package must not know what a model does.
package schedule

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

const (
	lane = "schedules"
	// grace is how late a single start may be when it is first seen, and still happen.
	grace = 24 * time.Hour
)

// A state is how far a schedule has come.
type state struct {
	Name   string       `json:"name"`
	Timing string       `json:"timing"` // the settings that Next follows from
	Next   time.Time    `json:"next,omitzero"`
	Task   queue.TaskID `json:"task,omitempty"`

	Last     time.Time         `json:"last,omitzero"`
	Instance engine.InstanceID `json:"instance,omitempty"`
	Missed   string            `json:"missed,omitempty"` // why the last start did not happen
	Failed   bool              `json:"failed,omitempty"` // and that somebody must see to it
}

const states store.Table[state] = "schedule.states"

// A Scheduler keeps one site's schedules.
type Scheduler struct {
	DB        *store.DB
	Queue     *queue.Queue
	Engine    *engine.Engine
	Setup     *setup.Loader
	Notifier  *notify.Notifier
	Publisher *publish.Publisher
	// Look takes in any change to a page, before a model starts on it.
	Look func(ctx context.Context, paths ...string) ([]string, error)
}

// Define defines the scheduler's lanes.
func (s *Scheduler) Define() {
	s.Queue.Define(queue.Lane{Name: lane, Handle: s.fire, Retry: s.Setup.Forever})
	s.Queue.Define(queue.Lane{Name: publish.AppointmentLane, Batch: 512, Handle: s.keepAppointments, Retry: s.Setup.Forever})
}

func timing(sch site.Schedule) string {
	if sch.Cron == "" {
		return sch.At.UTC().Format(time.RFC3339)
	}
	return sch.Cron + " " + sch.Zone.String()
}

// Follow brings the tasks level with the settings. A schedule whose times are as they were keeps its next start.
func (s *Scheduler) Follow(settings *site.Settings) error {
	wanted, kept := map[string]string{}, map[string]string{}
	for _, sch := range settings.Schedules {
		wanted[sch.Name] = timing(sch)
	}
	err := s.DB.View(func(tx *store.Tx) error {
		for st := range states.Scan(tx, nil) {
			kept[st.Name] = st.Timing
		}
		return nil
	})
	if err != nil || maps.Equal(wanted, kept) {
		return err
	}
	return s.DB.Update(func(tx *store.Tx) error {
		for st := range states.Scan(tx, nil) {
			if wanted[st.Name] != st.Timing {
				s.Queue.Cancel(tx, st.Task)
				states.Delete(tx, store.Name(st.Name))
			}
		}
		for _, sch := range settings.Schedules {
			if _, known := states.Get(tx, store.Name(sch.Name)); known {
				continue
			}
			st := state{Name: sch.Name, Timing: timing(sch), Next: sch.Next(tx.Now())}
			if sch.Cron == "" {
				st.Next = sch.Next(tx.Now().Add(-grace))
				if st.Next.IsZero() {
					st.Missed = "its time was over a day past when signoff first saw it"
				}
			}
			s.save(tx, st)
		}
		return nil
	})
}

func (s *Scheduler) save(tx *store.Tx, st state) {
	st.Task = 0
	if !st.Next.IsZero() {
		st.Task = s.Queue.Add(tx, queue.Task{Lane: lane, Topic: key(st.Name), Payload: st.Name, NotBefore: st.Next})
	}
	states.Put(tx, store.Name(st.Name), st)
}

// KeyPrefix starts the key of a schedule's instances that have no page.
const KeyPrefix = "schedule "

func key(name string) string { return KeyPrefix + name }

// fire starts a model once, however many of its times have passed.
func (s *Scheduler) fire(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	task, settings := batch[0], s.Setup.Settings()
	i := slices.IndexFunc(settings.Schedules, func(sch site.Schedule) bool { return sch.Name == task.Payload })
	if i < 0 {
		return nil, s.Follow(settings)
	}
	sch := settings.Schedules[i]
	var unseen error
	if sch.Page != "" {
		_, unseen = s.Look(ctx, sch.Page)
	}
	return func(tx *store.Tx) error {
		st, _ := states.Get(tx, store.Name(sch.Name))
		if st.Task != task.ID { // its times have changed
			return nil
		}
		st.Missed, st.Failed = "", false
		if err := tx.Try(func() error {
			if unseen != nil {
				return unseen
			}
			return s.start(tx, sch, &st)
		}); err != nil {
			st.Missed, st.Failed = err.Error(), true
			s.Notifier.Failure(tx, ledger.Page{Path: sch.Page}, problem(st))
		}
		st.Last, st.Next = tx.Now(), sch.Next(slices.MaxFunc([]time.Time{tx.Now(), st.Next}, time.Time.Compare))
		s.save(tx, st)
		return nil
	}, ctx.Err()
}

func (s *Scheduler) start(tx *store.Tx, sch site.Schedule, st *state) error {
	config := s.Setup.Current()
	m, err := config.Model(sch.Model)
	if err != nil {
		return err
	}
	start := engine.Start{Model: m, Key: key(sch.Name), Initiator: site.Admins, Metadata: sch.Set}
	if sch.Page != "" {
		p, _ := ledger.PageAt(tx, sch.Page)
		if cause := cmp.Or(ledger.Unreadable(tx, p.ID), ledger.Unreadable(tx, ledger.GetMaster(tx, p.Family).ID)); cause != "" {
			return fmt.Errorf("its page cannot be read: %s", cause)
		}
		if p.Head == 0 || p.Gone && !config.TakesDown(m) {
			return fmt.Errorf("%s is not a page of this site; correct it in %s", sch.Page, site.File)
		}
		start.Key = p.ID.Key()
	}
	for _, in := range s.Engine.Live(tx, start.Key) {
		if in.Model == m.Name {
			st.Missed = fmt.Sprintf("skipped, as instance %d was still %s", in.ID, in.State)
			return nil
		}
	}
	in, err := s.Engine.Start(tx, start)
	st.Instance = in.ID
	return err
}

func problem(st state) string {
	return fmt.Sprintf("the schedule %s could not start: %s", st.Name, st.Missed)
}

// Problems has a line for each schedule whose last start failed.
func (s *Scheduler) Problems(tx *store.Tx) (lines []string) {
	for st := range states.Scan(tx, nil) {
		if st.Failed {
			lines = append(lines, problem(st))
		}
	}
	return lines
}

// List says how the schedules stand.
func (s *Scheduler) List(tx *store.Tx) []desk.Schedule {
	all := []desk.Schedule{}
	for _, sch := range s.Setup.Settings().Schedules {
		st, _ := states.Get(tx, store.Name(sch.Name))
		out := desk.Schedule{Name: sch.Name, Model: sch.Model, Page: sch.Page, Cron: sch.Cron, Zone: sch.Zone.String(), Outcome: st.Missed}
		if !st.Next.IsZero() {
			out.Next = new(st.Next.In(sch.Zone))
		}
		if !st.Last.IsZero() {
			out.Last = new(st.Last.In(sch.Zone))
		}
		if st.Instance != 0 && st.Missed == "" {
			in, _ := s.Engine.Instance(tx, st.Instance) // a transient or purged one has ended
			out.Instance, out.Outcome = fmt.Sprint(st.Instance), strings.ToLower(string(cmp.Or(in.State, engine.Completed)))
		}
		all = append(all, out)
	}
	return all
}

// keepAppointments looks at the pages' files first, since a date may have moved while nobody watched.
func (s *Scheduler) keepAppointments(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	var paths []string
	err := s.DB.View(func(tx *store.Tx) error {
		for _, t := range batch {
			if p, ok := ledger.GetPage(tx, ledger.PageOf(t.Payload)); ok && ledger.GetLive(tx, p.ID).Next != nil {
				paths = append(paths, p.Path)
			}
		}
		return nil
	})
	if err == nil && len(paths) > 0 {
		_, _ = s.Look(ctx, paths...) // a site that cannot be read has that named, and must still keep what was approved
	}
	if err != nil {
		return nil, err
	}
	return func(tx *store.Tx) error {
		for _, t := range batch {
			if t.NotBefore.After(tx.Now()) { // the clock has just been set back
				s.Queue.Add(tx, t)
			}
			s.Publisher.ApplyDue(tx, ledger.PageOf(t.Payload))
		}
		return nil
	}, ctx.Err()
}
