package vault

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/sys/disk"
)

// Contents are what a package is to hold. The paths are the site's.
type Contents struct {
	Mount Mount
	Mode  Mode
	Files []string
	// Removed are files that an install in AEM is to take away.
	Removed []string
	// Find is also asked for the .content.xml of ancestors and of what is removed, of which only the type is used.
	Find Finder
	// Packing, if set, is told of each file that is begun.
	Packing func(done, total int)
}

// Write writes a package, one file at a time; the same input gives the same
// bytes. After an error, what was written must be thrown away.
func Write(w io.Writer, p Properties, c Contents) error {
	c.Files = slices.Compact(slices.Sorted(slices.Values(c.Files)))
	if err := cmp.Or(c.check(), p.Check()); err != nil {
		return err
	}
	covered, err := newCover(c)
	if err != nil {
		return err
	}
	if len(c.Files)+len(covered.ancestors)+2 > maxEntries {
		return fmt.Errorf("a package holds up to %d entries; split it", maxEntries)
	}
	out := &packer{packed: counter{w: w}, properties: p}
	out.archive = zip.NewWriter(&out.packed)
	if err := out.addMeta(propertiesFile, p.xml); err != nil {
		return err
	}
	if err := out.addMeta(filterFile, covered.xml); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(covered.ancestors)) {
		if err := out.add(entryName(name), MaxFile, SourceOf(covered.ancestors[name])); err != nil {
			return err
		}
	}
	for i, name := range c.Files {
		if c.Packing != nil {
			c.Packing(i, len(c.Files))
		}
		src, err := c.Find(name)
		if err != nil {
			return err
		}
		if err := out.add(entryName(c.Mount.packed(name)), MaxFile, src); err != nil {
			return err
		}
	}
	return out.archive.Close()
}

func entryName(packed string) string { return contentRoot + escapePath(packed) }

// check refuses what no site would install.
func (c Contents) check() error {
	taken := claims{}
	for _, name := range c.Files {
		if !strings.HasPrefix(name, "/") {
			return fmt.Errorf("%q is not a path from the site's root", name)
		}
		packed := c.Mount.packed(name)
		if err := checkNames(strings.Split(contentRoot+packed, "/")); err != nil {
			return fmt.Errorf("%q %w; leave it out", name, err)
		}
		if isReserved(packed) {
			return fmt.Errorf("%q is no content, and no package may hold it; leave it out", name)
		}
		if err := taken.claim(packed, name); err != nil {
			return err
		}
	}
	return nil
}

// A packer is a zip that is being written.
type packer struct {
	archive    *zip.Writer
	properties Properties
	packed     counter
	unpacked   int64
}

func (p *packer) addMeta(name string, content func() ([]byte, error)) error {
	data, err := content()
	if err != nil {
		return err
	}
	return p.add(name, maxMeta, SourceOf(data))
}

func (p *packer) add(name string, limit int64, src Source) error {
	if src.Size > limit {
		return fmt.Errorf("%q is over %s, too much for a package", name, disk.DescribeLimit(limit))
	}
	p.unpacked += src.Size
	if err := checkTotal(p.unpacked, p.unpacked); err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: p.properties.Created}
	header.SetMode(0o644)
	if src.Executable {
		header.SetMode(0o755)
	}
	if checkTotal(p.unpacked, p.packed.n) != nil { // or Read might take the package for a bomb
		header.Method = zip.Store
	}
	entry, err := p.archive.CreateHeader(header)
	if err != nil {
		return err
	}
	return src.Content(entry)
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
