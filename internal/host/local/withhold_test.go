package local_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestWhatIsWithheldFromARemoteApprover(t *testing.T) {
	f := newFixture(t, settings+"runner: {retries: 0, retry_delay: 1h}\nagents: {cdn: {type: command, command: [./deploy.sh]}}\n")
	ctx := t.Context()
	if err := os.WriteFile(f.Path("deploy.sh"), []byte("#!/bin/sh\necho s3cret >&2; exit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	approver := f.open.Desk(desk.Caller{Person: "fr1", Account: "unix-account", Remote: true})
	outcome := must(approver.Decide(ctx, desk.Decision{Items: []desk.Ref{french}, Route: desk.RouteApprove}))[0]
	if !outcome.Fault || strings.Contains(outcome.Message, "s3cret") {
		t.Errorf("an approval that the agent could not deliver: %+v", outcome)
	}
	failed := f.start("- {id: probe, command: [./deploy.sh]}")
	must(f.local("de1").SetAbsence(ctx, desk.Absence{Deputy: "lead"}))

	trace := func(d desk.Desk) desk.Trace { return must(d.Trace(ctx, failed.ID)) }
	history := func(d desk.Desk) any { return must(d.History(ctx, desk.HistoryQuery{Page: french})) }
	grid := func(d desk.Desk) any { return must(d.Campaigns(ctx, desk.CampaignQuery{Grid: true})) }
	for name, c := range map[string]struct {
		secret string
		answer func(desk.Desk) any
	}{
		"a page's fault":              {"s3cret", func(d desk.Desk) any { return must(d.Pages(ctx, desk.PageQuery{})) }},
		"a fault in a campaign":       {"s3cret", grid},
		"another region's cell":       {german, grid},
		"a fault in the history":      {"s3cret", history},
		"an account in the history":   {"unix-account", history},
		"why an instance failed":      {"s3cret", func(d desk.Desk) any { return must(d.Instances(ctx, desk.InstanceQuery{})) }},
		"a failure's item":            {"s3cret", func(d desk.Desk) any { return must(d.Review(ctx, desk.Ref(trace(d).Items[0].ID))) }},
		"a fault anywhere in a trace": {"s3cret", func(d desk.Desk) any { return trace(d) }},
		"a command in a trace":        {"deploy.sh", func(d desk.Desk) any { return trace(d) }},
		"a command in a model":        {"deploy.sh", func(d desk.Desk) any { return must(d.Models(ctx)) }},
		"the site's folder":           {f.Dir, func(d desk.Desk) any { return must(d.Overview(ctx, "")) }},
		"other people's absences":     {"de1", func(d desk.Desk) any { return must(d.SetAbsence(ctx, desk.Absence{})) }},
	} {
		for d, shown := range map[desk.Desk]bool{f.local("fr1"): true, f.remote("ops"): true, f.remote("fr1"): false} {
			answer := string(must(json.Marshal(c.answer(d))))
			if strings.Contains(answer, c.secret) != shown {
				t.Errorf("%s: %q must be shown: %v\n%s", name, c.secret, shown, answer)
			}
		}
	}
}

func TestAnErrorThatNamesTheSitesFolderIsWithheld(t *testing.T) {
	f, ctx := newFixture(t, settings), t.Context()
	// Each error quotes the request, which here holds the folder's name.
	for name, call := range map[string]func(desk.Desk) error{
		"reading":  func(d desk.Desk) error { return errorOf(d.Trace(ctx, f.Dir)) },
		"starting": func(d desk.Desk) error { return errorOf(d.Start(ctx, desk.StartRequest{Model: f.Dir, Page: french})) },
		"absence":  func(d desk.Desk) error { return errorOf(d.SetAbsence(ctx, desk.Absence{Deputy: f.Dir})) },
	} {
		local, remote := call(f.local("fr1")), call(f.remote("fr1"))
		if !says(local, f.Dir) || says(remote, f.Dir) || !says(remote, "an admin can look into") {
			t.Errorf("%s: locally %v; remotely %v", name, local, remote)
		}
	}
}
