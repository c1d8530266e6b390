package plan

import (
	"bytes"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
)

// alignAdopted aligns a copy with the master that git shows it to be made from, if it
// is stale. Else it aligns it with the master as that is now.
func (pp *pagePlanner) alignAdopted(master, found *page.Page) (c merge.Copy, stale bool) {
	target := pp.f.Copies.Target(*pp.p)
	if pp.file.madeFrom() == nil {
		return merge.Align(master, found, target), false
	}
	older, err := pp.f.parseOlderMaster(withLineEndsOf(master.Source, pp.file.madeFrom()))
	if err != nil {
		return merge.Align(master, found, target), false
	}
	c = merge.Align(older, found, target)
	if c.Lineage.Unaligned {
		// A copy that fits today's master and not the older one was ahead of its time.
		if current := merge.Align(master, found, target); !current.Lineage.Unaligned {
			return current, false
		}
	}
	if merge.IsOvertaken(c, master) {
		return c, true
	}
	next, flagged, err := merge.Roll(c, master, target)
	switch {
	case err != nil:
		return merge.Align(master, found, target), false
	case flagged || !bytes.Equal(next.Page.Source, found.Source):
		return c, true
	}
	return next, false
}

// parseOlderMaster parses a version once for all the copies that were made from it.
func (f *family) parseOlderMaster(source []byte) (*page.Page, error) {
	for _, known := range f.olderMasters {
		if bytes.Equal(known.Source, source) {
			return known, nil
		}
	}
	name := f.master.Page.Path
	older, err := page.Parse(name[1:], source, f.Settings.PageOptions(name))
	if err == nil {
		f.olderMasters = append(f.olderMasters, older)
	}
	return older, err
}

// withLineEndsOf gives text from git the line ends that git has given a working file.
func withLineEndsOf(working, text []byte) []byte {
	if crlf := []byte("\r\n"); bytes.Contains(working, crlf) && !bytes.Contains(text, crlf) {
		return bytes.ReplaceAll(text, []byte("\n"), crlf)
	}
	return text
}

// IsAsAdopted reports whether a copy has not changed since it was adopted, and is not known to be stale.
func IsAsAdopted(tx *store.Tx, head ledger.Revision) bool {
	return head.MadeFrom == "" && ledger.GetRevision(tx, head.CountsAs()).Cause == ledger.Adopted
}

// markIfStale aligns anew a copy that was adopted while git could not tell which master it was made from.
// It keeps its release.
func (pp *pagePlanner) markIfStale() error {
	head := pp.head()
	if pp.file.madeFrom() == nil || pp.file.Hash != head.Hash || len(pp.Drafts) > 0 || head.Master == 0 || pp.f.regionFollowedBy(head) != "" || !IsAsAdopted(pp.f.Records, head) {
		return nil
	}
	c, err := pp.f.Copies.Load(pp.f.Records, head)
	if err != nil || !pp.isAtRest(head, c) {
		return err
	}
	aligned, stale := pp.alignAdopted(c.Master, c.Page)
	if !stale {
		return nil
	}
	return pp.revise(aligned, ledger.Revision{Master: head.Master, Cause: ledger.Adopted, Actor: pp.f.By.Person, SameAs: head.CountsAs()}, 0)
}

// isAskedToCatchUp reports whether the copy is stale, and the request is for it.
func (pp *pagePlanner) isAskedToCatchUp() bool {
	return pp.head().MadeFrom != "" && pp.f.CatchUp != nil && pp.f.CatchUp(pp.p.Path, pp.f.master.Page.Path, pp.p.Region)
}

// isAskedToFill reports whether the request to catch up is for a placeholder: a copy that
// was adopted with no text at all, and is unchanged. It has no wording to lose, so it is made anew.
func (pp *pagePlanner) isAskedToFill() bool {
	head, live := pp.head(), pp.Was.Live.Current
	if pp.f.CatchUp == nil || !head.Unaligned || live == nil || live.Basis != ledger.ByAdoption || pp.f.revision(live.Revision).Hash != head.Hash {
		return false
	}
	own, err := pp.f.parsed(head)
	if err != nil || len(own.Segments) > 0 || own.Nodes() != nil { // an AEM page with no text is a redirect or a folder
		return false
	}
	source, err := pp.f.sourcePage(pp.source())
	return err == nil && len(source.Segments) > 0 && pp.f.CatchUp(pp.p.Path, pp.f.master.Page.Path, pp.p.Region)
}

// catchUpWith returns a stale revision brought up to date with a person's edit, and whether
// the edit deals with what the master has changed. One that does not leaves the copy stale.
func (pp *pagePlanner) catchUpWith(stale ledger.Revision, edit merge.Commit) (next merge.Copy, updates bool) {
	if stale.MadeFrom == "" || pp.p.Detached || pp.parent.Region != "" || pp.waitsForMaster() || pp.refusal() != "" {
		return next, false
	}
	rolled, _, err := pp.mergeMaster(stale)
	if err != nil {
		return next, false
	}
	return merge.Committed(rolled, edit)
}

// catchUpAfterSave follows the save of a stale revision, if the person was bringing it up to date.
func (pp *pagePlanner) catchUpAfterSave(stale ledger.Revision, saved *page.Page, save ledger.Revision) error {
	if stale.MadeFrom == "" {
		return nil
	}
	base, err := pp.f.parsed(stale)
	if err != nil {
		return err
	}
	master, _ := pp.f.parsed(pp.f.masterHead()) // without one, there is nothing to catch up with
	next, updates := pp.catchUpWith(stale, merge.Commit{By: save.Actor, Base: base, Page: saved, Master: master})
	if !updates {
		return nil
	}
	pp.Rolled = &next
	return pp.revise(next, ledger.Revision{Master: pp.f.master.Page.Head, Cause: ledger.RolledOut, Commit: save.Commit}, 0)
}

// olderMaster returns the hash of the master that a copy's lineage is against, unless that is its revision's.
func (f *family) olderMaster(c merge.Copy, rev ledger.Revision) disk.Hash {
	if c.Master == nil {
		return ""
	}
	if hash := disk.Sum(c.Master.Source); hash != f.revision(rev.Master).Hash {
		return hash
	}
	return ""
}
