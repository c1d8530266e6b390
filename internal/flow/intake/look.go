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
	if err == nil && ps.report.Held != "" && ps.Scan {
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

// FindUnread follows a Look. It returns those of the pages that have a change which the look had to leave,
// because the generator's config cannot be read, and says why. The files of another branch are no change.
func (in *Intake) FindUnread(ctx context.Context, paths ...string) (unread []string, why string, err error) {
	var state ledger.Site
	err = in.DB.View(func(tx *store.Tx) error { state = ledger.GetSite(tx); return nil })
	if err != nil || state.Hold == "" || state.Burst || in.whyCheckoutIsHeld(ctx) != "" {
		return nil, "", err
	}
	in.diskAccess.Lock()
	defer in.diskAccess.Unlock()
	ps, err := in.begin(ctx, Request{DryRun: true})
	if err != nil {
		return nil, "", err
	}
	defer ps.disk.Close()
	err = in.DB.View(func(tx *store.Tx) error {
		unread = lists.Filter(paths, func(path string) bool { return ps.differOnDisk(tx, filesOf(tx, []string{path})) })
		return nil
	})
	return unread, state.Hold, err
}

// differOnDisk reports whether any of some pages and their assets is not as the ledger has it.
func (ps *pass) differOnDisk(tx *store.Tx, names []string) bool {
	var suspects []string
	var pinned []ledger.Asset
	for _, name := range names {
		file, known := ledger.GetFile(tx, name)
		if p, isPage := ledger.GetPage(tx, file.Page); isPage && !p.IsSet() {
			if hash, _, _ := ps.disk.Hash(name); !p.Expects(hash) { // one that cannot be read is as good as gone
				return true
			}
			pinned = append(pinned, ledger.GetRevision(tx, p.Head).Assets...)
		} else if known && !isPage && ps.disk.assetChanged(name, file) {
			suspects = append(suspects, name)
		}
	}
	return slices.ContainsFunc(suspects, func(name string) bool {
		return !slices.ContainsFunc(pinned, func(a ledger.Asset) bool { return a.Hash == ps.disk.Read(name).Hash })
	})
}
