package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/engine"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/branch"
	"github.com/signoff/signoff/internal/flow/intake"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

const (
	runnerPaused = `the runner is paused, so jobs and commands wait; "signoff runner resume" lets them go on`
	// listedWaits is how many pages that wait for another are among the site's problems. The grid has them all.
	listedWaits = 50
)

// Problems implements [desk.Remedies].
func (d *Desk) Problems(_ context.Context, page string) ([]desk.Problem, error) {
	health := d.Intake.Health()
	started, err := readSiteWide(d, func(tx *store.Tx) (bool, error) { return ledger.GetSite(tx).Started, nil })
	if err != nil {
		return nil, err
	}
	if !started {
		if err := d.Intake.Ready(); err != nil {
			health.Problems = append(health.Problems, err.Error())
		}
	}
	return readSiteWide(d, func(tx *store.Tx) ([]desk.Problem, error) {
		var own []desk.Problem
		p, _ := ledger.PageAt(tx, d.sitePath(page))
		if page != "" {
			own = d.pageProblems(tx, p, d.sitePath(page))
		}
		all := slices.Concat(own, d.siteProblems(tx, health, p.ID))
		for i := range all {
			all[i].Remedies = slices.DeleteFunc(lists.Distinct(all[i].Remedies), func(r desk.Remedy) bool { return d.mayRemedy(r.Kind) != nil })
		}
		isRoutine := func(p desk.Problem) bool { return p.Routine }
		routine := lists.Filter(all, func(p desk.Problem) bool { return p.Routine && len(p.Remedies) > 0 })
		return append(slices.DeleteFunc(all, isRoutine), routine...), nil
	})
}

func (d *Desk) mayRemedy(kind desk.RemedyKind) error {
	to := strings.ToLower(cmp.Or(kind.Info().Label, "do that"))
	if kind.Info().AdminOnly {
		return d.mustBeAdmin(to)
	}
	return d.mayOperate(to)
}

// siteKinds are the remedies that need no page.
var siteKinds = []desk.RemedyKind{
	desk.LetBurstIn, desk.SyncNow, desk.PullCommits, desk.AdoptPages, desk.AdoptToReview, desk.AdoptByForce, desk.ResumeRunner, desk.VerifyAndRepair,
}

// siteProblem gives a message the remedies that it names. One that names none needs a change to a file or a server, and then another try.
func siteProblem(text string) desk.Problem {
	problem := desk.Problem{Text: text}
	for _, kind := range desk.RemediesNamed(text) {
		if slices.Contains(siteKinds, kind) {
			problem.Remedies = append(problem.Remedies, desk.Remedy{Kind: kind})
		}
	}
	if problem.Remedies == nil {
		problem.Remedies = []desk.Remedy{{Kind: desk.SyncNow}}
	}
	return problem
}

// siteProblems leaves out the wait of one page, which the caller has.
func (d *Desk) siteProblems(tx *store.Tx, health intake.Health, except ledger.PageID) []desk.Problem {
	texts := slices.Concat(d.listProblems(tx), health.Problems, listPageFaults(tx, ledger.Workflow), d.Runner.Problems(tx))
	if d.Queue.Paused(tx) {
		texts = append(texts, runnerPaused)
	}
	for _, b := range branch.Branches(tx, d.settings()) {
		texts = append(texts, b.Notes...)
	}
	problems := lists.Map(lists.Distinct(texts), siteProblem)
	if i := slices.Index(lists.Distinct(texts), health.Pull); i >= 0 {
		problems[i].Remedies = slices.Insert(problems[i].Remedies, 0, desk.Remedy{Kind: desk.PullCommits})
	}
	problems = slices.Concat(problems, suspendedProblems(tx), d.failureProblems(tx))
	waits := 0
	for p := range ledger.WaitingForOthers(tx) {
		if p.ID != except && waits < listedWaits {
			found := lists.Filter(d.pageProblems(tx, p, p.Path), func(p desk.Problem) bool { return !p.Routine && p.Remedies != nil })
			problems, waits = append(problems, found...), waits+len(found)
		}
	}
	routine := desk.Problem{Text: "The site", Routine: true, Remedies: []desk.Remedy{{Kind: desk.SyncNow}, {Kind: desk.VerifyAndRepair}}}
	if git.Open(d.Root) != nil {
		routine.Remedies = append(routine.Remedies, desk.Remedy{Kind: desk.PullCommits})
	}
	return append(problems, routine)
}

