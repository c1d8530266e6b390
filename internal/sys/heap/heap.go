// Package heap spends memory to save processor time, since a command or many open screens make much garbage on a
// small heap. It keeps within a budget for as long as that can be done. It must not know what the memory is for.
//
// Importing it is enough. It acts from its initialisation on, so that the libraries' own set off no collection.
// It leaves the collector alone if GOGC is set.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// The budgets leave room for the program itself and for the store's mapped pages.
const (
	smallBudget = 112 << 20 // under 256 MB
	usualBudget = 224 << 20
	largeBudget = 340 << 20 // under 512 MB
)

// How far the heap may grow between collections, in percent of what is live.
const (
	mostGrowth       = 400
	leastGrowth      = 15
	growthPastBudget = 150
)

var (
	isLarge   atomic.Bool
	keepSmall atomic.Pointer[func() bool]
)

// AllowLarge gives the process the large budget, whatever [KeepSmallWhile] says.
func AllowLarge() { isLarge.Store(true) }

// KeepSmallWhile has the small budget apply while a condition holds. That is asked after each collection.
func KeepSmallWhile(holds func() bool) { keepSmall.Store(&holds) }

func init() {
	if os.Getenv("GOGC") == "" {
		setGrowth(mostGrowth)
	}
}

// setGrowth holds until the next collection has ended.
// A memory limit would do the same, but near it the runtime keeps handing back pages that it then needs again.
func setGrowth(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		setGrowth(chooseGrowth(int64(live[0].Value.Uint64()), chooseBudget()))
	}, struct{}{})
}

func chooseBudget() int64 {
	switch holds := keepSmall.Load(); {
	case isLarge.Load():
		return largeBudget
	case holds != nil && (*holds)():
		return smallBudget
	}
	return usualBudget
}

func chooseGrowth(live, budget int64) int {
	if live > budget+budget/3 { // to keep to the budget would take most of the processor's time, and still fail
		return growthPastBudget
	}
	return int(min(max(100*budget/max(live, 1)-100, leastGrowth), mostGrowth))
}
