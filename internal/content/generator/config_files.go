package generator

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"path"
)

// MaxConfigSize is the size of the largest config file that is read.
const MaxConfigSize = 1 << 20

// Files are the bytes of a config's files, by site path.
type Files map[string][]byte

// configFiles reads a project's files, and keeps the versions that count.
type configFiles struct {
	tree     fs.FS // nil for no files
	dir      string
	lastGood Files

	good  Files
	sum   hash.Hash // of those
	fault error     // the first
}

func newConfigFiles(tree fs.FS, dir string, lastGood Files) *configFiles {
	return &configFiles{tree: tree, dir: dir, lastGood: lastGood, good: Files{}, sum: sha256.New()}
}

// read parses a file. Of a broken one with no good version, it returns enough to tell whose it is.
func (c *configFiles) read(name string) (config *setting, found bool) {
	found = c.load(name, func(name string, src []byte) (err error) {
		config, err = parseConfig(name, src)
		return err
	})
	return config, found
}

func (c *configFiles) bytes(name string) (all []byte) {
	c.load(name, func(_ string, src []byte) error {
		all = src
		return nil
	})
	return all
}

// load calls use with a file's bytes. If they cannot be read or use fails, it notes that, and tries the last good version.
func (c *configFiles) load(name string, use func(name string, src []byte) error) (found bool) {
	name = path.Join(".", c.dir, name)
	kept, isKept := c.lastGood["/"+name]
	src, found, err := readFile(c.tree, name)
	switch {
	case !found && (err == nil || !isKept): // a folder that cannot be entered need not be the project's
		return false
	case err != nil:
	case isBlank(src) && !isBlank(kept): // as an editor or a full disk leaves it
		err = explainEmptied(name)
	default:
		err = use(name, src)
	}
	if err != nil {
		c.fault = cmp.Or(c.fault, err)
		if src = kept; !isKept || use(name, kept) != nil {
			return true
		}
	}
	c.good["/"+name] = src
	c.sum.Write(append([]byte(name+"\x00"), src...))
	return true
}

// list returns a folder's entries. Most sites do not have the folder.
func (c *configFiles) list(dir string) []fs.DirEntry {
	if c.tree == nil {
		return nil
	}
	dir = path.Join(".", c.dir, dir)
	entries, err := fs.ReadDir(c.tree, dir)
	if errors.Is(err, fs.ErrPermission) {
		c.fault = cmp.Or(c.fault, explainUnreadable(dir, err))
	}
	return entries
}

// IsBlank reports whether the project has a config, and nothing is in it.
func (p *Project) IsBlank() bool {
	src, isRead := p.Files[path.Join("/", p.File)]
	return isRead && isBlank(src)
}

func isBlank(src []byte) bool { return len(bytes.Trim(src, " \t\r\n\x00\ufeff")) == 0 }

// readFile returns a plain file or, of one past [MaxConfigSize], enough to show that. The tree may be nil.
func readFile(tree fs.FS, name string) (src []byte, found bool, err error) {
	if tree == nil {
		return nil, false, nil
	}
	info, err := fs.Stat(tree, name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, false, explainUnreadable(name, err)
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, false, nil
	}
	f, err := tree.Open(name)
	if err == nil {
		defer f.Close()
		src, err = io.ReadAll(io.LimitReader(f, MaxConfigSize+1))
	}
	if err != nil {
		return nil, true, explainUnreadable(name, err)
	}
	return src, true, nil
}

func explainEmptied(name string) error {
	return fmt.Errorf("%s:1: the file has become empty; save it again, or delete it", name)
}

func explainUnreadable(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s cannot be read (%w); give signoff's account the right to read it", name, err)
}
