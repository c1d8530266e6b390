package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/signoff/signoff/engine/store"
)

func add(t *testing.T, u *store.Upload, name, content string) store.Attachment {
	a, err := u.Add(name, io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))))
	if err != nil {
		t.Error(err)
	}
	return a
}

func attach(t *testing.T, db *store.DB, name, content string) (hash string) {
	u := db.NewUpload()
	defer u.Close()
	a := add(t, u, name, content)
	if err := db.Update(func(tx *store.Tx) error { tx.Attach(a); return nil }); err != nil {
		t.Error(err)
	}
	return a.Hash
}

func readAttached(db *store.DB, hash string) (string, error) {
	var a store.Attachment
	var ok bool
	if err := db.View(func(tx *store.Tx) error { a, ok = tx.Attachment(hash); return nil }); err != nil || !ok {
		return "", errors.Join(err, errors.New("it is not attached"))
	}
	f, err := a.Open()
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(f)
	return string(data), err
}

func storedFile(path, hash string) string {
	return filepath.Join(filepath.Dir(path), "state.files", hash[:2], hash)
}

func TestALostAttachmentIsMendedFromACopy(t *testing.T) {
	for kind, lose := range map[string]func(string) error{
		"deleted":     os.Remove,
		"cut short":   func(name string) error { return os.Truncate(name, 2) },
		"overwritten": func(name string) error { return os.WriteFile(name, []byte("a goat"), 0o600) },
		"folder gone": func(name string) error { return os.RemoveAll(filepath.Dir(filepath.Dir(name))) },
	} {
		t.Run(kind, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "state.db")
			db, working := open(t, path), filepath.Join(filepath.Dir(path), "coat.png")
			defer db.Close()
			hash := attach(t, db, working, "a coat")
			must(t, errors.Join(lose(storedFile(path, hash)), os.WriteFile(working, []byte("a boat"), 0o600)))
			if _, err := readAttached(db, hash); !errors.Is(err, store.ErrLost) || !strings.Contains(err.Error(), working) {
				t.Errorf("with no copy: %v", err)
			}
			if lost, err := db.Backup(io.Discard); len(lost) != 1 || err != nil {
				t.Errorf("the backup lacks %v: %v", lost, err)
			}
			must(t, os.WriteFile(working, []byte("a coat"), 0o600))
			for range 2 { // the second has no copy to go by
				if got, err := readAttached(db, hash); got != "a coat" {
					t.Errorf("read %q: %v", got, err)
				}
				must(t, os.RemoveAll(working))
			}
		})
	}
}

func TestHalfAFileFromACrashIsNotTrusted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	db := open(t, path)
	defer db.Close()
	u := db.NewUpload()
	hash := add(t, u, "coat.png", "a coat").Hash
	u.Close()
	must(t, os.WriteFile(storedFile(path, hash), make([]byte, 6), 0o600))
	if got, err := readAttached(db, attach(t, db, "coat.png", "a coat")); got != "a coat" {
		t.Errorf("read %q: %v", got, err)
	}
}

func TestSweepTakesOnlyWhatNobodyWillAttach(t *testing.T) {
	db := fresh(t)
	u := db.NewUpload()
	add(t, u, "left.png", "left")
	if freed, err := db.Sweep(); freed != 0 || err != nil {
		t.Errorf("freed %d of an open upload: %v", freed, err)
	}
	u.Close()
	if freed, err := db.Sweep(); freed != 4 || err != nil {
		t.Errorf("freed %d: %v", freed, err)
	}
	var uploaders sync.WaitGroup
	for n := range 4 {
		uploaders.Go(func() {
			for i := range 40 {
				content, left := fmt.Sprint(n/2, i), db.NewUpload()
				add(t, left, "a.png", content)
				left.Close()
				if got, err := readAttached(db, attach(t, db, "a.png", content)); got != content {
					t.Errorf("read %q: %v", got, err)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { uploaders.Wait(); close(done) }()
	for {
		select {
		case <-done:
			return
		default:
			_, err := db.Sweep()
			must(t, err)
		}
	}
}

func TestABackupCarriesItsAttachments(t *testing.T) {
	db, contents := fresh(t), map[string]string{}
	for n := range 300 {
		content := strings.Repeat("x", n)
		contents[attach(t, db, "a.png", content)] = content
	}
	var backup bytes.Buffer
	must(t, backUp(db, &backup))

	for _, lacking := range []int{2048, 2100, 100_000} {
		cut := backup.Bytes()[:backup.Len()-lacking]
		path := written(t, cut)
		_, err := store.Open(path)
		after, _ := os.ReadFile(path)
		if runtime.GOOS == "windows" { // where bbolt pads a file to the size of its mapping
			after = after[:len(cut)]
		}
		if !errors.Is(err, store.ErrDamaged) || !bytes.Equal(after, cut) {
			t.Errorf("without its last %d bytes: %v", lacking, err)
		}
	}

	path := written(t, backup.Bytes())
	for range 2 {
		restored := open(t, path)
		must(t, restored.Update(fill))
		for hash, want := range contents {
			if got, err := readAttached(restored, hash); got != want || err != nil {
				t.Fatalf("read %q: %v", got, err)
			}
		}
		must(t, errors.Join(restored.Check(), restored.Close()))
	}
	if after, _ := os.ReadFile(path); bytes.Contains(after, []byte(strings.Repeat("x", 299))) {
		t.Error("the store still carries the files")
	}
}
