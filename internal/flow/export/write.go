package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/lists"
)

// markFile tells an export from any other folder. It is written first, so an export that was cut short is one too.
const (
	markFile = ".signoff-export"
	markText = "\"signoff export\" wrote this folder. The next export removes whatever else is put here.\n"
)

// A writer brings one folder level with a plan.
type writer struct {
	plan   desk.ExportPlan
	dir    *os.Root
	result desk.Export
}

// Write makes a folder hold the site as it is to be built, and nothing else but a
// repository of its own. It refuses a folder that has files and is no earlier export.
func Write(ctx context.Context, from desk.Exports, r desk.ExportRequest) (desk.Export, error) {
	plan, err := from.PlanExport(ctx, r)
	if err != nil {
		return desk.Export{}, err
	}
	if err := claim(r.Dir); err != nil {
		return desk.Export{}, err
	}
	dir, err := os.OpenRoot(r.Dir)
	if err != nil {
		return desk.Export{}, err
	}
	defer dir.Close()
	w := writer{plan, dir, desk.Export{Dir: r.Dir, Site: filepath.Join(r.Dir, plan.Site), LeftOut: plan.LeftOut}}
	err = w.removeOthers()
	if err == nil {
		err = w.writeFiles(ctx, from)
	}
	if err == nil && plan.InGit {
		err = git.Open(plan.Top).LendHistory(ctx, r.Dir)
	}
	if err != nil {
		return w.result, fmt.Errorf("%w; the export is not whole until it is run again", disk.Explain(err))
	}
	return w.result, nil
}

// claim marks a new or empty folder as an export.
func claim(dir string) error {
	mark := filepath.Join(dir, markFile)
	switch {
	case exists(filepath.Join(dir, site.StateDir)):
		return errors.New("signoff has run in it, so it is a site; name another folder")
	case exists(mark):
		return nil
	case exists(dir) && !isEmptyFolder(dir):
		return errors.New("it is there already, and is not an earlier export; name a new or empty folder")
	}
	return disk.Explain(cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(mark, []byte(markText), 0o666)))
}

// removeOthers removes all that is not in the plan, or is of another type there. That includes an
// earlier build, since a generator would leave a page that has come down in its output.
func (w *writer) removeOthers() error {
	types := map[string]fs.FileMode{".": fs.ModeDir, markFile: 0}
	for _, f := range w.plan.Files {
		types[f.Path] = 0
		if f.Link != "" {
			types[f.Path] = fs.ModeSymlink
		}
		for dir := path.Dir(f.Path); types[dir] != fs.ModeDir; dir = path.Dir(dir) {
			types[dir] = fs.ModeDir
		}
	}
	return fs.WalkDir(w.dir.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		kind, planned := types[name]
		if err != nil || planned && kind == entry.Type() {
			return err
		}
		installed := !planned && path.Base(name) == packagesDir // by somebody, in the export
		if name != ".git" && !installed {
			w.result.Removed++
			err = w.dir.RemoveAll(name)
		}
		if err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

// writeFiles asks the store only for the bytes that neither the export nor the working tree has.
func (w *writer) writeFiles(ctx context.Context, from desk.Exports) error {
	var stored []desk.ExportFile
	for _, f := range w.plan.Files {
		done, err := w.writeFromDisk(f)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !done {
			stored = append(stored, f)
		}
		if f.Live {
			w.result.Live++
		}
		if f.Link == "" || path.Base(path.Dir(f.Path)) != packagesDir {
			w.result.Files++
		}
	}
	for len(stored) > 0 {
		const atOnce = 256
		all, err := from.StoredBytes(ctx, lists.Map(stored[:min(len(stored), atOnce)], func(f desk.ExportFile) string { return f.Hash }))
		if err != nil {
			return err
		}
		for i, content := range all {
			if err := w.writeStored(stored[i], content); err != nil {
				return err
			}
		}
		stored = stored[len(all):]
	}
	return nil
}

func (w *writer) writeStored(f desk.ExportFile, stored desk.Content) error {
	content := disk.Bytes(stored.Data)
	if stored.File != "" {
		content = contentOf(os.Open, stored.File)
	}
	working, _ := os.Lstat(w.working(f))
	return w.replace(f.Path, content, modeOf(working), time.Time{})
}

func contentOf(open func(string) (*os.File, error), name string) disk.Content {
	return func(w io.Writer) error {
		file, err := open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		return disk.Copy(file)(w)
	}
}

var errOtherBytes = errors.New("the file has other bytes")

// onlyWith fails unless content has a hash.
func onlyWith(hash string, content disk.Content) disk.Content {
	return func(w io.Writer) error {
		found, err := disk.SumOf(func(sum io.Writer) error { return content(io.MultiWriter(sum, w)) })
		if err == nil && found != disk.Hash(hash) {
			return errOtherBytes
		}
		return err
	}
}

func (w *writer) working(f desk.ExportFile) string {
	return filepath.Join(w.plan.Top, filepath.FromSlash(f.Path))
}

// writeFromDisk is not done if only the store has the file's bytes.
func (w *writer) writeFromDisk(f desk.ExportFile) (done bool, err error) {
	if f.Link != "" {
		return true, w.link(f)
	}
	working, err := os.Lstat(w.working(f))
	has, _ := w.dir.Lstat(f.Path)
	sameMode := has != nil && has.Mode()&0o100 == modeOf(working)&0o100
	source := contentOf(os.Open, w.working(f))
	if f.Hash == "" {
		if err != nil || sameMode && has.Size() == working.Size() && has.ModTime().Equal(working.ModTime()) {
			return true, err
		}
		return true, w.replace(f.Path, source, modeOf(working), working.ModTime())
	}
	if sameMode && onlyWith(f.Hash, contentOf(w.dir.Open, f.Path))(io.Discard) == nil {
		return true, nil
	}
	largest := int64(page.MaxSize)
	if f.Live {
		largest = disk.MaxFile
	}
	mayMatch := working != nil && working.Mode().IsRegular() && working.Size() <= largest
	// Whatever keeps the working file from being copied, the store's is tried next.
	return mayMatch && w.replace(f.Path, onlyWith(f.Hash, source), modeOf(working), working.ModTime()) == nil, nil
}

// modeOf returns the permissions, before the umask, of a file's copy. working may be nil.
func modeOf(working fs.FileInfo) fs.FileMode {
	if working == nil || !working.Mode().IsRegular() {
		return 0o666
	}
	return working.Mode().Perm() | 0o600
}

func (w *writer) link(f desk.ExportFile) error {
	if target, err := w.dir.Readlink(f.Path); err == nil && target == f.Link {
		return nil
	}
	return cmp.Or(w.dir.MkdirAll(path.Dir(f.Path), 0o777), w.dir.RemoveAll(f.Path), w.dir.Symlink(f.Link, f.Path))
}

// replace never leaves half a file under its name. It keeps the time of
// change, unless that is zero, since some generators print it. Nothing is synced: an export can be made again.
func (w *writer) replace(name string, content disk.Content, mode fs.FileMode, changed time.Time) error {
	if err := w.dir.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	draft := fmt.Sprint(disk.Aside(name)[1:], "-", os.Getpid())
	file, err := w.dir.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	if err := cmp.Or(content(file), file.Close(), w.dir.Chtimes(draft, changed, changed)); err != nil {
		_ = w.dir.Remove(draft) // else the next export removes it
		return err
	}
	w.result.Written++
	return w.dir.Rename(draft, name)
}
