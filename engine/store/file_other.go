//go:build !unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

const syncAccess = os.O_RDWR

// noRoom has Windows's ERROR_HANDLE_DISK_FULL, ERROR_DISK_FULL and ERROR_DISK_QUOTA_EXCEEDED.
var noRoom = []error{syscall.Errno(39), syscall.Errno(112), syscall.Errno(1295)}

// Here a lock ends with its handle, a folder cannot be synced, and a file takes
// its permissions from its folder.

func unlock(*os.File)                     {}
func syncFolder(string) error             { return nil }
func inherit(*os.File, fs.FileInfo) error { return nil }
