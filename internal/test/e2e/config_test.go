package e2e

import (
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestARunningSiteWaitsForItsGeneratorsConfig(t *testing.T) {
	t.Parallel()
	const config = "languages.en.contentDir = 'content/en'\ncascade = {draft = true, target.path = '/secret'}\n"
	s := sitetest.New(t, sitetest.Settings)
	s.Write("hugo.toml", config)
	s.Write("content/en/secret.md", "A secret hat.\n")
	ops := s.Serve().Desk(desk.Caller{Person: "ops"})

	s.Write("hugo.toml", config[:50])
	sitetest.Await(t, ops, "the problem", func(o desk.Overview) bool {
		return len(o.Problems) == 1 && strings.HasPrefix(o.Problems[0], "held: hugo.toml:2: ")
	})
	s.Write("content/en/boots.md", "Warm boots.\n")
	s.Write("hugo.toml", config)
	sitetest.Await(t, ops, "the page that waited", func(o desk.Overview) bool {
		return len(o.Problems) == 0 && o.Queued == 0 && s.Read("content/fr/boots.md") != ""
	})
	if leaked := s.Read("content/fr/secret.md"); leaked != "" {
		t.Errorf("the draft was rolled out: %q", leaked)
	}
}
