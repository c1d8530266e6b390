package tui

import (
	"context"
	"reflect"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

// Rollout has stale copies and no missing ones. The whole site's are past the limits.
func (d *memoryDesk) Rollout(ctx context.Context, r desk.RolloutRequest) (desk.SyncReport, error) {
	return answer(ctx, d, "Rollout", func() (report desk.SyncReport) {
		if r.Stale {
			report = desk.SyncReport{Pages: 3, Reviews: 3, Characters: 120}
		}
		if r.Stale && r.Region == "" && !r.Force {
			report.Held = "held"
		}
		if !r.DryRun {
			d.rollouts = append(d.rollouts, r)
		}
		return report
	})
}

func TestARolloutShowsItsCostFirst(t *testing.T) {
	d := operatorsDesk()
	use(t, d, func(term *terminal) {
		term.press("2", "U", "j", enter, enter, enter, "")
		term.shows("No copy is missing.")
		term.press("U", enter, "fr", enter, "content/en/shop", enter, "")
		term.shows("Roll out 3 copies?", "120 characters")
		term.lacks("limits")
		term.press("y", "")
		term.shows("3 copies rolled out, 3 reviews started.")
		term.press("U", enter, enter, enter, "", esc, "U", enter, enter, enter, "")
		term.shows("limits")
		term.press("y", "")
		want := []desk.RolloutRequest{{Stale: true, Region: "fr", Pages: []string{"content/en/shop"}, OnlyTake: true}, {Stale: true, Force: true, OnlyTake: true}}
		if !reflect.DeepEqual(d.rollouts, want) {
			t.Errorf("the rollouts were %+v", d.rollouts)
		}
	})
}
