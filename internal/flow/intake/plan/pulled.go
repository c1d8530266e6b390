package plan

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/watcher"
)

// findPulled returns the commits that wait for the copy, at the address that it had and the one that it has.
// If one of them is what stops the page, that is forgotten until it has been read again.
func (pp *pagePlanner) findPulled() (found []ledger.Pulled) {
	for _, path := range lists.Distinct([]string{pp.Was.Page.Path, pp.p.Path}) {
		pulled, ok := pp.f.Pulled[path]
		if !ok {
			pulled = ledger.GetPulled(pp.f.Records, path)
		}
		if len(pulled.Commits) == 0 {
			continue
		}
		found = append(found, pulled)
		if pulled.Fault == pp.Unreadable {
			pp.Unreadable = ""
		}
	}
	return found
}

// takePulled makes each commit a save, on top of all that has become of the copy since the version that it edited.
func (pp *pagePlanner) takePulled(pulled ledger.Pulled) error {
	base, left := pulled.Base, ledger.Pulled{Path: pulled.Path}
	for i, c := range pulled.Commits {
		if pp.isOwnRelease(base, c) {
			base = c.Data
			continue
		}
		commit, err := pp.readCommit(base, c)
		switch {
		case err == nil:
			base = c.Data
			if err := pp.takeCommit(commit, c); err != nil {
				return err
			}
		case i == len(pulled.Commits)-1:
			pp.refuseCommit(c, err)
			left = ledger.Pulled{Path: pp.p.Path, Base: base, Commits: pulled.Commits[i:], Fault: pp.Unreadable}
		}
	}
	pp.Pulled = append(pp.Pulled, ledger.Pulled{Path: pulled.Path}, left)
	return nil
}

// isOwnRelease reports whether a commit only brings back what signoff has released, as a merged pull request does.
// Going back to a release that is no longer in force is a person's doing, though.
func (pp *pagePlanner) isOwnRelease(base []byte, c ledger.PulledCommit) bool {
	live := pp.Was.Live
	releaseOf := func(data []byte) (newest ledger.RevisionID) {
		spellings := record.Spellings(data)
		for _, id := range live.EverReleased() {
			if slices.Contains(spellings, pp.f.revision(id).Hash) {
				newest = max(newest, id)
			}
		}
		return newest
	}
	id := releaseOf(c.Data)
	return id != 0 && (live.Released(id) || c.Rewound || id >= releaseOf(base))
}

// readCommit parses a commit and its base, with the line ends that git would give them in this checkout.
func (pp *pagePlanner) readCommit(base []byte, c ledger.PulledCommit) (commit merge.Commit, err error) {
	data := c.Data
	if pp.p.Head != 0 && !bytes.Contains(base, []byte("\r\n")) { // else git has the page's own line ends, and the commit may change them
		working, err := pp.f.parsed(pp.head())
		if err != nil {
			return commit, err
		}
		base, data = withLineEndsOf(working.Source, base), withLineEndsOf(working.Source, data)
	}
	if len(data) > page.MaxSize {
		return commit, fmt.Errorf("%s is over the limit of %d MiB", pp.p.Path[1:], page.MaxSize>>20)
	}
	if commit.Page, err = pp.f.Parse(*pp.p, &File{Path: pp.p.Path, Data: data}); err != nil {
		return commit, err
	}
	parse := func(path string, data []byte) (p *page.Page) {
		if len(data) > 0 {
			p, _ = pp.f.Copies.Parse(path, data) // a version that cannot be read is as good as none
		}
		return p
	}
	master := pp.f.master.Page.Path
	commit.Base, commit.Master, commit.MasterBefore = parse(pp.p.Path, base), parse(master, c.Master), parse(master, c.MasterBefore)
	if pp.f.regionFollowedBy(pp.head()) != "" { // what the master said then is not what the copy was made from
		commit.Master, commit.MasterBefore = nil, nil
	}
	commit.By = pp.f.revisionBy(c.Commit, "").Actor
	return commit, nil
}

// refuseCommit stops the page, as a save that cannot be read does. Its file stays as it is.
func (pp *pagePlanner) refuseCommit(c ledger.PulledCommit, cause error) {
	pp.Unreadable = fmt.Sprintf("%v (in commit %.12s by %s; commit the correction, and pull again)", cause, c.Hash, c.Author)
	if pp.Unreadable != pp.Was.Faults[ledger.Reading].Cause {
		pp.interrupt(pp.Unreadable)
		pp.noteChanged()
	}
	rev := pp.f.revisionBy(c.Commit, "")
	rev.Master = pp.head().Master
	pp.Refused = &rev
}

func (pp *pagePlanner) takeCommit(commit merge.Commit, c ledger.PulledCommit) error {
	if _, updates := pp.catchUpWith(pp.head(), commit); updates {
		if err := pp.rollOut(); err != nil {
			return err
		}
	}
	rev, events := pp.f.revisionBy(c.Commit, ""), pp.eventsOf(commit.Page)
	rev.Master = pp.head().Master
	if pp.p.Head == 0 {
		return pp.takeCommitAsNew(commit, rev)
	}
	ours, err := pp.base(pp.head())
	if err == nil {
		ours, err = pp.keepBookkeeping(ours)
	}
	if err != nil {
		return err
	}
	var next merge.Copy
	switch {
	case isSamePage(ours.Page, commit.Page) && !pp.p.Gone:
		return pp.takeCommittedBookkeeping(ours, commit.Page)
	case commit.Base != nil && bytes.Equal(ours.Page.Source, commit.Base.Source) && len(merge.Flags(ours)) == 0:
		history, _, err := pp.history()
		if err != nil {
			return err
		}
		next = merge.Saved(commit.Page, commit.By, history)
	default:
		next, _ = merge.Committed(ours, commit)
	}
	if isSamePage(next.Page, ours.Page) && slices.Equal(merge.Flags(next), merge.Flags(ours)) && !pp.p.Gone {
		return pp.takeCommittedBookkeeping(ours, commit.Page)
	}
	return pp.reviseByCommit(next, rev, events)
}

func isSamePage(a, b *page.Page) bool {
	return bytes.Equal(a.Source, b.Source) || merge.DiffersInBookkeeping(a, b)
}

// takeCommitAsNew is for a copy whose file has gone before it was ever taken in.
func (pp *pagePlanner) takeCommitAsNew(commit merge.Commit, rev ledger.Revision) error {
	master, err := pp.masterToFollow(&rev)
	if err != nil {
		return err
	}
	return pp.reviseByCommit(merge.Translation(master, commit.Page, commit.By, pp.f.Copies.Target(*pp.p)), rev, watcher.Added)
}

func (pp *pagePlanner) reviseByCommit(next merge.Copy, rev ledger.Revision, events watcher.EventMask) error {
	pp.interrupt("the page changed")
	pp.noteChanged()
	if pp.p.Gone {
		pp.noteReturn()
	}
	pp.Launch.Saved = pp.Launch.Events&watcher.Removed == 0 // else its master has just gone
	if pp.Rolled != nil {
		pp.Rolled = &next
	}
	return pp.revise(next, rev, events)
}

func (pp *pagePlanner) noteChanged() {
	if !slices.Contains(pp.Changed, pp.p.Path) {
		pp.Changed = append(pp.Changed, pp.p.Path)
	}
}
