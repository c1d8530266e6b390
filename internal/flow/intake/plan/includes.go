package plan

import (
	"fmt"
	"path"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
)

// What a page includes is part of what its region approves, so it is pinned as an asset is, and so is all
// that it includes or shows in turn. A page of the same region is not pinned: it has its own review there.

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

// follow pins what the file at from includes.
func (in *includer) follow(from string, parsed *page.Page) error {
	for _, pointer := range parsed.Includes() {
		if err := in.pinFirst(in.places(from, pointer), pointer); err != nil {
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
func (in *includer) pinFirst(places []assetPlace, pointer page.Pointer) error {
	for _, at := range places {
		if in.seen[at.to] || in.hasOwnReview(at.from) {
			return nil
		}
		if !utf8.ValidString(at.from) || in.isRegional(at.from) {
			continue
		}
		refusal := in.f.Settings.IncludeRefusal(at.from, in.p.IsMaster() || pinnedAt(in.f.masterHead(), at.from) != "" || in.isMastersPage(at.from))
		if refusal != "" {
			if in.f.Assets.Exists(at.from) {
				in.found.withhold(at.from, refusal)
				return nil
			}
			continue
		}
		f := in.f.Assets.Read(at.from)
		in.Assets, in.found.wants = append(in.Assets, f), append(in.found.wants, at.from)
		switch {
		case f.Hash != "":
			return in.pin(f, at)
		case at.from == at.to && in.borrowFile(at.to, in.found):
			return nil
		case pointer.Form != page.PartialPointer && at == places[0] && places[len(places)-1].to == at.to:
			in.found.absent = append(in.found.absent, at.to) // a theme may have a partial, and no other place is certain
		}
	}
	return nil
}

// hasOwnReview reports whether a path is that of a page which is reviewed by itself, where the including page is.
func (in *includer) hasOwnReview(name string) bool {
	if place, family := ledger.Locate(in.f.Settings, name); family != "" {
		return place.Region == in.p.Region && (in.f.Assets.Exists(name) || in.f.Assets.Exists(in.f.Settings.MasterPath(place)))
	}
	p, known := in.knownPage(name)
	return known && p.Region == in.p.Region
}

// isRegional reports whether a path is that of a region's page, or another region's file. Only their own releases take those live.
func (in *includer) isRegional(name string) bool {
	p, _ := in.knownPage(name)
	_, family := ledger.Locate(in.f.Settings, name)
	region := in.f.Settings.Classify(name).Region
	return p.Region != "" || region != "" && (family != "" || region != in.p.Region)
}

func (in *includer) isMastersPage(name string) bool {
	place, family := ledger.Locate(in.f.Settings, name)
	return family != "" && place.Region == ""
}

// knownPage returns the ledger's page at a path, unless that is its own asset, which any page may pin.
func (in *includer) knownPage(name string) (p ledger.Page, known bool) {
	if record, _ := ledger.GetFile(in.f.Records, name); record.Page != 0 && !ledger.IsOwnAsset(name) {
		return ledger.GetPage(in.f.Records, record.Page)
	}
	return p, false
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
	var parsed *page.Page
	if page.Supported(f.Path) {
		parsed, _ = in.f.Copies.Parse(f.Path, f.Data) // the generator may well read what is no whole page
	}
	if parsed != nil && in.isMastersPage(f.Path) && in.isEmbargoed(parsed) {
		in.found.withhold(f.Path, "it is a draft, or is to go live later than this page; change its date, or remove the include")
		return nil
	}
	in.found.assets = append(in.found.assets, ledger.Asset{Path: at.to, Hash: f.Hash})
	if parsed == nil {
		return nil
	}
	if err := in.pinShown(at.to, parsed); err != nil {
		return err
	}
	return in.follow(at.to, parsed)
}

// isEmbargoed reports whether the including page would take a master live before its time.
func (in *includer) isEmbargoed(master *page.Page) bool {
	theirs, _, err := in.f.Copies.Dates("", master)
	own, _, _ := in.f.Copies.Dates(in.p.Region, in.page) // a page whose dates cannot be read gets no revision
	return master.Draft() || err != nil || theirs.After(in.f.Records.Now()) && theirs.Format(wallClock) > own.Format(wallClock)
}

// wallClock orders times as they are written, since each region reads the same date in its own zone.
const wallClock = "2006-01-02 15:04:05"

// pinShown pins the pictures of an included file. Generators look for them from that file, or from the page.
func (in *includer) pinShown(from string, parsed *page.Page) error {
	for _, ref := range parsed.References() {
		name := filePath(ref.URL)
		if ref.Kind != page.Asset || name == "" {
			continue
		}
		var err error
		if beside := path.Join(path.Dir(from), name); !path.IsAbs(name) && in.f.Assets.Exists(beside) {
			err = in.pinFirst([]assetPlace{{beside, beside}}, page.Pointer{})
		} else {
			err = in.findAsset(in.resolveAddress(ref.URL, noBundle), in.found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
