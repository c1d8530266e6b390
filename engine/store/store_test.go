package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/signoff/signoff/engine/store"
)

const numbers store.Table[int] = "numbers"

func open(t *testing.T, path string, schemas ...store.Schema) *store.DB {
	t.Helper()
	db, err := store.Open(path, schemas...)
	must(t, err)
	return db
}

func fresh(t *testing.T) *store.DB {
	db := open(t, filepath.Join(t.TempDir(), "state.db"))
	t.Cleanup(func() { must(t, errors.Join(db.Check(), db.Close())) })
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func all(t *testing.T, db *store.DB) (found []int) {
	must(t, db.View(func(tx *store.Tx) error {
		found = slices.Collect(numbers.Scan(tx, nil))
		return nil
	}))
	return found
}

func TestAFailedCommandLeavesNothingInItsGroup(t *testing.T) {
	db := fresh(t)
	total, refused := store.Name("total"), errors.New("refused")
	var callers sync.WaitGroup
	for i := range 300 {
		callers.Go(func() {
			hooked := false
			err := db.Update(func(tx *store.Tx) error {
				n, _ := numbers.Get(tx, total)
				numbers.Delete(tx, total)
				numbers.Put(tx, total, n+1)
				tx.OnCommit(func() { hooked = true })
				if i%3 == 0 {
					return nil
				}
				numbers.Put(tx, store.ID(uint64(i)), -1)
				if i%3 == 1 {
					panic("a bug")
				}
				return refused
			})
			if ok := i%3 == 0; (err == nil) != ok || hooked != ok {
				t.Errorf("command %d: error %v, hook ran %v", i, err, hooked)
			}
		})
	}
	callers.Wait()
	if got := all(t, db); !slices.Equal(got, []int{100}) {
		t.Errorf("stored %v, want [100]", got)
	}
}

func TestTryTakesBackOnlyItsOwnWrites(t *testing.T) {
	db := fresh(t)
	const index store.Bucket = "index"
	must(t, db.Update(func(tx *store.Tx) error {
		numbers.Put(tx, store.Name("a"), 1)
		index.Put(tx, store.Name("empty"), nil)
		_ = tx.Try(func() error {
			numbers.Put(tx, store.Name("a"), 2)
			index.Delete(tx, store.Name("empty"))
			return errors.New("no")
		})
		if index.Get(tx, store.Name("empty")) == nil {
			t.Error("a key with an empty value did not come back")
		}
		numbers.Put(tx, store.Name("b"), 3)
		return nil
	}))
	if got := all(t, db); !slices.Equal(got, []int{1, 3}) {
		t.Errorf("stored %v, want [1 3]", got)
	}
}

func TestARecordThatCannotBeReadFailsTheCommand(t *testing.T) {
	db := fresh(t)
	err := db.Update(func(tx *store.Tx) error {
		store.Bucket(numbers).Put(tx, store.Name("a"), []byte("{"))
		numbers.Get(tx, store.Name("a"))
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "bucket numbers") || len(all(t, db)) > 0 {
		t.Errorf("error is %v", err)
	}
}

func TestScansSeeEveryKeyOfTheirPrefix(t *testing.T) {
	must(t, fresh(t).Update(func(tx *store.Tx) error {
		for i := range 1000 {
			for _, name := range []string{"a", "ab", "b"} {
				numbers.Put(tx, store.Name(name).ID(uint64(i)), i)
			}
		}
		for _, name := range []string{"a", "b"} {
			if back := slices.Collect(numbers.Backward(tx, store.Name(name))); len(back) != 1000 || back[0] != 999 {
				t.Errorf("backward over %s: %d records", name, len(back))
			}
		}
		seen := 0
		for key := range store.Bucket(numbers).Scan(tx, store.Name("a")) {
			numbers.Delete(tx, key)
			seen++
		}
		if left := len(slices.Collect(numbers.Scan(tx, nil))); seen != 1000 || left != 2000 {
			t.Errorf("deleting in a scan saw %d and left %d", seen, left)
		}
		return nil
	}))
}

func TestFormatVersions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	v1 := store.Schema{Name: "app"}
	v2 := store.Schema{Name: "app", Migrations: []func(*store.Tx) error{func(tx *store.Tx) error {
		numbers.Put(tx, store.ID(numbers.NextID(tx)), 7)
		return nil
	}}}
	must(t, open(t, path, v1).Close())
	for range 2 {
		db := open(t, path, v2)
		if got := all(t, db); !slices.Equal(got, []int{7}) {
			t.Errorf("the migration left %v, want [7]", got)
		}
		if _, err := store.Open(path); !errors.Is(err, store.ErrLocked) {
			t.Errorf("a second open gave %v", err)
		}
		must(t, db.Close())
	}

	before, err := os.ReadFile(path)
	must(t, err)
	_, err = store.Open(path, v1)
	if !strings.Contains(fmt.Sprint(err), "install a newer release") {
		t.Errorf("opening a newer store gave %v", err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("a newer store was changed")
	}
}
