// Package disk reads and writes the files of one folder safely: never outside
// it, never through a link, never half, and never over somebody's edit. It
// must not know what the files mean.
//
// A Folder's paths are slash-separated from the folder, with a leading slash.
// [Write] and [WriteNew] are for one file, anywhere.
package disk

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// A Hash is the SHA-256 of a file's bytes, in hex. The empty hash is no file.
type Hash string

// Sum returns the hash of data.
func Sum(data []byte) Hash {
	sum := sha256.Sum256(data)
	return Hash(hex.EncodeToString(sum[:]))
}

// SumOf returns the hash of what content writes.
func SumOf(content Content) (Hash, error) {
	sum := sha256.New()
	if err := content(sum); err != nil {
		return "", err
	}
	return Hash(hex.EncodeToString(sum.Sum(nil))), nil
}

// MaxFile is the size of the largest file that is hashed, kept or replaced. Such a file is never held in memory.
const MaxFile = 4 << 30

// ErrNotPlain matches the error for a path that is not a plain file in real folders.
var ErrNotPlain = errors.New("it is not a plain file")

type notPlain string

func (e notPlain) Error() string { return string(e) }
func (e notPlain) Unwrap() error { return ErrNotPlain }

// A Folder is an open directory. It is for one batch of work on one
// goroutine, since it remembers which directories it has found to be real.
type Folder struct {
	root *os.Root
	real map[string]bool
	// openDirs has the directories last used, since a root opens every folder on a path anew.
	openDirs map[string]*openDir
}

type openDir struct {
	*os.Root
	file *os.File // nil until it is needed
}

// handle returns the directory as a file, for the system calls that a root lacks.
func (d *openDir) handle() (_ *os.File, err error) {
	if d.file == nil {
		d.file, err = d.Open(".")
	}
	return d.file, err
}

// Open opens an existing directory.
func Open(dir string) (*Folder, error) {
	root, err := os.OpenRoot(filepath.Clean(dir) + "/") // without the slash, a pipe would be waited for
	if err != nil {
		return nil, err
	}
	return &Folder{root, map[string]bool{".": true}, map[string]*openDir{}}, nil
}

// share returns the folder for another goroutine, which ends with closeDirs and not with Close.
func (f *Folder) share() *Folder { return &Folder{f.root, maps.Clone(f.real), map[string]*openDir{}} }

// Close releases the directory.
func (f *Folder) Close() {
	f.closeDirs()
	_ = f.root.Close() // it was only read
}

func (f *Folder) closeDirs() {
	for _, dir := range f.openDirs {
		_, _ = dir.Close(), dir.file.Close() // likewise, and a nil file only refuses
	}
	clear(f.openDirs)
}

// parentDir returns the directory that holds a file. It stays open until a call for another directory.
func (f *Folder) parentDir(rel string) (*openDir, error) {
	const kept = 64
	if strings.ContainsAny(rel, notInNames) {
		return nil, notPlain(rel + " has a character that this system reads as part of a path; write / between folders, and no colon")
	}
	name := path.Dir(rel)
	if dir := f.openDirs[name]; dir != nil {
		return dir, nil
	}
	if err := f.checkDir(name); err != nil {
		return nil, err
	}
	dir, err := f.root.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if len(f.openDirs) == kept {
		f.closeDirs()
	}
	f.openDirs[name] = &openDir{Root: dir}
	return f.openDirs[name], nil
}

// withPath gives an error the path from the folder, in place of the file's name alone.
func withPath(err error, rel string) error {
	if at, ok := errors.AsType[*fs.PathError](err); ok {
		at.Path = rel
	}
	return err
}

// Stat describes a regular file. Anything else is an error, which is
// fs.ErrNotExist if nothing is there.
func (f *Folder) Stat(name string) (fs.FileInfo, error) {
	rel := relative(name)
	dir, err := f.parentDir(rel)
	if err != nil {
		return nil, err
	}
	info, err := dir.Lstat(path.Base(rel))
	if err == nil && !info.Mode().IsRegular() {
		return nil, notPlain(rel + " is a link, a folder or a device; put a plain file there")
	}
	return info, withPath(err, rel)
}

// A File is an open regular file. It ends where it did when it was opened.
type File struct {
	*io.SectionReader
	io.Closer
	Name string // a path of the system
}

