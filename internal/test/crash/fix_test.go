package crash

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/text/lists"
)

func TestAFixReachesEveryPageOnceThroughKills(t *testing.T) {
	const pages, origin, corrected = 200, "content/fr/p0.md", "Les retours sont gratuits pendant 30 jours."
	s := sitetest.New(t, sitetest.Settings)
	for i := range pages {
		s.Write(fmt.Sprintf("content/en/p%d.md", i), fmt.Sprintf("---\ntitle: Offer %d\nregions: [fr]\n---\n\nReturns are free for 30 days.\n", i))
	}
	s.Must("sync")
	s.Write(origin, regexp.MustCompile(`(?m)^.* 30 .*$`).ReplaceAllString(s.Read(origin), corrected))
	s.Must("sync")
	count := func(event string) int {
		return lists.Count(sitetest.JSON[[]desk.Entry](s, "history"), func(e desk.Entry) bool { return e.Event == event })
	}
	var reached []int
	for delay, finished := 50*time.Millisecond, false; !finished; delay += delay / 4 {
		cmd := s.Command("sync")
		if count("approved") == 0 {
			cmd = s.Command("approve", origin, "--as", "fr1")
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		kill := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }) // it may have ended
		err := cmd.Wait()
		if finished = kill.Stop(); finished && err != nil {
			t.Fatal(err)
		}
		reached = append(reached, count("corrected"))
	}
	t.Logf("pages reached after each run: %v", reached)
	for i := range pages {
		if got := s.Read(fmt.Sprintf("content/fr/p%d.md", i)); !strings.Contains(got, corrected) {
			t.Fatalf("page %d has %s", i, got)
		}
	}
	told := sitetest.JSON[[]desk.Notice](s, "notices", "--as", "fr1")
	if count("corrected") != pages-1 || count("published") != 1 || len(told) != 1 || !strings.Contains(told[0].Text, "199 other open pages") {
		t.Errorf("%d revisions, %d pages published, and the notices %+v", count("corrected"), count("published"), told)
	}
}
