package throttle

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheGateFollowsTheMachineAndItsLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			limits Limits
			total  ticks
			memory float64
			fault  error
			reads  int
		)
		g := New(func() Limits { return limits })
		g.cpu = func() (ticks, error) { reads++; return total, fault }
		g.memory = func() (float64, error) { reads++; return memory, fault }
		after := func(d time.Duration, busy float64, wait time.Duration, cause string) {
			t.Helper()
			time.Sleep(d)
			total = ticks{total.busy + busy*d.Seconds(), total.all + d.Seconds()}
			if got := g.Wait(); got != wait || g.Cause() != cause {
				t.Errorf("wait %s for %q, want %s for %q", got, g.Cause(), wait, cause)
			}
		}
		const hot = "CPU is at 95%, over the limit of 80%"
		after(time.Hour, 1, 0, "")
		if reads != 0 {
			t.Error("it measured with no limit set")
		}
		limits = Limits{MaxCPU: 0.8, MaxMemory: 0.9, Cooldown: 2 * time.Second}
		after(0, 0, window, "")
		after(window, 0.95, 2*time.Second, hot)
		after(time.Second, 0.1, time.Second, hot)
		after(time.Second, 0.1, 0, "")
		after(time.Hour, 1, window, "") // an hour's average says nothing of now
		memory = 0.97
		after(window, 0.1, 2*time.Second, "memory is at 97%, over the limit of 90%")
		time.Sleep(time.Minute)
		if g.Cause() != "" {
			t.Error("a cause outlived the work that it held back")
		}
		fault = errors.New("no /proc")
		after(0, 1, 0, "")
		fault, limits = nil, Limits{MaxCPU: -1, MaxMemory: 0.99}
		after(0, 1, 0, "")
	})
}

func TestThisMachineIsMeasured(t *testing.T) {
	g := New(func() Limits { return Limits{MaxMemory: 1e-9, Cooldown: time.Minute} })
	if wait := g.Wait(); wait != time.Minute || !strings.HasPrefix(g.Cause(), "memory") {
		t.Errorf("wait %s for %q", wait, g.Cause())
	}
	if got, err := readCPU(); err != nil || got.busy > got.all {
		t.Errorf("%v, %v", got, err)
	}
}
