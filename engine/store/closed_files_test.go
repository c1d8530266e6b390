//go:build linux || windows

package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signoff/signoff/engine/store"
)

func TestCompactWhereOnlyClosedFilesAreRenamed(t *testing.T) {
	store.RenameLikeWindows(t, func(string) {})
	TestCompactUnderLoad(t)
}

func TestAStoreThatAnotherProgramHoldsStaysInUse(t *testing.T) {
	store.RenameLikeWindows(t, func(string) {})
	path := filepath.Join(t.TempDir(), "state.db")
	db := open(t, path)
	defer db.Close()
	must(t, db.Update(count))
	scanner, err := os.Open(path)
	must(t, err)
	if _, _, err := db.Compact(); err == nil || !strings.Contains(err.Error(), "close any program") {
		t.Errorf("compacting gave %v", err)
	}
	must(t, errors.Join(db.Update(count), scanner.Close()))
	_, _, err = db.Compact()
	if n := len(all(t, db)); err != nil || n != 4 {
		t.Errorf("%d records, %v", n, err)
	}
}

func TestWhatAnotherProcessWritesDuringACompactionStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	store.RenameLikeWindows(t, func(string) {
		other := open(t, path)
		must(t, errors.Join(other.Update(count), other.Close()))
	})
	db := open(t, path)
	if _, _, err := db.Compact(); err == nil || db.Update(count) == nil {
		t.Errorf("the first process goes on after %v", err)
	}
	must(t, db.Close())
	db = open(t, path)
	defer db.Close()
	if n := len(all(t, db)); n != 2 {
		t.Errorf("%d records", n)
	}
}

func TestAnUploadGivesWayToTheSameBytesInUse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	db := open(t, path)
	defer db.Close()
	store.RenameLikeWindows(t, func(name string) {
		must(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte("a coat"), 0o644)))
		reader, err := os.Open(name)
		must(t, err)
		t.Cleanup(func() { must(t, reader.Close()) })
	})
	got, err := readAttached(db, attach(t, db, "coat.png", "a coat"))
	if drafts, _ := os.ReadDir(filepath.Join(filepath.Dir(path), "state.files", "drafts")); err != nil || got != "a coat" || len(drafts) > 0 {
		t.Errorf("the attachment is %q, %v, and the drafts are %v", got, err, drafts)
	}
}
