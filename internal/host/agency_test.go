//go:build unix

package host

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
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
