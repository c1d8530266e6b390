//go:build !unix

package store

import (
	"io/fs"
	"os"
)

const syncAccess = os.O_RDWR

// Here a lock ends with its handle, a folder cannot be synced, and a file takes
// its permissions from its folder.

func unlock(*os.File)                     {}
func syncFolder(string) error             { return nil }
func inherit(*os.File, fs.FileInfo) error { return nil }
