package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const canSyncAll = true

func exchange(dir *os.File, a, b string) error  { return rename(dir, a, b, unix.RENAME_EXCHANGE) }
func renameNew(dir *os.File, a, b string) error { return rename(dir, a, b, unix.RENAME_NOREPLACE) }

func rename(dir *os.File, a, b string, flags uint) error {
	err := unix.Renameat2(int(dir.Fd()), a, int(dir.Fd()), b, flags)
	if errors.Is(err, unix.EINVAL) { // as NFS answers
		return errors.ErrUnsupported
	}
	return err
}

// syncDirs syncs the directories or, with all, the file systems that they are on.
func syncDirs(dirs []*os.File, all bool) error {
	synced := map[uint64]bool{}
	for _, dir := range dirs {
		var stat unix.Stat_t
		err := unix.Fstat(int(dir.Fd()), &stat)
		device := uint64(stat.Dev) //nolint:unconvert // it is narrower on some processors
		switch {
		case err != nil || synced[device]:
		case all:
			synced[device] = true
			err = unix.Syncfs(int(dir.Fd()))
		default:
			err = dir.Sync()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
