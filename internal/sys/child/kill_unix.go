//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// killChildrenToo makes the end of cmd's context end its whole process group.
func killChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
