package intake

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/flow/approval"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/launch"
	"github.com/signoff/signoff/internal/flow/publish"
	"github.com/signoff/signoff/internal/flow/recorder"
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
	recorded  record.Entries // by earlier stores
	findings  Findings
}

// Findings are what only an adoption can know.
type Findings struct {
	Unaligned, Stale map[string]bool // by path
	Notes            []string        // what was skipped, or could not be found out
	// Unapproved counts the pages that went to review because nothing shows them to be approved.
	Unapproved int
	// Unread are the pages that cannot be read, and went live as they are.
	Unread []string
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
	a.findings.Notes = report.Skipped
	return a.findings, err
}

// openPublished returns nil unless the agent is a folder with regional pages in it.
func openPublished(root string, s *site.Settings, agent site.Agent) (*disk.Folder, error) {
	if agent.Type != site.Directory {
		return nil, nil
	}
	dir := publish.Folder(root, agent)
	files, err := watcher.Tree{Root: dir, Dirs: s.Dirs(), Files: s.Files(), Hidden: func(name string, _ bool) bool { return s.IsNodePage(name) }}.Walk()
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
			hash, _, err := folder.Hash(file.Path)
			if err != nil {
				return file.Hash != "" && (!a.first || file.Path == rev.Path && !ledger.IsOwnAsset(rev.Path))
			}
			return hash != file.Hash
		}
		if !slices.ContainsFunc(append(rev.Pins(), ledger.Asset{Path: rev.Path, Hash: rev.Hash}), differs) {
			return approval.SameAsPublished
		}
	}
	return approval.NotAsPublished
}

// adoptPage accepts a copy that a plan has taken in for the first time, or sends it to review.
// seenBefore is set if the store had its bytes already.
func (a applier) adoptPage(p plan.Page, stored ledger.Page, seenBefore bool) error {
	if stored.IsMaster() || stored.Gone || stored.Head == 0 {
		return nil
	}
	adopt, head, file := a.pass.adopt, ledger.GetRevision(a.tx, stored.Head), a.pass.disk.pages[stored.Path]
	if file == nil {
		return nil
	}
	adopt.findings.Unaligned[stored.Path] = head.Unaligned
	adopt.findings.Stale[stored.Path] = head.MadeFrom != ""
	toReview := adopt.Review && head.Cause == ledger.Adopted && p.Was.Live.Approved != head.CountsAs() && len(head.Verdicts) == 0 && stored.Expects(file.Hash)
	if len(p.Drafts) > 0 && head.SameAs == 0 {
		accepted, err := a.accept(stored, head, seenBefore && a.pass.site.Started && !adopt.first)
		if err != nil {
			return err
		}
		if accepted || adopt.first {
			a.Translator.LearnAdopted(a.tx, stored.Region, p.Drafts[0].Copy, p.AdoptedPairs)
		} else if stored.Retired == "" && !adopt.Review {
			adopt.findings.Unapproved++
			toReview = true
		}
	}
	if !toReview {
		return nil
	}
	p.Launch = launch.Change{Events: watcher.Added, Saved: true}
	return a.startWorkflows(p, stored)
}

// accept releases a copy that was there before signoff, and reports whether it is
// accepted. One that the record approves is released when the pass replays that.
func (a applier) accept(p ledger.Page, head ledger.Revision, seenBefore bool) (bool, error) {
	adopt := a.pass.adopt
	entry, listed := adopt.recorded[p.Path]
	if adopt.Review {
		return false, nil
	}
	if listed && !a.pass.site.Started {
		approves := func(r *record.Release) (ok bool) {
			if r != nil {
				_, ok = approval.Recorded(head, recorder.TextOf(a.tx, head), *r)
			}
			return ok
		}
		return approves(entry.Live) || approves(entry.Next) && entry.Next.Dates == a.Publisher.DatesNow(a.tx, p), nil
	}
	find := approval.Find{First: adopt.first, Forced: adopt.Force, Written: listed || seenBefore, Published: adopt.compare(head)}
	why, ok := approval.Adopt(head, find, a.pass.By.Person)
	if !ok {
		return false, nil
	}
	return true, a.Publisher.Release(a.tx, p.ID, head.ID, why, publish.Timing{Ordered: true})
}
