package team

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestARemoteAuthorCannotMakeThemselvesARegionsReviewer(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings)
	s.Write("content/en/sale.md", "---\ntitle: Sale\nauthor: maya\n---\n\nAll boots.\n")
	s.Must("sync")
	maya := s.Serve().Desk(desk.Caller{Person: "maya", Remote: true})
	start := func(reviewers string) error {
		_, err := maya.Start(t.Context(), desk.StartRequest{Model: "parallel-approval", Page: "content/fr/sale.md", Metadata: map[string]string{"reviewers": reviewers}})
		return err
	}
	if err := start("lead, maya"); err == nil || !strings.Contains(err.Error(), "you do not approve for fr") {
		t.Errorf("naming herself: %v", err)
	}
	if err := start("fr1,lead"); err != nil {
		t.Errorf("naming others: %v", err)
	}
}
