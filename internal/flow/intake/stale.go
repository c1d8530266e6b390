package intake

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/plural"
)

// CatchUp brings the stale copies for which want is true up to date with their masters.
func (in *Intake) CatchUp(ctx context.Context, r Request, want func(copyPath, masterPath, region string) bool) (desk.SyncReport, error) {
	r.Scan, r.catchUp = true, want
	return in.Take(ctx, r)
}

// touchStale marks the families of the copies that are asked to catch up, and are stale or may turn out to be.
func (ps *pass) touchStale() error {
	if ps.catchUp == nil {
		return nil
	}
	return ps.in.DB.View(func(tx *store.Tx) error {
		for p := range ledger.Pages(tx) {
			if p.IsMaster() || p.Gone || !ps.catchUp(p.Path, ledger.GetMaster(tx, p.Family).Path, p.Region) {
				continue
			}
			if head := ledger.GetRevision(tx, p.Head); head.MadeFrom != "" || plan.IsAsAdopted(tx, head) {
				ps.touch(p.Family)
			}
		}
		return nil
	})
}

// A translation is the file of a copy that is, or is about to be, adopted, with its master's.
type translation struct {
	copy, master *plan.File
	family       map[string][]*plan.File // by region
}

// listTranslations returns the copies of which it is worth asking git what they were made from.
func (ps *pass) listTranslations(tx *store.Tx) (found []translation) {
	for _, files := range ps.touched {
		for region, copies := range files {
			if region == "" || len(copies) != 1 || len(files[""]) != 1 || copies[0].Data == nil {
				continue
			}
			t := translation{copies[0], files[""][0], files}
			p, _ := ledger.PageAt(tx, t.copy.Path)
			head := ledger.GetRevision(tx, p.Head)
			isAsAdopted := head.Hash == t.copy.Hash && plan.IsAsAdopted(tx, head)
			if ps.adopt != nil && (p.Head == 0 || isAsAdopted) || ps.catchUp != nil && isAsAdopted && ps.catchUp(t.copy.Path, t.master.Path, region) {
				found = append(found, t)
			}
		}
	}
	return found
}

// namesOf returns git's names of translations and their masters.
func namesOf(repo *git.Repo, translations []translation) (names []string) {
	for _, t := range translations {
		names = append(names, repo.Name(t.copy.Path), repo.Name(t.master.Path))
	}
	return names
}

// startDating gives the file of each such copy a way to find the master that it was made from.
// That is left to the copy's plan, which needs the same pages parsed.
func (ps *pass) startDating(repo *git.Repo, translations []translation, historyErr error) error {
	translations = slices.DeleteFunc(translations, func(t translation) bool { return t.copy.Commit.Hash == "" || t.copy.Commit.Dirty })
	if len(translations) == 0 {
		return nil
	}
	if historyErr != nil {
		return historyErr
	}
	blobs, err := repo.NewReader(ps.ctx, true)
	if err != nil {
		return err
	}
	d := &dating{pass: ps, repo: repo, blobs: blobs, notesAt: len(ps.report.Skipped)}
	for _, t := range translations {
		t.copy.FindMadeFrom = sync.OnceValue(func() []byte {
			older, err := d.findMaster(t)
			if err != nil {
				d.fault.CompareAndSwap(nil, &err)
			}
			return older
		})
	}
	ps.dating = d
	return nil
}

// parseMeanwhile has the pages that will be planned first parsed and cached, since git reads a history on one processor.
func (ps *pass) parseMeanwhile() (stop func()) {
	const mostParsed = 1500 // fewer than the cache holds
	var files []*plan.File
	for _, family := range slices.Sorted(maps.Keys(ps.touched)) {
		for _, own := range ps.touched[family] {
			files = append(files, own...)
		}
	}
	var parsing sync.WaitGroup
	var isStopped atomic.Bool
	parsing.Go(func() {
		for _, f := range files[:min(len(files), mostParsed)] {
			if f.Data != nil && !isStopped.Load() {
				_, _ = ps.in.Copies.Parse(f.Path, f.Data) // its plan reports any fault
			}
		}
	})
	return func() {
		isStopped.Store(true)
		parsing.Wait()
	}
}

