package intake

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/watcher"
)

// An adoption is a pass that only takes in what signoff has never seen.
type adoption struct {
	desk.AdoptRequest
	published []*disk.Folder // the directory agents that have pages already
	first     bool           // signoff has never run on the site
	findings  Findings
}

// Findings are what only an adoption can know.
type Findings struct {
	Unaligned, Stale map[string]bool // by path
	// Unapproved counts the pages that went to review because nothing shows them to be approved.
	Unapproved int
}

// Adopt accepts the regional pages that signoff has never seen as live, or
// sends them to review. It changes no page.
func (in *Intake) Adopt(ctx context.Context, by desk.Caller, r desk.AdoptRequest) (Findings, error) {
	a := &adoption{AdoptRequest: r, findings: Findings{Unaligned: map[string]bool{}, Stale: map[string]bool{}}}
	config, err := in.Setup.Reload()
	if err != nil {
		return a.findings, err
	}
	for _, agent := range config.Settings.Agents {
		folder, err := openPublished(in.Root, config.Settings, agent)
		if err != nil {
			return a.findings, err
		}
		if folder != nil {
			defer folder.Close()
			a.published = append(a.published, folder)
		}
	}
	report, err := in.Take(ctx, Request{Scan: true, By: by, adopt: a})
	if err == nil && report.Held != "" {
		err = errors.New(report.Held)
	}
	return a.findings, err
}

// openPublished returns nil unless the agent is a folder with regional pages in it.
func openPublished(root string, s *site.Settings, agent site.Agent) (*disk.Folder, error) {
	if agent.Type != site.Directory {
		return nil, nil
	}
	dir := publish.Folder(root, agent)
	files, err := watcher.Tree{Root: dir, Dirs: s.Dirs()}.Walk()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if !hasCopies(s, files) {
		return nil, nil
	}
	return disk.Open(dir)
}

// compare says whether a revision is what the agents' folders have. At the
// first adoption, a folder that somebody else filled need not have its pictures.
func (a *adoption) compare(rev ledger.Revision) approval.Publication {
	if len(a.published) == 0 {
		return approval.NothingPublished
	}
	for _, folder := range a.published {
		differs := func(file ledger.Asset) bool {
			data, _, err := folder.Read(file.Path, max(page.MaxSize, ledger.MaxAsset))
			if err != nil {
				return file.Hash != "" && (!a.first || file.Path == rev.Path)
			}
			return disk.Sum(data) != file.Hash
		}
		if !slices.ContainsFunc(append(rev.Pins(), ledger.Asset{Path: rev.Path, Hash: rev.Hash}), differs) {
			return approval.SameAsPublished
		}
	}
	return approval.NotAsPublished
}

func (t *turn) adoptPage() error {
	switch {
	case t.file == nil:
		return nil
	case t.p.Head != 0:
		t.revisit()
		return nil
	case t.file.hash == "":
		if !t.p.IsMaster() && t.p.ID == 0 && t.refusal() == "" {
			t.p.Awaited = true
			t.put()
		} else if ledger.Unreadable(t.tx, t.p.ID) != "" { // it was never readable, and has been deleted
			return t.deleted()
		}
		return nil
	}
	t.p.Awaited = !t.p.IsMaster() // which it stays if it cannot be read
	known := t.site.Started && !t.adopt.first && ledger.HasBytes(t.tx, t.file.hash)
	found, err := t.absorb()
	if err != nil || found == nil {
		return err
	}
	t.p.Owed.Events = 0
	rev := t.save()
	if t.p.IsMaster() {
		if err := t.revise(merge.Copy{Page: found}, rev, 0); err != nil {
			return err
		}
		return t.publishMaster()
	}
	adopted := merge.Unaligned(nil, found)
	if t.masterHead.ID != 0 {
		master, err := t.Copies.Page(t.tx, t.masterHead)
		if err != nil {
			return err
		}
		adopted, rev.Master, t.p.Retired = merge.Align(master, found, t.Copies.Target(t.p)), t.masterHead.ID, t.refusal()
	}
	rev.Cause, rev.Actor, t.p.Awaited = ledger.Adopted, t.By.Person, false
	if err := t.revise(adopted, rev, 0); err != nil {
		return err
	}
	accepted, err := t.accept(known)
	if err != nil {
		return err
	}
	if accepted || t.adopt.first {
		t.Translator.LearnAdopted(t.tx, t.p.Region, adopted)
	} else if t.p.Retired == "" && !t.adopt.Review {
		t.adopt.findings.Unapproved++
		t.sendToReview()
	}
	t.revisit()
	return nil
}

// accept releases a copy that was there before signoff, and reports whether it is
// accepted. One that the record approves is released when the pass replays that.
// known is set if the store has had the copy's bytes before.
func (t *turn) accept(known bool) (bool, error) {
	head := t.head()
	entry, listed := t.recorded[t.p.Path]
	if t.adopt.Review {
		return false, nil
	}
	if listed && !t.site.Started {
		return t.isApprovedBy(entry, head), nil
	}
	find := approval.Find{First: t.adopt.first, Forced: t.adopt.Force, Written: listed || known, Published: t.adopt.compare(head)}
	why, ok := approval.Adopt(head, find, t.By.Person)
	if !ok {
		return false, nil
	}
	return true, t.Publisher.Release(t.tx, t.p.ID, head.ID, why, publish.Timing{Ordered: true})
}

func (t *turn) isApprovedBy(entry record.Entry, head ledger.Revision) bool {
	approves := func(r *record.Release) bool {
		if r == nil {
			return false
		}
		_, ok := approval.Recorded(head, t.file.data, *r)
		return ok
	}
	return approves(entry.Live) || approves(entry.Next) && entry.Next.Dates == t.Publisher.DatesNow(t.tx, t.p)
}

func (t *turn) sendToReview() {
	t.p.Owed.Events, t.saved = t.p.Owed.Events|watcher.Added, true
	t.pay()
}

// revisit notes how a known copy stands, and sends one that was never accepted to review if that is asked.
func (t *turn) revisit() {
	head := t.head()
	if t.p.IsMaster() || t.p.Gone {
		return
	}
	own, master := t.commits[t.p.Path], t.commits[t.master.Path]
	t.adopt.findings.Unaligned[t.p.Path] = head.Unaligned
	t.adopt.findings.Stale[t.p.Path] = own.Hash != "" && !own.Dirty && own.Time.Before(master.Time)
	if t.adopt.Review && head.Cause == ledger.Adopted && ledger.GetLive(t.tx, t.p.ID).Approved != head.ID && len(head.Verdicts) == 0 && t.p.Ours(t.file.hash) {
		t.sendToReview()
	}
}
