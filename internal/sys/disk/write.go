package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// ErrEdited is the outcome of a guarded change that found somebody's edit.
// The edit is where they left it.
var ErrEdited = errors.New("the file was edited meanwhile")

// manyFiles is the batch size from which syncing the whole file system twice
// is quicker than syncing each file and folder.
const manyFiles = 24

// A batch is the work of one Apply.
type batch struct {
	*Folder
	syncAll bool
	dirs    map[string]bool // whose entries changed
}

// Apply makes the changes, each atomically, and returns an outcome for each.
// A nil outcome means that the change is on disk. Applying a change again after a crash finishes it.
func (f *Folder) Apply(changes []Change) []error {
	return f.ApplyWhen(func() error { return nil }, changes)
}

// ApplyWhen is [Folder.Apply], but calls await once the bytes are ready beside their files, and before
// any takes effect. If that fails, none does.
func (f *Folder) ApplyWhen(await func() error, changes []Change) []error {
	b := batch{f, canSyncAll && len(changes) >= manyFiles, map[string]bool{}}
	needed, errs := b.stageAll(changes)
	var staging error
	if b.syncAll {
		staging = b.sync()
	}
	staging = cmp.Or(staging, await())
	for i, c := range changes {
		switch {
		case errs[i] != nil || !needed[i]:
		case staging == nil:
			errs[i] = b.place(c)
		default:
			errs[i] = staging
			_ = b.root.Remove(aside(relative(c.Path))) // else the next attempt removes it
		}
	}
	synced := b.sync()
	for i := range errs {
		if errs[i] == nil {
			errs[i] = synced
		}
		if cause := systemCause(errs[i]); cause != nil {
			errs[i] = &fs.PathError{Op: "write", Path: relative(changes[i].Path), Err: Explain(cause)}
		}
	}
	return errs
}

// systemCause returns what the system said of a file or of a rename, without their hidden names. It is nil for any other error.
func systemCause(err error) error {
	if at, ok := errors.AsType[*fs.PathError](err); ok {
		return at.Err
	}
	if at, ok := errors.AsType[*os.LinkError](err); ok {
		return at.Err
	}
	return nil
}

