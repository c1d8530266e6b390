package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// An Upload copies files to the store before any transaction, and keeps [DB.Sweep] off them
// until it is closed. It is safe for concurrent use.
type Upload struct {
	// DryRun has Add only hash a file. What it then returns must not be attached.
	DryRun bool

	shelf *shelf
	held  map[string]bool // by hash; guarded by the shelf's lock
}

// NewUpload returns an upload, which must be closed.
func (db *DB) NewUpload() *Upload {
	u := &Upload{shelf: db.shelf, held: map[string]bool{}}
	u.shelf.mu.Lock()
	defer u.shelf.mu.Unlock()
	u.shelf.uploads[u] = true
	return u
}

// Close gives up the files that no command has attached.
func (u *Upload) Close() {
	u.shelf.mu.Lock()
	defer u.shelf.mu.Unlock()
	delete(u.shelf.uploads, u)
}

// Add copies the bytes of the file with a name, unless the store has them intact.
func (u *Upload) Add(name string, content *io.SectionReader) (Attachment, error) {
	a, err := copyAndHash(io.Discard, io.NewSectionReader(content, 0, content.Size()))
	if err == nil && !u.DryRun && !u.holdIfIntact(a) {
		a, err = u.shelf.write(io.NewSectionReader(content, 0, content.Size()), u.held) // whose hash counts, if the file has changed meanwhile
	}
	if err != nil {
		return Attachment{}, fmt.Errorf("keep a copy of %s: %w", filepath.Base(name), err)
	}
	u.shelf.count.Add(1)
	a.shelf, a.Copies = u.shelf, []string{u.shelf.relative(name)}
	return a, nil
}

// holdIfIntact trusts no file by its name, since a crash may have left half of one that was never attached.
func (u *Upload) holdIfIntact(a Attachment) bool {
	s := u.shelf
	s.mu.Lock()
	u.held[a.Hash] = true
	s.mu.Unlock()
	f, err := a.openChecked(s.path(a.Hash))
	if err != nil {
		return false
	}
	defer f.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsynced[a.Hash] = true // whoever wrote it may have been killed
	return true
}

// write puts bytes under their hash, and adds that to held.
func (s *shelf) write(content io.Reader, held map[string]bool) (Attachment, error) {
	draft, err := s.createDraft()
	if err != nil {
		return Attachment{}, explain(err)
	}
	a, err := copyAndHash(draft, content)
	if err = cmp.Or(err, draft.Close()); err == nil {
		err = s.place(draft.Name(), a, held)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // else the next start removes it
		return a, explain(err)
	}
	return a, nil
}

func (s *shelf) createDraft() (*os.File, error) {
	name := filepath.Join(s.dir, draftsDir, rand.Text())
	var f *os.File
	err := s.inFolder(filepath.Dir(name), func() (err error) {
		f, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
		return err
	})
	if info, statErr := os.Stat(s.store); err == nil && statErr == nil {
		_ = inherit(f, info) // a file system with no permissions may refuse
	}
	return f, err
}

func (s *shelf) place(draft string, a Attachment, held map[string]bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := s.path(a.Hash)
	if _, err := os.Lstat(name); err == nil { // it may be attached, and must not give way to bytes that a power cut would lose
		if err := syncFile(draft); err != nil {
			return err
		}
	}
	held[a.Hash], s.unsynced[a.Hash] = true, true
	refusal := s.inFolder(filepath.Dir(name), func() error { return rename(draft, name) })
	if refusal == nil {
		return nil
	}
	intact, err := a.openChecked(name) // another upload of these bytes was first, and the file is being read
	if err != nil {
		return refusal
	}
	return cmp.Or(intact.Close(), os.Remove(draft))
}

// inFolder runs fn, and again if one of the shelf's folders had to be made for it. A new folder is like the store's own.
func (s *shelf) inFolder(dir string, fn func() error) error {
	if err := fn(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	like, err := os.Stat(filepath.Dir(s.dir))
	if err != nil {
		return err
	}
	for _, name := range []string{s.dir, dir} {
		if err := os.Mkdir(name, 0o770); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return err
		}
		if folder, err := os.Open(name); err == nil {
			_ = errors.Join(inherit(folder, like), folder.Close()) // as for a draft
		}
	}
	return fn()
}

// Sync makes all uploaded files durable. [Tx.Attach] does that for a file that needs it, but meanwhile keeps other commands waiting.
func (u *Upload) Sync() error {
	u.shelf.mu.Lock()
	hashes := slices.Collect(maps.Keys(u.shelf.unsynced))
	u.shelf.mu.Unlock()
	return u.shelf.sync(hashes)
}

// manyFiles is the number from which syncing the whole file system is quicker than syncing each.
const manyFiles = 8

func (s *shelf) sync(hashes []string) error {
	s.mu.Lock()
	hashes = slices.DeleteFunc(hashes, func(hash string) bool { return !s.unsynced[hash] })
	s.mu.Unlock()
	if len(hashes) == 0 {
		return nil
	}
	if len(hashes) < manyFiles || syncFileSystem(s.dir) != nil {
		if err := s.syncEach(hashes); err != nil {
			return fmt.Errorf("write in %s: %w", s.dir, explain(err))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, hash := range hashes {
		delete(s.unsynced, hash)
	}
	return nil
}

// syncEach passes over a file that has been removed, which is for its next reader to mend.
func (s *shelf) syncEach(hashes []string) error {
	folders := map[string]bool{s.dir: true, filepath.Dir(s.dir): true}
	for _, hash := range hashes {
		if err := syncFile(s.path(hash)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		folders[filepath.Dir(s.path(hash))] = true
	}
	for dir := range folders {
		if err := syncFolder(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func syncFile(name string) error {
	f, err := os.OpenFile(name, syncAccess, 0)
	if err != nil {
		return err
	}
	return cmp.Or(f.Sync(), f.Close())
}
