package local_test

import (
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestAReviewThatHasEndedKeepsItsRound(t *testing.T) {
	f := newFixture(t, settings)
	var items []desk.ItemID
	for _, step := range []struct{ route, was, now string }{
		{desk.RouteApprove, "boots", "hats"}, {desk.RouteReject, "hats", "caps"}, {desk.RouteApprove, "caps", "coats"},
	} {
		id := f.item(french).ID
		items = append(items, id)
		f.decide("fr1", string(id), desk.Decision{Route: step.route, Comment: "Read"})
		f.sync()
		for i, id := range items {
			if got := must(f.local("ops").Review(f.Context(), desk.Ref(id))).Round; got != i+1 {
				t.Errorf("after %d decisions, review %d says that it is review %d", len(items), i+1, got)
			}
		}
		f.Replace(master, step.was, step.now)
		f.sync()
	}
}
