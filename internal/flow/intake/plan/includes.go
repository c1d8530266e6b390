package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/exchange/record"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lists"
)

// What a page includes is part of what its region approves, so it is pinned as an asset is, and so is all
// that it includes or shows in turn. A page of the same region is not pinned: it has its own review there.
// One of another region is pinned as that region has approved it.

// maxIncludes is how many files one page may include, directly or not.
const maxIncludes = 500

// An includer follows the includes of one page.
type includer struct {
	*pagePlanner
	page  *page.Page
	found *shown
	seen  map[string]bool
}

func (pp *pagePlanner) findIncludes(p *page.Page, found *shown) error {
	return (&includer{pp, p, found, map[string]bool{pp.p.Path: true}}).follow(pp.p.Path, p)
}

// UnpinnedIncludes returns what a region's revision in a family includes and has not pinned, and the files that were read for it.
func (pl Planner) UnpinnedIncludes(in Input, region string, rev ledger.Revision) ([]ledger.Asset, []*File) {
	f := pl.newFamily(in)
	f.master.Page = in.States[""].Page
	pp := f.newPage(region)
	var found shown
	if parsed, err := f.parsed(rev); err != nil || pp.findIncludes(parsed, &found) != nil {
		return nil, nil // planning the page meets the same fault, and reports it
	}
	return lists.Distinct(slices.DeleteFunc(found.assets, func(a ledger.Asset) bool { return pinnedAt(rev, a.Path) != "" })), pp.Assets
}

// follow pins what the file at from includes.
func (in *includer) follow(from string, parsed *page.Page) error {
	for _, pointer := range parsed.Includes() {
		if err := in.pinFirst(in.places(from, pointer)); err != nil {
			return err
		}
	}
	return nil
}

// places adds the file beside the master, where no path could lead a copy to it.
func (in *includer) places(from string, pointer page.Pointer) (places []assetPlace) {
	for _, name := range in.f.Settings.IncludedFiles(in.p.Path, from, pointer) {
		places = append(places, assetPlace{name, name})
		isBeside := from == in.p.Path && name == path.Join(path.Dir(from), pointer.Path)
		if isBeside && (pointer.Form == page.NestedPointer || pointer.Form == page.FragmentPointer) {
			places = append(places, in.besidePage(pointer.Path)[1:]...)
		}
	}
	return places
}

// pinFirst pins the file at the first of an include's places that has one.
func (in *includer) pinFirst(places []assetPlace) error {
	for _, at := range places {
		if in.seen[at.to] || in.hasOwnReview(at.from) {
			return nil
		}
		f := in.read(at)
		if f == nil {
			continue
		}
		in.found.wants = append(in.found.wants, at.from)
		switch {
		case f.Hash != "":
			return in.pin(f, at)
		case at.from == at.to && in.borrowFile(at.to, in.found):
			return nil
		case at.from == at.to && (places[len(places)-1].to == at.to || !in.mayHaveOwnCopy(at.to)):
			in.found.absent = append(in.found.absent, at.to) // a file that comes there later would show on the page
		}
	}
	return nil
}

// mayHaveOwnCopy reports whether a path is in the layout, as a master's or as one of the page's own region.
// If a page comes there, the region's copy of it may be what is included, and that has its own review.
func (in *includer) mayHaveOwnCopy(name string) bool {
	place, family := ledger.Locate(in.f.Settings, name)
	return family != "" && (place.Region == "" || place.Region == in.p.Region)
}

// read returns what the page may pin at a place, or nil if nothing there could ever go live with it.
func (in *includer) read(at assetPlace) *File {
	s, name := in.f.Settings, at.from
	_, family := ledger.Locate(s, name)
	known, isKnown := in.knownPage(name)
	region := cmp.Or(known.Region, s.Classify(name).Region)
	switch {
	case !utf8.ValidString(name), region != "" && (in.p.IsMaster() || at.to != name):
		return nil
	case region != "" && region != in.p.Region && (family != "" || isKnown):
		return in.readApproved(name, known)
	case region != "" && (region != in.p.Region || family != ""):
		return nil
	}
	refusal := s.IncludeRefusal(name, in.p.IsMaster() || family != "" || pinnedAt(in.f.masterHead(), name) != "")
	if refusal != "" {
		if in.f.Assets.Exists(name) {
			in.found.withhold(name, refusal)
		}
		return nil
	}
	f := in.f.Assets.Read(name)
	in.Assets = append(in.Assets, f)
	return f
}

// readApproved returns another region's page as that has approved it, or is about to adopt it.
func (in *includer) readApproved(name string, p ledger.Page) *File {
	if l := ledger.GetLive(in.f.Records, p.ID); l.IsUp() {
		return in.readStored(name, ledger.GetRevision(in.f.Records, l.Offered(in.f.Records)).Hash)
	}
	f := in.f.Assets.Read(name)
	isAccepted := len(in.f.Recorded) == 0 || in.f.Recorded[name].Live.IsOneOf(record.Spellings(f.Data))
	if !in.f.Adopt || in.f.ToReview || p.Head != 0 || !isAccepted {
		return &File{Path: name}
	}
	in.Assets = append(in.Assets, f)
	return f
}

func (pp *pagePlanner) readStored(name string, hash disk.Hash) *File {
	data, err := ledger.GetBytes(pp.f.Records, hash)
	return &File{Path: name, Hash: hash, Data: data, Fault: err}
}

// hasOwnReview reports whether a path is that of a page which is reviewed by itself, where the including page is.
func (in *includer) hasOwnReview(name string) bool {
	if place, family := ledger.Locate(in.f.Settings, name); family != "" {
		return place.Region == in.p.Region && (in.f.Assets.Exists(name) || in.f.Assets.Exists(in.f.Settings.MasterPath(place)))
	}
	p, known := in.knownPage(name)
	return known && p.Region == in.p.Region
}

