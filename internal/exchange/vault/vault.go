// Package vault reads and writes FileVault content packages, plans their
// installation, and finds what pages refer to. It reads no disk and no store.
//
// Paths have a leading slash. A package's are from jcr_root, and a [Mount] maps them to the site's.
package vault

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/sys/disk"
)

// MaxFile is the most bytes that one file of a package may unpack to.
const MaxFile = disk.MaxFile

const (
	maxEntries  = 200_000
	maxUnpacked = 64 << 30
	// Beyond smallPackage bytes, a package may unpack to maxRatio times its size.
	maxRatio     = 100
	smallPackage = 64 << 20
	maxMeta      = 16 << 20
)

const (
	contentRoot    = "jcr_root"
	filterFile     = "META-INF/vault/filter.xml"
	propertiesFile = "META-INF/vault/properties.xml"
)

// A Package is an open zip whose names, sizes and description have been checked.
type Package struct {
	Properties
	Files   []File // by path
	filters filterSet
}

// A File is an entry under jcr_root.
type File struct {
	Path  string // with FileVault's escapes undone
	Size  int64
	entry *zip.File
}

// Source returns the file, to be unpacked while the reader that its package came from is open.
func (f File) Source() Source {
	// Only Unix says that a file is a program: other systems give every file the same permissions.
	const unix = 3 // in the zip format's list of systems
	executable := f.entry.CreatorVersion>>8 == unix && f.entry.Mode()&0o100 != 0
	return Source{f.Size, executable, func(w io.Writer) error {
		r, err := f.entry.Open()
		if err != nil {
			return f.damaged(err)
		}
		defer r.Close()
		return disk.Copy(io.LimitReader(entryReader{r, f}, f.Size+1))(w)
	}}
}

// An entryReader names the entry in its errors. archive/zip fails one that is longer than it declares.
type entryReader struct {
	io.Reader
	file File
}

func (r entryReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = r.file.damaged(err)
	}
	return n, err
}

// Read unpacks a file of text. Of one that is too large for that, it returns only the start.
func (f File) Read() ([]byte, error) { return f.Source().head(maxMeta) }

func (f File) damaged(err error) error {
	return fmt.Errorf("its entry %q is damaged (%w); build or download it again", f.entry.Name, err)
}

// Read opens a package, and unpacks only its description. It refuses the whole
// package if any entry is a link, leads outside it, or passes a limit. A zipped checkout
// has no properties.xml, and is called name.
func Read(r io.ReaderAt, size int64, name string) (*Package, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // names are checked below, with a better message
		return nil, fmt.Errorf("it is not a zip file, or is cut short (%w); build or download it again", err)
	}
	if len(archive.File) > maxEntries {
		return nil, fmt.Errorf("it has over %d entries; split it", maxEntries)
	}
	p, meta, total := &Package{}, map[string]File{}, int64(0)
	top := topFolder(archive)
	for _, entry := range archive.File {
		f, err := checkEntry(entry)
		if err != nil {
			return nil, err
		}
		total += f.Size
		if err := checkTotal(total, size); err != nil {
			return nil, err
		}
		if f.Path == "" {
			continue
		}
		f.Path = strings.TrimPrefix(f.Path, top)
		if inner, ok := strings.CutPrefix(f.Path, "/"+contentRoot+"/"); ok {
			f.Path = "/" + inner
			p.Files = append(p.Files, f)
		} else {
			meta[f.Path[1:]] = f
		}
	}
	slices.SortStableFunc(p.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	if p.filters, err = readMeta(meta, filterFile, parseFilters); err != nil {
		return nil, err
	}
	if _, described := meta[propertiesFile]; !described {
		p.Name = name
		return p, p.Check()
	}
	if p.Properties, err = readMeta(meta, propertiesFile, parseProperties); err != nil {
		return nil, err
	}
	return p, nil
}

// topFolder returns the one folder that has the package, if that was zipped with it. Otherwise it returns "".
func topFolder(archive *zip.Reader) string {
	var tops []string
	for _, entry := range archive.File {
		if f, err := checkEntry(entry); err == nil && strings.HasSuffix(f.Path, "/"+filterFile) {
			tops = append(tops, strings.TrimSuffix(f.Path, "/"+filterFile))
		}
	}
	if len(tops) != 1 {
		return ""
	}
	return tops[0]
}

// checkEntry checks an entry. Path is empty for a folder, and for what a desktop leaves in a zip.
func checkEntry(entry *zip.File) (File, error) {
	name := strings.ReplaceAll(entry.Name, `\`, "/") // as PowerShell writes them
	name, folder := strings.CutSuffix(strings.TrimPrefix(name, "./"), "/")
	if entry.Name == "./" {
		return File{}, nil
	}
	decoded, err := decodePath(name)
	switch {
	case err != nil:
		return File{}, fmt.Errorf("its entry %q %w, so none of it is used", entry.Name, err)
	case entry.Mode().Type()&^fs.ModeDir != 0:
		return File{}, fmt.Errorf("its entry %q is a link or a device, so none of it is used; pack the file itself", entry.Name)
	case entry.UncompressedSize64 > MaxFile:
		return File{}, fmt.Errorf("its entry %q unpacks to over %s; leave it out", entry.Name, disk.DescribeLimit(MaxFile))
	case folder, entry.Mode().IsDir(), strings.HasPrefix(name, "__MACOSX/"), path.Base(name) == ".DS_Store":
		return File{}, nil
	}
	return File{decoded, int64(entry.UncompressedSize64), entry}, nil
}

func checkTotal(unpacked, packed int64) error {
	switch {
	case unpacked > maxUnpacked:
		return fmt.Errorf("it unpacks to over %d GiB; split it", maxUnpacked>>30)
	case unpacked > smallPackage && unpacked/maxRatio > packed:
		return fmt.Errorf("it unpacks to over %d times its size, as a zip bomb does; if it is sound, zip it without compression", maxRatio)
	}
	return nil
}

func readMeta[T Properties | filterSet](meta map[string]File, name string, parse func([]byte) (T, error)) (none T, err error) {
	f, ok := meta[name]
	if !ok {
		return none, fmt.Errorf("it has no %s; a package is a zip with META-INF and %s at its top", name, contentRoot)
	}
	if f.Size > maxMeta {
		return none, fmt.Errorf("%s is over %d MiB; split the package", name, maxMeta>>20)
	}
	data, err := f.Read()
	if err != nil {
		return none, err
	}
	value, err := parse(data)
	if err != nil {
		return none, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}
