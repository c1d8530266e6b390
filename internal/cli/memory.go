package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// memoryBudget leaves room, under 256 MB, for the program itself and for the store's mapped pages.
	memoryBudget = 160 << 20
	// Past largestBudgeted of live data, to keep to the budget would take most of the processor's time, and still fail.
	largestBudgeted = 120 << 20
)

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
	if live[0].Value.Uint64() > largestBudgeted {
		limit = math.MaxInt64
	}
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new(*byte), followBudget, struct{}{})
}
