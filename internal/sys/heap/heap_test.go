package heap

import "testing"

func TestTheHeapGrowsToItsBudget(t *testing.T) {
	for live, want := range map[int64]int{0: mostGrowth, 10: mostGrowth, 40: 200, 100: 20, 150: leastGrowth, 161: growthPastBudget} {
		if got := chooseGrowth(live, 120); got != want {
			t.Errorf("with %d live, it grows by %d%%, want %d%%", live, got, want)
		}
	}
}

func TestTheLargeBudgetWinsOverTheSmall(t *testing.T) {
	t.Cleanup(func() { isLarge.Store(false); keepSmall.Store(nil) })
	for _, step := range []struct {
		change func()
		want   int64
	}{
		{func() { KeepSmallWhile(func() bool { return false }) }, usualBudget},
		{func() { KeepSmallWhile(func() bool { return true }) }, smallBudget},
		{AllowLarge, largeBudget},
	} {
		step.change()
		if got := chooseBudget(); got != step.want {
			t.Errorf("the budget is %d, want %d", got, step.want)
		}
	}
}
