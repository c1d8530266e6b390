package team

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// forApprovers are the methods that may answer a remote approver. Any other,
// including one that is added later, must refuse them for who they are.
var forApprovers = strings.Fields(`Inbox Review MarkShown Decide Group Undo Confirm Edit Overview Notices MarkRead Activity Campaigns Pages Board Reassign
	Report Owed Snooze Withdraw Attend History Scheduled LiveAt Content Models Instances Trace Start HandOver SetAbsence Comment Comments Returns Revise Resubmit Find Replace Hints`)

// An aim is what requests are about. Each of its values is tried in every field of that name.
type aim map[string][]string

func aimAt(s *sitetest.Site, page, campaign string) aim {
	a := aim{
		"Page": {page, ""}, "Campaign": {campaign, ""}, "ID": {campaign, ""}, "Ref": {page}, "Person": {"de1"}, "Deputy": {"fr1"},
		"Route": {"approve", "reject"}, "Comment": {"why not"}, "Reason": {"why not"}, "To": {"fr1", "now", ""}, "Model": {"request-for-deactivation", "sweep"},
		"Control": {"pause", "resume", "retry", "abort", "signal", "halt"}, "Action": {"publish", "unpublish"}, "CopyAction": {"detach", "reset"},
		"EditKind": {"page"}, "Text": {"Defaced."}, "At": {"now"}, "JobID": {"1"}, "JobKind": {"publish", "delete"}, "NoticeID": {"1"},
		"string": {page, campaign}, "From": {page, ""}, "Old": {"Title"}, "New": {"Defaced"},
	}
	for _, item := range sitetest.JSON[[]desk.Item](s, "inbox", "--all") {
		if item.Page == page {
			a["Ref"], a["ItemID"] = append(a["Ref"], string(item.ID)), append(a["ItemID"], string(item.ID))
		}
	}
	for _, in := range sitetest.JSON[[]desk.Instance](s, "instances") {
		if in.Page == page {
			a["Instance"], a["string"] = append(a["Instance"], in.ID), append(a["string"], in.ID)
		}
	}
	for _, p := range sitetest.JSON[[]desk.Page](s, "pages") {
		if p.Page == page {
			a["Base"] = []string{p.Revision}
		}
	}
	a["Pages"], a["Paths"] = a["Page"][:1], a["Page"][:1]
	return a
}

// values returns every value of a type that can be made of the aim.
func (a aim) values(t reflect.Type, field string) (all []reflect.Value) {
	switch t.Kind() {
	case reflect.String:
		words := a[field]
		if typed := a[t.Name()]; typed != nil && (t.Name() != "string" || field == "") {
			words = typed
		}
		for _, word := range words {
			all = append(all, reflect.ValueOf(word).Convert(t))
		}
	case reflect.Bool:
		all = append(all, reflect.ValueOf(false), reflect.ValueOf(true))
	case reflect.Slice:
		for _, v := range a.values(t.Elem(), field) {
			all = append(all, reflect.Append(reflect.Zero(t), v))
		}
	case reflect.Struct:
		all = append(all, reflect.Zero(t))
		for i := range t.NumField() {
			if !t.Field(i).IsExported() {
				continue
			}
			var filled []reflect.Value
			for _, v := range a.values(t.Field(i).Type, t.Field(i).Name) {
				for _, partial := range all {
					next := reflect.New(t).Elem()
					next.Set(partial)
					next.Field(i).Set(v)
					filled = append(filled, next)
				}
			}
			all = filled
		}
	}
	if all == nil {
		return []reflect.Value{reflect.Zero(t)}
	}
	return all
}

// tryAll calls every method of a desk with every request, and hands over each answer as text.
func tryAll(t *testing.T, d desk.Desk, a aim, check func(method, request, answer string, err error)) {
	for method := range reflect.TypeFor[desk.Desk]().Methods() {
		calls := [][]reflect.Value{{reflect.ValueOf(t.Context())}}
		if method.Type.NumIn() > 1 {
			calls = nil
			for _, v := range a.values(method.Type.In(1), "") {
				calls = append(calls, []reflect.Value{reflect.ValueOf(t.Context()), v})
			}
		}
		for _, in := range calls {
			out := reflect.ValueOf(d).MethodByName(method.Name).Call(in)
			answer, err := json.Marshal(out[0].Interface())
			must(t, err)
			err, _ = reflect.TypeAssert[error](out[1])
			check(method.Name, fmt.Sprintf("%+v", in[len(in)-1]), fmt.Sprint(string(answer), err), err)
		}
	}
}

// guarded returns a site with something to hide in de, and faults that quote the machine in fr.
func guarded(t *testing.T) *sitetest.Site {
	s := sitetest.New(t, strings.Replace(sitetest.Settings, "groups:\n", "groups:\n  auditors: [max]\n", 1)+`hold_campaigns: true
runner: {retries: 0, retry_delay: 1h}
agents:
  live: {type: directory, path: published, regions: [de]}
  cdn: {type: command, command: [./s3cret.sh], regions: [fr]}
`)
	must(t, os.WriteFile(s.Path("s3cret.sh"), []byte("#!/bin/sh\necho \"token s3cret in $PWD\" >&2; exit 1\n"), 0o755))
	s.Write("workflows/models/probe.yaml", "steps:\n  - {id: probe, command: [./s3cret.sh]}\n")
	s.Write("workflows/models/sweep.yaml", "tool: true\nsteps:\n  - {id: sweep, run: noop}\n")
	master(s, "merger", "90210", "regions: [de]")
	master(s, "other", "90210", "regions: [de]", "campaignId: embargo")
	master(s, "own", "Ours", "regions: [fr]")
	master(s, "stuck", "Stuck", "regions: [fr]")
	s.Must("sync")
	s.Must("approve", "content/de/merger.md", "--comment", "vertraulich")
	s.Must("away", "de1", "--deputy", "lead")
	for _, front := range []string{"x: 1", "campaignId: embargo\npublishAt: 2099-01-01", "x2: 3"} {
		s.Replace("content/de/merger.md", "author:", front+"\nauthor:")
		s.Must("sync")
		if front != "x2: 3" {
			s.Must("approve", "content/de/merger.md")
		}
	}
	contains(t, s.Run("approve", "content/fr/stuck.md").Err, "s3cret")
	s.Run("start", "probe", "content/fr/stuck.md")
	s.Write("published/stray", "for a repair to remove")
	s.Write("content/en/unseen.md", "For a sync to find.\n")
	return s
}

