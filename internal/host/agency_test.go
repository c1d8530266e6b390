//go:build unix

package host

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

func TestAPushIsOneJobThoughTheQueueStartsBeforeItIsAllTakenIn(t *testing.T) {
	inShop(t, "translator: agency\ntranslators: {agency: {type: xliff}}\n", func(s *shop) {
		s.add(1, 1)
		awaitPass, takeTheRest := s.owner.Translator.AwaitIntake, sync.OnceFunc(func() { s.add(2, 1) })
		s.owner.Translator.AwaitIntake = func() {
			takeTheRest()
			awaitPass()
		}
		s.serve(time.Minute)
		jobs, err := filepath.Glob(filepath.Join(s.root, "xliff", "out", "fr-*.xlf"))
		if err != nil || len(jobs) != 1 {
			s.Fatalf("the jobs are %q (%v), want one", jobs, err)
		}
		job, err := os.ReadFile(jobs[0])
		s.check(err)
		if got := strings.Count(string(job), "<file "); got != 3 {
			s.Errorf("the job has %d pages, want 3", got)
		}
	})
}

// ordered returns the drafts, by their number, that the French agency has been sent.
func (s *shop) ordered() (drafts []string) {
	jobs, err := filepath.Glob(filepath.Join(s.root, "xliff", "out", "fr-*.xlf"))
	s.check(err)
	for _, name := range jobs {
		job, err := os.ReadFile(name)
		s.check(err)
		for _, found := range regexp.MustCompile(`<source>Draft (\w+)`).FindAllSubmatch(job, -1) {
			drafts = append(drafts, string(found[1]))
		}
	}
	slices.Sort(drafts)
	return slices.Compact(drafts)
}

func TestAnAgencyIsNotSentEverySaveOfOneSitting(t *testing.T) {
	for _, c := range []struct {
		name, gather string
		isWatched    bool
		then         func(*shop)
		want         string
	}{
		{"while the author still saves", "", true, func(*shop) {}, "A"},
		{"once the page has rested", "", true, func(s *shop) { s.serve(10 * time.Minute) }, "A D"},
		{"after a restart", "", true, func(s *shop) { s.stop(); s.start(); s.serve(10 * time.Minute) }, "A D"},
		{"when somebody syncs", "", true, func(s *shop) {
			_, err := s.desk.Sync(s.Context(), desk.SyncRequest{})
			s.check(err)
		}, "A D"},
		{"with saves further apart than the setting", ", gather: 2m", true, func(*shop) {}, "A B C D"},
		{"with gathering off", ", gather: 0", true, func(*shop) {}, "A B C D"},
		{"where saves are not watched", "", false, func(*shop) {}, "A B C D"},
	} {
		t.Run(c.name, func(t *testing.T) {
			inShop(t, "translator: agency\ntranslators: {agency: {type: xliff"+c.gather+"}}\n", func(s *shop) {
				s.owner.Translator.IsWatched = func() bool { return c.isWatched }
				for _, draft := range []string{"A", "B", "C", "D"} {
					s.write("en/coat.md", "Draft "+draft+" of the coat's page.\n")
					s.add(0, 0)
					s.serve(6 * time.Minute)
				}
				c.then(s)
				if got := strings.Join(s.ordered(), " "); got != c.want {
					s.Errorf("the agency has the drafts %q, want %q", got, c.want)
				}
			})
		})
	}
}
