package outage

import (
	"fmt"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/translator"
	"github.com/signoff/signoff/internal/site"
)

const (
	// holdTime is how long a service rests after a fault that a person must mend.
	holdTime = 15 * time.Minute
	// longestPause is the longest wait that a handler sits out, so that "signoff sync" outlasts a hiccup.
	longestPause = 4 * time.Second
	// fragileTime is how long after a fault a service gets one call at a time.
	fragileTime = time.Minute
	// healTime is how long after its last fault a working service is treated as if it had had none.
	healTime = 10 * time.Minute
	maxLevel = 20
)

// A record is what a service's faults have taught.
type record struct {
	Name     string    `json:"name"`
	Language string    `json:"language"` // "" for the service as a whole
	Cause    string    `json:"cause"`    // of the last fault
	Time     time.Time `json:"time"`     // of the last fault
	Until    time.Time `json:"until"`    // no call is made before it
	IsHeld   bool      `json:"isHeld"`   // the queue waits for Until, and not the handlers
	// MayBeMended says that a restart may have cured the fault, by bringing another key or program.
	MayBeMended bool `json:"mayBeMended"`
	Faults      int  `json:"faults"` // that there have ever been
	InARow      int  `json:"inARow"` // the faults since the last success
	// Level is how often the wait has doubled. A success takes back only one
	// doubling, so that the wait settles near what a rate limit allows.
	Level   int  `json:"level"`
	Doubts  int  `json:"doubts"` // those of InARow that may be paid for, or a text's doing
	InDoubt bool `json:"inDoubt"`
}

// getRecord returns a record as it holds now.
func getRecord(tx *store.Tx, name, language string) record {
	r, _ := records.Get(tx, store.Name(name).Name(language))
	r.Name, r.Language = name, language
	if tx.Now().Before(r.Time) { // the clock was set back
		r.Time, r.Until = time.Time{}, time.Time{}
	}
	if r.InARow == 0 && tx.Now().Sub(r.Time) > healTime {
		r.Level = 0
	}
	return r
}

func (r record) put(tx *store.Tx) { records.Put(tx, store.Name(r.Name).Name(r.Language), r) }

func (r record) isFragile(now time.Time) bool { return r.Level > 0 || now.Sub(r.Time) < fragileTime }

func (r record) afterSuccess() record {
	r.Level, r.InARow, r.Doubts, r.InDoubt, r.IsHeld = max(r.Level-1, 0), 0, 0, false, false
	return r
}

func (r record) afterFault(cause string, now time.Time) record {
	r.Cause, r.Time = fmt.Sprintf("%s is on hold: %s", r.Name, cause), now
	r.Faults, r.InARow, r.Level = r.Faults+1, r.InARow+1, min(r.Level+1, maxLevel)
	return r
}

func (r record) afterHold(held *translator.Held, now time.Time) record {
	r = r.afterFault(held.Error(), now)
	r.Until, r.IsHeld, r.MayBeMended, r.Level = now.Add(holdTime), true, true, 1
	return r
}

func (r record) afterOutage(o *translator.Outage, runner site.Runner, now time.Time) record {
	r = r.afterFault(strings.TrimSuffix(o.Error(), ".")+"; signoff keeps trying", now)
	backoff := queue.Retry{Delay: runner.RetryDelay}
	if r.Level > 1 && backoff.After(r.Level) == backoff.After(r.Level-1) { // the wait is at its longest
		r.Level--
	}
	wait := max(backoff.After(r.Level), o.RetryAfter)
	r.IsHeld = wait > longestPause || r.InARow > runner.Retries
	if r.IsHeld {
		wait = max(wait, time.Second)
	}
	r.Until, r.MayBeMended = now.Add(wait), o.OneLanguage
	if o.DoubtAfter > 0 {
		r.Doubts++
		r.InDoubt = r.InDoubt || r.Doubts >= o.DoubtAfter
	}
	return r
}
