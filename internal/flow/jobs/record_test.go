package jobs_test

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestAListIsInTheRecordWhenItsCommandReturns(t *testing.T) {
	const page = "content/fr/sale.md"
	s := sitetest.New(t, sitetest.Settings)
	s.Write(page, "Les soldes.\n")
	s.Must("adopt")
	for _, c := range []struct {
		command string
		isLive  bool
	}{{"unpublish", false}, {"publish", true}} {
		s.Must(c.command, page, "--yes")
		if record := s.Read(".approvals/fr.jsonl"); strings.Contains(record, `"live"`) != c.isLive {
			t.Errorf("after %s the record is %s", c.command, record)
		}
	}
}
