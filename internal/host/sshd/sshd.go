// Package sshd serves the inbox over SSH. It decides who is connecting, by
// their public key, and offers them nothing but the screens; what they may see
// and do there is the desk's to decide.
package sshd

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/tui"
)

// Options are all required.
type Options struct {
	// HostKey is the file of the server's private key, made on first use.
	HostKey string
	// Settings returns the settings now in force.
	Settings func() *site.Settings
	// Changed returns a channel that is closed when they may next have changed.
	Changed func() <-chan struct{}
	// Desk returns the desk that acts for a person.
	Desk func(person string) tui.Desk
	Log  *slog.Logger
	// Ready is called once nothing can keep the server from answering.
	Ready func()
}

// limits bound what a client can hold without having an inbox open.
type limits struct {
	handshake  time.Duration // from connecting to opening the inbox; a new client first asks its user to trust the host key
	disconnect time.Duration // for a client to read the last message and disconnect
	maxWaiting int           // connections with no inbox open, at once
}

var defaultLimits = limits{handshake: 2 * time.Minute, disconnect: 2 * time.Second, maxWaiting: 256}

type server struct {
	Options
	limits
	hostKey gossh.Signer

	mu       sync.Mutex
	waiting  []*connection // with no inbox open, oldest first
	admitted map[*connection]identity
}

// identity is who a key stood for when their inbox opened.
type identity struct {
	person string
	key    []byte
}

// Serve answers connections on l until ctx ends, which is no error, or l
// fails. It closes l, and returns once every connection has ended.
func Serve(ctx context.Context, l net.Listener, o Options) error {
	return serve(ctx, l, o, defaultLimits)
}

func serve(ctx context.Context, l net.Listener, o Options, limits limits) error {
	defer l.Close()
	key, err := loadHostKey(o.HostKey)
	if err != nil {
		return err
	}
	s := &server{Options: o, limits: limits, hostKey: key, admitted: map[*connection]identity{}}
	s.Log.Info("ssh listening", "address", l.Addr().String(), "fingerprint", gossh.FingerprintSHA256(key.PublicKey()))

	// People are shown the cause of this context, so it must not inherit the cause of ctx.
	running, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	var all sync.WaitGroup
	defer all.Wait()
	defer stop(errStopping)
	defer context.AfterFunc(ctx, func() { _ = l.Close() })()
	all.Go(func() { s.enforceKeyChanges(running) })
	s.Ready()
	for {
		conn, err := l.Accept()
		switch {
		case err == nil:
			c := s.addConnection(running, conn)
			all.Go(c.run)
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return fmt.Errorf("accept SSH connections: %w", err)
		default: // such as running out of files, which passes
			s.Log.Warn("ssh cannot accept", "error", err)
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	}
}

// addConnection adds a connection to those that wait. At the limit it closes the oldest,
// so that silent connections cannot keep approvers out.
func (s *server) addConnection(ctx context.Context, conn net.Conn) *connection {
	c := newConnection(ctx, s, conn)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) >= s.maxWaiting {
		_ = s.waiting[0].conn.Close()
		s.waiting = slices.Delete(s.waiting, 0, 1)
	}
	s.waiting = append(s.waiting, c)
	return c
}

// admit lets the owner of key open an inbox. It reads the settings under the lock,
// so a key's removal is seen either here or by enforceKeyChanges.
func (s *server) admit(c *connection, key []byte) (person string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings := s.Settings()
	person, known := settings.KeyOwner(key)
	switch {
	case !known:
		return "", errKeyGone
	case len(s.admitted) >= settings.SSH.MaxConnections:
		return person, errFull
	}
	s.admitted[c] = identity{person, key}
	s.waiting = slices.DeleteFunc(s.waiting, c.is)
	return person, nil
}

func (s *server) removeConnection(c *connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.admitted, c)
	s.waiting = slices.DeleteFunc(s.waiting, c.is)
}

// enforceKeyChanges ends each connection whose key no longer stands for its person.
func (s *server) enforceKeyChanges(ctx context.Context) {
	for ctx.Err() == nil {
		changed := s.Changed()
		s.mu.Lock()
		settings := s.Settings()
		for c, id := range s.admitted {
			owner, _ := settings.KeyOwner(id.key)
			if owner != id.person {
				c.end(errKeyGone)
			}
		}
		s.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// loadHostKey makes the key if there is none. It never replaces a file that it
// cannot read: with a new key, every client would report an attack.
func loadHostKey(file string) (gossh.Signer, error) {
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = newHostKey(file)
		if err != nil {
			return nil, fmt.Errorf("make the SSH host key: %w", err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read the SSH host key: %w", err)
	}
	key, err := gossh.ParsePrivateKey(text)
	if err != nil {
		return nil, fmt.Errorf("read the SSH host key %s: %w; restore it, or remove it and tell everyone the new fingerprint", file, err)
	}
	return key, nil
}

func newHostKey(file string) ([]byte, error) {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := gossh.MarshalPrivateKey(key, "signoff")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	text := pem.EncodeToMemory(block)
	return text, disk.WriteNew(file, 0o600, disk.Bytes(text))
}
