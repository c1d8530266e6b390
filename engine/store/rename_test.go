package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// RenameLikeWindows refuses to rename a file that this process has open, or over one, until the test ends.
// It calls before ahead of each rename.
func RenameLikeWindows(t *testing.T, before func(to string)) {
	was := renamesOpenFiles
	t.Cleanup(func() { renamesOpenFiles, rename = was, os.Rename })
	renamesOpenFiles = false
	rename = func(from, to string) error {
		before(to)
		descriptors, _ := filepath.Glob("/proc/self/fd/*")
		for _, fd := range descriptors {
			if name, _ := os.Readlink(fd); name == from || name == to {
				return &os.LinkError{Op: "rename", Old: from, New: to, Err: fs.ErrPermission}
			}
		}
		return os.Rename(from, to)
	}
}
