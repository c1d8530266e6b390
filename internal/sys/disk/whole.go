package disk

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Content writes all the bytes of a file.
type Content func(io.Writer) error

// Bytes returns data as Content.
func Bytes(data []byte) Content {
	return func(w io.Writer) error { return Copy(bytes.NewReader(data))(w) }
}

// Copy returns the rest of r as Content.
func Copy(r io.Reader) Content {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}

// Write gives a file all of its content, synced to disk, or leaves it as it was.
// The name is a path of the system. For a batch inside a site, see [Folder.Apply].
func Write(name string, mode fs.FileMode, content Content) error {
	info, err := os.Lstat(name)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("write %s: it is a folder, a link or a device; name a plain file", name)
	}
	return writeDraft(name, mode, content, func(_ *os.File, draft string) error { return os.Rename(draft, name) })
}

// WriteNew is [Write] for a file that must be new, and makes the folders above
// it. The error matches [fs.ErrExist] if the name is taken.
func WriteNew(name string, mode fs.FileMode, content Content) error {
	if _, err := os.Lstat(name); err == nil {
		return fmt.Errorf("write %s: %w", name, fs.ErrExist)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return Explain(err)
	}
	return writeDraft(name, mode, content, func(dir *os.File, draft string) error {
		err := renameNew(dir, filepath.Base(draft), filepath.Base(name))
		if errors.Is(err, errors.ErrUnsupported) { // then the check above has to be enough
			return os.Rename(draft, name)
		}
		if err != nil {
			return &fs.PathError{Op: "rename", Path: draft, Err: err}
		}
		return nil
	})
}

// WriteScratch writes a file that nobody needs after a crash, and makes the folders above it.
func WriteScratch(name string, mode fs.FileMode, content Content) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return Explain(err)
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return Explain(err)
	}
	return Explain(cmp.Or(content(f), f.Close()))
}

// writeDraft writes a hidden file beside name, and has rename put it in place.
// It removes the drafts of that name which a crash has left. So of two writes
// of one name at once the earlier may fail, but neither leaves half a file.
func writeDraft(name string, mode fs.FileMode, content Content, rename func(dir *os.File, draft string) error) error {
	dir, err := os.Open(filepath.Dir(name))
	if err != nil {
		return fmt.Errorf("write %s: %w; name a file in a folder that is there, and yours to write", name, errors.Unwrap(err))
	}
	defer dir.Close()
	prefix := aside(filepath.Base(name)) + "-"
	leftovers, _ := fs.Glob(os.DirFS(dir.Name()), prefix+"*") // the pattern is valid
	for _, old := range leftovers {
		_ = os.Remove(filepath.Join(dir.Name(), old)) // else the next write removes it
	}
	draft := filepath.Join(dir.Name(), prefix+rand.Text())
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", name, Explain(errors.Unwrap(err)))
	}
	defer os.Remove(draft)
	buffered := bufio.NewWriterSize(f, 1<<16)
	err = content(buffered)
	if err == nil {
		err = errors.Join(buffered.Flush(), f.Sync())
	}
	err = errors.Join(err, f.Close())
	if err == nil {
		err = rename(dir, draft)
	}
	at, ok := errors.AsType[*fs.PathError](err)
	if ok && at.Path == draft {
		return fmt.Errorf("write %s: %w", name, Explain(at.Err))
	}
	if err != nil {
		return err
	}
	return syncDirs([]*os.File{dir}, false)
}

// Resolve returns name if it is absolute, and otherwise the path to it from dir.
func Resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Below returns the slash path from dir to name, and whether name is dir or lies in it.
func Below(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