// knownPage returns the ledger's page at a path, unless that is an asset, which any page may pin.
func (in *includer) knownPage(name string) (p ledger.Page, known bool) {
	if file, _ := ledger.GetFile(in.f.Records, name); file.Page != 0 && !ledger.IsOwnAsset(name) {
		if p, known = ledger.GetPage(in.f.Records, file.Page); !p.IsAsset() {
			return p, known
		}
	}
	return ledger.Page{}, false
}

func (in *includer) pin(f *File, at assetPlace) error {
	if f.Fault != nil {
		return f.Fault
	}
	if err := in.refuseEmptiedAsset(f, at); err != nil {
		return err
	}
	in.seen[at.to] = true
	if len(in.seen) > maxIncludes+1 {
		return fmt.Errorf("it includes more than %d files; divide it into several pages", maxIncludes)
	}
	f, parsed := in.parsePinned(f, at)
	var e embargo
	if _, family := ledger.Locate(in.f.Settings, f.Path); parsed != nil && family != "" {
		e = in.findEmbargo(parsed)
	}
	if e.holds {
		in.replanAfter(e)
		name := f.Path
		if f, parsed = in.readEarlier(name, at); f == nil {
			in.found.withhold(name, "it is a draft, or is to go live later than this page; change its date, or remove the include")
			if at.from == at.to { // or it would show on the page, unread, when its time comes
				in.found.absent = append(in.found.absent, at.to)
			}
			return nil
		}
	}
	in.found.assets = append(in.found.assets, ledger.Asset{Path: at.to, Hash: f.Hash})
	if parsed == nil {
		in.reportUnread(f)
		return nil
	}
	if err := in.pinShown(at.to, parsed); err != nil {
		return err
	}
	return in.follow(at.to, parsed)
}

// reportUnread says why the pictures and includes of an included Markdown file are not known. A file of another kind need be no whole page.
func (in *includer) reportUnread(f *File) {
	if page.FormatOf(f.Path).Class != page.Prose || !page.Supported(f.Path) {
		return
	}
	if _, err := in.f.Copies.Parse(f.Path, f.Data); err != nil {
		in.found.withheld = append(in.found.withheld, fmt.Sprintf("%v (until then, what that file shows or includes does not go live with the page)", err))
	}
}

// parsePinned returns the version of a file to pin, and what it says. That is nil for no whole page, which a generator may well read.
// An AEM fragment that is malformed, or has changed only in its bookkeeping, stays as it was pinned.
func (pp *pagePlanner) parsePinned(f *File, at assetPlace) (*File, *page.Page) {
	if !page.Supported(f.Path) {
		return f, nil
	}
	parsed, _ := pp.f.Copies.Parse(f.Path, f.Data)
	hash := pinnedAt(pp.head(), at.to)
	if hash == "" || hash == f.Hash || page.FormatOf(f.Path).Class != page.Nodes {
		return f, parsed
	}
	was := pp.readStored(f.Path, hash)
	before, err := pp.f.Copies.Parse(f.Path, was.Data)
	if err == nil && (parsed == nil || merge.DiffersInBookkeeping(before, parsed)) {
		return was, before
	}
	return f, parsed
}

// An embargo keeps a page from going live as part of another.
type embargo struct {
	holds bool
	ends  time.Time // zero if no date ends it
}

// findEmbargo says whether the including page would take another live before its time.
func (in *includer) findEmbargo(other *page.Page) embargo {
	theirs, _, err := in.f.Copies.Dates(in.p.Region, other)
	own, _, _ := in.f.Copies.Dates(in.p.Region, in.page) // a page whose dates cannot be read gets no revision
	if theirs.After(in.f.Records.Now()) && theirs.After(own) {
		return embargo{true, theirs}
	}
	return embargo{holds: other.Draft() || err != nil}
}

// replanAfter has the page planned again when the first of its embargoes ends.
func (in *includer) replanAfter(e embargo) {
	if !e.ends.IsZero() && (in.ReplanAt.IsZero() || e.ends.Before(in.ReplanAt)) {
		in.ReplanAt = e.ends
	}
}

// readEarlier returns what stands in for an embargoed page: its live version or, of a master, the one that was pinned. It may be nil.
func (in *includer) readEarlier(name string, at assetPlace) (*File, *page.Page) {
	p, _ := in.knownPage(name)
	l, hash := ledger.GetLive(in.f.Records, p.ID), disk.Hash("")
	if l.IsLive() {
		hash = ledger.GetRevision(in.f.Records, l.Current.Revision).Hash
	} else if p.IsMaster() {
		hash = pinnedAt(in.head(), at.to)
	}
	if hash == "" {
		return nil, nil
	}
	was := in.readStored(name, hash)
	parsed, err := in.f.Copies.Parse(name, was.Data)
	if was.Fault != nil || err != nil || parsed.Draft() {
		return nil, nil
	}
	if e := in.findEmbargo(parsed); e.holds && !l.IsLive() {
		in.replanAfter(e)
		return nil, nil
	}
	return was, parsed
}

// pinShown pins the pictures of an included file. Generators look for them from that file, or from the page.
func (in *includer) pinShown(from string, parsed *page.Page) error {
	for _, ref := range parsed.References() {
		name := filePath(ref.URL)
		if ref.Kind != page.Asset || name == "" {
			continue
		}
		var err error
		if beside := path.Join(path.Dir(from), name); !path.IsAbs(name) && in.f.Assets.Exists(beside) {
			err = in.pinFirst([]assetPlace{{beside, beside}})
		} else {
			err = in.findAsset(in.resolveAddress(ref.URL, noBundle), in.found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
