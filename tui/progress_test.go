package tui

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
)

func TestTheGridSaysThatOutdatedPagesAreLive(t *testing.T) {
	var c campaigns
	c.board.value.Pages, c.board.value.Live = 10, 4
	c.board.value.Statuses = map[desk.Status]int{desk.Live: 4, desk.InReview: 1, desk.Outdated: 5}
	const want = "✓ 4 of 10 live and current  ~ 5 live but outdated  ● 1 in review"
	if got := c.progress(78).String(); !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end with %q", got, want)
	}
}
