//go:build !linux

package disk

import (
	"os"
	"runtime"
)

const canSyncAll = false

func syncDirs(dirs []*os.File, _ bool) error {
	if runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	for _, dir := range dirs {
		if err := dir.Sync(); err != nil {
			return err
		}
	}
	return nil
}
