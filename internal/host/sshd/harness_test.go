package sshd

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"go.uber.org/goleak"
	gossh "golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/test/testenv"
	"github.com/signoff/signoff/tui"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// team is a server on loopback, with keys for anne, ben and a stranger.
type team struct {
	*testing.T
	dir, address string
	keys         map[string]gossh.Signer
	log          transcript
	stop         func() error

	mu       sync.Mutex
	settings *site.Settings
	changed  chan struct{}
}

const everyone = "people: {anne: {ssh_keys: $anne}, ben: {ssh_keys: $ben}}\n"

func newTeam(t *testing.T, settings string, limits limits) *team {
	t.Helper()
	t.Parallel()
	tm := &team{T: t, dir: t.TempDir(), keys: map[string]gossh.Signer{}, changed: make(chan struct{})}
	for _, name := range []string{"anne", "ben", "stranger"} {
		_, key, err := ed25519.GenerateKey(nil)
		tm.must(err)
		block, err := gossh.MarshalPrivateKey(key, "")
		tm.must(err)
		tm.must(os.WriteFile(filepath.Join(tm.dir, name), pem.EncodeToMemory(block), 0o600))
		tm.keys[name], err = gossh.NewSignerFromKey(key)
		tm.must(err)
	}
	tm.set(settings)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	tm.must(err)
	tm.address = l.Addr().String()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() {
		done <- serve(ctx, l, Options{
			HostKey:  filepath.Join(tm.dir, "host_key"),
			Settings: func() *site.Settings { s, _ := tm.state(); return s },
			Changed:  func() <-chan struct{} { _, c := tm.state(); return c },
			Desk:     func(person string) tui.Desk { return oneItem{person: person, log: &tm.log} },
			Ready:    func() {},
			Log:      slog.New(slog.NewTextHandler(&tm.log, nil)),
		}, limits)
	}()
	tm.stop = sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() { tm.must(tm.stop()) })
	return tm
}

func (tm *team) must(err error) {
	tm.Helper()
	if err != nil {
		tm.Fatal(err)
	}
}

func (tm *team) state() (*site.Settings, chan struct{}) {
	tm.mu.Lock()
	defer tm.mu.Unlock()
	return tm.settings, tm.changed
}

// set replaces the settings; $anne in them stands for her public key.
func (tm *team) set(text string) {
	tm.Helper()
	text = os.Expand(text, func(name string) string {
		return strings.TrimSpace(string(gossh.MarshalAuthorizedKey(tm.keys[name].PublicKey())))
	})
	settings := parse(tm.T, "regions: [fr]\n"+text)
	tm.mu.Lock()
	defer tm.mu.Unlock()
	close(tm.changed)
	tm.settings, tm.changed = settings, make(chan struct{})
}

func parse(t *testing.T, text string) *site.Settings {
	t.Helper()
	s, err := site.Parse([]byte("language: en\nlayout: {master: 'en/{page}.md', region: '{region}/{page}.md'}\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// ssh returns OpenSSH's client, cut off from this account's own keys and settings.
func (tm *team) ssh(key string, args ...string) *exec.Cmd {
	host, port, _ := net.SplitHostPort(tm.address)
	cmd := exec.CommandContext(tm.Context(), testenv.Program(tm, "ssh"), append([]string{
		"-F", os.DevNull, "-i", filepath.Join(tm.dir, key), "-p", port, "-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none", "-o", "BatchMode=yes",
		"-o", "StrictHostKeyChecking=accept-new", "-o", "UserKnownHostsFile=" + filepath.Join(tm.dir, "known_hosts"), "ben@" + host,
	}, args...)...)
	cmd.Env = []string{"TERM=xterm-256color"}
	return cmd
}

// client is ssh in a terminal.
type client struct {
	*testing.T
	pty    *os.File
	screen transcript
	wait   func() int
}

func (tm *team) open(cmd *exec.Cmd) *client {
	tm.Helper()
	f, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	tm.must(err)
	c := &client{T: tm.T, pty: f}
	c.wait = sync.OnceValue(func() int { _ = cmd.Wait(); return cmd.ProcessState.ExitCode() })
	go func() { _, _ = f.WriteTo(&c.screen) }()
	tm.Cleanup(func() { c.wait(); _ = f.Close() })
	return c
}

// inbox opens a person's inbox, and waits until it shows their item.
func (tm *team) inbox(person string, args ...string) *client {
	tm.Helper()
	c := tm.open(tm.ssh(person, args...))
	c.shows("Page for " + person)
	return c
}

func (c *client) press(keys string) {
	if _, err := c.pty.WriteString(keys); err != nil {
		c.Fatal(err)
	}
}

func (c *client) shows(text string) { c.Helper(); c.screen.await(c.T, text) }

func (c *client) ends(status int, told string) {
	c.Helper()
	c.shows(told)
	if got := c.wait(); got != status {
		c.Errorf("exit status %d, want %d", got, status)
	}
}

// transcript is output that a test can wait for.
type transcript struct {
	mu    sync.Mutex
	text  strings.Builder
	grown chan struct{}
}

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.grown != nil {
		close(tr.grown)
		tr.grown = nil
	}
	return tr.text.Write(p)
}

func (tr *transcript) has(text string) bool {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return strings.Contains(tr.text.String(), text)
}

func (tr *transcript) await(t *testing.T, want string) {
	t.Helper()
	for deadline := time.After(patience); ; {
		tr.mu.Lock()
		text, grown := tr.text.String(), make(chan struct{})
		tr.grown = grown
		tr.mu.Unlock()
		if strings.Contains(text, want) {
			return
		}
		select {
		case <-grown:
		case <-deadline:
			t.Fatalf("no %q in %q", want, text)
		}
	}
}

// oneItem is a desk with one item, which logs what is decided.
type oneItem struct {
	tui.Desk
	person string
	log    *transcript
}

func (d oneItem) item() desk.Item {
	return desk.Item{
		ID: "1", Page: "/fr/a.md", Title: "Page for " + d.person, Kind: desk.ReviewItem,
		Routes: []string{desk.RouteApprove}, Accepts: desk.RouteApprove,
	}
}

func (d oneItem) Overview(ctx context.Context, seen desk.Version) (desk.Overview, error) {
	if seen != "" {
		<-ctx.Done()
	}
	return desk.Overview{Version: "1", Person: d.person, Open: 1}, ctx.Err()
}

func (d oneItem) Inbox(context.Context, desk.InboxQuery) (desk.Inbox, error) {
	return desk.Inbox{Items: []desk.Item{d.item()}, Total: 1}, nil
}

func (d oneItem) Review(context.Context, desk.Ref) (desk.Review, error) {
	return desk.Review{Item: d.item()}, nil
}

func (oneItem) Activity(context.Context, desk.ActivityQuery) (desk.Activity, error) {
	return desk.Activity{}, nil
}

func (oneItem) Attend(context.Context, desk.Attendance) ([]desk.Presence, error) { return nil, nil }

func (d oneItem) Decide(context.Context, desk.Decision) ([]desk.Outcome, error) {
	_, err := fmt.Fprintln(d.log, d.person, "decided")
	return []desk.Outcome{{Item: "1"}}, err
}

func (d oneItem) Confirm(context.Context, []desk.ItemID) ([]desk.Outcome, error) {
	_, err := fmt.Fprintln(d.log, d.person, "confirmed")
	return []desk.Outcome{{Item: "1"}}, err
}
