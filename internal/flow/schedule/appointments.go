package schedule

import (
	"context"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
)

// keepAppointments looks at the pages' files first, since a date may have moved while nobody watched.
func (s *Scheduler) keepAppointments(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	var paths []string
	err := s.DB.View(func(tx *store.Tx) error {
		for _, t := range batch {
			if p, ok := ledger.GetPage(tx, ledger.PageOf(t.Payload)); ok && ledger.GetLive(tx, p.ID).Next != nil {
				paths = append(paths, p.Path)
			}
		}
		return nil
	})
	if err == nil && len(paths) > 0 {
		_, _ = s.Look(ctx, paths...) // a site that cannot be read has that named, and must still keep what was approved
	}
	if err != nil {
		return nil, err
	}
	return func(tx *store.Tx) error {
		for _, t := range batch {
			if t.NotBefore.After(tx.Now()) { // the clock has just been set back
				s.Queue.Add(tx, t)
			}
			s.Publisher.ApplyDue(tx, ledger.PageOf(t.Payload))
		}
		return nil
	}, ctx.Err()
}
