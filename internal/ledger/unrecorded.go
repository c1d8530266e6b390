package ledger

import (
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
)

const (
	// RecordLane has a task for each address whose line in the repository's record may be out of date.
	RecordLane = "record"
	// RecordTopic is the topic of those tasks.
	RecordTopic = "record"
)

// RecordTask returns the task that brings one address of a region up to date
// in the repository's record or, with no path, all of them.
func RecordTask(region, path string) queue.Task {
	return queue.Task{Lane: RecordLane, Topic: RecordTopic, Payload: strings.ReplaceAll(region, "/", "+") + path}
}

// ReadRecordTask undoes [RecordTask]. A path starts with a slash, so one in a region's name is written as +.
func ReadRecordTask(t queue.Task) (region, path string) {
	region, _, _ = strings.Cut(t.Payload, "/")
	return strings.ReplaceAll(region, "+", "/"), t.Payload[len(region):]
}

const lastChanges store.Table[time.Time] = "ledger.lastChange"

// LastChange returns the newest [Live.Changed] of any page.
func LastChange(tx *store.Tx) time.Time {
	last, _ := lastChanges.Get(tx, store.Name("site"))
	return last
}

// NextChange returns the time for a [Live.Changed]. It is after all earlier ones, even where the clock was set back.
func NextChange(tx *store.Tx) time.Time {
	now, last := tx.Now(), LastChange(tx)
	if now.Before(last) {
		now = last.Add(time.Microsecond)
	}
	lastChanges.Put(tx, store.Name("site"), now)
	return now
}
