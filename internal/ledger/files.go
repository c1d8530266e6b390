package ledger

import (
	"iter"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/watcher"
)

// A File is what a scan compares a path with.
type File struct {
	Page    PageID // 0 for an asset
	Present bool
	Stamp   watcher.Stamp // zero if the file must be read to know
}

// files holds numbers and not JSON, since every scan reads all of it.
const files store.Bucket = "ledger.files"

// GetFile returns a path's record, and whether it has one.
func GetFile(tx *store.Tx, path string) (File, bool) {
	data := files.Get(tx, store.Name(path))
	if data == nil {
		return File{}, false
	}
	return decodeFile(data), true
}

// PutFile sets a path's record.
func PutFile(tx *store.Tx, path string, f File) {
	if was, ok := GetFile(tx, path); ok && was == f {
		return
	}
	var present uint64
	if f.Present {
		present = 1
	}
	s := f.Stamp
	files.Put(tx, store.Name(path),
		store.ID(f.Page).ID(present).ID(uint64(s.Size)).ID(uint64(s.Mtime)).ID(uint64(s.Ctime)).ID(s.Inode))
}

// DeleteFile forgets a path.
func DeleteFile(tx *store.Tx, path string) { files.Delete(tx, store.Name(path)) }

// Files yields every path that has a record, in order.
func Files(tx *store.Tx) iter.Seq2[string, File] {
	return func(yield func(string, File) bool) {
		for key, data := range files.Scan(tx, nil) {
			if path, _ := key.CutName(); !yield(path, decodeFile(data)) {
				return
			}
		}
	}
}

func decodeFile(data store.Key) File {
	var n [6]uint64
	for i := range n {
		n[i], data = data.CutID()
	}
	return File{PageID(n[0]), n[1] == 1, watcher.Stamp{Size: int64(n[2]), Mtime: int64(n[3]), Ctime: int64(n[4]), Inode: n[5]}}
}
