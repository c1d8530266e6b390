package script

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"syscall"
	"time"
)

// A built-in function cannot be interrupted, and Go cannot limit the memory of
// a goroutine. So scripts run in a worker: a second process of this program,
// which ends itself when a script passes a limit.

const (
	// timeLimit is short because scripts run inside the store's transaction.
	timeLimit    = 250 * time.Millisecond
	memoryLimit  = 64 << 20
	measureEvery = time.Millisecond

	// workerVariable is in the environment of a worker.
	workerVariable = "SIGNOFF_SCRIPT_WORKER"
)

var (
	errTime   = fmt.Errorf("the script was stopped after %s; look for a loop that never ends", timeLimit)
	errMemory = fmt.Errorf("the script needs more than %d MiB of memory; look for a text or a list that grows too large", memoryLimit>>20)
)

// init lets every program that can run scripts, tests included, be its own worker.
func init() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	// A signal to the whole process group is for the parent, whose end closes the input.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	debug.SetMemoryLimit(memoryLimit * 3 / 4) // so that garbage is collected before it counts against a script
	// The goroutine of init is tied to a thread, which makes it slow to wake.
	go func() {
		serve(os.Stdin, os.Stdout)
		os.Exit(0)
	}()
	select {}
}

// A reply is the worker's answer to a request.
type reply struct {
	Result result
	Fault  string // empty if the script succeeded
	Last   bool   // the worker ends after it
}

// serve answers requests until its input ends, or a script leaves the process unfit for the next.
func serve(in io.Reader, out io.Writer) {
	requests, replies := gob.NewDecoder(in), gob.NewEncoder(out)
	for {
		var r request
		if requests.Decode(&r) != nil {
			return
		}
		answer := evaluateWithinLimits(r)
		if replies.Encode(answer) != nil || answer.Last {
			return
		}
	}
}

// evaluateWithinLimits leaves a script that passes a limit running, so its reply is the last.
func evaluateWithinLimits(r request) reply {
	done := make(chan reply, 1)
	go func() {
		found, err := evaluate(r)
		if err != nil {
			done <- reply{Fault: err.Error()}
			return
		}
		done <- reply{Result: found}
	}()
	deadline := time.Now().Add(timeLimit)
	ticker := time.NewTicker(measureEvery)
	defer ticker.Stop()
	for {
		select {
		case answer := <-done:
			used := memoryInUse()
			if used > memoryLimit {
				return reply{Fault: errMemory.Error(), Last: true}
			}
			answer.Last = used > memoryLimit/2 // its garbage must not count against the next script
			return answer
		case now := <-ticker.C:
			if memoryInUse() > memoryLimit {
				return reply{Fault: errMemory.Error(), Last: true}
			}
			if now.After(deadline) {
				return reply{Fault: errTime.Error(), Last: true}
			}
		}
	}
}

// memoryInUse counts a large value as soon as it is allocated, before it is filled.
func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
