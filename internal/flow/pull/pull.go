// Package pull brings a site's checkout up to its remote branch. Git changes every
// file but the masters that were edited in signoff, and the copies: a commit to a copy waits
// in the ledger, for intake to merge it into the page. The package must not know how that is done.
package pull

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/signoff/signoff/engine/queue"
	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
)

// A Checkout is a site in its repository. Between [Checkout.Plan] and the end of
// [Plan.Apply], nobody may take in its files or write its copies.
type Checkout struct {
	root     string
	db       *store.DB
	queue    *queue.Queue
	settings *site.Settings
	repo     *git.Repo
}

// Open returns the checkout of the site at root.
func Open(root string, db *store.DB, q *queue.Queue, settings *site.Settings) (Checkout, error) {
	c := Checkout{root, db, q, settings, git.Open(root)}
	if c.repo == nil {
		return c, errors.New(`the site is in no git repository; run signoff in a clone, or leave out --pull`)
	}
	return c, nil
}

// Fetch asks the remote for its commits. It changes no working file, so it may run beside anything.
func (c Checkout) Fetch(ctx context.Context) (git.Upstream, error) {
	upstream, err := c.repo.Upstream(ctx)
	if err != nil {
		return upstream, err
	}
	return upstream, c.repo.FetchUpstream(ctx, upstream)
}

// Plan works out what pulling the fetched commits takes, and changes nothing. It fails if an edit would be lost.
func (c Checkout) Plan(ctx context.Context, upstream git.Upstream) (*Plan, error) {
	move, err := c.repo.FindMove(ctx, upstream, func(name string) (elsewhere bool) {
		_ = c.db.View(func(tx *store.Tx) error { // a store that cannot be read fails the plan
			path := c.repo.SitePath(name)
			elsewhere = ledger.GetSite(tx).Started && (c.isOutput(path) || c.isCopy(tx, path))
			return nil
		})
		return elsewhere
	})
	if err != nil {
		return nil, err
	}
	return c.plan(ctx, move, fresh)
}

// A journal is the pull that is under way. It is there from before the first file changes until after the last.
type journal struct {
	Move  git.Move `json:"move"`
	Fault string   `json:"fault,omitempty"` // why it could not be finished
}

const journals store.Table[journal] = "pull.journal"

var journalKey = store.Name("pull")

func readJournal(db *store.DB) (j journal, found bool) {
	_ = db.View(func(tx *store.Tx) error { j, found = journals.Get(tx, journalKey); return nil }) // whoever asks fails next
	return j, found
}

// WhyUnfinished says that the working files are partway through a pull, and what to do. It is "" if they are not.
func WhyUnfinished(db *store.DB) string {
	j, found := readJournal(db)
	switch {
	case !found:
		return ""
	case j.Fault == "":
		return fmt.Sprintf(`the pull of %s is not finished; "signoff sync" finishes it`, j.Move.Upstream)
	}
	return fmt.Sprintf("the pull of %s cannot be finished: %s", j.Move.Upstream, j.Fault)
}

// Finish completes a pull that was cut short, which needs no network. If it cannot, [WhyUnfinished] says why.
func (c Checkout) Finish(ctx context.Context) error {
	j, found := readJournal(c.db)
	if !found {
		return nil
	}
	err := c.finish(ctx, j.Move)
	if err == nil || err.Error() == j.Fault || ctx.Err() != nil {
		return ctx.Err()
	}
	j.Fault = err.Error()
	return c.db.Update(func(tx *store.Tx) error { journals.Put(tx, journalKey, j); return nil })
}

func (c Checkout) finish(ctx context.Context, move git.Move) error {
	progress, err := git.Abandoned, error(nil)
	if c.repo != nil {
		progress, err = c.repo.ProgressOf(ctx, move)
	}
	if err != nil {
		return err
	}
	if progress == git.Abandoned {
		return c.dropJournal()
	}
	at := resumed
	if progress == git.Moved {
		at = moved
	}
	p, err := c.plan(ctx, move, at)
	if err != nil {
		return err
	}
	return p.Apply(ctx)
}

func (c Checkout) dropJournal() error {
	return c.db.Update(func(tx *store.Tx) error { journals.Delete(tx, journalKey); return nil })
}

