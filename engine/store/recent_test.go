package store_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/signoff/signoff/engine/store"
)

type embedded struct{ Names []string }

type nested struct {
	embedded
	ByName map[string][]int
	Next   *nested
	Rows   []embedded
	Pair   [1][]int
	Empty  []int
	None   []int
	Time   time.Time
}

func newNested() nested {
	return nested{
		embedded: embedded{[]string{"a"}}, ByName: map[string][]int{"a": {1}}, Next: &nested{Empty: []int{1}},
		Rows: []embedded{{[]string{"a"}}}, Pair: [1][]int{{1}}, Empty: []int{}, Time: time.Unix(1, 0).UTC(),
	}
}

func TestARecordThatIsReadAgainIsAsItIsStored(t *testing.T) {
	const table store.Table[nested] = "nested"
	key := store.Name("key")
	must(t, fresh(t).Update(func(tx *store.Tx) error {
		if _, ok := table.Get(tx, key); ok {
			t.Error("a bucket that does not exist has a record")
		}
		table.Put(tx, key, newNested())
		for range 3 {
			got, _ := table.Get(tx, key)
			if !reflect.DeepEqual(got, newNested()) {
				t.Errorf("got %+v", got)
				return nil
			}
			got.Names[0], got.Rows[0].Names[0] = "changed", "changed"
			got.ByName["a"][0], got.Next.Empty[0], got.Pair[0][0] = 2, 2, 2
			got.ByName["b"] = nil
			_ = tx.Try(func() error {
				table.Put(tx, key, got)
				if again, _ := table.Get(tx, key); !reflect.DeepEqual(again, got) {
					t.Errorf("after a write, got %+v", again)
				}
				return errors.New("taken back")
			})
		}
		table.Delete(tx, key)
		if _, ok := table.Get(tx, key); ok {
			t.Error("a deleted record is still there")
		}
		return nil
	}))
}

// lossy has what JSON does not give back as it was.
type lossy struct {
	Hidden  bool              `json:"-"`
	Omitted []int             `json:"omitted,omitempty"`
	Labels  map[string]string `json:"labels,omitempty"`
	Times   map[string]time.Time
	Due     *time.Time
	Text    string
}

func TestARecordThatWasJustWrittenIsReadAsItsJSONIs(t *testing.T) {
	const table store.Table[lossy] = "lossy"
	key, now := store.Name("key"), time.Now()
	for name, record := range map[string]lossy{
		"a hidden field":   {Hidden: true},
		"empty lists":      {Omitted: []int{}, Labels: map[string]string{}},
		"times with zones": {Times: map[string]time.Time{"a": now.In(time.FixedZone("far", 3600))}, Due: &now},
		"a broken text":    {Text: "caf\xe9"},
		"labels":           {Labels: map[string]string{"a": "b"}},
	} {
		must(t, fresh(t).Update(func(tx *store.Tx) error {
			table.Put(tx, key, lossy{})
			table.Get(tx, key) // from now on, its records are kept
			table.Put(tx, key, record)
			clear(record.Labels)
			got, _ := table.Get(tx, key)
			for decoded := range table.Scan(tx, nil) {
				if !reflect.DeepEqual(got, decoded) {
					t.Errorf("%s: got %+v, and the file has %+v", name, got, decoded)
				}
			}
			return nil
		}))
	}
}

func TestAMemoLastsForOneCommit(t *testing.T) {
	db, calls := fresh(t), 0
	for want := 1; want <= 2; want++ {
		must(t, db.Update(func(tx *store.Tx) error {
			for range 2 {
				if got := store.Memo(tx, "key", func() int { calls++; return calls }); got != want {
					t.Errorf("got %d, want %d", got, want)
				}
			}
			return nil
		}))
	}
}

func TestWritesCountsChangesAndTheirRollbacks(t *testing.T) {
	const counted store.Bucket = "counted"
	var counts []int
	err := fresh(t).Update(func(tx *store.Tx) error {
		put := func(value string) {
			counted.Put(tx, store.Name("key"), []byte(value))
			counts = append(counts, counted.Writes(tx))
		}
		put("a")
		put("a")
		_ = tx.Try(func() error { put("b"); return errors.ErrUnsupported })
		put("a")
		return nil
	})
	if want := []int{1, 1, 2, 3}; err != nil || !slices.Equal(counts, want) {
		t.Errorf("counted %v, want %v: %v", counts, want, err)
	}
}
