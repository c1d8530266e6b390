package recorder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

// entriesAtOnce keeps a transaction short.
const entriesAtOnce = 128

// A Replay gives the ledger the releases of a record that it lacks. It takes
// only bytes that the record approves, from the store or from an agent's folder.
type Replay struct {
	*Recorder
	// OnlyPublished leaves every working file to its reviewers.
	OnlyPublished bool

	folders []*disk.Folder
	upload  *store.Upload
}

// Run replays entries. Running it again after a crash finishes it.
func (r Replay) Run(entries record.Entries) error {
	r.upload = r.DB.NewUpload()
	defer r.upload.Close()
	for _, agent := range r.Setup.Settings().Agents {
		if agent.Type != site.Directory {
			continue
		}
		if folder, err := disk.Open(publish.Folder(r.Root, agent)); err == nil { // a fresh clone has none
			defer folder.Close()
			r.folders = append(r.folders, folder)
		}
	}
	// What waits may wait for a picture that a live page shows, so all live pages come first.
	for _, replay := range []func(*store.Tx, record.Entry) error{r.replayLive, r.replayNext} {
		for paths := range slices.Chunk(slices.Sorted(maps.Keys(entries)), entriesAtOnce) {
			err := r.DB.Update(func(tx *store.Tx) error {
				for _, path := range paths {
					if err := replay(tx, entries[path]); err != nil {
						return err
					}
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return r.replaySets(entries)
}

// pageAt returns the copy that has an entry's address, or is live there.
// If the ledger has none it makes one, so that the address is never taken for a master's.
func (r Replay) pageAt(tx *store.Tx, e record.Entry) ledger.Page {
	if p, ok := ledger.GetPage(tx, ledger.LiveAt(tx, e.Page)); ok {
		return p
	}
	if p, ok := ledger.PageAt(tx, e.Page); ok {
		return p
	}
	p := ledger.Page{Path: e.Page, Region: e.Region, Gone: true}
	if place, family := ledger.LocateFile(r.Setup.Settings(), e.Page); family != "" && place.Region != "" {
		if e.Live == nil {
			return ledger.Page{}
		}
		if _, taken := ledger.GetFamily(tx, family)[place.Region]; !taken {
			p.Family, p.Region = family, place.Region
		}
	}
	return r.Copies.Store(tx, p)
}

func (r Replay) replayLive(tx *store.Tx, e record.Entry) error {
	p := r.pageAt(tx, e)
	if p.ID == 0 || p.IsMaster() {
		return nil
	}
	if err := r.replayWithdrawals(tx, p, e); err != nil {
		return err
	}
	l := ledger.GetLive(tx, p.ID)
	if e.Live == nil {
		if l.IsLive() && l.Current.Path == e.Page {
			r.Publisher.TakeDown(tx, p.ID, publish.Removal{Basis: ledger.Unreviewed, By: []string{ledger.System}})
		}
		return nil
	}
	rev, why, found := r.findRevision(tx, p, e.Page, *e.Live)
	if !found {
		rev, why, found = r.takePublished(tx, p, e)
	}
	if !found || l.IsLive() && l.Current.Revision == rev.ID && l.Current.Until.Equal(e.Live.Until) {
		return nil
	}
	return r.release(tx, p, rev, why, publish.Timing{Until: e.Live.Until, Ordered: true, Restored: true})
}

// replayWithdrawals carries out those of an entry that the ledger lacks.
func (r Replay) replayWithdrawals(tx *store.Tx, p ledger.Page, e record.Entry) error {
	known := lists.Map(ledger.GetLive(tx, p.ID).Withdrawn, describeWithdrawal)
	for _, w := range e.Withdrawn {
		if slices.ContainsFunc(known, w.Is) {
			continue
		}
		withdrawal := ledger.Withdrawal{Path: e.Page, Hash: w.Revision, Files: w.Files, By: w.By, Time: w.Time}
		if err := r.Withdrawer.Withdraw(tx, p, withdrawal, "the repository's record says so", ""); err != nil {
			return err
		}
	}
	return nil
}

func (r Replay) replayNext(tx *store.Tx, e record.Entry) error {
	if isOfSet(e) {
		return nil
	}
	return r.replayWaiting(tx, e, setTie{})
}

// findNext returns the revision that an entry has waiting, if its page still has it and its dates.
func (r Replay) findNext(tx *store.Tx, p ledger.Page, e record.Entry) (ledger.Revision, approval.Ground, bool) {
	if e.Next == nil || p.ID == 0 || p.IsMaster() || p.Retired != "" || p.Family == "" || e.Next.Dates != r.Publisher.DatesNow(tx, p) {
		return ledger.Revision{}, approval.Ground{}, false
	}
	return r.findRevision(tx, p, e.Page, *e.Next)
}

func (r Replay) replayWaiting(tx *store.Tx, e record.Entry, tie setTie) error {
	p, _ := ledger.PageAt(tx, e.Page)
	if p.ID == 0 || p.IsMaster() {
		return nil
	}
	l := ledger.GetLive(tx, p.ID)
	if rev, why, found := r.findNext(tx, p, e); found {
		when := publish.Timing{From: e.Next.From, Until: e.Next.Until, With: tie.set}
		// Had its time been kept, a current record would have it as live.
		if tie.broken || !when.From.IsZero() && !when.From.After(tx.Now()) {
			when.Suspended = ledger.StoreRestored
		}
		return r.release(tx, p, rev, why, when)
	}
	if waiting := cmp.Or(l.Next, l.Due); waiting != nil && waiting.Path == e.Page && !waiting.Time.After(e.Time) {
		r.Publisher.SuspendRestored(tx, p)
	}
	return nil
}

// release also ends the reviews of a revision that turns out to be approved.
func (r Replay) release(tx *store.Tx, p ledger.Page, rev ledger.Revision, why approval.Ground, when publish.Timing) error {
	if err := r.Publisher.Release(tx, p.ID, rev.ID, why, when); err != nil || rev.ID != p.Head {
		return err
	}
	for _, in := range r.Engine.Live(tx, p.ID.Key()) {
		if m, err := r.Engine.ModelOf(tx, in.ID); err == nil && r.Setup.Current().Runs(m, "publish") {
			if err := r.Engine.Abort(tx, in.ID, "", "the repository's record has its approval"); err != nil {
				return err
			}
		}
	}
	return nil
}

// findRevision looks among a page's newest and released revisions for the one that the record approves.
func (r Replay) findRevision(tx *store.Tx, p ledger.Page, path string, approved record.Release) (ledger.Revision, approval.Ground, bool) {
	candidates := lists.Map(ledger.GetLive(tx, p.ID).Releases(), func(r *ledger.Release) ledger.RevisionID { return r.Revision })
	if p.Head != 0 && !r.OnlyPublished {
		candidates = append(candidates, p.Head)
	}
	for _, id := range candidates {
		rev := ledger.GetRevision(tx, id)
		if why, ok := approval.Recorded(rev, TextOf(tx, rev), approved); ok && rev.Path == path && why.Admits(p, rev) == nil {
			return rev, why, true
		}
	}
	return ledger.Revision{}, approval.Ground{}, false
}

// TextOf returns a revision's bytes for [approval.Recorded]. They are nil if they are lost, or too many to hold.
func TextOf(tx *store.Tx, rev ledger.Revision) []byte {
	const largest = 8 << 20
	if ledger.SizeOf(tx, rev.Hash) <= largest {
		if text, err := ledger.GetBytes(tx, rev.Hash); err == nil {
			return text
		}
	}
	return nil
}

// takePublished makes a revision of what an agent's folder has of a page, if that is what the record approves.
func (r Replay) takePublished(tx *store.Tx, p ledger.Page, e record.Entry) (ledger.Revision, approval.Ground, bool) {
	own, ok := r.stagePublished(e.Page, e.Live.Revision)
	if !ok {
		return ledger.Revision{}, approval.Ground{}, false
	}
	rev := ledger.Revision{Page: p.ID, Path: e.Page, Hash: own.Hash, Cause: ledger.Adopted, Actor: ledger.System, Time: tx.Now()}
	approved := r.withoutTakenBack(*e.Live)
	for _, path := range slices.Sorted(maps.Keys(approved.Files)) {
		if hash := approved.Files[path]; hash == "" {
			rev.Absent = append(rev.Absent, path)
		} else if file, ok := r.stagePublished(path, hash); ok {
			rev.Assets = append(rev.Assets, ledger.Asset{Path: path, Hash: file.Put(tx)})
		}
	}
	if parsed, err := r.Copies.Parse(e.Page, own.Data); err == nil && !own.IsStreamed() {
		rev.Title = parsed.Title()
	} else {
		rev.Opaque = true
	}
	if _, ok := approval.Recorded(rev, nil, approved); !ok {
		return rev, approval.Ground{}, false
	}
	own.Put(tx)
	ledger.PutRevision(tx, &rev)
	why, _ := approval.Recorded(rev, nil, approved)
	return rev, why, why.Admits(p, rev) == nil
}

// withoutTakenBack has a release show nothing where it includes a regional page that no agent's folder has.
func (r Replay) withoutTakenBack(approved record.Release) record.Release {
	approved.Files = maps.Clone(approved.Files)
	for path := range approved.Files {
		has := func(folder *disk.Folder) bool { _, err := folder.Stat(path); return err == nil }
		if place, family := ledger.Locate(r.Setup.Settings(), path); family != "" && place.Region != "" && !slices.ContainsFunc(r.folders, has) {
			approved.Files[path] = ""
		}
	}
	return approved
}

// stagePublished returns the file with a hash, if an agent's folder has it at a path.
func (r Replay) stagePublished(path string, hash disk.Hash) (ledger.Staged, bool) {
	for _, folder := range r.folders {
		if file, _, err := ledger.StageFile(r.upload, folder, path); err == nil && file.Hash == hash {
			return file, true
		}
	}
	return ledger.Staged{}, false
}