// Apply carries the plan out. Once it has begun, it goes on even if ctx ends.
func (p *Plan) Apply(ctx context.Context) error {
	if !p.move.IsNeeded() {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if err := p.db.Update(p.begin); err != nil {
		return err
	}
	if p.stage != moved {
		err := p.repo.Advance(ctx, p.move, p.changes, p.left, p.stage == resumed)
		if errors.Is(err, git.ErrUnmoved) && p.stage == fresh {
			return errors.Join(err, p.dropJournal())
		}
		if err != nil {
			return err
		}
	}
	p.updateSubmodules(ctx)
	if err := p.changeLeftFiles(); err != nil {
		return err
	}
	return p.db.Update(func(tx *store.Tx) error {
		for _, pulled := range p.Pulled {
			ledger.PutPulled(tx, pulled)
		}
		journals.Delete(tx, journalKey)
		p.queue.Resume(tx) // what waited to be written
		return nil
	})
}

// begin writes the journal, and keeps in the history any text that only a file which is to go has.
func (p *Plan) begin(tx *store.Tx) error {
	if p.stage == fresh {
		journals.Put(tx, journalKey, journal{Move: p.move})
	}
	for _, gone := range p.removals {
		if gone.to == "" && !ledger.HasBytes(tx, disk.Sum(gone.data)) {
			page, _ := ledger.PageAt(tx, gone.path)
			ledger.Log(tx, ledger.Entry{Event: ledger.Recovered, Page: page.ID, Path: gone.path, Hash: ledger.PutBytes(tx, gone.data), Comment: string(gone.data)})
		}
	}
	return nil
}

// updateSubmodules does not stop the pull, since a submodule's remote may be away for long.
func (p *Plan) updateSubmodules(ctx context.Context) {
	for _, c := range p.changes {
		if !c.New.IsSubmodule() {
			continue
		}
		const remedy = `run "git submodule update --init --recursive"`
		switch there, err := p.repo.UpdateSubmodule(ctx, c.Name); {
		case err != nil:
			p.Failure = fmt.Errorf("the submodule %s is not up to date: %w; %s", c.Name, err, remedy)
		case !there && !c.Old.IsSubmodule():
			p.Report.Notes = append(p.Report.Notes, fmt.Sprintf("%s is a new submodule; to check it out, %s", c.Name, remedy))
		}
	}
}

// changeLeftFiles writes the merged masters, and moves and removes the copies that commits have renamed or deleted.
// A copy that somebody has edited in this very moment stays, and is then a save.
func (p *Plan) changeLeftFiles() error {
	folder, err := disk.Open(p.root)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := p.writeMasters(folder); err != nil {
		return err
	}
	var writes, removes []disk.Change
	for _, gone := range p.removals {
		if gone.to != "" {
			writes = append(writes, disk.Change{Path: gone.to, Data: gone.data, Guard: &disk.Guard{}})
		}
		removes = append(removes, disk.Change{Path: gone.path, Remove: true, Guard: &disk.Guard{Before: disk.Sum(gone.data)}})
	}
	for _, changes := range [][]disk.Change{writes, removes} {
		for _, err := range folder.Apply(changes) {
			if err != nil && !errors.Is(err, disk.ErrEdited) {
				return err
			}
		}
	}
	for _, removed := range removes {
		folder.Prune(removed.Path)
	}
	return nil
}

// describe reports a move.
func describe(m git.Move, changes []git.Change) desk.Pull {
	report := desk.Pull{Upstream: m.Upstream, From: m.From, To: m.To, Commits: m.Commits, Files: []string{}, Notes: []string{}}
	for _, c := range changes {
		report.Files = append(report.Files, c.Name)
	}
	if m.Rewritten {
		report.Notes = append(report.Notes, fmt.Sprintf("%s was rewritten, and no longer has commit %.12s; the checkout follows it", m.Upstream, m.Base))
	}
	if m.IsNeeded() && m.To != m.Theirs {
		report.Notes = append(report.Notes, fmt.Sprintf("%s has commits that %s lacks, so the two are merged here; signoff does not push them", m.Branch, m.Upstream))
	}
	return report
}

// refuseEdits names the working files that are in a pull's way.
func refuseEdits(m git.Move, names []string) error {
	const most = 5
	listed := strings.Join(names[:min(most, len(names))], ", ")
	if len(names) > most {
		listed += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return fmt.Errorf(`%s changes files that have uncommitted changes here: %s; commit them, or set them aside with "git stash push --all -- FILE", and pull again`, m.Upstream, listed)
}
