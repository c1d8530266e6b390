package disk

import (
	"syscall"

	"golang.org/x/sys/windows"
)

var (
	noRoom = []syscall.Errno{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}
	// A rename over an open file is refused as if for lack of rights.
	inUse = []syscall.Errno{windows.ERROR_ACCESS_DENIED, windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION, windows.ERROR_USER_MAPPED_FILE}
)

// notInNames would make a name lead to another folder, or to a stream of a file, past every rule on paths.
const notInNames = `\:`
