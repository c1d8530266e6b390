package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/signoff/signoff/engine/store"
)

// To refuse a sound store would be worse than any crash.
func TestNoShapeOfASoundStoreIsTakenForDamage(t *testing.T) {
	db, rng := fresh(t), rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		must(t, db.Update(func(tx *store.Tx) error {
			b, first := store.Bucket(fmt.Sprint("b", rng.IntN(3+round/30*40))), rng.IntN(2000)
			isRemoval, step := rng.IntN(5) < 2, 1+rng.IntN(3)
			for i := range rng.IntN(1 << rng.IntN(12)) {
				n := (first + i*step) % 2000
				key := store.ID(uint64(n)).Name(string(bytes.Repeat([]byte("k"), n%7*n%900)))
				if isRemoval {
					b.Delete(tx, key)
				} else {
					b.Put(tx, key, make([]byte, rng.IntN(1<<rng.IntN(14))))
				}
			}
			return nil
		}))
		must(t, db.Check())
		if round%25 == 24 {
			_, _, err := db.Compact()
			must(t, err)
		}
	}
}

func TestALargeStoreIsCheckedAgainOnceItIsWrittenTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.db")
	db := open(t, path)
	must(t, db.Update(func(tx *store.Tx) error { blobs.Put(tx, store.Name("the key"), make([]byte, 33<<20)); return nil }))
	must(t, errors.Join(db.Close(), open(t, path).Close()))
	data, err := os.ReadFile(path)
	must(t, err)
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	_, err = f.WriteAt([]byte{0x7f}, int64(bytes.Index(data, []byte("the key"))-1)) // in the length of its value
	must(t, errors.Join(err, f.Close()))
	if _, err := store.Open(path); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("error %v", err)
	}
}

func TestARecordThatIsNoJSONIsNotBackedUp(t *testing.T) {
	db := fresh(t)
	must(t, errors.Join(db.Update(count), db.Update(fill), backUp(db, io.Discard)))
	must(t, db.Update(func(tx *store.Tx) error { store.Bucket(numbers).Put(tx, store.Name("a"), []byte("{")); return nil }))
	if err := backUp(db, io.Discard); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("error %v", err)
	}
}
