//go:build !windows

package disk

import "syscall"

var (
	noRoom = []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	inUse  []syscall.Errno // an open file is replaced like any other
)

const notInNames = ""
