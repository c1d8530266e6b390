package schedule

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/setup"
	"github.com/signoff/signoff/internal/site"
)

// A rig is a site on a fake clock, which starts at midnight UTC on 1 January 2000.
type rig struct {
	*testing.T
	root   string
	starts []string
}

func play(t *testing.T, schedules string, story func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, root: t.TempDir()}
		r.write("workflows/models/quick.yaml", "steps: [{id: a, run: note}]")
		r.write("workflows/models/slow.yaml", "steps: [{id: a, run: note}, {id: b, wait: {for: 90m}}]")
		r.schedule(schedules)
		story(r)
	})
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(name, content string) {
	name = filepath.Join(r.root, name)
	r.check(os.MkdirAll(filepath.Dir(name), 0o755))
	r.check(os.WriteFile(name, []byte(content), 0o644))
}

func (r *rig) schedule(schedules string) {
	r.write(site.File, "language: en\nlayout: {master: 'en/{page}.{ext}', region: '{region}/{page}.{ext}'}\nregions: {fr: {approvers: a}}\n"+
		"time_zone: UTC\nschedules: {"+schedules+"}\n")
}

// run opens the site, keeps it running for a while, and closes it.
func (r *rig) run(d time.Duration) (list []desk.Schedule, problems []string) {
	db, err := store.Open(filepath.Join(r.root, "state.db"), queue.Schema(), engine.Schema(), ledger.Schema())
	r.check(err)
	defer db.Close()
	s := &Scheduler{DB: db, Queue: queue.New(db), Look: func(context.Context, ...string) ([]string, error) { return nil, nil }}
	defer s.Queue.Close()
	s.Engine = engine.New(db, s.Queue, engine.Options{})
	s.Engine.RegisterStep(engine.Step{Name: "note", Record: func(tx *store.Tx, call engine.Call) (engine.Result, error) {
		r.starts = append(r.starts, tx.Now().UTC().Format("2 15:04")+call.Instance.Metadata["mark"])
		return engine.Result{}, nil
	}})
	s.Setup = setup.NewLoader(r.root, db, s.Engine)
	s.Setup.Follow(func(settings *site.Settings) { r.check(s.Follow(settings)) })
	s.Notifier = notify.New(db, s.Queue, s.Setup)
	s.Define()
	_, err = s.Setup.Reload()
	r.check(err)
	ctx, cancel := context.WithTimeout(r.Context(), d)
	defer cancel()
	_ = s.Queue.Run(ctx) // ends with ctx
	r.check(db.View(func(tx *store.Tx) error { list, problems = s.List(tx), s.Problems(tx); return nil }))
	return list, problems
}

func (r *rig) want(starts ...string) {
	r.Helper()
	if !slices.Equal(r.starts, starts) {
		r.Errorf("it started at %q, not %q", r.starts, starts)
	}
}

func TestACronLineRunsInItsZoneAndCatchesUpOnce(t *testing.T) {
	play(t, `a: {model: quick, cron: "0 12 * * *", time_zone: Asia/Tokyo}`, func(r *rig) {
		r.run(30 * time.Hour)
		<-time.After(4 * 24 * time.Hour)
		r.run(24 * time.Hour)
		r.want("1 03:00", "2 03:00", "6 06:00", "7 03:00")
	})
}

func TestRunsNeverOverlap(t *testing.T) {
	play(t, `a: {model: slow, cron: "@hourly"}`, func(r *rig) {
		list, problems := r.run(4*time.Hour + time.Minute)
		r.want("1 01:00", "1 03:00")
		if !strings.Contains(list[0].Outcome, "instance 2 was still") || problems != nil {
			t.Errorf("%+v, %q", list, problems)
		}
	})
}

func TestASingleStartHappensOnce(t *testing.T) {
	const others = `late: {model: quick, at: "1999-12-31 12:00", set: {mark: " late"}}, old: {model: quick, at: "1999-12-30 12:00"},
  missed: {model: quick, at: "2000-01-02 00:00", set: {mark: " missed"}}`
	play(t, `a: {model: quick, at: "2000-01-01 00:30"}, `+others, func(r *rig) {
		r.run(time.Hour)
		r.schedule(`a: {model: slow, at: "2000-01-01 00:30"}, ` + others)
		r.run(time.Hour)
		<-time.After(9 * 24 * time.Hour)
		list, _ := r.run(time.Hour)
		r.want("1 00:00 late", "1 00:30", "10 02:00 missed")
		if !strings.Contains(list[2].Outcome, "over a day past") || list[0].Next != nil {
			t.Errorf("%+v", list)
		}
	})
}

func TestSchedulesFollowTheSettings(t *testing.T) {
	play(t, `a: {model: quick, cron: "0 2 * * *"}, b: {model: quick, cron: "0 3 * * *"}`, func(r *rig) {
		r.run(time.Hour)
		r.schedule(`a: {model: quick, cron: "0 4 * * *"}`)
		r.run(5 * time.Hour)
		r.want("1 04:00")
	})
}

func TestAStartThatFailsIsAProblemUntilOneWorks(t *testing.T) {
	play(t, `a: {model: absent, cron: "@hourly"}, b: {model: quick, page: fr/none.md, cron: "@hourly"}`, func(r *rig) {
		if _, problems := r.run(90 * time.Minute); len(problems) != 2 || !strings.Contains(problems[0], "absent") || !strings.Contains(problems[1], "/fr/none.md") {
			t.Errorf("%q", problems)
		}
		r.schedule(`a: {model: quick, cron: "@hourly"}`)
		if _, problems := r.run(time.Hour); problems != nil {
			t.Errorf("%q", problems)
		}
		r.want("1 02:00")
	})
}
