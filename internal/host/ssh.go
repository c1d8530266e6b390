package host

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/host/sshd"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/tui"
	"github.com/signoff/signoff/watcher"
)

// A keyring has the settings that say whose each key is. It reads them itself,
// since another process may own the site.
type keyring struct {
	sync.Mutex
	settings *site.Settings
	changed  chan struct{}
}

func (k *keyring) current() (*site.Settings, <-chan struct{}) {
	k.Lock()
	defer k.Unlock()
	return k.settings, k.changed
}

// reload leaves the settings in force if the file is broken, or is that of another branch.
func (k *keyring) reload(ctx context.Context, root string) {
	inForce, _ := k.current()
	settings, err := site.Load(root)
	if err != nil || isOffBranch(ctx, root, inForce.Branch) {
		return
	}
	k.Lock()
	defer k.Unlock()
	close(k.changed)
	k.settings, k.changed = settings, make(chan struct{})
}

// isOffBranch reports whether the site's repository has a branch, and is not on it.
func isOffBranch(ctx context.Context, root, branch string) bool {
	repo := git.Open(root)
	if repo == nil || branch == "" {
		return false
	}
	state, err := repo.SettledState(ctx)
	return err != nil || state.Branch != branch && !repo.Lacks(ctx, branch)
}

// settings returns those in force if this process has them, and otherwise those in the file.
func (s *Site) settings() (*site.Settings, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.owner != nil {
		return s.owner.Setup.Settings(), nil
	}
	return site.Load(s.Root)
}

// reachedAt returns the address by which other machines would reach a listener.
func reachedAt(l net.Listener) string {
	if at, ok := l.Addr().(*net.TCPAddr); ok && at.IP.IsUnspecified() {
		if name, err := os.Hostname(); err == nil {
			return net.JoinHostPort(name, strconv.Itoa(at.Port))
		}
	}
	return l.Addr().String()
}

// ServeSSH gives each person whose key the settings have their inbox, until ctx
// ends. It calls ready once they can connect, and closes l.
func (s *Site) ServeSSH(ctx context.Context, l net.Listener, log *slog.Logger, ready func()) error {
	defer l.Close()
	settings, err := s.settings()
	if err := cmp.Or(err, site.NoteServed(s.Root, reachedAt(l))); err != nil {
		return err
	}
	keys := &keyring{settings: settings, changed: make(chan struct{})}
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watching.Go(func() {
		// It fails only if the site is gone, which the owner reports. Its first call covers any change until then.
		_ = watcher.Watch(ctx, watcher.Tree{Root: s.Root}, watcher.Options{}, func(watcher.Changes) { keys.reload(ctx, s.Root) })
	})
	return sshd.Serve(ctx, l, sshd.Options{
		HostKey:  filepath.Join(s.Root, site.StateDir, "ssh_host_key"),
		Settings: func() *site.Settings { settings, _ := keys.current(); return settings },
		Changed:  func() <-chan struct{} { _, changed := keys.current(); return changed },
		Desk:     func(person string) tui.Desk { return s.Desk(desk.Caller{Person: person, Account: "ssh", Remote: true}) },
		Log:      log,
		Ready:    ready,
	})
}
