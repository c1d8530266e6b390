package jobs

import (
	"time"

	"github.com/signoff/signoff/engine/store"
)

// Purge removes the jobs that ended by a time, and counts them. What they displaced can still be restored.
func (r *Runner) Purge(by time.Time, dryRun bool) (int, error) {
	var old []job
	err := r.DB.View(func(tx *store.Tx) error {
		for j := range jobs.Scan(tx, nil) {
			if !j.Ended.IsZero() && !j.Ended.After(by) {
				old = append(old, j)
			}
		}
		return nil
	})
	for i := 0; i < len(old) && err == nil && !dryRun; i++ {
		err = r.DB.Update(func(tx *store.Tx) error {
			for n := range old[i].Total {
				rows.Delete(tx, old[i].rowKey(n))
			}
			jobs.Delete(tx, store.ID(old[i].ID))
			return nil
		})
	}
	return len(old), err
}

// Needs reports whether a file in the store's folder is the package of a job that has not ended.
func Needs(tx *store.Tx, name string) bool {
	for j := range jobs.Scan(tx, nil) {
		if j.Package == name && j.Ended.IsZero() {
			return true
		}
	}
	return false
}
