//go:build linux

package faults

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// TestMain also checks that no test here, whatever went wrong in it, left a goroutine behind.
func TestMain(m *testing.M) {
	sitetest.Main()
	testenv.SlowSuite()
	goleak.VerifyTestMain(m)
}

const (
	french    = "content/fr/sale.md"
	german    = "content/de/sale.md"
	storeFile = ".signoff/state.db"
	// patience keeps a broken test from hanging. It is less than the time between
	// the watcher's scans, so that no test passes by waiting for one.
	patience = 50 * time.Second
)

// A shop is a site whose sale is live in French and in review in German.
type shop struct{ *sitetest.Site }

func newShop(t *testing.T) shop {
	t.Helper()
	s := shop{sitetest.New(t, sitetest.Settings)}
	s.master("sale")
	s.Must("sync")
	s.Must("approve", french, "--as", "fr1")
	return s
}

// clone returns a copy of the site, whose store need not be sound when the test ends.
func (s shop) clone(t *testing.T) shop {
	c := shop{&sitetest.Site{TB: t, Dir: t.TempDir()}}
	c.check(os.CopyFS(c.Dir, os.DirFS(s.Dir)))
	return c
}

func (s shop) master(name string) {
	s.Helper()
	s.Write("content/en/"+name+".md", "---\ntitle: Summer sale\nauthor: maya\n---\n\nSave 30% on "+name+".\n")
}

func (s shop) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// refuses runs a command that must exit with 1, and say all the words.
func (s shop) refuses(command string, words ...string) {
	s.Helper()
	r := s.Run(strings.Fields(command)...)
	if r.Code != 1 || !hasAll(r.Err, words) || strings.Contains(r.Err, "goroutine") {
		s.Fatalf("signoff %s: exit %d, want 1 and %q:\n%s%s", command, r.Code, words, r.Out, r.Err)
	}
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(text, w) })
}

// sound checks that the site works, and that the pages are live on an approval that the history has once.
func (s shop) sound(live ...string) {
	s.Helper()
	s.Must("sync")
	s.Must("verify")
	s.Must("status")
	for _, page := range live {
		approvals := slices.DeleteFunc(sitetest.JSON[[]desk.Entry](s.Site, "history", page), func(e desk.Entry) bool { return e.Event != "approved" })
		if got := s.Read("published/" + page); got == "" || got != s.Read(page) || len(approvals) != 1 {
			s.Fatalf("%s has %d approvals, and is live as %q:\n%s", page, len(approvals), got, s.Must("history"))
		}
	}
}

// A server is "signoff serve" in a process of its own.
type server struct {
	shop
	cmd    *exec.Cmd
	lines  chan string
	unread []string
}

// serve returns once the server is ready.
func (s shop) serve() *server {
	s.Helper()
	v := &server{shop: s, cmd: s.Command("serve"), lines: make(chan string, 10_000)}
	log, err := v.cmd.StderrPipe()
	s.check(err)
	s.check(v.cmd.Start())
	go func() {
		defer close(v.lines)
		for lines := bufio.NewScanner(log); lines.Scan(); {
			v.lines <- lines.Text()
		}
	}()
	s.Cleanup(func() { _ = v.cmd.Wait() }) // the test's end kills it
	v.logs("msg=ready")
	return v
}

// logs waits for a line with all the words that no earlier call has had.
func (v *server) logs(words ...string) {
	v.Helper()
	for deadline := time.After(patience); ; {
		if i := slices.IndexFunc(v.unread, func(line string) bool { return hasAll(line, words) }); i >= 0 {
			v.unread = slices.Delete(v.unread, i, i+1)
			return
		}
		select {
		case line, open := <-v.lines:
			v.unread = append(v.unread, line)
			if open {
				continue
			}
		case <-deadline:
		}
		v.Fatalf("serve did not log %q, but:\n%s", words, strings.Join(v.unread, "\n"))
	}
}

func (v *server) assigns(name string) {
	v.Helper()
	v.logs("msg=assigned", "/content/fr/"+name+".md")
	v.logs("msg=assigned", "/content/de/"+name+".md")
}

// stop ends the server if it has not ended, and returns its exit code.
func (v *server) stop() int {
	v.Helper()
	_ = v.cmd.Process.Signal(syscall.SIGTERM)
	defer time.AfterFunc(patience, func() { _ = v.cmd.Process.Signal(syscall.SIGQUIT) }).Stop()
	for line := range v.lines {
		v.unread = append(v.unread, line)
	}
	if log := strings.Join(v.unread, "\n"); strings.Contains(log, "goroutine ") || strings.Contains(log, "DATA RACE") {
		v.Errorf("serve logged:\n%s", log)
	}
	_ = v.cmd.Wait()
	return v.cmd.ProcessState.ExitCode()
}

var progress = regexp.MustCompile(`(?m)^ *(===|--- PASS).*\n`)

// isolated runs the test again as root of namespaces of its own, where it may
// mount a disk and lower a limit without touching the machine's. It reports
// whether this is that run.
func isolated(t *testing.T) bool {
	t.Helper()
	const outside = "SIGNOFF_TEST_OUTER_NAMESPACE"
	here, err := os.Readlink("/proc/self/ns/user")
	if outer := os.Getenv(outside); err == nil && outer != "" && outer != here {
		return true
	}
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.v", fmt.Sprintf("-test.run=^%s$", t.Name()), "-test.timeout=3m")
	cmd.Env = append(os.Environ(), outside+"="+here)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		t.Fatalf("%s", progress.ReplaceAll(out, nil))
	} else if err != nil || strings.Contains(string(out), "--- SKIP") {
		t.Skipf("this system gives no user namespace with mounts and limits: %v\n%s", err, out)
	}
	return false
}