// suspendedPages returns the pages whose appointment is suspended, by the reason.
func suspendedPages(tx *store.Tx) map[ledger.Suspension][]ledger.Page {
	pages := map[ledger.Suspension][]ledger.Page{}
	for p := range ledger.Appointed(tx) {
		if next := ledger.GetLive(tx, p.ID).Next; next != nil && next.Suspended != "" {
			pages[next.Suspended] = append(pages[next.Suspended], p)
		}
	}
	return pages
}

func suspendedProblems(tx *store.Tx) (problems []desk.Problem) {
	suspended := suspendedPages(tx)
	for _, why := range []ledger.Suspension{ledger.StoreRestored, ledger.OutOfLayout, ledger.DatesChanged, ledger.DatesUnknown, ledger.ChangeWaits} {
		if pages := suspended[why]; pages != nil {
			text := publish.Explanations[why]
			problems = append(problems, desk.Problem{
				Text:     fmt.Sprintf("%s will not go live: %s", someOf(lists.Map(pages, func(p ledger.Page) string { return p.Path })), text),
				Remedies: lists.Map(desk.RemediesNamed(text), func(k desk.RemedyKind) desk.Remedy { return desk.Remedy{Kind: k, Subject: string(why)} }),
			})
		}
	}
	return problems
}

// someOf names the first of the paths, and counts the others.
func someOf(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
}

// failureProblems has one for all the failed workflows that share a cause.
func (d *Desk) failureProblems(tx *store.Tx) (problems []desk.Problem) {
	var causes []string
	names := map[string][]string{}
	for in := range d.Engine.InState(tx, engine.Failed) {
		if in.Parent != 0 {
			continue
		}
		if names[in.Cause] == nil {
			causes = append(causes, in.Cause)
		}
		p, _ := ledger.GetPage(tx, ledger.PageOf(in.Subject))
		names[in.Cause] = append(names[in.Cause], cmp.Or(p.Path, in.Model))
	}
	for _, cause := range causes {
		problems = append(problems, desk.Problem{
			Text:     fmt.Sprintf("%s failed, on %s: %s", plural.Count(len(names[cause]), "workflow"), someOf(names[cause]), cause),
			Remedies: []desk.Remedy{{Kind: desk.RetryWorkflow, Subject: cause}, {Kind: desk.AbortWorkflow, Subject: cause}},
		})
	}
	return problems
}

// pageProblems lists what signoff says of one page, and then all that its state lets an admin do.
func (d *Desk) pageProblems(tx *store.Tx, p ledger.Page, path string) (problems []desk.Problem) {
	if p.ID == 0 {
		if place, family := ledger.Locate(d.settings(), path); family != "" && place.Region != "" {
			return []desk.Problem{{Text: path + " has no file", Remedies: []desk.Remedy{{Kind: desk.MakeMissing, Page: path}, {Kind: desk.SyncNow}}}}
		}
		return nil
	}
	view := d.view(tx)
	c := view.Of(p)
	page, possible := view.Page(c), d.possibleRemedies(tx, p)
	var texts []string
	if verdict, rejected := ledger.StandingRejection(tx, c.Head); rejected { // a person's words ask for nothing
		page.Detail = strings.Replace(page.Detail, verdict.Comment, "", 1)
	}
	if page.Status == desk.Failed || desk.RemediesNamed(page.Detail) != nil {
		texts = append(texts, strings.TrimPrefix(page.Detail, "; "))
	}
	for card := range ledger.OpenCards(tx, p.ID) {
		if card.Item.Paused {
			texts = append(texts, engine.ErrPaused.Error())
		}
		for _, check := range card.Item.Checks {
			if desk.RemediesNamed(check.Message) != nil {
				texts = append(texts, check.Message)
			}
		}
	}
	for _, text := range lists.Distinct(texts) {
		kinds := desk.RemediesNamed(text)
		if page.Status == desk.Failed {
			kinds = append(kinds, desk.RetryWorkflow, desk.SyncNow)
		}
		problem := desk.Problem{Text: p.Path + ": " + text}
		for _, kind := range kinds {
			if slices.Contains(siteKinds, kind) {
				problem.Remedies = append(problem.Remedies, desk.Remedy{Kind: kind})
			} else if i := slices.IndexFunc(possible, func(r desk.Remedy) bool { return r.Kind == kind }); i >= 0 {
				problem.Remedies = append(problem.Remedies, possible[i])
				possible = slices.Delete(possible, i, i+1)
			}
		}
		problems = append(problems, problem)
	}
	if page.Status == desk.Missing && possible != nil && possible[0].Kind == desk.MakeMissing {
		problems, possible = append(problems, desk.Problem{Text: p.Path + " has no file", Remedies: possible[:1:1]}), possible[1:]
	}
	return append(problems, desk.Problem{Text: p.Path, Routine: true, Remedies: possible})
}

