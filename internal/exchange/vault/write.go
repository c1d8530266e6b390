package vault

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/docview"
)

// Content is what is packed of a file.
type Content struct {
	Data       []byte
	Executable bool
}

// Write writes a package of the files at paths, one at a time; the same input
// gives the same bytes. After an error, what was written must be thrown away.
func Write(w io.Writer, p Properties, mode Mode, paths []string, read func(path string) (Content, error)) error {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if err := checkContents(p, paths); err != nil {
		return err
	}
	packed := &counter{w: w}
	archive, unpacked := zip.NewWriter(packed), int64(0)
	add := func(name string, limit int, content Content, err error) error {
		data := content.Data
		if err != nil {
			return err
		}
		if len(data) > limit {
			return fmt.Errorf("%q is over %d MiB, too much for a package", name, limit>>20)
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: p.Created}
		header.SetMode(0o644)
		if content.Executable {
			header.SetMode(0o755)
		}
		unpacked += int64(len(data))
		if checkTotal(unpacked, packed.n) != nil { // or Read might take the package for a bomb
			header.Method = zip.Store
		}
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(data)
		}
		return cmp.Or(err, checkTotal(unpacked, unpacked))
	}
	data, err := p.xml()
	if err := add(propertiesFile, maxMeta, Content{Data: data}, err); err != nil {
		return err
	}
	data, err = filtersToXML(paths, mode)
	if err := add(filterFile, maxMeta, Content{Data: data}, err); err != nil {
		return err
	}
	for _, file := range paths {
		parts := strings.Split(file, "/")
		for i, part := range parts {
			parts[i] = docview.EscapeFileName(part)
		}
		content, err := read(file)
		if err := add(contentRoot+strings.Join(parts, "/"), MaxFile, content, err); err != nil {
			return err
		}
	}
	return archive.Close()
}

// checkContents refuses what no site would install.
func checkContents(p Properties, paths []string) error {
	if len(paths)+2 > maxEntries {
		return fmt.Errorf("a package holds up to %d entries; split it", maxEntries)
	}
	taken := claims{}
	for _, file := range paths {
		if !strings.HasPrefix(file, "/") {
			return fmt.Errorf("%q is not a path from the site's root", file)
		}
		if err := checkNames(strings.Split(contentRoot+file, "/")); err != nil {
			return fmt.Errorf("%q %w; leave it out", file, err)
		}
		if isReserved(file) {
			return fmt.Errorf("%q is no content, and no package may hold it; leave it out", file)
		}
		if err := taken.claim(file, file); err != nil {
			return err
		}
	}
	return p.Check()
}

type counter struct {
	w io.Writer
	n int64
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.n += int64(n)
	return n, err
}
