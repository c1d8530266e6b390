package watcher

import (
	"io/fs"
	"time"
)

// Stamp is what can be known of a file without reading it. Different stamps
// mean "read it again". Equal stamps mean the same bytes, unless the first was
// taken within the file system's clock tick of Changed.
type Stamp struct {
	Size int64 `json:"size"`
	// Mtime and Ctime are Unix nanoseconds. Only Ctime gives away a `cp -p`.
	// Windows has neither Ctime nor Inode.
	Mtime int64  `json:"mtime"`
	Ctime int64  `json:"ctime,omitempty"`
	Inode uint64 `json:"inode,omitempty"`
}

// StampOf returns the stamp of a file as os.Stat or os.Lstat describes it.
func StampOf(info fs.FileInfo) Stamp {
	s := Stamp{Size: info.Size(), Mtime: info.ModTime().UnixNano()}
	s.Ctime, s.Inode = identity(info)
	return s
}

// Changed is the later of the file's modification and status-change times.
func (s Stamp) Changed() time.Time { return time.Unix(0, max(s.Mtime, s.Ctime)) }