// finishDating reports what git could not tell the plans, if they asked it anything.
func (ps *pass) finishDating() {
	d := ps.dating
	if d == nil {
		return
	}
	ps.dating = nil
	d.blobs.Close()
	var notes []string
	if n := int(d.cutOff.Load()); n > 0 {
		notes = append(notes, fmt.Sprintf(
			`this clone is shallow, so git cannot tell of %s whether they are stale; run "git fetch --unshallow", and then this command again`, plural.Count(n, "copy")))
	}
	if err := d.fault.Load(); err != nil {
		notes = append(notes, describeUndated(*err))
	}
	ps.report.Skipped = slices.Insert(ps.report.Skipped, d.notesAt, notes...)
}

func describeUndated(cause error) string {
	return fmt.Sprintf("git cannot tell which copies are stale: %v; run this again in a whole clone", cause)
}

// A dating finds out when copies were translated. It is safe for concurrent use.
type dating struct {
	*pass
	repo    *git.Repo
	blobs   *git.Reader
	notesAt int                   // where its notes belong in the report, before those of single pages
	cutOff  atomic.Int64          // the copies whose translation is older than a shallow clone
	fault   atomic.Pointer[error] // the first
}

// findMaster returns the master as of the last commit that changed the copy's words.
// It is nil if that is today's master, or if git cannot tell.
func (d *dating) findMaster(t translation) ([]byte, error) {
	c, found, err := d.findLastWording(t)
	if err != nil || !found {
		return nil, err
	}
	names := d.history.Names(d.repo.Name(t.master.Path), c.Commit.Time)
	if place, family := ledger.Locate(d.settings, d.repo.SitePath(c.Name)); family != "" && place.Region != "" {
		if byLayout := d.repo.Name(d.settings.MasterPath(place)); c.Name != d.repo.Name(t.copy.Path) {
			names = append(names, byLayout) // for a master that was rewritten as it moved
		}
	}
	for _, name := range names {
		older, err := d.blobs.Read(c.Commit.Hash+":"+name, page.MaxSize+1)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil, len(older) == 0, len(older) > page.MaxSize, bytes.Equal(older, t.master.Data):
			return nil, err
		default:
			return older, nil
		}
	}
	return nil, nil
}

// mostReformats is how many commits that changed none of a copy's words are looked past.
const mostReformats = 100

// findLastWording returns the last commit in which somebody worked on a copy. It goes back past those that moved
// it or changed its layout, properties or links, and those that changed only its code along with other languages'.
func (d *dating) findLastWording(t translation) (c git.Change, found bool, err error) {
	name := d.repo.Name(t.copy.Path)
	version, now := d.history.Current(name), (*words)(nil)
	for range mostReformats {
		if c, found = d.history.Origin(name, version); !found {
			return c, false, nil
		}
		if c.IsRoot && d.history.IsShallow {
			d.cutOff.Add(1)
			return c, false, nil
		}
		name, version = cmp.Or(c.Renamed, c.Name), git.Version{}
		for _, before := range append([]git.Version{c.Old}, c.Merged...) {
			if !before.IsFile() {
				continue
			}
			data, err := d.blobs.Read(before.ID, page.MaxSize)
			if err != nil {
				return c, false, err
			}
			if now == nil {
				parsed, _ := d.in.Copies.Parse(t.copy.Path, t.copy.Data) // as its plan will need it
				now = wordsOf(parsed, t.copy.Data)
			}
			was, mayMatch := now.readEarlier(t.copy.Path, data, d.settings.PageOptions(t.copy.Path))
			if mayMatch && haveSameLetters(was.prose, now.prose) && (haveSameLetters(was.code, now.code) || d.changesOtherLanguages(t, c.Commit)) {
				version, now = before, was
				break
			}
		}
		if !version.IsFile() {
			return c, true, nil
		}
	}
	return c, false, nil
}

func (d *dating) changesOtherLanguages(t translation, c git.Commit) bool {
	for _, files := range t.family {
		if len(files) == 1 && files[0] != t.copy && d.history.IsChangedBy(d.repo.Name(files[0].Path), c.Hash) {
			return true
		}
	}
	return false
}
