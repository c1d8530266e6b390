package store_test

import (
	"errors"
	"reflect"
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
