// Package remote carries the desk over a Unix socket, from the process that
// has a site's store open to the others. It must not know what a desk does.
//
// Each call is an HTTP POST of JSON, whose URL names the method and the caller.
// Whoever can write to the socket can act as anyone, as they could by editing
// the site's settings.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
)

const versionHeader = "Signoff-Version"

// listen replaces whatever socket is at path: its caller holds the store's lock.
func listen(path string) (l *net.UnixListener, err error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = withShortPath(path, func(short string) (err error) {
		l, err = net.ListenUnix("unix", &net.UnixAddr{Name: short, Net: "unix"})
		if err == nil {
			l.SetUnlinkOnClose(false)
		}
		return err
	})
	return l, err
}

// Dial connects to the socket at path.
func Dial(ctx context.Context, path string) (conn net.Conn, err error) {
	err = withShortPath(path, func(short string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", short)
		return err
	})
	return conn, err
}

// withShortPath calls use with a name for path that fits a socket's address. If path is too long, that is
// its path from the working folder, or else one through a temporary link, which Windows lets few accounts make.
func withShortPath(path string, use func(string) error) error {
	const longest = 100
	if len(path) <= longest {
		return use(path)
	}
	working, _ := os.Getwd() // without one, there is no path from it
	if rel, err := filepath.Rel(working, path); err == nil && filepath.IsLocal(rel) && len(rel) <= longest {
		return use(rel)
	}
	dir, err := os.MkdirTemp("", "signoff")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	link := filepath.Join(dir, "s")
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return fmt.Errorf("%w; run signoff in the site's own folder, or move that to a shorter path", err)
	}
	return use(filepath.Join(link, filepath.Base(path)))
}
