package intake

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

const (
	// familiesAtOnce keeps a transaction short enough for a decision not to wait for it.
	familiesAtOnce = 8
	// familiesAhead is enough for one large family, or a slow disk, not to leave a processor idle.
	familiesAhead = 4 * familiesAtOnce
	// adoptedAtOnce is about how many files a transaction takes in where nobody can be deciding anything yet.
	// Their wording is stored by hash, so each transaction writes much of that table again.
	adoptedAtOnce = 160
)

// batchSize returns how many of the families that the survey has found should be applied in one transaction.
func (ps *pass) batchSize() int {
	if ps.adopt == nil || ps.site.Started {
		return familiesAtOnce
	}
	files := 1
	for _, family := range ps.touched {
		files += len(family)
	}
	return max(familiesAtOnce, min(adoptedAtOnce, adoptedAtOnce*len(ps.touched)/files))
}

func (ps *pass) planner(tx *store.Tx) plan.Planner {
	request := plan.Request{By: ps.By, Adopt: ps.adopt != nil, Fill: ps.isWanted, CatchUp: ps.catchUp, Pulled: ps.incoming.pulled, Reconfigured: ps.reconfigured(), Inherited: ps.plain.inherited}
	request.Unupgraded = ps.site.Upgraded && ps.DryRun
	request.Tracking, request.Quiet = ps.plain.tracking, ps.plain.quiet
	if ps.adopt != nil {
		request.Recorded, request.ToReview = ps.adopt.recorded, ps.adopt.Review
	}
	return plan.Planner{
		Request: request,
		Records: tx, Settings: ps.settings, Copies: ps.in.Copies, Assets: ps.disk, Suggest: ps.in.Translator.Suggest,
	}
}

// readInput gathers a family's records, and the files that the survey found for it.
func (ps *pass) readInput(tx *store.Tx, family string) plan.Input {
	in := plan.Input{Family: family, States: ps.readStates(tx, family), Files: ps.touched[family]}
	if from, moved := ps.moves[family]; moved {
		in.FormerStates, in.FormerFiles = ps.readStates(tx, from), ps.touched[from]
	}
	if from, replaced := ps.replaced[family]; replaced {
		in.Donors = map[string]ledger.RevisionID{}
		for region, p := range ledger.GetFamily(tx, from) {
			in.Donors[region] = p.Head
		}
	}
	return in
}

func (ps *pass) readStates(tx *store.Tx, family string) map[string]plan.State {
	states := map[string]plan.State{}
	for region, p := range ps.getFamily(tx, family) {
		states[region] = plan.State{Page: p, Live: ledger.GetLive(tx, p.ID), Faults: ledger.GetFaults(tx, p.ID), Busy: ps.in.Engine.HasLive(tx, p.ID.Key()) || len(ledger.SetsOf(tx, p.ID)) > 0}
	}
	return states
}

func planFamily(pl plan.Planner, in plan.Input) ([]plan.Page, error) { return pl.Family(in), nil }

// planWithFormer plans a family and, if its master has moved, what is then left of its former one.
func (ps *pass) planWithFormer(tx *store.Tx, family string) []familyPlan {
	in := ps.readInput(tx, family)
	plans := []familyPlan{{in, ps.planner(tx).Family(in)}}
	from, moved := ps.moves[family]
	if !moved {
		return plans
	}
	left := plan.Input{Family: from, States: maps.Clone(in.FormerStates), Files: maps.Clone(in.FormerFiles)}
	for _, p := range plans[0].pages {
		if p.Was.Page.Family == from {
			delete(left.States, p.Page.Region)
			delete(left.Files, p.Page.Region)
		}
	}
	return append(plans, familyPlan{left, ps.planner(tx).Family(left)})
}

// planInOrder plans on every processor, and gives use the plans of a batch of families at a time.
// Meanwhile it goes on with the next ones.
func (ps *pass) planInOrder(families []string, use func([]familyPlan) error) error {
	defer ps.settings.Project.HoldCascades()() // only now, so that they are no older than what the survey has read
	planOne := func(family string) (plans []familyPlan, err error) {
		err = ps.in.DB.View(func(tx *store.Tx) error {
			plans = ps.planWithFormer(tx, family)
			return ps.ctx.Err()
		})
		return plans, err
	}
	return mapAhead(families, ps.batch, max(ps.batch, familiesAhead), planOne, func(plans [][]familyPlan) error { return use(slices.Concat(plans...)) })
}

func (ps *pass) planFamilies(families []string) (all []familyPlan, err error) {
	err = ps.planInOrder(families, func(plans []familyPlan) error {
		all = append(all, plans...)
		return nil
	})
	return all, err
}

// A familyList yields the families that new settings have planned, whether or not their files have news. It may be nil.
type familyList func(*store.Tx) iter.Seq[string]

// listFamilies returns the families to plan. One that a master has left is planned with the one that it moved to.
func (ps *pass) listFamilies(all familyList) ([]string, error) {
	names := slices.Collect(maps.Keys(ps.touched))
	var err error
	if ps.Scan && ps.reconfigured() && all != nil {
		err = ps.in.DB.View(func(tx *store.Tx) error { names = slices.AppendSeq(names, all(tx)); return nil })
	}
	isLeft := map[string]bool{}
	for _, from := range ps.moves {
		isLeft[from] = true
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return isLeft[name] }), err
}

