package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
)

// ErrLost matches the error for an attachment whose file is gone or damaged, and cannot be mended.
var ErrLost = errors.New("lost or damaged")

// An Attachment is bytes that lie beside the store, in a file named by their hash, so that they never
// pass through a transaction or memory. It comes from an [Upload], and stays usable after its transaction.
type Attachment struct {
	Hash string `json:"-"` // SHA-256, in hex
	Size int64  `json:"size"`
	// Copies are other files that have held the same bytes, by their paths from the store's folder. They mend a loss.
	Copies []string `json:"copies"`

	shelf *shelf
}

const attachments Table[Attachment] = "attachments"

const maxCopies = 3

// A shelf is the folder of a store's attachments. It has a subfolder for each first byte of a hash.
type shelf struct {
	dir   string
	store string       // the store's file, whose permissions its files get
	base  string       // where the paths of copies start
	count atomic.Int64 // of its attachments, roughly, and only as far as manyAttachments

	mu       sync.Mutex
	uploads  map[*Upload]bool
	unsynced map[string]bool // by hash
}

const draftsDir = "drafts"

// openShelf is for the store at target, which the caller knows as path. It clears what a crash has left.
func openShelf(path, target string) *shelf {
	s := &shelf{dir: strings.TrimSuffix(target, filepath.Ext(target)) + ".files", store: target, uploads: map[*Upload]bool{}, unsynced: map[string]bool{}}
	s.base, _ = filepath.Abs(filepath.Dir(path))      // if that fails, so does only mending
	_ = os.RemoveAll(filepath.Join(s.dir, draftsDir)) // else at the next start
	return s
}

const manyAttachments = 1000

func (s *shelf) hasMany() bool { return s.count.Load() >= manyAttachments }

// HasManyAttachments reports whether a thousand or more are stored or have been uploaded.
// The store then spends time to hold less memory, and its user may want to as well.
func (db *DB) HasManyAttachments() bool { return db.shelf.hasMany() }

func (s *shelf) countStored(tx *Tx) {
	for range Bucket(attachments).Scan(tx, nil) {
		if s.count.Add(1); s.hasMany() {
			return
		}
	}
}

func (s *shelf) path(hash string) string { return filepath.Join(s.dir, hash[:2], hash) }

// relative returns the name under which a copy is noted, which holds when the site moves.
func (s *shelf) relative(name string) string {
	name, _ = filepath.Abs(name)
	if rel, err := filepath.Rel(s.base, name); err == nil {
		return filepath.ToSlash(rel)
	}
	return name
}

func (s *shelf) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.base, name)
}

func isHash(name string) bool {
	return len(name) == 2*sha256.Size && strings.Trim(name, "0123456789abcdef") == ""
}

// Attachment returns the attachment with a hash, and whether there is one.
func (tx *Tx) Attachment(hash string) (Attachment, bool) {
	a, ok := attachments.Get(tx, Key(hash))
	a.Hash, a.shelf = hash, tx.shelf
	return a, ok && isHash(hash)
}

// Attach keeps an attachment for good. Its upload must stay open until the command has ended.
func (tx *Tx) Attach(a Attachment) {
	tx.fail(string(attachments), tx.shelf.sync([]string{a.Hash}))
	was, _ := tx.Attachment(a.Hash)
	a.Copies = slices.Concat(a.Copies, slices.DeleteFunc(was.Copies, func(name string) bool { return slices.Contains(a.Copies, name) }))
	a.Copies = a.Copies[:min(len(a.Copies), maxCopies)]
	attachments.Put(tx, Key(a.Hash), a)
}

// NoteCopy records that a file holds the bytes of an attachment, unless enough are known to.
func (tx *Tx) NoteCopy(hash, name string) {
	a, ok := tx.Attachment(hash)
	if name = tx.shelf.relative(name); ok && len(a.Copies) < maxCopies && !slices.Contains(a.Copies, name) {
		a.Copies = append(a.Copies, name)
		attachments.Put(tx, Key(hash), a)
	}
}

// Open returns the attachment's file, having checked it against its hash.
// One that is lost or damaged is mended first, from a copy that still has the bytes.
func (a Attachment) Open() (*os.File, error) {
	f, err := a.openChecked(a.shelf.path(a.Hash))
	if err == nil {
		return f, nil
	}
	what := "a file"
	for _, name := range slices.Backward(a.Copies) {
		what = a.shelf.absolute(name)
		if f, err := a.openChecked(what); err == nil {
			return a.mendFrom(f)
		}
	}
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; let this account read the store's files", err)
	}
	return nil, fmt.Errorf("the store's copy of %s, version %.8s, is %w; put that version back there, or restore a backup", what, a.Hash, ErrLost)
}

// Peek is [Attachment.Open] for a reader of only the start. It checks no more than the size.
func (a Attachment) Peek() (*os.File, error) {
	if f, err := a.openSized(a.shelf.path(a.Hash)); err == nil {
		return f, nil
	}
	return a.Open()
}

func (a Attachment) mendFrom(intact *os.File) (*os.File, error) {
	defer intact.Close()
	mended, err := a.shelf.write(intact, map[string]bool{})
	if err == nil {
		err = a.shelf.sync([]string{mended.Hash})
	}
	if err != nil {
		return nil, fmt.Errorf("mend the store's copy of %s: %w", intact.Name(), err)
	}
	return a.openChecked(a.shelf.path(a.Hash))
}

func (a Attachment) openSized(name string) (*os.File, error) {
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe in its place must not hang
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() != a.Size {
		return nil, errors.Join(ErrLost, f.Close())
	}
	return f, nil
}

func (a Attachment) openChecked(name string) (*os.File, error) {
	f, err := a.openSized(name)
	if err != nil {
		return nil, err
	}
	if found, err := copyAndHash(io.Discard, io.NewSectionReader(f, 0, a.Size)); err != nil || found.Hash != a.Hash {
		return nil, errors.Join(ErrLost, f.Close())
	}
	return f, nil
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func copyAndHash(w io.Writer, r io.Reader) (Attachment, error) {
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	sum := sha256.New()
	size, err := io.CopyBuffer(io.MultiWriter(sum, w), struct{ io.Reader }{r}, buffer[:]) // the struct hides a WriteTo, which would bring its own buffer
	return Attachment{Hash: hex.EncodeToString(sum.Sum(nil)), Size: size}, err
}

// Sweep removes the files that were uploaded and never attached, and returns their size.
// It leaves those of the uploads that are open.
func (db *DB) Sweep() (freed int64, err error) {
	for first := range 256 {
		dir := filepath.Join(db.shelf.dir, fmt.Sprintf("%02x", first))
		entries, err := os.ReadDir(dir)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			// As the writer, this sees all that has been attached, and nothing is attached meanwhile.
			err = db.Update(func(tx *Tx) error {
				for _, entry := range entries {
					if isHash(entry.Name()) && Bucket(attachments).Get(tx, Key(entry.Name())) == nil && tx.err == nil {
						freed += db.shelf.removeUnlessHeld(entry.Name())
					}
				}
				return nil
			})
		}
		if err != nil {
			return freed, fmt.Errorf("remove unused files: %w", err)
		}
	}
	return freed, nil
}

func (s *shelf) removeUnlessHeld(hash string) (freed int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for u := range s.uploads {
		if u.held[hash] {
			return 0
		}
	}
	info, err := os.Lstat(s.path(hash))
	if err != nil || os.Remove(s.path(hash)) != nil {
		return 0
	}
	delete(s.unsynced, hash)
	return info.Size()
}
