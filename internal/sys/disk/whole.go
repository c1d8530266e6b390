package disk

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteWhole gives a file all that write writes, synced to disk, or leaves it as it was.
func WriteWhole(name string, mode fs.FileMode, write func(io.Writer) error) error {
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("write %s: it is a folder, a link or a device; name a plain file", name)
	}
	dir, err := os.Open(filepath.Dir(name))
	if err != nil {
		return fmt.Errorf("write %s: %w; name a file in a folder that is there, and yours to write", name, errors.Unwrap(err))
	}
	defer dir.Close()
	draft := filepath.Join(dir.Name(), ".signoff-"+rand.Text())
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("write %s: %w", name, Explain(errors.Unwrap(err)))
	}
	defer os.Remove(draft)
	buffered := bufio.NewWriterSize(f, 1<<16)
	err = write(buffered)
	if err == nil {
		err = errors.Join(buffered.Flush(), f.Sync())
	}
	err = errors.Join(err, f.Close())
	if err == nil {
		err = os.Rename(draft, name)
	}
	if at, ok := errors.AsType[*fs.PathError](err); ok && at.Path == draft {
		return fmt.Errorf("write %s: %w", name, Explain(at.Err))
	} else if err != nil {
		return err
	}
	return dir.Sync()
}
