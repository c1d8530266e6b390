package intake

import (
	"cmp"
	"context"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// Look takes in any change to the pages or a set's members, their masters and their assets. It
// returns the topics of the work that this has queued.
func (in *Intake) Look(ctx context.Context, paths ...string) (topics []string, err error) {
	if err := in.DB.View(func(tx *store.Tx) error { paths = filesOf(tx, paths); return nil }); err != nil {
		return nil, err
	}
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
	ps, err := in.takeDespiteBurst(ctx, Request{Paths: paths})
	return ps.topics, err
}

// takeDespiteBurst is for a request about a few pages. If it becomes a scan and meets a burst, that must not hide a change to those.
func (in *Intake) takeDespiteBurst(ctx context.Context, r Request) (*pass, error) {
	ps, err := in.take(ctx, r)
	if err == nil && ps.metBurst && ps.Scan {
		return in.take(ctx, r)
	}
	return ps, err
}

// filesOf returns the paths with those of any set's members, and of each page's master and assets.
func filesOf(tx *store.Tx, paths []string) []string {
	paths = slices.Clone(paths)
	for _, path := range paths {
		if set, _ := ledger.PageAt(tx, path); set.IsSet() {
			paths = append(paths, lists.Map(ledger.MembersNow(tx, set), func(m ledger.Member) string { return m.Path })...)
		}
	}
	for _, path := range paths {
		if p, ok := ledger.PageAt(tx, path); ok {
			paths = append(append(paths, p.Path, cmp.Or(ledger.GetMaster(tx, p.Family).Path, p.Path)), p.Wants...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
