//go:build !(linux || openbsd || dragonfly || solaris || darwin || freebsd || netbsd)

package watcher

import "io/fs"

func identity(fs.FileInfo) (ctime int64, inode uint64) { return 0, 0 }
