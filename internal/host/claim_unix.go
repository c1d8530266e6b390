//go:build unix

package host

import (
	"errors"
	"syscall"
)

// take reports false if another process has the claim. On a file system with no locks, nobody has.
func (c claim) take() bool {
	return !errors.Is(syscall.Flock(int(c.folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// release unlocks first, since a child that is being started shares the lock.
func (c claim) release() {
	_ = syscall.Flock(int(c.folder.Fd()), syscall.LOCK_UN)
	_ = c.folder.Close() // it was only read
}
