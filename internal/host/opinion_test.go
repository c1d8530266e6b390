//go:build unix

package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

const withOpinion = "translator: m\ntranslators: {m: {type: command, command: [sed, s/Coat/Manteau/]}}\n" +
	"second_opinion: {url: 'URL', model: judge, regions: [FR]}\n"

// verdictsOn answers a second opinion's numbered pairs, and finds fault with numberOne.
func verdictsOn(pairs []string) string {
	verdicts := make([]string, len(pairs))
	for i, pair := range pairs {
		verdict := []string{`"ok"`, `"OK."`, "null"}[i%3]
		if strings.Contains(pair, numberOne) {
			verdict = `"A <coat> is\nno \u001b[2Jcloak."`
		}
		verdicts[i] = fmt.Sprintf(`"%d": %s`, i+1, verdict)
	}
	return "```json\n{" + strings.Join(verdicts, ",") + "}\n```"
}

// opinions lists the second opinion's findings on the open reviews.
func (s *shop) opinions() (found []string) {
	reviews, _ := s.items()
	for _, item := range reviews {
		for _, c := range item.Checks {
			if c.Check == "opinion" {
				found = append(found, fmt.Sprintf("%s:%d %s: %s", item.Page, c.Line, c.Level, c.Message))
			}
		}
	}
	return found
}

func (s *shop) approve(page string) {
	s.Helper()
	reviews, _ := s.items()
	item := reviews[slices.IndexFunc(reviews, func(item desk.Item) bool { return item.Page == page })]
	_, err := s.desk.Decide(s.Context(), desk.Decision{Items: []desk.Ref{desk.Ref(item.ID)}, Route: "approve"})
	s.check(err)
	if _, err := os.Stat(filepath.Join(s.root, "published", page)); err != nil {
		s.Errorf("%s is not live: %v", page, err)
	}
}

func (s *shop) pairsSent() int { return strings.Count(fmt.Sprint(s.service.sent()), `"translation"`) }

func TestAReviewDoesNotWaitForTheSecondOpinionAndGainsItsWarnings(t *testing.T) {
	inShop(t, withOpinion, func(s *shop) {
		s.service.set(always(down))
		s.add(2, 3)
		report, err := s.desk.Sync(s.Context(), desk.SyncRequest{})
		s.check(err)
		if reviews, _ := s.items(); len(reviews) != 6 || len(report.Failures) > 0 || !strings.Contains(fmt.Sprint(report.Skipped), "second opinion is on hold") {
			s.Fatalf("%d reviews, and sync says %+v", len(reviews), report)
		}
		s.approve("/fr/p1.md")

		s.stop()
		s.start()
		s.service.set(always(none))
		before := s.pairsSent()
		s.serve(time.Minute)
		const want = "/fr/p0.md:3 warn: A <coat> is no ␛[2Jcloak."
		if got := s.opinions(); !slices.Equal(got, []string{want}) || s.pairsSent()-before != 3 || len(s.causes()) > 0 {
			s.Fatalf("after %d pairs, the findings are %q, and the causes %q", s.pairsSent()-before, got, s.causes())
		}
		if !strings.Contains(fmt.Sprint(s.service.sent()), `{"source": "Coat number 1.", "translation": "Manteau number 1."}`) {
			s.Errorf("it was sent %q", s.service.sent())
		}

		// Neither what it has read, on any page, nor what was approved without it, is paid for.
		before = s.pairsSent()
		s.write("en/p1.md", "Coat number 100.\n\nCoat number 101.\n\nCoat number 102.\n\nCoat number 1.\n\nCoat number 7.\n")
		s.add(0, 0)
		s.serve(time.Minute)
		if got := s.opinions(); len(got) != 2 || s.pairsSent()-before != 1 {
			s.Errorf("after %d more pairs, the findings are %q", s.pairsSent()-before, got)
		}
		s.approve("/fr/p0.md")
	})
}

func TestTheSecondOpinionFollowsTheSettings(t *testing.T) {
	inShop(t, withOpinion, func(s *shop) {
		settings, err := os.ReadFile(filepath.Join(s.root, "signoff.yaml"))
		s.check(err)
		off, _, _ := strings.Cut(string(settings), "second_opinion")
		s.add(1, 3)
		for i, step := range []struct {
			settings        string
			findings, pairs int
		}{{off, 0, 0}, {string(settings), 1, 3}, {off, 0, 3}, {string(settings), 1, 3}} {
			s.write("signoff.yaml", step.settings)
			s.add(0, 0)
			s.serve(time.Minute)
			if got := s.opinions(); len(got) != step.findings || s.pairsSent() != step.pairs {
				s.Errorf("step %d: after %d pairs, the findings are %q", i, s.pairsSent(), got)
			}
		}
	})
}

func TestATextThatTheSecondOpinionRefusesIsNamedOnce(t *testing.T) {
	inShop(t, withOpinion, func(s *shop) {
		s.service.set(func(pairs []string) fault {
			if strings.Contains(fmt.Sprint(pairs), "number 10") {
				return refusal
			}
			return none
		})
		s.add(2, 5)
		s.serve(time.Hour)
		if got := s.opinions(); len(got) != 6 || strings.Count(fmt.Sprint(got), "no verdict") != 5 || len(s.causes()) > 0 || s.pairsSent() > 52 { // the most, if the refused page comes first
			s.Errorf("after %d pairs, the findings are %q, and the causes %q", s.pairsSent(), got, s.causes())
		}
	})
}
