//go:build unix

package disk

import (
	"io/fs"
	"strconv"
	"syscall"
)

// Owner returns the id of the system account that owns a file, or "".
func Owner(info fs.FileInfo) string {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return strconv.FormatUint(uint64(stat.Uid), 10)
	}
	return ""
}
