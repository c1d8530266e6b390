// Package throttle says whether the machine is too busy for bulk work. It measures
// only when asked, and knows nothing of the work.
package throttle

import (
	"fmt"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
)

const (
	// window is the shortest time over which the processors' use means anything,
	// and so how long a verdict stands.
	window = 100 * time.Millisecond
	// grace is how long a reading stays valid after its wait has ended.
	grace = 5 * time.Second
)

// Limits are shares of the whole machine, from 0 to 1. Zero or less is no limit.
type Limits struct {
	MaxCPU, MaxMemory float64
	Cooldown          time.Duration // between measurements while a limit is passed; at least 100 ms
}

// A Gate holds work back while a limit is passed. It is safe for concurrent use.
type Gate struct {
	limits func() Limits
	cpu    func() (ticks, error)
	memory func() (share float64, err error)

	mu         sync.Mutex
	lastLimits Limits    // those of the last measurement
	measured   time.Time // when that was
	until      time.Time // when its wait ends
	ticks      ticks
	cause      string
}

// ticks are the processors' seconds since the machine started.
type ticks struct{ busy, all float64 }

// New returns a gate that reads its limits anew each time it is asked.
func New(limits func() Limits) *Gate {
	return &Gate{limits: limits, cpu: readCPU, memory: readMemory}
}

// Wait returns how long work should wait before asking again, or 0 to go ahead.
// It does not block. What cannot be measured holds nothing back.
func (g *Gate) Wait() time.Duration {
	limits := g.limits()
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	if limits != g.lastLimits || now.Sub(g.measured) >= window && !now.Before(g.until) {
		recent := limits == g.lastLimits && now.Sub(g.until) <= grace
		wait, cause := g.measure(limits, recent)
		g.lastLimits, g.measured, g.until, g.cause = limits, now, now.Add(wait), cause
	}
	return max(g.until.Sub(now), 0)
}

func (g *Gate) measure(limits Limits, recent bool) (wait time.Duration, cause string) {
	if limits.MaxCPU > 0 {
		last := g.ticks
		var err error
		g.ticks, err = g.cpu()
		switch {
		case err != nil:
		case !recent: // use is the difference of two readings
			wait = window
		case g.ticks.all > last.all:
			cause = describeExcess("CPU", (g.ticks.busy-last.busy)/(g.ticks.all-last.all), limits.MaxCPU)
		}
	}
	if limits.MaxMemory > 0 && cause == "" {
		if share, err := g.memory(); err == nil {
			cause = describeExcess("memory", share, limits.MaxMemory)
		}
	}
	if cause != "" {
		wait = max(limits.Cooldown, window)
	}
	return wait, cause
}

func describeExcess(what string, share, limit float64) string {
	share = min(share, 1)
	if share <= limit {
		return ""
	}
	return fmt.Sprintf("%s is at %.0f%%, over the limit of %.0f%%", what, 100*share, 100*limit)
}

// Cause says why work is being held back, or is "" if none is.
func (g *Gate) Cause() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.until) > grace {
		return ""
	}
	return g.cause
}

func readCPU() (ticks, error) {
	times, err := cpu.Times(false)
	if len(times) == 0 {
		return ticks{}, err
	}
	t := times[0]
	busy := t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal
	return ticks{busy, busy + t.Idle + t.Iowait}, nil
}

// readMemory counts the file cache as free, since the system gives it up on demand.
func readMemory() (float64, error) {
	m, err := mem.VirtualMemory()
	if err != nil || m.Total == 0 {
		return 0, err
	}
	return 1 - float64(m.Available)/float64(m.Total), nil
}
