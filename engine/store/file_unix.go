//go:build unix

package store

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// syncAccess is how a file must be opened to be synced.
const syncAccess = os.O_RDONLY

var noRoom = []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}

// unlock releases a lock that would outlive Close, as the file is still mapped.
func unlock(f *os.File) { _ = syscall.Flock(int(f.Fd()), syscall.LOCK_UN) }

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// inherit gives f the group, owner and permissions of old, as far as this account may.
func inherit(f *os.File, old fs.FileInfo) error {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(-1, int(stat.Gid))
		_ = f.Chown(int(stat.Uid), -1)
	}
	return f.Chmod(old.Mode() & (fs.ModePerm | fs.ModeSetgid))
}
