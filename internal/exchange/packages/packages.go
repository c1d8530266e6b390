// Package packages keeps a site's library of content packages, and builds them
// from its files. It must not know of the store, nor install anything.
package packages

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/sys/disk"
)

// A File is an open package.
type File struct {
	*vault.Package
	Size int64
	file *os.File
}

// Open opens a package, and refuses one that is damaged or past a limit.
func Open(name string) (*File, error) {
	info, err := os.Stat(name)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a file; name a package's zip", name)
	}
	if err != nil {
		return nil, err
	}
	f := &File{Size: info.Size()}
	if f.file, err = os.Open(name); err != nil {
		return nil, err
	}
	if f.Package, err = vault.Read(f.file, f.Size); err != nil {
		f.Close()
		return nil, fmt.Errorf("read %s: %w", filepath.Base(name), err)
	}
	return f, nil
}

// Close releases the file.
func (f *File) Close() { _ = f.file.Close() } // it was only read

// Save copies the package to a file.
func (f *File) Save(name string) error {
	return disk.Write(name, 0o666, func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(f.file, 0, f.Size))
		return err
	})
}

// ID names a package as group:name:version, less the parts that it has not.
func ID(p vault.Properties) string {
	return strings.Trim(p.Group+":"+p.Name+":"+p.Version, ":")
}
