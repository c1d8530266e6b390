package wording

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/flow/translate"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

const (
	approvedBefore = "approved before"
	// busyRest is how long a fix waits for a page that somebody is editing, or whose decision can still be undone.
	busyRest = 10 * time.Second
)

func describeOrigin(path string) string { return "the wording that was approved on " + path }

// A journey takes some fixes to one region's pages.
type journey struct {
	*Service
	fixes    []*trip
	bySource map[string]carried
	sieve    *sieve
}

// A trip is one fix on a journey.
type trip struct {
	translate.Fix
	path    string
	offered int
	busy    []ledger.PageID
}

type carried struct {
	merge.Correction
	trip *trip
}

// spread takes approved corrections to other pages. A page that it has reached no longer
// differs, and is counted in the same transaction, so running it again does no harm.
func (s *Service) spread(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	journeys := map[string]*journey{}
	err := s.DB.View(func(tx *store.Tx) error {
		for _, task := range batch {
			t := &trip{}
			if err := json.Unmarshal([]byte(task.Payload), &t.Fix); err != nil {
				return fmt.Errorf("read a fix: %w", err)
			}
			if journeys[t.Region] == nil {
				journeys[t.Region] = &journey{Service: s, bySource: map[string]carried{}, sieve: newSieve()}
			}
			journeys[t.Region].add(tx, t)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	regions := slices.Sorted(maps.Keys(journeys))
	for _, region := range regions {
		if err := journeys[region].run(ctx, region); err != nil {
			return nil, err
		}
	}
	return func(tx *store.Tx) error {
		for _, region := range regions {
			for _, t := range journeys[region].fixes {
				s.finish(tx, t)
			}
		}
		return nil
	}, nil
}

func (j *journey) add(tx *store.Tx, t *trip) {
	t.path, j.fixes = ledger.GetRevision(tx, t.Revision).Path, append(j.fixes, t)
	for _, c := range translate.Standing(tx, t.Fix) {
		if _, known := j.bySource[c.Source]; !known {
			j.sieve.add(c.Source)
		}
		if earlier, known := j.bySource[c.Source]; !known || earlier.trip.Only != nil || t.Only == nil {
			j.bySource[c.Source] = carried{c, t}
		}
	}
}

// A stop is what a journey has for one page.
type stop struct {
	page           ledger.Page
	given, offered []*trip
}

// takesFixes reports whether a page is open, and nobody has decided anything about its wording.
func takesFixes(tx *store.Tx, head ledger.Revision) bool {
	return len(head.Verdicts) == 0 && intake.IsOpen(tx, head.Page) && ledger.Unreadable(tx, head.Page) == ""
}

// correct gives a copy the corrections that go to it unasked or, with offers, those that are only offered.
func (j *journey) correct(c merge.Copy, head ledger.Revision, offers bool) (merge.Copy, []*trip) {
	next, sources := merge.Correct(c, approvedBefore, func(source string) string {
		made, ok := j.bySource[source]
		// A page that a replacement has not changed was left out of it, unless it came later.
		wasLeftOut := ok && made.Swapped && (offers || head.ID < made.trip.Revision)
		if !ok || wasLeftOut || made.Label && !offers || made.trip.Only != nil && !slices.Contains(made.trip.Only, head.Page) {
			return ""
		}
		return made.Target
	})
	return next, lists.Distinct(lists.Map(sources, func(source string) *trip { return j.bySource[source].trip }))
}

func (j *journey) look(tx *store.Tx, p ledger.Page) ([]stop, error) {
	head := ledger.GetRevision(tx, p.Head)
	if !j.sieve.passes(tx, head) {
		return nil, nil
	}
	c, err := j.load(tx, head)
	if err != nil {
		return nil, err
	}
	at := stop{page: p}
	if takesFixes(tx, head) {
		c, at.given = j.correct(c, head, false)
	}
	_, at.offered = j.correct(c, head, true)
	if len(at.given)+len(at.offered) == 0 {
		return nil, nil
	}
	return []stop{at}, nil
}

func (j *journey) run(ctx context.Context, region string) error {
	if len(j.bySource) == 0 {
		return nil
	}
	stops, err := scanRegion(ctx, j.DB, region, j.look)
	if err != nil {
		return err
	}
	var open []stop
	for _, at := range stops {
		if len(at.given) > 0 {
			open = append(open, at)
		} else {
			at.countOffers()
		}
	}
	for chunk := range slices.Chunk(open, PagesAtOnce) {
		if _, err := j.Look(ctx, lists.Map(chunk, func(at stop) string { return at.page.Path })...); err != nil {
			return err
		}
		err := j.Edit(ctx, desk.Caller{Person: ledger.System}, func(editor intake.Editor) error {
			return j.DB.Update(func(tx *store.Tx) error {
				for _, at := range chunk {
					j.visit(tx, editor, at)
				}
				return nil
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (at stop) countOffers() {
	for _, t := range at.offered {
		t.offered++
	}
}

// visit corrects a page as it is now. One that cannot be changed is offered instead, where the cause is shown.
func (j *journey) visit(tx *store.Tx, editor intake.Editor, at stop) {
	p, _ := ledger.GetPage(tx, at.page.ID)
	head := ledger.GetRevision(tx, p.Head)
	isHeld := slices.ContainsFunc(slices.Collect(ledger.OpenCards(tx, p.ID)), func(c ledger.Card) bool { return c.Held })
	if isHeld || p.Head != at.page.Head || !takesFixes(tx, head) || j.screens.IsBeingEdited(p.ID, "", tx.Now()) {
		for _, t := range slices.Concat(at.given, at.offered) {
			t.busy = append(t.busy, p.ID)
		}
		return
	}
	err := tx.Try(func() error {
		return editor.Reword(tx, p, plan.Rewording{Cause: ledger.Corrected, Comment: describeOrigin(at.given[0].path), Apply: func(c merge.Copy) merge.Copy {
			next, _ := j.correct(c, head, false)
			return next
		}})
	})
	if err != nil {
		at.offered, at.given = lists.Distinct(slices.Concat(at.given, at.offered)), nil
	}
	at.countOffers()
	for _, t := range at.given {
		ledger.AddSpread(tx, t.Revision, desk.Spread{Reached: 1})
	}
	// Whoever waits for the fix waits for its files too.
	j.Queue.Add(tx, queue.Task{Lane: rollout.WriteLane, Topic: ledger.FixLane, Payload: p.ID.Key()})
}

// finish tells a fix's approvers how far it has gone, and has it try the busy pages again.
func (s *Service) finish(tx *store.Tx, t *trip) {
	ledger.AddSpread(tx, t.Revision, desk.Spread{Offered: t.offered})
	spread, _ := ledger.GetSpread(tx, t.Revision)
	if spread != t.Told {
		text := spread.Describe()
		if spread.Offered > 0 {
			text += fmt.Sprintf(`; "signoff spread %s" shows where`, t.path[1:])
		}
		s.Notifier.Tell(tx, ledger.GetLive(tx, t.Page).By, desk.Notice{Kind: desk.NoticeFix, Page: t.path, Text: text})
	}
	if len(t.busy) > 0 {
		t.Only, t.Told = lists.Distinct(t.busy), spread
		task := t.Task()
		task.NotBefore = tx.Now().Add(busyRest)
		s.Queue.Add(tx, task)
	}
}
