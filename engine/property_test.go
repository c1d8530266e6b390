package engine_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/test/testenv"
)

// TestRandomModelsAndActions audits the store after every action, checks every
// join as it fires, and at last requires that goodwill ends every instance.
func TestRandomModelsAndActions(t *testing.T) {
	testenv.Slow(t)
	joins := 0
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				rng := rand.New(rand.NewPCG(seed, 0))
				models := map[string]*engine.Model{}
				for level := range 3 {
					models[fmt.Sprint("m", level)] = randomModel(t, rng, level)
				}
				s := newSite(t, models, joinSteps(t, &joins)...)
				for range 100 {
					s.act(rng)
				}
				s.finish()
			})
		})
	}
	if joins == 0 {
		t.Error("no join fired")
	}
}

// joinSteps mark each branch as it ends. The step after a join takes the marks,
// so one that fires early or twice finds some missing.
func joinSteps(t *testing.T, fired *int) []engine.Step {
	return []engine.Step{
		{Name: "set", Record: func(_ *store.Tx, call engine.Call) (engine.Result, error) {
			return engine.Result{Set: call.Node.Args}, nil
		}},
		{Name: "take", Record: func(_ *store.Tx, call engine.Call) (engine.Result, error) {
			for mark := range call.Node.Args {
				if call.Instance.Metadata[mark] == "" {
					t.Errorf("instance %d passed a join without its branch %s", call.Instance.ID, mark)
				}
			}
			*fired++
			return engine.Result{Set: call.Node.Args}, nil
		}},
	}
}

// An author writes a random model, whose children are of a lower level.
type author struct {
	*rand.Rand
	level, ids int
	steps      []string
}

func randomModel(t *testing.T, rng *rand.Rand, level int) *engine.Model {
	a := author{Rand: rng, level: level}
	a.add("first", "run: noop")
	a.sequence(0, []string{"first", "end"})
	src := "defaults: {pair: [x, y]}\nsteps:\n" + strings.Join(a.steps, "")
	t.Log(src)
	m, err := engine.ParseModel(fmt.Sprint("m", level, ".yaml"), []byte(src))
	must(t, err)
	return m
}

func pick[T any](rng *rand.Rand, among ...T) T { return among[rng.IntN(len(among))] }

func (a *author) id() string {
	a.ids++
	return fmt.Sprint("m", a.level, "s", a.ids)
}

func (a *author) add(id, format string, args ...any) {
	a.steps = append(a.steps, fmt.Sprintf("- {id: %s, %s}\n", id, fmt.Sprintf(format, args...)))
}

// sequence writes some steps. A rejection or a goto may lead to any of back.
func (a *author) sequence(depth int, back []string) {
	for range 1 + a.IntN(3-depth) {
		id, next, away := a.id(), a.id(), pick(a.Rand, back...)
		switch kind := a.IntN(10); {
		case kind < 3 && depth < 2:
			a.branches(id, depth, back)
		case kind == 3 && a.level > 0:
			a.add(id, "workflow: m%d, %s %s", a.IntN(a.level), pick(a.Rand, "", "each: pair, as: entry,"),
				pick(a.Rand, "next: "+next, "routes: {done: "+next+", reject: "+away+"}"))
		case kind == 4:
			a.add(id, "run: %s", pick(a.Rand, "flaky", "brittle", "brittle, retries: 1", "external", "manual", "flaky, signal: go", "slow, with: {takes: 1m}"))
		case kind == 5:
			a.add(id, "wait: %s", pick(a.Rand, "{for: 5m}", "{signal: go}", "{signal: go}, timeout: {after: 9m, then: advance}"))
		case kind == 6:
			a.add(id, "goto: %s, limit: 1, when: metadata.again", away)
		default:
			a.add(id, "assign: {to: [ann, legal], need: %s}, routes: {approve: %s, reject: %s}, timeout: {after: 10m, then: %s}",
				pick(a.Rand, "any", "all", "2", "in-turn", "each"), next, away,
				pick(a.Rand, "escalate", "remind", "fail", "advance, route: approve", "advance, route: reject, remind: 4m"))
		}
		a.add(next, "run: noop")
		back = append(slices.Clip(back), id)
	}
}

