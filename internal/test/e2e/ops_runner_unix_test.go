//go:build unix

package e2e

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// opsStuck has a tool whose first run starts a child that holds a pipe open until it is ended.
func opsStuck(t *testing.T, settings string) (s *sitetest.Site, started func() *os.File) {
	s = sitetest.New(t, sitetest.Settings+settings)
	s.Write("workflows/models/stuck.yaml", "tool: true\nsteps: [{id: a, command: [sh, stuck.sh], retries: 0}]\n")
	s.Write("stuck.sh", "if [ ! -e ran ]; then touch ran; tail -f /dev/null > pipe & wait; fi\n")
	if err := syscall.Mkfifo(s.Path("pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	return s, func() *os.File {
		pipe, err := os.Open(s.Path("pipe"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { pipe.Close() })
		return pipe
	}
}

func TestTheWatchdogEndsAStepWithItsChildren(t *testing.T) {
	t.Parallel()
	s, started := opsStuck(t, "runner: {step_timeout: 2s}\n")
	result := make(chan sitetest.Result)
	go func() { result <- s.Run("start", "stuck") }()
	if _, err := io.ReadAll(started()); err != nil {
		t.Fatal(err)
	}
	if r, status := <-result, s.Run("status"); r.Code != 1 || status.Code != 1 || !strings.Contains(status.Err, "2s") {
		t.Errorf("start: %+v\nstatus: %+v", r, status)
	}
}

func TestHaltingAndChangingTheRunnerLosesNoWork(t *testing.T) {
	t.Parallel()
	s, started := opsStuck(t, "runner: {workers: 1}\n")
	s.Write("content/en/sale.md", "Save 30%.\n")
	s.Must("sync")
	d := s.Serve().Desk(desk.Caller{Person: "ops"})
	result := make(chan sitetest.Result)
	go func() { result <- s.Run("start", "stuck") }()
	pipe := started()

	// The only worker is taken, and a decision does not need it.
	s.Must("approve", "content/fr/sale.md", "--as", "fr1")
	if s.Read("published/content/fr/sale.md") == "" {
		t.Error("the page is not live")
	}
	s.Replace("signoff.yaml", "workers: 1", "workers: 2")
	s.Must("runner", "halt")
	if _, err := io.ReadAll(pipe); err != nil {
		t.Fatal(err)
	}
	<-result
	state := func() string { return sitetest.JSON[[]desk.Instance](s, "instances")[0].State }
	if state() != "RUNNING" {
		t.Errorf("halted, it is %s", state())
	}
	s.Must("runner", "resume")
	sitetest.Await(t, d, "the step to run again", func(desk.Overview) bool { return state() == "COMPLETED" })
	if r := sitetest.JSON[desk.SiteStatus](s, "status", "--watching").Runner; r != (desk.Runner{Workers: 2}) {
		t.Errorf("%+v", r)
	}
}
