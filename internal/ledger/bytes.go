package ledger

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/sys/disk"
)

// Bytes are kept once, by their hash: a page's in the store itself, and any other file's as
// a [store.Attachment]. Format 1 had all of them in the store, so every reader takes either.
const (
	// blobs is by ascending id, since bbolt is slow to write large values at random keys. hashes gives each hash's id.
	blobs  store.Bucket = "ledger.blobs"
	hashes store.Bucket = "ledger.hashes"
)

// PutBytes keeps data, which must not be changed afterwards, and returns its hash. For a file of any size, see [StageFile].
func PutBytes(tx *store.Tx, data []byte) disk.Hash {
	h := disk.Sum(data)
	putInline(tx, h, data)
	return h
}

func putInline(tx *store.Tx, h disk.Hash, data []byte) {
	if !isInline(tx, h) {
		id := store.ID(blobs.NextID(tx))
		blobs.Put(tx, id, data)
		hashes.Put(tx, store.Key(h), id)
	}
}

func isInline(tx *store.Tx, h disk.Hash) bool { return hashes.Get(tx, store.Key(h)) != nil }

// A Staged file has been read, and is ready to be kept.
type Staged struct {
	Hash disk.Hash
	// Data is nil unless the file has a page's format. Of one that is too large for a page, it is only enough to be refused as that.
	Data []byte
	// Attachment has a hash unless Data is the whole file.
	Attachment store.Attachment
}

// IsStreamed reports whether the file is not wholly in memory.
func (s Staged) IsStreamed() bool { return s.Attachment.Hash != "" }

// StageFile reads a file of a folder, and says how it stood before that. What cannot be a page goes to the upload, and not to memory.
func StageFile(upload *store.Upload, folder *disk.Folder, name string) (s Staged, info fs.FileInfo, err error) {
	file, info, err := folder.OpenFile(name, MaxAsset)
	if err != nil {
		return s, info, err
	}
	defer file.Close()
	if page.Supported(name) {
		if s.Data, err = file.Head(page.MaxSize + 1); err != nil || len(s.Data) <= page.MaxSize {
			s.Hash = disk.Sum(s.Data)
			return s, info, err
		}
	}
	s.Attachment, err = upload.Add(file.Name, file.SectionReader)
	s.Hash = disk.Hash(s.Attachment.Hash)
	return s, info, err
}

// Put keeps a staged file, and returns its hash. The zero one stands for no file.
func (s Staged) Put(tx *store.Tx) disk.Hash {
	switch {
	case s.IsStreamed():
		tx.Attach(s.Attachment)
		if s.Attachment.Size > page.MaxShownText && isInline(tx, s.Hash) { // as format 1 kept it
			blobs.Delete(tx, hashes.Get(tx, store.Key(s.Hash)))
			hashes.Delete(tx, store.Key(s.Hash))
		}
	case s.Hash != "":
		putInline(tx, s.Hash, s.Data)
	}
	return s.Hash
}

// HasBytes reports whether the bytes with a hash are kept.
func HasBytes(tx *store.Tx, h disk.Hash) bool {
	if isInline(tx, h) {
		return true
	}
	_, attached := tx.Attachment(string(h))
	return attached
}

// findBytes returns the bytes with a hash as the store itself has them, unchecked, or else their attachment, if there is one.
func findBytes(tx *store.Tx, h disk.Hash) ([]byte, *store.Attachment) {
	if id := hashes.Get(tx, store.Key(h)); id != nil {
		return blobs.Get(tx, id), nil
	}
	if a, ok := tx.Attachment(string(h)); ok {
		return nil, &a
	}
	return nil, nil
}

func checkBytes(data []byte, h disk.Hash) error {
	if disk.Sum(data) != h {
		return fmt.Errorf("the store has lost or damaged the bytes of %.12s; restore .signoff/state.db from a backup", h)
	}
	return nil
}

// CheckBytes returns an error for each of the bytes in the store itself that do not fit their hash.
func CheckBytes(tx *store.Tx) (lost []error) {
	for h, id := range hashes.Scan(tx, nil) {
		if err := checkBytes(blobs.Get(tx, id), disk.Hash(h)); err != nil {
			lost = append(lost, err)
		}
	}
	return lost
}

// SizeOf returns the number of bytes with a hash.
func SizeOf(tx *store.Tx, h disk.Hash) int64 {
	data, a := findBytes(tx, h)
	if a != nil {
		return a.Size
	}
	return int64(len(data))
}

// GetBytes returns a copy of the bytes with a hash, having checked them against it. For bytes of any size, see [Stream].
func GetBytes(tx *store.Tx, h disk.Hash) ([]byte, error) {
	data, a := findBytes(tx, h)
	if a != nil {
		whole := bytes.NewBuffer(make([]byte, 0, a.Size+bytes.MinRead))
		err := copyAttachment(whole, *a)
		return whole.Bytes(), err
	}
	if err := checkBytes(data, h); err != nil {
		return nil, err
	}
	return bytes.Clone(data), nil
}

// PeekBytes returns the bytes of a page, and as a rule neither copies nor checks
// them. They must not be changed, nor used after the transaction.
func PeekBytes(tx *store.Tx, h disk.Hash) []byte {
	data, a := findBytes(tx, h)
	if a != nil {
		data, _ = GetBytes(tx, h) // whoever needs them reports their loss
	}
	return data
}

// ReadUnchecked hands read the bytes with a hash and their number, at a cost that depends only on how far it reads.
func ReadUnchecked(tx *store.Tx, h disk.Hash, read func(r io.Reader, size int64)) error {
	data, a := findBytes(tx, h)
	if a == nil {
		read(bytes.NewReader(data), int64(len(data)))
		return nil
	}
	f, err := a.Peek()
	if err != nil {
		return err
	}
	defer f.Close()
	read(f, a.Size)
	return nil
}

// Stream returns the bytes with a hash, to be read when they are needed and checked before any is written.
// That must not happen inside a transaction.
func Stream(db *store.DB, h disk.Hash) disk.Stream {
	return disk.Stream{Hash: h, Content: func(w io.Writer) error {
		var data []byte
		var a *store.Attachment
		err := db.View(func(tx *store.Tx) (err error) {
			if _, a = findBytes(tx, h); a == nil {
				data, err = GetBytes(tx, h)
			}
			return err
		})
		if err != nil {
			return err
		}
		if a != nil {
			return copyAttachment(w, *a)
		}
		_, err = w.Write(data)
		return err
	}}
}

func copyAttachment(w io.Writer, a store.Attachment) error {
	f, err := a.Open()
	if err != nil {
		return err
	}
	defer f.Close()
	return disk.Copy(f)(w)
}
