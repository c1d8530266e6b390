// Package sshd serves the inbox over SSH. It decides who is connecting, by
// their public key, and offers them nothing but the screens; what they may see
// and do there is the desk's to decide.
package sshd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/signoff/signoff/internal/site"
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
	handshake time.Duration // from connecting to opening the inbox; a first visit stops at a question
	farewell  time.Duration // for a client to take its last words and hang up
	waiting   int           // connections at once
}

var defaultLimits = limits{handshake: 2 * time.Minute, farewell: 2 * time.Second, waiting: 256}

type server struct {
	Options
	limits
	hostKey gossh.Signer

	mu     sync.Mutex
	lobby  []*visit // with no inbox open, oldest first
	seated map[*visit]identity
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
	key, err := hostKey(o.HostKey)
	if err != nil {
		return err
	}
	s := &server{Options: o, limits: limits, hostKey: key, seated: map[*visit]identity{}}
	s.Log.Info("ssh listening", "address", l.Addr().String(), "fingerprint", gossh.FingerprintSHA256(key.PublicKey()))

	// The cause is what people are told, so it must not be the caller's.
	running, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	var all sync.WaitGroup
	defer all.Wait()
	defer stop(errStopping)
	defer context.AfterFunc(ctx, func() { _ = l.Close() })()
	all.Go(func() { s.followSettings(running) })
	s.Ready()
	for {
		conn, err := l.Accept()
		switch {
		case err == nil:
			v := s.arrive(running, conn)
			all.Go(v.run)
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

// arrive makes room by dropping the longest waiter, so that connections which
// say nothing cannot keep approvers out.
func (s *server) arrive(ctx context.Context, conn net.Conn) *visit {
	v := newVisit(ctx, s, conn)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.lobby) >= s.waiting {
		_ = s.lobby[0].conn.Close()
		s.lobby = slices.Delete(s.lobby, 0, 1)
	}
	s.lobby = append(s.lobby, v)
	return v
}

// seat gives a place to the owner of key. It reads the settings under the lock,
// so a key's removal is seen either here or by followSettings.
func (s *server) seat(v *visit, key []byte) (person string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings := s.Settings()
	person, known := settings.KeyOwner(key)
	switch {
	case !known:
		return "", errKeyGone
	case len(s.seated) >= settings.SSH.MaxConnections:
		return person, errFull
	}
	s.seated[v] = identity{person, key}
	s.lobby = slices.DeleteFunc(s.lobby, v.is)
	return person, nil
}

func (s *server) leave(v *visit) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.seated, v)
	s.lobby = slices.DeleteFunc(s.lobby, v.is)
}

// followSettings ends each visit whose key no longer stands for its person.
func (s *server) followSettings(ctx context.Context) {
	for ctx.Err() == nil {
		changed := s.Changed()
		s.mu.Lock()
		settings := s.Settings()
		for v, id := range s.seated {
			if owner, _ := settings.KeyOwner(id.key); owner != id.person {
				v.end(errKeyGone)
			}
		}
		s.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}
