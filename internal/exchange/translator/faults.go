package translator

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Held is a fault that no retry cures and that every request would meet, such
// as a spent quota or a bad key.
type Held struct {
	Cause, Remedy string
	// OneLanguage says that requests for other languages would not meet it.
	OneLanguage bool
}

func (h *Held) Error() string { return h.Cause + "; " + h.Remedy }

// Outage is a fault of the service that may pass by itself.
type Outage struct {
	Err        error
	RetryAfter time.Duration // if the service said
	// DoubtAfter is how many such faults in a row put the service in doubt. It
	// is 0 for one that costs nothing and that no text can cause, as a rate limit.
	DoubtAfter int
	// OneLanguage says that it may be the language's fault, so that others must not wait for it.
	OneLanguage bool
}

func (o *Outage) Error() string { return o.Err.Error() }
func (o *Outage) Unwrap() error { return o.Err }

// The values of DoubtAfter.
const (
	doubtAtOnce  = 1
	doubtIfPaid  = 3  // the service took the request, and may have billed it
	doubtIfError = 10 // an internal error costs nothing, and is seldom a text's doing
)

// brokenAnswer is the fault of a service that took a request and did not answer it properly.
func brokenAnswer(err error) *Outage { return &Outage{Err: err, DoubtAfter: doubtIfPaid} }

// Refused has the texts that a working service will not translate, each with an error that names it.
type Refused map[string]error

func (r Refused) Error() string { return r[slices.Min(slices.Collect(maps.Keys(r)))].Error() }

// A Pacer decides when a service may be called.
type Pacer interface {
	// Call waits for its turn, makes the call, and learns from its error. It
	// returns an *Outage only if Call may be tried again.
	Call(ctx context.Context, call func(context.Context) error) error
	// IsInDoubt reports whether the service must first answer a sample, which
	// costs next to nothing, before it is sent texts again.
	IsInDoubt() bool
}

// textFault is a failure that a text of the batch may have caused.
type textFault struct {
	error
	kind faultKind
}

type faultKind int

const (
	declined faultKind = iota // the service says that it will not do this, and would say so again
	cutOff                    // the answer had no room
	garbled                   // the answer is not one for each text
	crashed                   // the service broke down, though it answers the sample
)

// How often a text is sent alone before it is given up: while it meets one fault, and in all.
const (
	maxAlikeTries = 5
	maxTries      = 8
)
