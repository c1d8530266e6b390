package plan

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/watcher"
)

// A File is what was found at a path.
type File struct {
	Path string
	// Data and Attachment are as in [ledger.Staged], so a picture is not in memory.
	Data       []byte
	Attachment store.Attachment
	Blank      bool // of an attachment: see [IsBlank]
	// Hash is empty if nothing is there. For a file that cannot be read it
	// stands for the fault, so that the same fault is no news either.
	Hash    disk.Hash
	Fault   error
	Stamp   watcher.Stamp // zero unless it can be trusted
	Account string        // the system account that owns it
	Commit  git.Commit    // the last to touch it, if git was asked
	// FindMadeFrom returns the older master that git shows an adopted copy to be made from, or nil. It is nil if git is not asked.
	FindMadeFrom func() []byte
}

func (f *File) madeFrom() []byte {
	if f.FindMadeFrom == nil {
		return nil
	}
	return f.FindMadeFrom()
}

// Staged returns what is to be kept of a file that could be read.
func (f *File) Staged() ledger.Staged {
	return ledger.Staged{Hash: f.Hash, Data: f.Data, Attachment: f.Attachment}
}

// IsRead reports whether the file's bytes are at hand, in memory or in an upload.
func (f *File) IsRead() bool { return f.Data != nil || f.Staged().IsStreamed() }

func (f *File) isBlank() bool {
	if f.Staged().IsStreamed() {
		return f.Blank
	}
	return IsBlank(bytes.NewReader(f.Data))
}

// Unreadable returns a file that cannot be read.
func Unreadable(path string, fault error) *File {
	return &File{Path: path, Fault: fault, Hash: "fault " + disk.Sum([]byte(fault.Error()))}
}

// readFile takes in what the page's file holds, and returns it if a person saved a page there.
func (pp *pagePlanner) readFile() *page.Page {
	f := pp.file
	pp.Failure = ""
	mayBeMended := pp.Unreadable != "" && f.IsRead() && pp.f.Reconfigured
	if pp.p.Expects(f.Hash) && !mayBeMended {
		return nil
	}
	if pp.takeBookkeeping() {
		return nil
	}
	pp.Changed = append(pp.Changed, pp.p.Path)
	if f.Hash == "" {
		pp.noteDeletion()
		return nil
	}
	wasGone := pp.p.Gone
	pp.p.Disk, pp.p.Unwritten, pp.p.Gone = f.Hash, nil, false
	parsed, err := pp.f.Parse(*pp.p, f)
	if err != nil {
		pp.refuse(parsed, err)
		return nil
	}
	pp.Unreadable = ""
	pp.interrupt("the page changed")
	if wasGone {
		pp.noteReturn()
	}
	if pp.head().Hash == f.Hash || pp.restates(pp.head(), parsed) {
		pp.p.Base = pp.p.Head
		return nil
	}
	pp.Launch.Saved = true
	pp.reportRepeats(parsed)
	return parsed
}

// Parse reads a file as the next revision of a stored page. If the page is
// refused for what it says, it is returned with the error.
func (pl Planner) Parse(p ledger.Page, f *File) (*page.Page, error) {
	if err := cmp.Or(f.Fault, pl.refuseEmptied(p, f)); err != nil {
		return nil, err
	}
	parsed, err := pl.parseOrKeep(p, f)
	if err == nil {
		_, _, err = pl.Copies.Dates(p.Region, parsed)
	}
	if err == nil && p.IsMaster() {
		err = pl.refuseUnknownExceptions(parsed)
	}
	return parsed, err
}

// refuse stops the page until its file is mended. parsed is nil if that is no page at all.
func (pp *pagePlanner) refuse(parsed *page.Page, cause error) {
	if pp.Unreadable != cause.Error() {
		pp.interrupt(cause.Error())
	}
	pp.Unreadable = cause.Error()
	if pp.file.Fault != nil { // the fault is the machine's, and not the author's
		return
	}
	head, rev := pp.head(), pp.savedRevision()
	rev.Master, rev.Author = head.Master, head.Author
	if parsed != nil {
		rev.Author = parsed.Author()
	}
	pp.Refused = &rev
}

func (pp *pagePlanner) noteDeletion() {
	pp.interrupt("the page was deleted")
	pp.p.Disk, pp.p.Unwritten, pp.p.Gone, pp.Unreadable = "", nil, true, ""
	pp.Events = append(pp.Events, Event{Event: ledger.Removed})
	if (pp.p.Head != 0 || pp.Was.Live.IsUp()) && pp.p.Retired == "" {
		pp.Launch.Events |= watcher.Removed
	}
}

