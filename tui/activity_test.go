package tui

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func (d *memoryDesk) Activity(ctx context.Context, _ desk.ActivityQuery) (desk.Activity, error) {
	return answer(ctx, d, "Activity", func() desk.Activity { return d.activity })
}

func (d *memoryDesk) happen(events ...desk.Event) {
	for _, e := range events {
		e.ID, e.Time, e.Pages = uint64(len(d.activity.Events)+1), noon, max(e.Pages, 1)
		d.activity.Events = slices.Concat([]desk.Event{e}, d.activity.Events)
	}
}

func livelyDesk() *memoryDesk {
	d := newDesk(clean(9)...)
	d.activity.Stages = &desk.Stages{Masters: 9, Copies: 108, Translating: 14, InReview: 61, Live: 33}
	d.happen(
		desk.Event{Kind: desk.EventSaved, Title: "Summer sale", Page: "/content/en/sale.md"},
		desk.Event{Kind: desk.EventRolledOut, Title: "Summer sale", Pages: 12},
		desk.Event{Kind: desk.EventTranslated, Pages: 94},
		desk.Event{Kind: desk.EventRejected, Actor: "ja1", Title: "Free returns", Page: "/content/ja/returns.md", Region: "ja", Comment: "60 days,\nnot 30\x1b[2J"},
		desk.Event{Kind: desk.EventApproved, Actor: "de1", Name: "Lena Hartmann", Region: "de", Pages: 3},
		desk.Event{Kind: desk.EventPublished, Region: "de", Pages: 3},
	)
	return d
}

func finishedDesk() *memoryDesk {
	d := newDesk()
	d.activity.Stages = &desk.Stages{Masters: 9, Copies: 108, Live: 108}
	d.happen(desk.Event{Kind: desk.EventCampaignLive, Comment: "summer is live everywhere: 108 pages"})
	return d
}

func TestTheStripWaitsUntilSomethingHappens(t *testing.T) {
	d := livelyDesk()
	use(t, d, func(term *terminal) {
		term.press("j")
		term.lacks("in review 61")
		term.lacks("Lena")
		d.change(func() { d.happen(desk.Event{Kind: desk.EventApproved, Actor: "es1", Title: "Tents", Region: "es"}) })
		term.wait(time.Second)
		term.shows("saved 9 → copies 108 → translating 14 → in review 61 → live 33", "es1 approved “Tents” in es", "2 of 9")
		term.resize(44, 24)
		term.shows("in review 61 → live 33")
		term.press(enter)
		term.lacks("in review 61")
		term.lacks("es1")
		term.press("a")
		term.decided(d, "approve 2")
	})
}

func TestTheStripAsksUntilTheSiteIsCounted(t *testing.T) {
	d := newDesk()
	d.activity.Counting = true
	use(t, d, func(term *terminal) {
		d.mu.Lock()
		d.activity = desk.Activity{Stages: &desk.Stages{Copies: 100000, Live: 100000}}
		d.mu.Unlock()
		term.wait(time.Second)
		term.shows("live 100000")
		asked := d.calls["Activity"]
		term.wait(time.Minute)
		if d.calls["Activity"] != asked {
			t.Error("a quiet site was asked again")
		}
	})
}
