//go:build !unix

package translator

import "os/exec"

// Without process groups, only the program itself is ended.
func killChildrenToo(*exec.Cmd) {}
