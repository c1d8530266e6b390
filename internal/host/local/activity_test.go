package local_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func (f fixture) activity(d desk.Desk) (stages desk.Stages, events []string) {
	a := must(d.Activity(f.Context(), desk.ActivityQuery{}))
	for _, e := range a.Events {
		events = append(events, strings.Join(strings.Fields(fmt.Sprint(e.Actor, " ", e.Kind, " ", e.Pages, " ", e.Title, " ", e.Region, " ", e.Comment)), " "))
	}
	return *a.Stages, events
}

func TestTheStagesFollowEveryChange(t *testing.T) {
	f := newFixture(t, settings)
	for _, step := range []struct {
		name string
		do   func()
		want desk.Stages
	}{
		{"rolled out", func() {}, desk.Stages{Masters: 1, Copies: 2, InReview: 2}},
		{"approved", func() { f.Must("approve", french) }, desk.Stages{Masters: 1, Copies: 2, InReview: 1, Live: 1}},
		{"rejected", func() { f.Must("reject", german, "--reason", "No") }, desk.Stages{Masters: 1, Copies: 2, Rejected: 1, Live: 1}},
		{"master broken", func() { f.Write(master, "---\ntitle: [\n---\n") }, desk.Stages{Masters: 1, Copies: 2, Failed: 2}},
		{"master put back", func() { f.Write(master, sale) }, desk.Stages{Masters: 1, Copies: 2, Rejected: 1, Live: 1}},
		{"master changed", func() { f.Replace(master, "30%", "40%") }, desk.Stages{Masters: 1, Copies: 2, InReview: 2}},
		{"another master", func() { f.Write("content/en/b.md", "---\nregions: [de]\n---\nBoots.\n") }, desk.Stages{Masters: 2, Copies: 3, InReview: 3}},
	} {
		step.do()
		f.Run("sync")
		if got, _ := f.activity(f.local("fr1")); got != step.want {
			t.Errorf("%s: %+v, want %+v", step.name, got, step.want)
		}
	}
}

func TestTheFeedKeepsToThePagesThatAPersonMayRead(t *testing.T) {
	f := newFixture(t, settings)
	f.Write("content/en/merger.md", "---\ntitle: Merger\nregions: [de]\n---\n\nWe merge.\n")
	f.sync()
	f.Must("reject", german, "--as", "de1", "--reason", "Falsch")
	f.Must("approve", french, "--as", "fr1")

	stages, events := f.activity(f.remote("fr1"))
	want := []string{"published 1 Sale fr", "fr1 approved 1 Sale fr", "translated 1 Sale fr", "rolled-out 1 Sale fr"}
	if !slices.Equal(events, want) || stages != (desk.Stages{Masters: 1, Copies: 1, Live: 1}) {
		t.Errorf("fr1 sees %+v, %q", stages, events)
	}
	stages, events = f.activity(f.remote("maya"))
	if !slices.Contains(events, "de1 rejected 1 Sale de Falsch") || !slices.Contains(events, "rolled-out 2 Sale") || stages.Masters != 1 || stages.Copies != 2 {
		t.Errorf("the author sees %+v, %q", stages, events)
	}
	if stages, events = f.activity(f.remote("nobody")); len(events) > 0 || stages != (desk.Stages{}) {
		t.Errorf("a stranger sees %+v, %q", stages, events)
	}
	if stages, _ = f.activity(f.remote("lead")); stages.Copies != 3 {
		t.Errorf("the lead sees %+v", stages)
	}
}

func TestTheStagesAndTheGridAgreeWhicheverIsAskedFirst(t *testing.T) {
	f := newFixture(t, settings)
	for i, step := range []func(){
		func() { f.Must("approve", french) },
		func() { f.Write("content/en/a.md", "Boots.\n") },
		func() { f.Write("content/en/b.md", "Hats.\n") },
		func() { f.Must("reject", german, "--reason", "No") },
		func() { f.Write(master, "---\ntitle: [\n---\n") },
		func() { f.Write(master, sale) },
		func() { must(0, os.Rename(f.Path("content/en/a.md"), f.Path("content/en/z.md"))) },
		func() { must(0, os.Remove(f.Path("content/en/b.md"))) },
	} {
		step()
		f.Run("sync")
		if i%2 == 0 {
			must(f.local("ops").Board(f.Context(), desk.BoardQuery{}))
		}
		stages, _ := f.activity(f.local("ops"))
		grid := must(f.local("ops").Board(f.Context(), desk.BoardQuery{}))
		want := map[desk.Status]int{}
		for _, p := range sitetest.JSON[[]desk.Page](f.Site, "pages") {
			want[p.Status]++
		}
		counts := fmt.Sprint(want[desk.Live], want[desk.InReview], want[desk.Rejected], want[desk.Failed])
		if fmt.Sprint(stages.Live, stages.InReview, stages.Rejected, stages.Failed) != counts ||
			fmt.Sprint(grid.Live, grid.Statuses[desk.InReview], grid.Statuses[desk.Rejected], grid.Statuses[desk.Failed]) != counts {
			t.Errorf("step %d: the stages are %+v, the grid has %d live and %v, and the pages are %v", i, stages, grid.Live, grid.Statuses, want)
		}
	}
}