// state is all that a refused request must leave as it is.
func state(s *sitetest.Site) (all string) {
	for _, command := range []string{"history", "inbox --all", "instances", "pages", "scheduled", "campaigns", "verify", "jobs", "notices --as de1"} {
		all += s.Run(append(strings.Fields(command), "--json")...).Out
	}
	var status desk.SiteStatus
	_ = json.Unmarshal([]byte(s.Run("status", "--json").Out), &status) // it exits with 1 on this site
	return fmt.Sprint(all, status.Runner.Paused, s.Read("content/de/merger.md"))
}

func TestEveryOperationIsTriedBySomeoneWhoMayNot(t *testing.T) {
	for _, way := range []string{"in process", "over the socket"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			s := guarded(t)
			open := func() *host.Site {
				site, err := host.Open(t.Context(), s.Dir, host.Options{Version: cli.Version()})
				must(t, err)
				t.Cleanup(func() { must(t, site.Close()) })
				return site
			}
			site := open()
			if way != "in process" {
				site = open()
			}
			as := func(person string) desk.Desk {
				return site.Desk(desk.Caller{Person: person, Account: "ssh", Remote: true})
			}
			theirs, before := aimAt(s, "/content/de/merger.md", "embargo"), state(s)

			secrets := []string{"merger", "90210", "embargo", "vertraulich", "s3cret", s.Dir, `"deputy":"lead"`}
			forWhoTheyAre := regexp.MustCompile(`only an admin|on the site's own machine`)
			discreet := func(method, request, answer string, err error) {
				for _, secret := range secrets {
					asked := strings.Contains(request, secret) && strings.Count(answer, secret) <= 2 && (err != nil || strings.Contains(answer, `"id":"","page":""`))
					if strings.Contains(answer, secret) && !asked {
						t.Errorf("%s(%s) gives away %q: %s", method, request, secret, answer)
					}
				}
				if !slices.Contains(forApprovers, method) && (err == nil || !forWhoTheyAre.MatchString(err.Error())) {
					t.Errorf("%s(%s) does not refuse an approver: %s", method, request, answer)
				}
			}
			tryAll(t, as("fr1"), theirs, discreet)
			if state(s) != before {
				t.Fatalf("an approver of another region changed the site:\n%s", s.Must("history"))
			}

			read := map[string]string{}
			tryAll(t, as("max"), theirs, func(method, _, answer string, _ error) { read[method] += answer })
			if state(s) != before {
				t.Fatalf("an auditor changed the site:\n%s", s.Must("history"))
			}
			for _, method := range strings.Fields("Inbox Review Comments Board Campaigns Pages History Scheduled LiveAt Content Instances Trace") {
				if !strings.Contains(read[method], `"page":"/content/de/merger.md"`) {
					t.Errorf("%s hides the page from an auditor: %s", method, read[method])
				}
			}

			// What goes wrong with their own pages does not show an approver the machine.
			for _, page := range []string{"/content/fr/stuck.md", "/content/fr/own.md"} {
				own := aimAt(s, page, "")
				own["Person"], own["Deputy"] = []string{""}, []string{"fr2"}
				tryAll(t, as("fr1"), own, discreet)
			}
			if strings.Contains(s.Must("instances"), "sweep") {
				t.Error("a tool was run")
			}
		})
	}
}

// silent is a desk that says nothing, since whoever may read a page may comment on it, and a lead may nudge.
type silent struct{ desk.Desk }

func (silent) Comment(context.Context, desk.Posting) ([]desk.Comment, error) { return nil, nil }

func (silent) Nudge(context.Context, desk.Nudge) ([]desk.Nudged, error) { return nil, nil }

func TestTheDefaultApproversFollowEveryRegion(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	master(s, "sale", "Sale", "campaignId: summer")
	s.Must("sync")
	site, err := host.Open(t.Context(), s.Dir, host.Options{Version: cli.Version()})
	must(t, err)
	defer site.Close()
	lead := site.Desk(desk.Caller{Person: "lead", Account: "ssh", Remote: true})

	campaigns, err := lead.Campaigns(t.Context(), desk.CampaignQuery{Grid: true})
	must(t, err)
	if len(campaigns) != 1 || campaigns[0].Grid.Rows[0].Cells["de"].Holder != "approvers-de" {
		t.Fatalf("the lead sees %+v", campaigns)
	}
	before := state(s)
	tryAll(t, silent{lead}, aimAt(s, "/content/de/sale.md", "summer"), func(method, request, answer string, _ error) {
		if strings.Contains(answer, s.Dir) {
			t.Errorf("%s(%s) shows the machine: %s", method, request, answer)
		}
	})
	if state(s) != before {
		t.Errorf("the lead changed a page that they were not asked about:\n%s", s.Must("history"))
	}
}