// Explain adds the remedy to a write that failed for lack of room or rights, or on a file in use.
func Explain(err error) error {
	switch {
	case isAny(err, noRoom):
		return fmt.Errorf("%w; free some space on its disk", err)
	case isAny(err, inUse):
		return fmt.Errorf("%w; close any program that has it open, and let this account write it", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("%w; let this account write in its folder", err)
	}
	return err
}

func isAny(err error, kinds []syscall.Errno) bool {
	code, ok := errors.AsType[syscall.Errno](err)
	return ok && slices.Contains(kinds, code)
}

// aside names the hidden file beside a path that holds first the new bytes,
// and then the ones that they displaced.
func aside(rel string) string {
	return path.Join(path.Dir(rel), asidePrefix+string(Sum([]byte(path.Base(rel)))[:16]))
}

// Aside returns the path at which an interrupted Apply may have left bytes beside a file.
func Aside(name string) string { return "/" + aside(relative(name)) }

// IsAside reports whether a path is that of a hidden file which a write is using, or left behind.
func IsAside(name string) bool { return strings.HasPrefix(path.Base(name), asidePrefix) }

const asidePrefix = ".signoff-"

// A location is a file and the one beside it, by their names in their open directory.
type location struct {
	dir         *openDir
	name, aside string
}

func (b batch) locate(rel string) (location, error) {
	dir, err := b.parentDir(rel)
	return location{dir, path.Base(rel), path.Base(aside(rel))}, err
}

// createAside asks for O_NONBLOCK, which means nothing to a plain file, since package os would else set and unset it.
func (at location) createAside(mode fs.FileMode) (*os.File, error) {
	return at.dir.OpenFile(at.aside, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, mode)
}

// stageAll stages the changes on several goroutines, since that is mostly the system's work, or waiting for the disk.
func (b batch) stageAll(changes []Change) (needed []bool, errs []error) {
	most := 4
	if b.syncAll { // then none waits, and more than there are processors would only contend for a folder
		most = min(most, runtime.GOMAXPROCS(0))
	}
	needed, errs = make([]bool, len(changes)), make([]error, len(changes))
	parts := make([]batch, min(most, len(changes)))
	var staging sync.WaitGroup
	for n := range parts {
		parts[n] = batch{b.share(), b.syncAll, map[string]bool{}}
		staging.Go(func() {
			defer parts[n].closeDirs()
			for i := n * len(changes) / len(parts); i < (n+1)*len(changes)/len(parts); i++ {
				needed[i], errs[i] = parts[n].stage(changes[i])
			}
		})
	}
	staging.Wait()
	for _, part := range parts {
		maps.Copy(b.dirs, part.dirs)
		maps.Copy(b.real, part.real)
	}
	return needed, errs
}

// stage writes a change's bytes beside its file, and reports whether anything is left to do.
func (b batch) stage(c Change) (needed bool, err error) {
	rel := relative(c.Path)
	now, mode, err := b.hash(rel)
	if err != nil {
		return false, err
	}
	// A new file finds out for itself whether a crash has left anything in its way.
	if isNew := now == "" && !c.Remove && c.Guard.allows(now); !isNew {
		if err := b.recoverAside(c, now); err != nil {
			return false, err
		}
	}
	if c.Remove && now == "" {
		return false, nil
	}
	b.dirs[path.Dir(rel)] = true
	switch {
	case !c.Remove && now == c.Hash():
		return false, nil
	case !c.Guard.allows(now):
		return false, ErrEdited
	case c.Remove:
		return true, nil
	}
	made, err := b.makeDir(path.Dir(rel))
	if err != nil {
		delete(b.dirs, path.Dir(rel))
		return false, err
	}
	for _, dir := range made {
		b.dirs[dir] = true
	}
	at, err := b.locate(rel)
	if err != nil {
		return false, err
	}
	mode = cmp.Or(c.Mode, mode)
	file, err := at.createAside(cmp.Or(mode, c.usualMode()))
	if errors.Is(err, fs.ErrExist) {
		if err = b.recoverAside(c, now); err == nil {
			file, err = at.createAside(cmp.Or(mode, c.usualMode()))
		}
	}
	if err != nil {
		return false, err
	}
	if mode != 0 {
		_ = file.Chmod(mode) // undoes the umask; a file system with no permissions may refuse
	}
	err = c.Content()(file)
	if err == nil && !b.syncAll {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = at.dir.Remove(at.aside) // else the next attempt removes it
	}
	return true, err
}

// recoverAside deals with what a crash left beside a file: our own unfinished bytes,
// or what a write displaced and never got to check.
func (b batch) recoverAside(c Change, now Hash) error {
	rel := relative(c.Path)
	left, info, err := b.Hash(aside(rel))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	placed := c.Guard != nil && (c.Remove && now == "" || slices.Contains(c.Guard.Written, now))
	if placed && !c.Guard.allows(left) {
		isOurs, err := c.startsWith(left, info.Size())
		if err != nil {
			return err
		}
		if !isOurs {
			return b.putBack(rel)
		}
	}
	return b.root.Remove(aside(rel))
}

// place puts a staged change into effect.
func (b batch) place(c Change) error {
	rel := relative(c.Path)
	at, err := b.locate(rel)
	switch {
	case err != nil:
		return err
	case c.Guard == nil && c.Remove:
		return at.dir.Remove(at.name)
	case c.Guard == nil:
		return at.dir.Rename(at.aside, at.name)
	case c.Remove:
		if err := at.dir.Rename(at.name, at.aside); err != nil {
			return err
		}
	default:
		if done, err := b.swapIn(rel, at, c.Guard); done || err != nil {
			if err != nil {
				_ = at.dir.Remove(at.aside) // else the next attempt removes it
			}
			return err
		}
	}
	if displaced, _, err := b.hash(aside(rel)); err != nil || !c.Guard.allows(displaced) {
		return b.putBack(rel)
	}
	return at.dir.Remove(at.aside)
}

// swapIn puts the staged file in place. Unless it is done, the displaced file is aside.
func (b batch) swapIn(rel string, at location, g *Guard) (done bool, err error) {
	dir, err := at.dir.handle()
	if err != nil {
		return false, err
	}
	if g.Before == "" && renameNew(dir, at.aside, at.name) == nil { // the usual way of a new file
		return true, nil
	}
	err = exchange(dir, at.aside, at.name)
	if errors.Is(err, fs.ErrNotExist) {
		if !g.allows("") {
			return false, ErrEdited
		}
		err = renameNew(dir, at.aside, at.name)
		if errors.Is(err, fs.ErrExist) {
			return false, ErrEdited
		}
		done = true
	}
	if !errors.Is(err, errors.ErrUnsupported) {
		return done, err
	}
	// Without an atomic exchange, the best is to look at the last moment.
	now, _, err := b.hash(rel)
	if err != nil {
		return false, err
	}
	if !g.allows(now) {
		return false, ErrEdited
	}
	return true, at.dir.Rename(at.aside, at.name)
}

func (b batch) putBack(rel string) error {
	b.dirs[path.Dir(rel)] = true
	if err := b.root.Rename(aside(rel), rel); err != nil {
		return err
	}
	return ErrEdited
}

// hash returns a file's hash and permissions, which are zero if there is no file.
func (b batch) hash(rel string) (Hash, fs.FileMode, error) {
	hash, info, err := b.Hash(rel)
	if errors.Is(err, fs.ErrNotExist) {
		return "", 0, nil
	}
	if err != nil {
		return "", 0, err
	}
	return hash, info.Mode().Perm(), nil
}

func (b batch) sync() error {
	var open []*os.File
	for _, dir := range slices.Sorted(maps.Keys(b.dirs)) {
		file, err := b.root.Open(dir)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		defer file.Close()
		open = append(open, file)
	}
	return syncDirs(open, b.syncAll)
}
