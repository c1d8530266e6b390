package team

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/internal/test/sitetest"
	"github.com/signoff/signoff/internal/test/testenv"
)

// A transcript is output that a test can wait for.
type transcript struct {
	mu    sync.Mutex
	raw   []byte
	from  int // where await looks
	grown chan struct{}
}

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.raw = append(tr.raw, p...)
	if tr.grown != nil {
		close(tr.grown)
		tr.grown = nil
	}
	return len(p), nil
}

// text returns the words since forget, and a channel that is closed when there are more.
func (tr *transcript) text() (string, <-chan struct{}) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.grown == nil {
		tr.grown = make(chan struct{})
	}
	return ansi.Strip(string(tr.raw[tr.from:])), tr.grown
}

func (tr *transcript) forget() {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.from = len(tr.raw)
}

func (tr *transcript) await(want string) (string, error) {
	for deadline := time.After(2 * time.Minute); ; {
		text, grown := tr.text()
		if strings.Contains(text, want) {
			return text, nil
		}
		select {
		case <-grown:
		case <-deadline:
			return "", fmt.Errorf("no %q in %q", want, text)
		}
	}
}

func (tr *transcript) shows(t testing.TB, want string) string {
	t.Helper()
	text, err := tr.await(want)
	must(t, err)
	return text
}

// An office is a site, the private keys of its people, and perhaps a server.
type office struct {
	*sitetest.Site
	keys, port string
	server     *exec.Cmd
	log        *transcript
}

// newOffice gives each person a key. The settings must end with their people.
func newOffice(t testing.TB, settings string, people ...string) *office {
	testenv.Program(t, "ssh")
	o := &office{keys: t.TempDir()}
	for _, person := range people {
		settings += fmt.Sprintf("  %s: {email: %[1]s@example.com, ssh_keys: %q}\n", person, o.newKey(t, person))
	}
	o.Site = sitetest.New(t, settings)
	return o
}

func (o *office) newKey(t testing.TB, person string) string {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	block, err := ssh.MarshalPrivateKey(private, "")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(o.keys, person), pem.EncodeToMemory(block), 0o600))
	key, err := ssh.NewPublicKey(public)
	must(t, err)
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}

// serve starts the program, and returns once it says that it is ready.
func (o *office) serve() {
	o.Helper()
	server := o.Command("serve", "--ssh", "127.0.0.1:0")
	o.server, o.log = server, &transcript{}
	server.Stderr = o.log
	must(o, server.Start())
	o.Cleanup(func() { _ = server.Wait() })
	o.port = regexp.MustCompile(`msg=ready .*ssh=127.0.0.1:(\d+)`).FindStringSubmatch(o.log.shows(o, "msg=ready"))[1]
}

func (o *office) stop() {
	o.Helper()
	must(o, o.server.Process.Signal(syscall.SIGTERM))
	if err := o.server.Wait(); err != nil {
		o.Fatalf("%v\n%s", err, o.log.shows(o, ""))
	}
	o.log.shows(o, "msg=stopped")
}

// A terminal runs OpenSSH's client.
type terminal struct {
	transcript
	keyboard *os.File
	wait     func() int
}

// connect knows the server by one name on any port, so a new host key would be refused.
func (o *office) connect(person string) *terminal {
	o.Helper()
	cmd := exec.CommandContext(o.Context(), "ssh", "-F", os.DevNull, "-i", filepath.Join(o.keys, person), "-p", o.port,
		"-o", "IdentitiesOnly=yes", "-o", "IdentityAgent=none", "-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=accept-new",
		"-o", "HostKeyAlias=signoff", "-o", "UserKnownHostsFile="+filepath.Join(o.keys, person+".known"), "ops@127.0.0.1")
	cmd.Env = []string{"TERM=xterm-256color"}
	f, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 80, Rows: 24})
	must(o, err)
	term := &terminal{keyboard: f, wait: sync.OnceValue(func() int { _ = cmd.Wait(); return cmd.ProcessState.ExitCode() })}
	go func() { _, _ = f.WriteTo(term) }()
	o.Cleanup(func() { term.wait(); _ = f.Close() })
	return term
}

// press types keys. They are lost if the client has gone, which its screen then shows.
func (term *terminal) press(keys string) { _, _ = term.keyboard.WriteString(keys) }