// planAndApply applies nothing in a dry run, or if the plans are past the limits.
func (ps *pass) planAndApply(all familyList) (applied bool, err error) {
	defer ps.finishDating()
	ps.batch = ps.batchSize()
	families, err := ps.listFamilies(all)
	if err != nil {
		return false, err
	}
	if !ps.DryRun && (!ps.Limited || ps.settings.Limits == site.Limits{}) {
		return true, ps.planInOrder(families, ps.applyPlans)
	}
	plans, err := ps.planFamilies(families)
	if err != nil {
		return false, err
	}
	surveyed := ps.report
	if err := ps.in.DB.View(func(tx *store.Tx) error { ps.estimate(tx, plans); return nil }); err != nil {
		return false, err
	}
	if excess := ps.describeExcess(); excess != "" {
		return false, ps.hold(excess, true)
	}
	if ps.DryRun {
		return false, nil
	}
	ps.report = surveyed
	return true, ps.applyPlans(plans)
}

func (ps *pass) applyPlans(plans []familyPlan) error {
	if err := ps.disk.upload.Sync(); err != nil {
		return err
	}
	for some := range slices.Chunk(plans, ps.batch) {
		err := ps.in.DB.Update(func(tx *store.Tx) error {
			for _, planned := range some {
				if err := ps.applier(tx).applyFamily(planned, planFamily); err != nil {
					return err
				}
			}
			return ps.ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (ps *pass) applier(tx *store.Tx) applier { return applier{&ps.in.Parts, ps, tx} }

// addToReport reports a page's plan, whether it is applied or only shown.
func (ps *pass) addToReport(p plan.Page) {
	ps.plain.notePlan(p, ps.DryRun)
	for _, f := range p.Assets {
		if f.Hash != "" {
			ps.in.included.note(ps.settings, f.Path)
		}
	}
	r := &ps.report
	r.Skipped = slices.Concat(r.Skipped, p.Skipped, p.Slips)
	if p.Page.IsPlain() {
		r.Files = append(r.Files, p.Changed...)
	} else {
		r.Changed = append(r.Changed, p.Changed...)
	}
	if p.Rolled != nil {
		r.Copies = append(r.Copies, p.Page.Path)
		r.Pages++
	}
}

// estimate reports what plans would start, and what they would send to translators.
func (ps *pass) estimate(tx *store.Tx, plans []familyPlan) {
	quote := &ps.quote
	for _, planned := range plans {
		for _, p := range planned.pages {
			ps.addToReport(p)
			if p.Rolled != nil {
				ps.in.Translator.Quote(tx, quote, p.Page.Region, *p.Rolled)
			}
			if p.CanStart {
				ps.report.Reviews += ps.in.Launcher.Count(tx, p.Page, p.Launch, func() (map[string]string, error) {
					if len(p.Drafts) == 0 {
						return ps.in.Copies.Properties(tx, p.Page)
					}
					return rollout.Properties(ps.settings, p.Page, p.Was.Live.IsUp(), p.Drafts[len(p.Drafts)-1].Copy.Page), nil
				})
			}
		}
	}
	ps.report.Characters, ps.report.MemoryCharacters, ps.report.Translators = quote.Characters, quote.MemoryCharacters, quote.ByTranslator
	ps.report.Languages = quote.Bills(ps.settings)
}

// describeExcess says how a burst is past the limits, or is "".
func (ps *pass) describeExcess() string {
	limits, r := ps.settings.Limits, ps.report
	var past []string
	if limits.Reviews > 0 && r.Reviews > limits.Reviews {
		past = append(past, fmt.Sprintf("%d reviews", limits.Reviews))
	}
	if limits.Characters > 0 && r.Characters > limits.Characters {
		past = append(past, fmt.Sprintf("%d characters", limits.Characters))
	}
	if !ps.Limited || past == nil {
		return ""
	}
	what, command := fmt.Sprintf("%d changed pages", len(r.Changed)), "sync"
	if len(r.Files) > 0 {
		what = fmt.Sprintf("%d changed files", len(r.Files))
	} else if ps.fill != nil {
		what, command = fmt.Sprintf("%d copies", r.Pages), "rollout"
	}
	if ps.catchUp != nil {
		what, command = fmt.Sprintf("%d copies", r.Pages), "rollout --stale"
	}
	return fmt.Sprintf(`held: %s would start %d reviews and send %d characters to translators, past the limit of %s; an admin lets them in with "signoff %s --force"`,
		what, r.Reviews, r.Characters, strings.Join(past, " and "), command)
}

// hold says why nothing is taken in, and tells the admins once of a burst that waits for them.
func (ps *pass) hold(why string, burst bool) error {
	ps.report.Held, ps.metBurst = why, burst
	if ps.DryRun || ps.site.Hold == why || burst && (ps.fill != nil || ps.catchUp != nil) {
		return nil
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		if burst && !ps.site.Burst {
			ps.in.Notifier.Tell(tx, []string{site.Admins}, desk.Notice{Kind: desk.NoticeHeld, Text: why})
		}
		ledger.EditSite(tx, func(s *ledger.Site) { s.Hold, s.Burst = why, burst })
		return nil
	})
}
