package intake

import (
	"errors"
	"reflect"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

var tenItems = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}

func TestWorkRunsOnlySoFarAheadOfItsUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var worked atomic.Int64
		var batches [][]int
		var workedBy []int64
		double := func(n int) (int, error) {
			worked.Add(1)
			return 2 * n, nil
		}
		err := mapAhead(tenItems, 3, 2, double, func(batch []int) error {
			synctest.Wait()
			batches, workedBy = append(batches, batch), append(workedBy, worked.Load())
			return nil
		})
		if err != nil || !reflect.DeepEqual(batches, [][]int{{0, 2, 4}, {6, 8, 10}, {12, 14, 16}, {18}}) || !reflect.DeepEqual(workedBy, []int64{5, 8, 10, 10}) {
			t.Errorf("got %v after %v were worked on, and %v", batches, workedBy, err)
		}
	})
}

// synctest fails a test that leaves a goroutine waiting.
func TestNoBatchIsUsedAfterAnError(t *testing.T) {
	fault := errors.New("fault")
	failAt := func(n, bad int) error {
		if n == bad {
			return fault
		}
		return nil
	}
	for _, c := range []struct{ badItem, badBatch, used int }{{0, -1, 0}, {7, -1, 2}, {-1, 1, 1}} {
		synctest.Test(t, func(t *testing.T) {
			used := 0
			err := mapAhead(tenItems, 3, 2, func(n int) (int, error) { return n, failAt(n, c.badItem) }, func([]int) error {
				used++
				return failAt(used, c.badBatch)
			})
			if !errors.Is(err, fault) || used != c.used {
				t.Errorf("%+v: %d were used, and then %v", c, used, err)
			}
		})
	}
}
