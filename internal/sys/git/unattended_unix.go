//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// leaveTerminal gives cmd a session of its own. The end of its context then
// ends the helpers that git started too, by a signal that lets git remove its locks.
func leaveTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
