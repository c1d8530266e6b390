package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

const (
	// memoryBudget leaves room, under 256 MB, for the program itself and for the store's mapped pages.
	memoryBudget = 112 << 20
	// adoptionBudget does so under 512 MB. An adoption has every page of the site at hand, parsed.
	adoptionBudget = 340 << 20
)

// isAdopting is set in a process that has adoptionBudget.
var isAdopting atomic.Bool

// relaxGC spends memory to save processor time, since a command or many open screens make much
// garbage on a small heap. It keeps within a budget for as long as that can be done.
var relaxGC = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		followBudget(struct{}{})
	}
})

// followBudget sets how far the heap may grow, and has itself called again after the next collection.
// A memory limit would do the same, but near it the runtime keeps handing back pages that it then needs again.
func followBudget(struct{}) {
	const most, least, pastBudget = 400, 15, 150 // percent
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	budget := memoryBudget
	if isAdopting.Load() {
		budget = adoptionBudget
	}
	live := max(int(sample[0].Value.Uint64()), 1)
	growth := min(max(100*budget/live-100, least), most)
	if live > budget+budget/3 { // to keep to the budget would take most of the processor's time, and still fail
		growth = pastBudget
	}
	debug.SetGCPercent(growth)
	runtime.AddCleanup(new(*byte), followBudget, struct{}{})
}
