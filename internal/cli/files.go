package cli

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
)

// findFile finds a file that the command line names: from here, or else from the site's root.
func (a *app) findFile(name string) string {
	inSite := filepath.Join(a.dir, name)
	if _, err := os.Stat(name); err != nil && !filepath.IsAbs(name) {
		if _, err := os.Stat(inSite); err == nil {
			return inSite
		}
	}
	return name
}

// findExisting finds a file that the command is to read.
func (a *app) findExisting(name string) (string, error) {
	found := a.findFile(name)
	if _, err := os.Stat(found); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read %s: there is no such file; give its path from this folder, or from the site's root", name)
	}
	return found, nil
}

// A fileKind is known by a mark near a file's start.
type fileKind struct {
	noun, mark string
	at         int64
	private    bool // it must never go live
}

var (
	backupFile  = fileKind{"backup", "\xed\xda\x0c\xed", 16, true} // bbolt's, on a little-endian machine
	packageFile = fileKind{"package", "PK\x03\x04", 0, false}
	memoryFile  = fileKind{"memory file from signoff", "<tmx ", int64(len(xml.Header)), true}
)

// mayWrite keeps a file that the command line names out of the store's folder
// and the live site, and a private one out of the folders that go live too.
// It lets the file replace only one of its own kind.
func (a *app) mayWrite(name string, kind fileKind) error {
	if name == "-" {
		return newUsageError("a " + kind.noun + " does not go to standard output; name a file")
	}
	own := []string{filepath.Join(a.dir, site.StateDir)}
	var public []string
	if s, err := site.Load(a.dir); err == nil { // broken settings must not stop a backup
		for _, agent := range s.Agents {
			if agent.HasFolder() {
				own = append(own, publish.Folder(a.dir, agent))
			}
		}
		for _, dir := range slices.Concat(s.Dirs(), s.Assets) {
			if path.Join("/", dir) != "/" { // from which only pictures and the like go live
				public = append(public, filepath.Join(a.dir, dir))
			}
		}
	}
	full, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	if folder, found := enclosing(full, own); found {
		return fmt.Errorf("write %s: it is in %s, which only signoff writes; name a file elsewhere", name, filepath.Base(folder))
	}
	if folder, found := enclosing(full, public); found && kind.private {
		return fmt.Errorf("write %s: a %s holds text that nobody approved, and files in %s could go live; name a file outside that folder", name, kind.noun, folder)
	}
	return kind.mayReplace(name)
}

// enclosing returns the one of the folders that holds an absolute path, at any depth.
func enclosing(name string, folders []string) (folder string, found bool) {
	for dir := name; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		here, _ := os.Stat(dir)
		for _, folder := range folders {
			if there, _ := os.Stat(folder); os.SameFile(here, there) {
				return dir, true
			}
		}
	}
	return "", false
}

func (k fileKind) mayReplace(name string) error {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil //nolint:nilerr // nothing would be lost, and the write says what else is wrong
	}
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	mark := make([]byte, len(k.mark))
	if _, err := f.ReadAt(mark, k.at); err != nil || string(mark) != k.mark {
		return fmt.Errorf("write %s: it is there already, and is not a %s; name another file", name, k.noun)
	}
	return nil
}

// A written file is the result of a command that makes one.
type written struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
}

// copyAndReport copies a file to where the command line says, and reports that.
func (a *app) copyAndReport(from, to string) error {
	out, err := copyFile(from, to)
	if err != nil {
		return err
	}
	return report(a, out, func() { a.printLine("Wrote %s (%s).", out.File, byteSize(out.Bytes)) })
}

func copyFile(from, to string) (written, error) {
	f, err := os.Open(from)
	if err != nil {
		return written{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return written{}, err
	}
	mode := info.Mode().Perm()
	if old, err := os.Lstat(to); err == nil {
		mode &= old.Mode().Perm() // a file that was made private stays so
	}
	return written{to, info.Size()}, disk.Write(to, mode, disk.Copy(f))
}

// printContent prints a stored file.
func (a *app) printContent(c desk.Content) error {
	if c.File == "" || a.json {
		return report(a, c, func() { a.printFile(string(c.Data)) })
	}
	if columns(a.out) > 0 {
		return fmt.Errorf(`%s is too large for a terminal; add "> FILE" to the command`, c.Page)
	}
	f, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer f.Close()
	return disk.Copy(f)(a.out)
}

func byteSize(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%d kB", (n+999)/1000)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}
