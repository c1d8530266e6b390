package local_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestWhoReadsWhichPage(t *testing.T) {
	f, ctx := newFixture(t, settings), t.Context()
	f.Replace("signoff.yaml", "de: {approvers: approvers-de}", "de: {approvers: approvers-de, translators: [zoe]}")
	f.Replace("signoff.yaml", "people:\n", "people:\n  deputy: {}\n  lawyer: {}\n  stranger: {}\n")
	must(f.local("de1").SetAbsence(ctx, desk.Absence{Deputy: "deputy"}))
	items := map[string]desk.ItemID{french: f.item(french).ID, german: f.item(german).ID}
	f.start("- {id: legal, assign: lawyer}")
	for name, c := range map[string]struct {
		desk  desk.Desk
		reads []string
	}{
		"anyone at the machine":  {f.local("stranger"), []string{french, german}},
		"a stranger":             {f.remote("stranger"), nil},
		"a region's approver":    {f.remote("fr1"), []string{french}},
		"a region's translator":  {f.remote("zoe"), []string{german}},
		"an approver's deputy":   {f.remote("deputy"), []string{german}},
		"somebody who is asked":  {f.remote("lawyer"), []string{french}},
		"the author":             {f.remote("maya"), []string{french, german}},
		"a default approver":     {f.remote("lead"), []string{french, german}},
		"an auditor":             {f.remote("eve"), []string{french, german}},
		"an admin, from outside": {f.remote("ops"), []string{french, german}},
	} {
		listed := must(c.desk.Pages(ctx, desk.PageQuery{}))
		for page, id := range items {
			for way, got := range map[string]bool{
				"in the list": slices.ContainsFunc(listed, func(p desk.Page) bool { return p.Page == "/"+page }),
				"by path":     errorOf(c.desk.Review(ctx, desk.Ref(page))) == nil,
				"by id":       errorOf(c.desk.Review(ctx, desk.Ref(id))) == nil,
				"its history": errorOf(c.desk.History(ctx, desk.HistoryQuery{Page: page})) == nil,
			} {
				if got != slices.Contains(c.reads, page) {
					t.Errorf("%s reads %s %s: %v", name, page, way, got)
				}
			}
		}
	}
}

func TestWhoMayDoWhat(t *testing.T) {
	f, ctx := newFixture(t, settings), t.Context()
	const (
		readers   = "ops eve fr1 remote-ops remote-eve"
		operators = "ops fr1 remote-ops"
		admins    = "ops remote-ops"
	)
	callers := map[string]desk.Desk{}
	for _, person := range []string{"ops", "eve", "fr1"} {
		callers[person], callers["remote-"+person] = f.local(person), f.remote(person)
	}
	for name, c := range map[string]struct {
		allowed string
		call    func(desk.Desk) error
	}{
		"list everyone's items":  {readers, func(d desk.Desk) error { return errorOf(d.Inbox(ctx, desk.InboxQuery{All: true})) }},
		"read the whole history": {readers, func(d desk.Desk) error { return errorOf(d.History(ctx, desk.HistoryQuery{})) }},
		"list jobs":              {readers, func(d desk.Desk) error { return errorOf(d.Jobs(ctx, desk.JobQuery{})) }},
		"ask why":                {readers, func(d desk.Desk) error { return errorOf(d.Why(ctx, french)) }},
		"verify":                 {readers, func(d desk.Desk) error { return errorOf(d.Verify(ctx, desk.VerifyRequest{})) }},
		"repair":                 {operators, func(d desk.Desk) error { return errorOf(d.Verify(ctx, desk.VerifyRequest{Repair: true})) }},
		"sync":                   {operators, func(d desk.Desk) error { return errorOf(d.Sync(ctx, desk.SyncRequest{})) }},
		"roll out":               {operators, func(d desk.Desk) error { return errorOf(d.Rollout(ctx, desk.RolloutRequest{})) }},
		"adopt":                  {operators, func(d desk.Desk) error { return errorOf(d.Adopt(ctx, desk.AdoptRequest{})) }},
		"force a sync":           {admins, func(d desk.Desk) error { return errorOf(d.Sync(ctx, desk.SyncRequest{Force: true})) }},
		"force a rollout":        {admins, func(d desk.Desk) error { return errorOf(d.Rollout(ctx, desk.RolloutRequest{Force: true})) }},
		"force an adoption":      {admins, func(d desk.Desk) error { return errorOf(d.Adopt(ctx, desk.AdoptRequest{Force: true})) }},
		"control the runner":     {admins, func(d desk.Desk) error { return errorOf(d.ControlRunner(ctx, desk.Resume)) }},
		"end another's absence":  {admins, func(d desk.Desk) error { return errorOf(d.SetAbsence(ctx, desk.Absence{Person: "de1"})) }},
		"end their own absence":  {operators + " remote-fr1", func(d desk.Desk) error { return errorOf(d.SetAbsence(ctx, desk.Absence{})) }},
		"purge":                  {"ops", func(d desk.Desk) error { return errorOf(d.Purge(ctx, desk.PurgeRequest{DryRun: true})) }},
	} {
		for caller, d := range callers {
			err := c.call(d)
			refused := says(err, "only an admin") || says(err, "is an auditor") || says(err, "the site's own machine")
			allowed := slices.Contains(strings.Fields(c.allowed), caller)
			if allowed && err != nil || !allowed && !refused {
				t.Errorf("%s tries to %s: %v; allowed are %s", caller, name, err, c.allowed)
			}
		}
	}
}

func TestWhoMayDecide(t *testing.T) {
	for person, want := range map[string]desk.Refusal{
		"fr1": "", "fr2": "", "ops": "",
		"de1": desk.Forbidden, "maya": desk.Forbidden, "lead": desk.Forbidden, "eve": desk.Forbidden,
	} {
		t.Run(person, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, settings)
			out := f.decide(person, string(f.item(french).ID), desk.Decision{Route: desk.RouteApprove})
			live := f.Read("published/"+french) != ""
			if out.Refusal != want || live != (want == "") {
				t.Errorf("%+v, and live is %v; want the refusal %q", out, live, want)
			}
		})
	}
}

func TestWhoMayNameThemselvesAsReviewer(t *testing.T) {
	for name, c := range map[string]struct {
		caller          desk.Caller
		page, reviewers string
		refusal         string
	}{
		"a remote author, among others": {desk.Caller{Person: "maya", Remote: true}, french, "lead, maya", "you do not approve for fr"},
		"a remote author names others":  {desk.Caller{Person: "maya", Remote: true}, french, "fr1,lead", ""},
		"a remote author, on a master":  {desk.Caller{Person: "maya", Remote: true}, master, "lead,maya", ""},
		"the author at the machine":     {desk.Caller{Person: "maya"}, french, "lead,maya", ""},
		"the region's approver":         {desk.Caller{Person: "fr1", Remote: true}, french, "fr1,lead", ""},
		"another region's approver":     {desk.Caller{Person: "de1", Remote: true}, french, "fr1", "not one of your pages"},
		"somebody who only reads it":    {desk.Caller{Person: "lead", Remote: true}, french, "fr1", "not one of your pages"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			request := desk.StartRequest{Model: "parallel-approval", Page: c.page, Metadata: map[string]string{"reviewers": c.reviewers}}
			_, err := newFixture(t, settings).open.Desk(c.caller).Start(t.Context(), request)
			if !says(err, c.refusal) {
				t.Errorf("%v; want %q", err, c.refusal)
			}
		})
	}
}