// savedRevision returns the revision that the file's bytes become.
func (pp *pagePlanner) savedRevision() ledger.Revision {
	return pp.f.revisionBy(pp.file.Commit, pp.file.Account)
}

// revisionBy returns a save that is credited to its commit or, if it is not committed, to a system account.
func (pl Planner) revisionBy(c git.Commit, account string) ledger.Revision {
	rev := ledger.Revision{Cause: ledger.Saved, Actor: cmp.Or(account, "someone")}
	var person string
	if c.Author != "" {
		rev.Commit.Author = fmt.Sprintf("%s <%s>", c.Author, c.Email)
		person, _ = pl.Settings.FindPerson(rev.Commit.Author)
	}
	if c.Hash != "" && !c.Dirty {
		rev.Commit.Hash, rev.Actor = c.Hash, cmp.Or(person, c.Author, "someone")
	}
	return rev
}

// eventsOf returns the events of a save.
func (pp *pagePlanner) eventsOf(saved *page.Page) watcher.EventMask {
	if pp.p.Head == 0 {
		return watcher.Added
	}
	events := watcher.Changed
	if was, err := pp.f.parsed(pp.head()); err == nil {
		before, after := was.All(), saved.All()
		for key := range after {
			if _, had := before[key]; !had {
				events |= watcher.PropertyAdded
			}
		}
		for key := range before {
			if _, has := after[key]; !has {
				events |= watcher.PropertyRemoved
			}
		}
	}
	return events
}

// IsBlank reports whether a file holds nothing to see: only white space, byte
// order marks, or the zeros that a crash can leave. It reads no further than it must.
func IsBlank(file io.Reader) bool {
	text := bufio.NewReaderSize(file, 512)
	for _, utf16Mark := range []string{"\xff\xfe", "\xfe\xff"} {
		if start, _ := text.Peek(2); string(start) == utf16Mark {
			_, _ = text.Discard(2) // they are in the buffer
		}
	}
	for {
		r, _, err := text.ReadRune()
		if err != nil || r != 0 && !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) {
			return errors.Is(err, io.EOF)
		}
	}
}

// hadContent reports whether the stored bytes with a hash are more than blank, as lost ones are taken to be.
func (pl Planner) hadContent(hash disk.Hash) bool {
	blank := false
	err := ledger.ReadUnchecked(pl.Records, hash, func(r io.Reader, _ int64) { blank = IsBlank(r) })
	return err != nil || !blank
}

// refuseEmptied returns an error for a page that had content and would now be blank.
func (pl Planner) refuseEmptied(p ledger.Page, f *File) error {
	if p.Head == 0 || !f.isBlank() || !pl.hadContent(ledger.GetRevision(pl.Records, p.Head).Hash) {
		return nil
	}
	if !page.Supported(p.Path) {
		return emptiedFile(p.Path)
	}
	return fmt.Errorf("%s:1: the page has been emptied, and is held as a likely accident; put its text back or, if it is meant to be empty, write only %s in it",
		p.Path[1:], page.FormatOf(p.Path).Empty)
}

// refuseEmptiedAsset returns an error for a blank file that would take the place of an asset with content.
func (pp *pagePlanner) refuseEmptiedAsset(f *File, place assetPlace) error {
	if f.Hash == "" || !f.isBlank() {
		return nil
	}
	before := pinnedAt(pp.head(), place.to)
	for other := range ledger.Wanting(pp.f.Records, place.from) {
		if before != "" {
			break
		}
		before = pinnedAt(pp.f.revision(other.Head), place.from)
	}
	if before == "" || before == f.Hash || !pp.f.hadContent(before) {
		return nil
	}
	return emptiedFile(f.Path)
}

func emptiedFile(name string) error {
	return fmt.Errorf("%s has been emptied, and is held as a likely accident; put it back or, if it is meant to go, delete it", name[1:])
}

// pinnedAt returns the hash of the asset that a revision has at an address, or "".
func pinnedAt(rev ledger.Revision, address string) disk.Hash {
	i := slices.IndexFunc(rev.Assets, func(a ledger.Asset) bool { return a.Path == address })
	if i < 0 {
		return ""
	}
	return rev.Assets[i].Hash
}
