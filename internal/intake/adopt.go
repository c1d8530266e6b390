package intake

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/disk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/merge"
	"github.com/signoff/signoff/internal/page"
	"github.com/signoff/signoff/internal/publish"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/watcher"
)

// An adoption is a pass that only takes in what signoff has never seen.
type adoption struct {
	review    bool
	published []*disk.Folder // the directory agents that have pages already
	findings  Findings
}

// Findings are what only an adoption can know, by path.
type Findings struct {
	Unaligned, Stale map[string]bool
}

// Adopt accepts the regional pages that signoff has never seen as live, or
// sends them to review. It changes no page.
func (in *Intake) Adopt(ctx context.Context, by desk.Caller, review bool) (Findings, error) {
	a := &adoption{review: review, findings: Findings{map[string]bool{}, map[string]bool{}}}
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

// accepts reports whether a file is what is published, where anything is.
func (a *adoption) accepts(f *file) bool {
	return !a.review && (len(a.published) == 0 || slices.ContainsFunc(a.published, func(folder *disk.Folder) bool {
		data, _, err := folder.Read(f.path, page.MaxSize)
		return err == nil && disk.Sum(data) == f.hash
	}))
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
		} else if t.p.Unreadable() != "" { // it was never readable, and has been deleted
			return t.deleted()
		}
		return nil
	}
	t.p.Awaited = !t.p.IsMaster() // which it stays if it cannot be read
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
	t.Translator.LearnAdopted(t.tx, t.p.Region, adopted)
	if t.adopt.accepts(t.file) {
		t.p.Approved = t.p.Head
		t.Publisher.Release(t.tx, &t.p, ledger.Release{Revision: t.p.Head, Basis: ledger.ByAdoption, By: []string{t.By.Person}})
	}
	t.revisit()
	return nil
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
	if t.adopt.review && head.Cause == ledger.Adopted && t.p.Approved != head.ID && len(head.Verdicts) == 0 && t.p.Ours(t.file.hash) {
		t.p.Owed.Events, t.saved = t.p.Owed.Events|watcher.Added, true
		t.pay()
	}
}
