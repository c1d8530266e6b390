//go:build linux

package faults

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/errgroup"

	"github.com/signoff/signoff/internal/cli"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host"
	"github.com/signoff/signoff/internal/test/sitetest"
)

// leavesNothing runs use, which must leave no goroutine and no open file.
func leavesNothing(t *testing.T, use func(s shop)) {
	s := newShop(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection would close what was forgotten
	before := goleak.IgnoreCurrent()
	t.Run("use", func(t *testing.T) { use(shop{&sitetest.Site{TB: t, Dir: s.Dir}}) })
	goleak.VerifyNone(t, before)
	descriptors, err := filepath.Glob("/proc/self/fd/*")
	s.check(err)
	for _, fd := range descriptors {
		if name, _ := os.Readlink(fd); strings.HasPrefix(name, s.Dir) || strings.Contains(name, "inotify") || strings.HasPrefix(name, "socket:") && len(filepath.Base(fd)) > 1 {
			t.Errorf("%s is still open", name)
		}
	}
}

func (s shop) open() *host.Site {
	site, err := host.Open(s.Context(), s.Dir, host.Options{Run: true, Version: cli.Version()})
	s.check(err)
	return site
}

// rollOut saves a master, and waits at a site's desk for its French review.
func (s shop) rollOut(site *host.Site, name string) {
	s.master(name)
	sitetest.Await(s, site.Desk(desk.Caller{Person: "fr1"}), "the review", func(o desk.Overview) bool { return o.Open == 1 })
	s.Must("approve", "content/fr/"+name+".md")
}

func TestAnOwnerLeavesNothingBehind(t *testing.T) {
	leavesNothing(t, func(s shop) { s.rollOut(s.Serve(), "boots") })
}

func TestAClientThatTakesOverLeavesNothingBehind(t *testing.T) {
	leavesNothing(t, func(s shop) {
		owner, heir, client := s.open(), s.open(), s.open()
		s.rollOut(client, "boots")
		s.check(errors.Join(client.Close(), owner.Close()))
		s.rollOut(heir, "coats")
		s.check(heir.Close())
	})
}

func TestServingSSHLeavesNothingBehind(t *testing.T) {
	leavesNothing(t, func(s shop) {
		key, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)))
		s.check(err)
		s.Replace("signoff.yaml", "people:\n", fmt.Sprintf("people:\n  de1: {ssh_keys: %q}\n", bytes.TrimSpace(ssh.MarshalAuthorizedKey(key.PublicKey()))))
		site := s.Serve()
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		s.check(err)
		ctx, stop := context.WithCancel(s.Context())
		defer stop()
		var server errgroup.Group
		server.Go(func() error { return site.ServeSSH(ctx, listener, slog.New(slog.DiscardHandler), func() {}) })
		s.check(s.inbox(listener.Addr(), key).Close()) // one hangs up
		defer s.inbox(listener.Addr(), key).Close()    // and one is there when the server stops
		stop()
		s.check(server.Wait())
	})
}

// inbox returns a connection that shows the inbox.
func (s shop) inbox(at net.Addr, key ssh.Signer) io.Closer {
	client, err := ssh.Dial("tcp", at.String(), &ssh.ClientConfig{Auth: []ssh.AuthMethod{ssh.PublicKeys(key)}, HostKeyCallback: ssh.InsecureIgnoreHostKey()})
	s.check(err)
	session, err := client.NewSession()
	s.check(err)
	_, err = session.StdinPipe()
	s.check(err)
	screen, err := session.StdoutPipe()
	s.check(errors.Join(err, session.RequestPty("xterm", 24, 80, nil), session.Shell()))
	for words := bufio.NewReader(screen); ; {
		word, err := words.ReadString(' ')
		s.check(err)
		if strings.Contains(word, "approve") {
			return client
		}
	}
}
