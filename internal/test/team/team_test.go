// Package team tests a site as a team uses it: over SSH, by mail, and by the clock.
package team

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

func TestMain(m *testing.M) {
	sitetest.Main()
	testenv.SlowSuite()
	os.Exit(m.Run())
}

// master saves a master page by maya. front is more front matter.
func master(s *sitetest.Site, name, title string, front ...string) {
	s.Helper()
	s.Write("content/en/"+name+".md", fmt.Sprintf("---\n%s\n---\n\nAll about %s.\n", strings.Join(append(front, "author: maya", fmt.Sprintf("title: %q", title)), "\n"), name))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func fails(s *sitetest.Site, saying string, args ...string) {
	s.Helper()
	if r := s.Run(args...); r.Code != 1 || !strings.Contains(r.Err, saying) {
		s.Fatalf("signoff %s: exit %d, want 1 and %q\n%s", strings.Join(args, " "), r.Code, saying, r.Err)
	}
}