// OpenFile opens a regular file of at most limit bytes, and says how it stood before that.
func (f *Folder) OpenFile(name string, limit int64) (File, fs.FileInfo, error) {
	info, err := f.Stat(name)
	if err != nil {
		return File{}, nil, err
	}
	rel := relative(name)
	if info.Size() > limit {
		return File{}, info, fmt.Errorf("%s has %d bytes, and the limit is %s; make it smaller", rel, info.Size(), DescribeLimit(limit))
	}
	// Opening a FIFO that has just taken the file's place must not hang.
	file, err := f.openDirs[path.Dir(rel)].OpenFile(path.Base(rel), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return File{}, nil, withPath(err, rel)
	}
	opened, err := file.Stat() // another may have taken its place
	if err != nil {
		return File{}, nil, errors.Join(withPath(err, rel), file.Close())
	}
	return File{io.NewSectionReader(file, 0, min(opened.Size(), limit+1)), file, filepath.Join(f.root.Name(), rel)}, info, nil
}

// DescribeLimit writes a limit of whole MiB or GiB.
func DescribeLimit(limit int64) string {
	if limit >= 1<<30 {
		return fmt.Sprintf("%d GiB", limit>>30)
	}
	return fmt.Sprintf("%d MiB", limit>>20)
}

// Head returns the file's first bytes, up to a limit.
func (f File) Head(limit int64) ([]byte, error) {
	data := make([]byte, min(f.Size(), limit))
	n, err := f.ReadAt(data, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// Read returns a regular file of at most limit bytes, and how it stood before it was read.
func (f *Folder) Read(name string, limit int64) ([]byte, fs.FileInfo, error) {
	file, info, err := f.OpenFile(name, limit)
	if err != nil {
		return nil, info, err
	}
	defer file.Close()
	data, err := file.Head(file.Size())
	return data, info, err
}

// Hash returns the hash of a regular file, and how it stood before it was read.
func (f *Folder) Hash(name string) (Hash, fs.FileInfo, error) {
	file, info, err := f.OpenFile(name, MaxFile)
	if err != nil {
		return "", info, err
	}
	defer file.Close()
	hash, err := SumOf(Copy(io.LimitReader(file, file.Size()))) // by which a small file gets a small buffer
	return hash, info, err
}

// checkDir refuses links even inside the folder, where one could lead a copy
// that nobody has approved into what is live.
func (f *Folder) checkDir(dir string) error {
	if f.real[dir] {
		return nil
	}
	if err := f.checkDir(path.Dir(dir)); err != nil {
		return err
	}
	info, err := f.root.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return notPlain(dir + " is a link or a file; put a real folder there")
	}
	f.real[dir] = true
	return nil
}

// LacksDir reports whether nothing is at a folder's path. A link or a file on the way there is something.
func (f *Folder) LacksDir(dir string) bool {
	return errors.Is(f.checkDir(relative(dir)), fs.ErrNotExist)
}

// Rely notes the folders on the way to dir that are there now. If one of them
// vanishes, a change below it fails, and does not make it anew.
func (f *Folder) Rely(dir string) { _ = f.checkDir(relative(dir)) } // the rest are made as needed

// makeDir creates dir and its parents, and returns those that gained an entry.
func (f *Folder) makeDir(dir string) (changed []string, err error) {
	if err := f.checkDir(dir); !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if changed, err = f.makeDir(path.Dir(dir)); err != nil {
		return nil, err
	}
	if err := f.root.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return append(changed, path.Dir(dir)), f.checkDir(dir)
}

// Prune removes the folders above a path that are empty.
func (f *Folder) Prune(name string) {
	for dir := path.Dir(relative(name)); dir != "." && f.checkDir(dir) == nil && f.root.Remove(dir) == nil; dir = path.Dir(dir) {
		delete(f.real, dir)
		f.closeDirs()
	}
}

func relative(name string) string {
	return path.Clean("./" + strings.TrimPrefix(path.Clean("/"+name), "/"))
}

// OpenNamed opens a file that a person has named, wherever it is. It may be a
// pipe; one that nobody writes to is empty, where os.Open would wait forever.
func OpenNamed(name string) (*os.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
