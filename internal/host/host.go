// Package host opens a site, or attaches to the process that has. It is wiring
// only, and must not know what any command does.
package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"sync"
	"time"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host/remote"
)

// Options say how a process holds a site.
type Options struct {
	Version string // only processes of one version talk to each other
	// Run has the watcher and the queue running whenever this process is the owner.
	Run bool
	// AwaitAdoption has a site that was never adopted open all the same, and run only once it has been.
	AwaitAdoption bool
	// TranslationTime, if set, is how long a rollout waits for its translation although the memory has it all.
	TranslationTime func() time.Duration
}

// A Site is open in this process, which may own its store or become the owner later.
type Site struct {
	Root   string
	opts   Options
	client *remote.Client

	mu     sync.Mutex
	owner  *owner
	closed bool
}

// Open returns once the site has an owner that answers.
func Open(ctx context.Context, dir string, opts Options) (*Site, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Site{Root: root, opts: opts}
	s.client = remote.NewClient(opts.Version, s.dial)
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, conn.Close()
}

// Desk returns a caller's desk, which outlasts any change of owner.
func (s *Site) Desk(caller desk.Caller) desk.Desk {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.owner != nil {
		return s.owner.Desk(caller)
	}
	return s.client.Desk(caller)
}

// An owner that has the lock and no socket is starting or stopping. One that
// stays so is stuck.
const (
	patience = time.Minute
	poll     = 5 * time.Millisecond
)

// dial connects to the owner, which it becomes if there is none.
func (s *Site) dial(ctx context.Context) (net.Conn, error) {
	for deadline := time.Now().Add(patience); ; {
		conn, silence := remote.Dial(ctx, socketPath(s.Root))
		if silence == nil {
			return conn, nil
		}
		err := s.takeOver()
		switch {
		case err == nil:
			continue
		case !errors.Is(err, store.ErrLocked):
			return nil, err
		case time.Now().After(deadline):
			return nil, fmt.Errorf("another process has %s open and does not answer (%w); stop it", storePath(s.Root), silence)
		}
		select {
		case <-time.After(poll):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *Site) takeOver() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return store.ErrClosed
	case s.owner != nil:
		return store.ErrLocked
	}
	s.owner, err = own(s.Root, s.opts)
	return err
}

// Close leaves the site to whichever process is next.
func (s *Site) Close() error {
	s.client.Close()
	s.mu.Lock()
	o := s.owner
	s.owner, s.closed = nil, true
	s.mu.Unlock()
	if o == nil {
		return nil
	}
	return o.close()
}