func (a *author) branches(split string, depth int, back []string) {
	join, heads := a.id(), []string{a.id(), a.id(), a.id()}[:2+a.IntN(2)]
	parallel := a.IntN(4) > 0
	if parallel {
		a.add(split, "parallel: [%s]", strings.Join(heads, ", "))
	} else {
		heads = heads[:2]
		a.add(split, "split: [{when: metadata.again, to: %s}, {to: %s}]", heads[0], heads[1])
	}
	for _, head := range heads {
		a.add(head, `run: set, with: {%s: ""}`, head)
		a.sequence(depth+1, append(slices.Clip(back), split))
		a.add(a.id(), "run: set, with: {%s: done}, next: %s", head, join)
	}
	a.add(join, "join: %s", split)
	if parallel {
		a.add(a.id(), `run: take, with: {%s: ""}`, strings.Join(heads, `: "", `))
	}
}

// act does something at random. The engine may refuse it, but must not break.
func (s *site) act(rng *rand.Rand) {
	switch rng.IntN(20) {
	case 0:
		s.restart()
	case 1, 2:
		s.pass(pick(rng, time.Second, time.Minute, 11*time.Minute))
	case 3:
		s.locked(func() { s.faults, s.ready = rng.IntN(6), rng.IntN(2) == 0 })
	default:
		if err := s.do(func(tx *store.Tx) error { return s.command(tx, rng) }); err != nil && strings.Contains(err.Error(), "internal error") {
			s.t.Fatal(err)
		}
	}
}

func (s *site) command(tx *store.Tx, rng *rand.Rand) error {
	live := slices.DeleteFunc(slices.Collect(s.Instances(tx)), func(in engine.Instance) bool { return in.State.Ended() })
	if len(live) == 0 || rng.IntN(40) == 0 {
		_, err := s.Start(tx, engine.Start{Model: s.models[pick(rng, "m1", "m2")], Key: pick(rng, "a", "b")})
		return err
	}
	in, item := pick(rng, live...), engine.Item{Routes: []string{""}}
	if open := slices.Collect(s.Items(tx)); len(open) > 0 {
		item = pick(rng, open...)
	}
	d := engine.Decision{Actor: "ann", Route: pick(rng, item.Routes...), Set: engine.Metadata{"again": pick(rng, "", "", "yes")}}
	switch rng.IntN(36) {
	case 0:
		return s.Abort(tx, in.ID, "ops", "")
	case 1:
		return s.Reopen(tx, in.ID, []string{"cat"}, nil)
	case 2:
		return s.Pause(tx, in.ID, "ops")
	case 3, 4, 5, 6:
		return s.Resume(tx, in.ID, "ops")
	case 7:
		return s.Retry(tx, in.ID, "ops")
	case 8, 9, 10:
		return s.Signal(tx, in.ID, "", "ops", nil)
	case 11:
		return s.Poll(tx, in.ID)
	case 12, 13:
		return s.Back(tx, item.ID, "ann", "")
	case 14:
		return s.Delegate(tx, item.ID, "ann", pick(rng, "lou", "dan"), "")
	case 15:
		return s.Undo(tx, item.ID)
	case 16, 17, 18:
		return s.Hold(tx, item.ID, d, tx.Now().Add(time.Minute))
	case 19, 20:
	default:
		d.Route = item.Routes[0]
	}
	return s.Complete(tx, item.ID, d)
}

// finish takes each item's first route, and gives each instance what it waits for.
func (s *site) finish() {
	s.locked(func() { s.faults, s.ready = 0, true })
	var live []engine.Instance
	for range 200 {
		must(s.t, s.do(func(tx *store.Tx) error {
			live = slices.DeleteFunc(slices.Collect(s.Instances(tx)), func(in engine.Instance) bool { return in.State.Ended() })
			for _, in := range live { // each is refused if it does not apply
				_ = tx.Try(func() error { return s.Resume(tx, in.ID, "ops") })
				_ = tx.Try(func() error { return s.Signal(tx, in.ID, "", "ops", nil) })
			}
			for _, item := range slices.Collect(s.Items(tx)) {
				d := engine.Decision{Actor: "ann", Route: item.Routes[0], Set: engine.Metadata{"again": ""}}
				_ = tx.Try(func() error { return s.Complete(tx, item.ID, d) })
			}
			return nil
		}))
		if len(live) == 0 {
			return
		}
		s.pass(time.Minute)
	}
	s.t.Errorf("these never end: %+v", live)
}
