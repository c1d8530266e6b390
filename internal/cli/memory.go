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
	memoryBudget = 160 << 20
	// adoptionBudget does so under 512 MB. An adoption has every page of the site at hand, parsed.
	adoptionBudget = 384 << 20
)

// isAdopting is set in a process that has adoptionBudget.
var isAdopting atomic.Bool

// relaxGC spends memory to save processor time, since a command or many open screens make much
// garbage on a small heap. It keeps within a budget for as long as that can be done.
var relaxGC = sync.OnceFunc(func() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(400)
	if os.Getenv("GOMEMLIMIT") == "" {
		followBudget(struct{}{})
	}
})

// followBudget sets the limit, and has itself called again after the next collection.
func followBudget(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	limit := int64(memoryBudget)
	if isAdopting.Load() {
		limit = adoptionBudget
	}
	// With more live data, to keep to the budget would take most of the processor's time, and still fail.
	if used := int64(live[0].Value.Uint64()); used > limit*3/4 {
		limit = used * 5 / 2
	}
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new(*byte), followBudget, struct{}{})
}
