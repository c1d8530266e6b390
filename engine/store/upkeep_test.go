package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/signoff/signoff/engine/store"
)

const blobs store.Bucket = "blobs"

func fill(tx *store.Tx) error {
	for range 300 {
		blobs.Put(tx, store.ID(blobs.NextID(tx)), make([]byte, 200))
	}
	return nil
}

// count adds two records, which a consistent copy has both or neither of.
func count(tx *store.Tx) error {
	for range 2 {
		id := numbers.NextID(tx)
		numbers.Put(tx, store.ID(id), int(id))
	}
	return nil
}

// busy writes and reads until stop, which returns the acknowledged commands.
func busy(t *testing.T, db *store.DB) (stop func() int) {
	done, commands := make(chan struct{}), 0
	var worker sync.WaitGroup
	worker.Go(func() {
		for version := 0; ; {
			err := errors.Join(db.Update(count), db.View(func(tx *store.Tx) error {
				if tx.Version() <= version {
					return errors.New("the version did not rise")
				}
				version = tx.Version()
				return nil
			}))
			commands++
			if err != nil {
				t.Error(err)
			}
			select {
			case <-done:
				return
			default:
			}
		}
	})
	return func() int { close(done); worker.Wait(); return commands }
}

func backUp(db *store.DB, w io.Writer) error {
	lost, err := db.Backup(w)
	return errors.Join(append(lost, err)...)
}

func written(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "state.db")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestABackupTakenUnderLoadRestores(t *testing.T) {
	db := fresh(t)
	defer busy(t, db)()
	for i := range 5 {
		must(t, db.Update(count))
		var backup bytes.Buffer
		must(t, backUp(db, &backup))
		restored := open(t, written(t, backup.Bytes()))
		if n := len(all(t, restored)); n%2 != 0 || n < 2*(i+1) {
			t.Errorf("backup %d has %d records", i, n)
		}
		must(t, errors.Join(restored.Update(count), restored.Check(), restored.Close()))
	}
}

func TestCompactUnderLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	db := open(t, path)
	must(t, os.Chmod(path, 0o604))
	was, err := os.Stat(path)
	must(t, err)
	must(t, db.Update(func(tx *store.Tx) error {
		blobs.Put(tx, store.ID(blobs.NextID(tx)), make([]byte, 4<<20))
		blobs.Put(tx, store.Name("empty"), nil)
		return nil
	}))
	must(t, db.Update(func(tx *store.Tx) error { blobs.Delete(tx, store.ID(uint64(1))); return nil }))
	stop := busy(t, db)
	for i := range 5 {
		before, after, err := db.Compact()
		must(t, err)
		if i == 0 && (before < 4<<20 || after > 1<<20) {
			t.Errorf("from %d to %d bytes", before, after)
		}
		if _, err := store.Open(path); !errors.Is(err, store.ErrLocked) {
			t.Errorf("a second open gave %v", err)
		}
	}
	commands := stop()
	must(t, errors.Join(db.Check(), db.Close()))

	must(t, os.WriteFile(path+".compact", []byte("left by a crash"), 0o600))
	db = open(t, path)
	defer db.Close()
	if n := len(all(t, db)); n != 2*commands {
		t.Errorf("%d records after %d commands", n, commands)
	}
	must(t, db.Update(func(tx *store.Tx) error {
		if blobs.NextID(tx) != 2 || blobs.Get(tx, store.Name("empty")) == nil {
			t.Error("an id or an empty value was lost")
		}
		return nil
	}))
	left, _ := filepath.Glob(path + "*")
	if info, err := os.Stat(path); err != nil || info.Mode() != was.Mode() || len(left) != 1 {
		t.Errorf("files are %v, %v", left, info)
	}
}

func image(t *testing.T) []byte {
	db := fresh(t)
	must(t, errors.Join(db.Update(fill), db.Update(count)))
	var backup bytes.Buffer
	must(t, backUp(db, &backup))
	return backup.Bytes()
}

func TestAFileCutShortIsRefusedUntouched(t *testing.T) {
	whole := image(t)
	sizes := []int{1, 100, len(whole) - 1}
	for size := 0; size < len(whole); size += 4096 {
		sizes = append(sizes, size)
	}
	for _, size := range sizes {
		path := written(t, whole[:size])
		for range 2 { // the first leaves no lock
			if _, err := store.Open(path); !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "backup") {
				t.Errorf("%d bytes: %v", size, err)
			}
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, whole[:size]) {
			t.Errorf("%d bytes: the file was changed", size)
		}
	}
}

func TestAnOverwrittenPageIsAnError(t *testing.T) {
	whole, noise, found := image(t), rand.NewChaCha8([32]byte{}), 0
	for at := 0; at < len(whole); at += 2048 {
		data := slices.Clone(whole)
		from := at - at%4096 + at%4096/128 // a whole page, or all but its header
		_, _ = noise.Read(data[from : at-at%4096+4096])
		db, err := store.Open(written(t, data))
		faults := []error{err}
		if err == nil {
			_, _, compacting := db.Compact()
			faults = []error{compacting, backUp(db, io.Discard), db.Update(fill), db.Update(count), db.Check(), db.Close()}
		}
		for i, err := range faults {
			if errors.Is(err, store.ErrDamaged) {
				found++
			} else if err != nil {
				t.Errorf("noise from byte %d, call %d: %v", from, i, err)
			}
		}
	}
	if found == 0 {
		t.Error("no damage was found")
	}
}

func skipIfOpenStoresAreSafe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody shorten a mapped file")
	}
}

func TestAFileCutShortWhileOpenIsAnError(t *testing.T) {
	skipIfOpenStoresAreSafe(t)
	for _, size := range []int64{0, 2 * int64(os.Getpagesize())} {
		path := written(t, image(t))
		db := open(t, path)
		must(t, os.Truncate(path, size))
		for _, err := range []error{db.Update(count), backUp(db, io.Discard), db.Check()} {
			if !errors.Is(err, store.ErrDamaged) {
				t.Errorf("%d bytes: %v", size, err)
			}
		}
		must(t, db.Close())
	}
}

func TestANewerFileWithOtherHabitsIsUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	must(t, open(t, path, store.Schema{Name: "old"}, store.Schema{Name: "new", Migrations: []func(*store.Tx) error{count}}).Close())
	b, err := bolt.Open(path, 0o600, &bolt.Options{NoFreelistSync: true})
	must(t, err)
	must(t, errors.Join(b.Update(func(*bolt.Tx) error { return nil }), b.Close()))
	before, _ := os.ReadFile(path)

	misled := func(*store.Tx) error { return errors.New("misled") }
	_, err = store.Open(path, store.Schema{Name: "old", Migrations: []func(*store.Tx) error{misled}}, store.Schema{Name: "new"})
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) || !strings.Contains(fmt.Sprint(err), "install a newer release") {
		t.Errorf("error %v, unchanged %v", err, bytes.Equal(before, after))
	}
}

func TestAnOlderCopyWrittenOverAnOpenStoreTakesNoCommand(t *testing.T) {
	skipIfOpenStoresAreSafe(t)
	older := image(t)
	path := written(t, older)
	db := open(t, path)
	must(t, db.Update(count))
	must(t, os.WriteFile(path, older, 0o600))
	if err := db.Update(count); !strings.Contains(fmt.Sprint(err), "put in its place") {
		t.Errorf("error %v", err)
	}
}
