package queue

import (
	"bytes"
	"time"

	"github.com/signoff/signoff/engine/store"
)

// A Depth counts one lane's tasks.
type Depth struct {
	Lane    string    `json:"lane"`
	Due     int       `json:"due"`             // due or running
	Waiting int       `json:"waiting"`         // for their time, or for an earlier task of their order
	Oldest  time.Time `json:"oldest,omitzero"` // since when the first is due; zero if none is
}

// Depths lists the lanes that have tasks, by name.
func (q *Queue) Depths(tx *store.Tx) []Depth {
	depths := []Depth{}
	for lane := range lanesInUse(tx) {
		d := Depth{Lane: lane}
		for e := range entries(tx, lane, nil) {
			if e.at.After(tx.Now()) {
				d.Waiting++
				continue
			}
			if d.Due == 0 {
				d.Oldest = e.at.UTC()
			}
			d.Due++
		}
		var last store.Key
		for key := range ordered.Scan(tx, store.Name(lane)) {
			order := key[:len(key)-len(store.ID(TaskID(0)))]
			if bytes.Equal(order, last) {
				d.Waiting++
			}
			last = order
		}
		depths = append(depths, d)
	}
	return depths
}
