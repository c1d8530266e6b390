//go:build !unix

package git

import "os/exec"

func leaveTerminal(*exec.Cmd) {}
