package store

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A backup is the store's pages and then, if it has attachments, a tar archive of
// them between two empty entries. So one file, copied into the store's place, restores it.
const (
	firstEntry = "attachments-begin"
	lastEntry  = "attachments-end"
)

// Backup writes the store as it is at one moment, with its attachments; the bytes are a store
// that Open accepts. A damaged one is refused before a byte is written. An attachment that is lost
// must not stop all later backups, so it is left out, and lost has its error.
//
// Commands go on meanwhile, but one that must grow the file waits for the records, so w should be quick, as a local file is.
func (db *DB) Backup(w io.Writer) (lost []error, err error) {
	err = db.runExclusive(func() error {
		db.file.distrust()
		return db.View(func(*Tx) error { return nil })
	})
	if err == nil {
		err = db.View(func(tx *Tx) error {
			if err := checkRecords(tx); err != nil {
				return err
			}
			_, err := tx.bolt.WriteTo(w)
			return err
		})
	}
	if err == nil {
		lost, err = db.packAttachments(w)
	}
	if err != nil {
		return nil, fmt.Errorf("back up the store: %w", err)
	}
	return lost, nil
}

// tables has the name of each bucket that has been written as a [Table], so that its records can be checked.
const tables Bucket = "tables"

func (tx *Tx) noteTable(name string) {
	if b := tx.bucket(name); b != nil && !b.isNoted {
		b.isNoted = true
		tables.Put(tx, Key(name), nil)
	}
}

func checkRecords(tx *Tx) error {
	for name := range tables.Scan(tx, nil) {
		for _, record := range Bucket(name).Scan(tx, nil) {
			if !jsontext.Value(record).IsValid(asRecord) {
				return fmt.Errorf("store bucket %s: %w", name, errBadRecord)
			}
		}
	}
	return nil
}

// packAttachments needs no snapshot, since nothing is ever detached.
func (db *DB) packAttachments(w io.Writer) (lost []error, err error) {
	some, err := db.attachmentsAfter("")
	if err != nil || len(some) == 0 {
		return nil, err
	}
	archive := tar.NewWriter(w)
	for err = archive.WriteHeader(&tar.Header{Name: firstEntry}); err == nil && len(some) > 0; {
		for _, a := range some {
			if err := a.pack(archive); errors.Is(err, ErrLost) {
				lost = append(lost, err)
			} else if err != nil {
				return nil, err
			}
		}
		some, err = db.attachmentsAfter(some[len(some)-1].Hash)
	}
	return lost, cmp.Or(err, archive.WriteHeader(&tar.Header{Name: lastEntry}), archive.Close())
}

// attachmentsAfter returns the next few in the order of their hashes.
func (db *DB) attachmentsAfter(hash string) (some []Attachment, err error) {
	const atOnce = 256
	err = db.View(func(tx *Tx) error {
		for key := range Bucket(attachments).From(tx, Name(hash)) {
			a, ok := tx.Attachment(string(key))
			if !ok {
				return errBadRecord
			}
			if some = append(some, a); len(some) == atOnce {
				break
			}
		}
		return nil
	})
	return some, err
}

func (a Attachment) pack(archive *tar.Writer) error {
	f, err := a.Open()
	if err != nil {
		return err
	}
	defer f.Close()
	if err := archive.WriteHeader(&tar.Header{Name: a.Hash, Size: a.Size, Mode: fileMode}); err != nil {
		return err
	}
	_, err = io.Copy(archive, f)
	return err
}

// unpackAttachments makes a backup an ordinary store. It must come before the first commit, which would write over
// the archive. Until its last step the backup is whole, so after a crash or on a full disk it is only done again.
func (db *DB) unpackAttachments(pagesEnd int64) error {
	handle, mark := db.file.handle, make([]byte, len(firstEntry))
	if _, err := handle.ReadAt(mark, pagesEnd); err != nil || !slices.Equal(mark, []byte(firstEntry)) {
		return nil //nolint:nilerr // the file ends there
	}
	upload := db.NewUpload()
	defer upload.Close()
	archive := tar.NewReader(io.NewSectionReader(handle, pagesEnd, 1<<62))
	for {
		entry, err := archive.Next()
		if err == nil && entry.Name == lastEntry {
			break
		}
		if err != nil {
			return errBackupCut
		}
		if !isHash(entry.Name) || upload.holdIfIntact(Attachment{Hash: entry.Name, Size: entry.Size}) {
			continue
		}
		// Damaged bytes land under another hash, and the attachment is then lost like any other.
		if _, err := db.shelf.write(archive, upload.held); errors.Is(err, io.ErrUnexpectedEOF) {
			return errBackupCut
		} else if err != nil {
			return fmt.Errorf("unpack its files: %w", err)
		}
	}
	if err := upload.Sync(); err != nil {
		return err
	}
	if handle.Truncate(pagesEnd) != nil { // Windows cannot shorten a mapped file
		if _, err := handle.WriteAt(make([]byte, len(mark)), pagesEnd); err != nil {
			return explain(err)
		}
	}
	return handle.Sync()
}

var errBackupCut = damaged("it is a backup, and its files are cut short or overwritten")
