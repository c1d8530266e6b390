package team

import (
	"context"
	"os"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

func TestAnAgentThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s := sitetest.New(t, sitetest.Settings+`agents:
  live: {type: directory, path: published}
  slow: {type: command, command: [sh, upload.sh], regions: [fr]}
`)
	// The first batch says that it has begun, and then waits to be let through.
	s.Write("upload.sh", "[ -e cdn ] || { echo >begun; cat gate; }\nmkdir -p cdn && cp -R \"$SIGNOFF_DIR/.\" cdn\n")
	run(s, "mkfifo", "begun", "gate")
	master(s, "sale", "Sale", "campaignId: summer")
	s.Must("sync")
	d := s.Serve().Desk(desk.Caller{Person: "ops"})
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	approveFrench := func() {
		go func() {
			_, _ = d.Decide(ctx, desk.Decision{Items: []desk.Ref{"content/fr/sale.md"}, Route: desk.RouteApprove}) // it waits for the agent
		}()
		sitetest.Await(t, d, "the other agent", func(desk.Overview) bool {
			return s.Read("published/content/fr/sale.md") == s.Read("content/fr/sale.md")
		})
	}
	approveFrench()
	s.Read("begun")
	contains(t, s.Must("approve", "content/de/sale.md"), ": live")
	contains(t, s.Must("pages", "--region", "fr"), "scheduled")

	// A newer revision is approved while the older one is still on its way.
	s.Write("content/fr/sale.md", s.Read("content/fr/sale.md")+"\nEncore.\n")
	sitetest.Await(t, d, "its review", func(desk.Overview) bool { return s.Must("inbox", "--as", "fr1") != "" })
	approveFrench()
	must(t, os.WriteFile(s.Path("gate"), nil, 0o644))
	sitetest.Await(t, d, "both agents", func(desk.Overview) bool { return s.Must("pages", "--region", "fr", "--status", "live") != "" })
	contains(t, s.Read("cdn/content/fr/sale.md"), "Encore.")
}