// possibleRemedies returns what a page's state allows, each with the page that it acts on.
func (d *Desk) possibleRemedies(tx *store.Tx, p ledger.Page) (all []desk.Remedy) {
	offer := func(applies bool, page string, kinds ...desk.RemedyKind) {
		for _, kind := range kinds {
			if applies {
				all = append(all, desk.Remedy{Kind: kind, Page: page})
			}
		}
	}
	head, live, running := ledger.GetRevision(tx, p.Head), ledger.GetLive(tx, p.ID), d.Engine.Live(tx, p.ID.Key())
	master := ledger.GetMaster(tx, p.Family)
	isCopy := !p.IsMaster() && !p.IsPlain() && master.ID != 0 && !master.Gone
	offer(isCopy && p.Gone && p.Retired == "", p.Path, desk.MakeMissing)
	offer(p.Gone && p.Head != 0, p.Path, desk.RestoreFile)
	offer(isCopy && !p.Gone && head.MadeFrom != "", p.Path, desk.UpdateStale)
	offer(slices.ContainsFunc(running, func(in engine.Instance) bool { return in.State == engine.Failed }), p.Path, desk.RetryWorkflow)
	offer(slices.ContainsFunc(running, func(in engine.Instance) bool { return in.Paused }), p.Path, desk.ResumeWorkflow)
	offer(!p.Gone && len(running) == 0 && !live.Released(head.CountsAs()), p.Path, desk.ExplainLaunchers, desk.StartReview)
	if next := live.Next; next != nil {
		offer(next.Suspended == ledger.StoreRestored, p.Path, desk.KeepAppointment)
		offer(p.Family != "", p.Path, desk.MoveAppointment)
		offer(true, p.Path, desk.CancelAppointment)
		if next.Hold != "" {
			all = append(all, desk.Remedy{Kind: desk.EndHold, Subject: next.Hold})
		}
	}
	if wait := publish.WaitsFor(tx, d.settings(), p, live); wait != nil {
		other := ledger.GetLive(tx, wait.Other.ID)
		offer(wait.Need != nil && !wait.Need.Fatal && !live.Due.Back, wait.From, desk.PublishPage)
		offer(wait.Need != nil && other.Approved != 0 && !other.IsUp(), wait.Other.Path, desk.PublishOther)
		offer(live.Due.Back && wait.Other.ID != 0, wait.Other.Path, desk.RollBackOther)
		offer(other.IsLive() && wait.Gated.Path == "", wait.Other.Path, desk.UnpublishOther)
	}
	offer(!p.Gone && live.Approved != 0 && !live.IsUp(), p.Path, desk.PublishPage)
	offer(len(live.Before) > 0, p.Path, desk.RollBackPage)
	offer(live.IsLive(), p.Path, desk.UnpublishPage)
	offer(len(running) > 0, p.Path, desk.AbortWorkflow)
	offer(isCopy && !p.Gone, p.Path, desk.ResetCopy)
	return all
}
