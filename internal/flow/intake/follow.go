package intake

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
)

// replanBelow has the region's pages below an AEM page planned again.
func (a applier) replanBelow(above ledger.Page) {
	for p := range ledger.InRegion(a.tx, above.Region) {
		if p.ID != above.ID && strings.HasPrefix(p.Path, path.Dir(above.Path)+"/") {
			a.Queue.Add(a.tx, ledger.FollowTask(p.ID))
		}
	}
}

// replans has, by page, the last task that was queued to plan it again at a time.
const replans store.Table[queue.TaskID] = "intake.replans"

// replanAt has a page planned again at a time, in place of any that it was given before.
func (a applier) replanAt(p ledger.Page, at time.Time) {
	if earlier, ok := replans.Get(a.tx, store.ID(p.ID)); ok {
		a.Queue.Cancel(a.tx, earlier)
	}
	task := ledger.FollowTask(p.ID)
	task.NotBefore = at
	replans.Put(a.tx, store.ID(p.ID), a.Queue.Add(a.tx, task))
}

// follow plans the families of the pages whose approved text has changed, for the regions that follow theirs,
// and those of the pages that include them.
func (in *Intake) follow(ctx context.Context, batch []queue.Task) (queue.Record, error) {
	var r Request
	err := in.DB.View(func(tx *store.Tx) error {
		for _, t := range batch {
			p, _ := ledger.GetPage(tx, ledger.PageOf(t.Payload))
			r.families = append(r.families, p.Family)
			for other := range ledger.Wanting(tx, p.Path) {
				r.families = append(r.families, other.Family)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
	ps, err := in.takeDespiteBurst(ctx, r)
	if err == nil && ps.report.Held != "" {
		err = errors.New(ps.report.Held)
	}
	if err != nil {
		return nil, queue.Hold(err, rest)
	}
	return nil, nil
}
