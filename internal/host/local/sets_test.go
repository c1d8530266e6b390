package local_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
)

func startSet(f fixture, at desk.Desk, paths ...string) (desk.Instance, error) {
	return at.Start(f.Context(), desk.StartRequest{Model: "parallel-approval", Page: paths[0], With: paths[1:], Metadata: map[string]string{"reviewers": "lex"}})
}

func TestASetIsReadOverSSHOnlyByThoseWhomItInvolves(t *testing.T) {
	f := newFixture(t, strings.Replace(settings, "people:\n", "people:\n  lex: {name: Lex}\n", 1))
	if _, err := startSet(f, f.remote("fr1"), french, german); !says(err, "not one of your pages") {
		t.Errorf("fr1 starts a set with the German page: %v", err)
	}
	if _, err := startSet(f, f.remote("fr1"), "content"); !says(err, "not yours") || says(err, "sale") {
		t.Errorf("fr1 starts a set on all the content: %v", err)
	}
	set := must(startSet(f, f.remote("maya"), french, german))
	for person, may := range map[string]bool{"lex": true, "maya": true, "eve": true, "fr1": false} {
		for _, name := range []string{set.Page, german} {
			if _, err := f.remote(person).Review(f.Context(), desk.Ref(name)); may != (err == nil) {
				t.Errorf("%s reads %s: %v", person, name, err)
			}
		}
	}
}

func TestAHeldApprovalOfASetCanBeUndoneAndIsNotLostToASave(t *testing.T) {
	f := newFixture(t, strings.Replace(settings, "people:\n", "people:\n  lex: {name: Lex}\n", 1))
	set := must(startSet(f, f.local("maya"), french, german))
	f.approve("fr1", french)
	f.approve("de1", german)
	held := desk.Decision{Route: desk.RouteApprove, Hold: time.Hour}
	must(f.local("lex").Undo(f.Context(), []desk.ItemID{f.decide("lex", set.Page, held).Item}))
	if f.item(set.Page).ID == "" || f.Read("published/"+french) != "" {
		t.Fatal("the approval was not undone")
	}
	f.decide("lex", set.Page, held)
	approved := f.Read(french)
	f.Write(french, approved+"\nUnread.\n")
	f.sync()
	if f.Read("published/"+french) != approved || f.Read("published/"+german) == "" {
		t.Errorf("what was approved is not what is live: %q", f.Read("published/"+french))
	}
}

func TestASetPastTheLimitIsRefused(t *testing.T) {
	f := newFixture(t, settings)
	for i := range ledger.MaxMembers + 1 {
		f.Write(fmt.Sprintf("static/many/%d.png", i), "picture")
	}
	if _, err := startSet(f, f.local("ops"), "static/many"); !says(err, "up to 500 pages and assets") {
		t.Error(err)
	}
}

func TestASetReachesAnAgentInOneBatch(t *testing.T) {
	f := newFixture(t, settings+"agents:\n  log: {type: command, command: [sh, -c, 'grep -o /many/ | wc -l >> batches']}\n")
	const files = 300 // more than a batch
	for i := range files {
		f.Write(fmt.Sprintf("static/many/%d.png", i), fmt.Sprint("picture ", i))
	}
	set := must(f.local("ops").Start(f.Context(), desk.StartRequest{Model: "parallel-approval", Page: "static/many", Metadata: map[string]string{"reviewers": "lead"}}))
	f.approve("lead", set.Page)
	if first := strings.Fields(f.Read("batches")); len(first) == 0 || first[0] != fmt.Sprint(2*files) { // each has a page and a file
		t.Errorf("the batches name %v paths", first)
	}
}

func TestAToolWaitsForTheThrottle(t *testing.T) {
	f := newFixture(t, settings)
	f.Write("workflows/models/touch.yaml", "tool: true\nsteps:\n  - {id: touch, run: command, command: [sh, -c, 'echo done > ran']}\n")
	f.Write("signoff.yaml", settings+"runner: {max_memory: 1}\n")
	in := must(f.local("ops").Start(f.Context(), desk.StartRequest{Model: "touch", Detach: true}))
	must(f.local("ops").Control(f.Context(), desk.ControlRequest{Instance: in.ID, Control: desk.Resume}))
	f.approve("fr1", french)
	if !strings.Contains(in.Waits, "throttle: memory") || f.Read("ran") != "" {
		t.Fatalf("it ran, or waits for %q", in.Waits)
	}
	f.Write("signoff.yaml", settings)
	f.sync()
	if f.Read("ran") == "" {
		t.Error("it did not run once the throttle let it")
	}
}
