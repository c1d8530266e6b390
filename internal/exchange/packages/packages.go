// Package packages keeps a site's library of content packages, and builds them
// from its files. It must not know of the store, nor install anything.
package packages

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/exchange/vault"
	"github.com/signoff/signoff/internal/site"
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
	if f.Package, err = vault.Read(f.file, f.Size, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))); err != nil {
		f.Close()
		return nil, fmt.Errorf("read %s: %w", filepath.Base(name), err)
	}
	return f, nil
}

// Close releases the file.
func (f *File) Close() { _ = f.file.Close() } // it was only read

// Save copies the package to a file.
func (f *File) Save(name string) error {
	return disk.Write(name, 0o666, disk.Copy(io.NewSectionReader(f.file, 0, f.Size)))
}

// Entry returns the package's file with a path.
func (f *File) Entry(path string) (vault.File, error) {
	i, found := slices.BinarySearchFunc(f.Files, path, func(f vault.File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return vault.File{}, fmt.Errorf("the package has lost %s; install it again", path)
	}
	return f.Files[i], nil
}

// Finder finds the files of a folder.
func Finder(folder *disk.Folder) vault.Finder {
	return func(name string) (vault.Source, error) {
		info, err := folder.Stat(name)
		if err != nil {
			return vault.Source{}, err
		}
		return vault.Source{Size: info.Size(), Executable: info.Mode()&0o100 != 0, Content: func(w io.Writer) error {
			file, _, err := folder.OpenFile(name, vault.MaxFile)
			if err != nil {
				return err
			}
			defer file.Close()
			return disk.Copy(io.LimitReader(file, file.Size()))(w)
		}}, nil
	}
}

// ID names a package as group:name:version, less the parts that it has not.
func ID(p vault.Properties) string {
	return strings.Trim(p.Group+":"+p.Name+":"+p.Version, ":")
}

// A Library is the packages that the site at Root keeps.
type Library struct{ Root string }

// An Entry is a package in the library.
type Entry struct {
	ID          string     `json:"id"`
	Group       string     `json:"group"`
	Name        string     `json:"name"`
	Version     string     `json:"version"`
	Description string     `json:"description"`
	CreatedBy   string     `json:"createdBy"`
	Created     *time.Time `json:"created"`
	Files       int        `json:"files"`
	Bytes       int64      `json:"bytes"`
	File        string     `json:"file"`
	Fault       string     `json:"fault,omitempty"` // why it cannot be read
}

// FileName is what FileVault calls the package's zip.
func (e Entry) FileName() string { return strings.TrimSuffix(e.Name+"-"+e.Version, "-") + ".zip" }

func (l Library) dir() string { return filepath.Join(l.Root, site.StateDir, "packages") }

// prepareFile returns a package's file, having made its folder. The name is a
// folder, or a-1 with no version would share a file with a at version 1.
func (l Library) prepareFile(p vault.Properties) (string, error) {
	name := filepath.Join(l.dir(), p.Group, p.Name, Entry{Name: p.Name, Version: p.Version}.FileName())
	return name, os.MkdirAll(filepath.Dir(name), 0o777)
}

func describe(name string) Entry {
	f, err := Open(name)
	if err != nil {
		stem := strings.TrimSuffix(filepath.Base(name), ".zip")
		return Entry{ID: stem, Name: stem, File: name, Fault: err.Error()}
	}
	defer f.Close()
	e := Entry{
		ID: ID(f.Properties), Group: f.Group, Name: f.Name, Version: f.Version, Description: f.Description,
		CreatedBy: f.CreatedBy, Files: len(f.Files), Bytes: f.Size, File: name,
	}
	if !f.Created.IsZero() {
		e.Created = &f.Created
	}
	return e
}

// List returns the packages by group, name and version.
func (l Library) List() ([]Entry, error) {
	entries := []Entry{}
	err := filepath.WalkDir(l.dir(), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(name) == ".zip" {
			entries = append(entries, describe(name))
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	return entries, err
}

// Find returns the one package that is called so: by its name, with its group before or its version after if need be.
func (l Library) Find(called string) (Entry, error) {
	all, err := l.List()
	if err != nil {
		return Entry{}, err
	}
	if i := slices.IndexFunc(all, func(e Entry) bool { return e.ID == called }); i >= 0 {
		return all[i], nil
	}
	var found Entry
	var ids []string
	for _, e := range all {
		if slices.Contains([]string{e.Name, e.Group + ":" + e.Name, e.Name + ":" + e.Version}, called) {
			found = e
			ids = append(ids, e.ID)
		}
	}
	switch len(ids) {
	case 0:
		return found, fmt.Errorf(`there is no package %q; "signoff package list" lists them`, called)
	case 1:
		return found, nil
	}
	return Entry{}, fmt.Errorf("%q could be %s; name one of them", called, strings.Join(ids, " or "))
}

// Add copies a package into the library. One of the same id is an error, unless it is to be replaced.
func (l Library) Add(name string, replace bool) (Entry, error) {
	f, err := Open(name)
	if err != nil {
		return Entry{}, err
	}
	defer f.Close()
	place, err := l.prepareFile(f.Properties)
	if err != nil {
		return Entry{}, err
	}
	if _, err := os.Lstat(place); err == nil && !replace {
		return Entry{}, fmt.Errorf("the library has %s already; give this one another version, or replace that with --force", ID(f.Properties))
	}
	err = f.Save(place)
	return describe(place), err
}

// Delete removes a package from the library. What it installed stays.
func (l Library) Delete(e Entry) error {
	err := os.Remove(e.File)
	for dir := filepath.Dir(e.File); dir != l.dir() && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}
