package plan

import (
	"path"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/sys/disk"
	"github.com/signoff/signoff/internal/text/lazy"
	"github.com/signoff/signoff/watcher"
)

// planPlain plans a plain file, which has neither master nor copies.
func (f *family) planPlain() (plans []Page) {
	region := ""
	for r := range f.Files {
		region = r
	}
	for r := range f.States {
		region = r
	}
	pp := f.planPage(region, (*pagePlanner).takeInPlain)
	if f.Quiet[pp.p.Path] {
		pp.Launch.Events = 0
		if pp.p.Tracking != "" && len(pp.Drafts) == 1 {
			pp.Drafts[0].Revision.Cause = ledger.Adopted
		}
	}
	if pp.exists() {
		plans = append(plans, pp.Page)
	}
	return plans
}

func (pp *pagePlanner) takeInPlain() error {
	if pp.file == nil {
		return nil
	}
	was := pp.p.Tracking
	pp.p.Tracking = pp.f.Tracking[pp.p.Path]
	if was != "" && pp.p.Tracking == "" && !pp.p.IsMaster() && !pp.p.Gone { // no page takes it to review any more
		pp.noteReturn()
	}
	switch {
	case pp.p.Tracking != "" && !pp.p.IsMaster():
		return pp.takeInOwnFile()
	case pp.f.Adopt && pp.p.Awaited:
		pp.p.Disk = ""
		return pp.adopt()
	case pp.f.Adopt:
		return pp.adopt()
	case pp.p.IsMaster():
		return pp.planMaster()
	case pp.p.ID == 0 && pp.f.Inherited[pp.file.Path]:
		pp.p.Disk, pp.p.Gone, pp.p.Awaited = pp.file.Hash, false, true
		return nil
	}
	return pp.takeInOwnFile()
}

// takeInOwnFile plans a region's plain file.
func (pp *pagePlanner) takeInOwnFile() error {
	if saved := pp.readFile(); saved != nil {
		pp.p.Awaited = false
		if err := pp.takeSave(saved); err != nil {
			return err
		}
	}
	return pp.reviseIfMovedOrRepinned()
}

// findOwnFiles returns what goes live with a plain file that is its own asset: itself and, for
// an AEM asset, its properties and other renditions.
func (pp *pagePlanner) findOwnFiles(hash disk.Hash) shown {
	found := shown{assets: []ledger.Asset{{Path: pp.p.Path, Hash: hash}}}
	var addFolder func(dir string)
	addFolder = func(dir string) {
		for _, entry := range pp.f.Assets.List(dir) {
			name := path.Join(dir, entry.Name())
			if entry.IsDir() {
				addFolder(name)
			} else if isPart := entry.Name() == ".content.xml" || !watcher.Litter(entry.Name()) && !site.IsPrivate(name); isPart && name != pp.p.Path {
				if f := pp.f.Assets.Read(name); f.Hash != "" && f.Fault == nil {
					pp.Assets, found.wants = append(pp.Assets, f), append(found.wants, name)
					found.assets = append(found.assets, ledger.Asset{Path: name, Hash: f.Hash})
				}
			}
		}
	}
	if folder := site.AssetName(pp.p.Path); folder != pp.p.Path && pp.p.Tracking != "" {
		addFolder(folder)
	}
	return found
}

// mayHoldBack finds what may be a page's wish not to be live yet, in text that cannot be parsed.
var mayHoldBack = lazy.Regexp(`(?im)^\W*(draft\W+(true|yes)|published\W+(false|no)|(un)?publish_?(at|date)\W|pubdate\W|expirydate\W|(except)?regions["']?\s*[:=])`)

// MayHoldBack reports whether text that cannot be parsed may be a draft, or have dates or regions.
func MayHoldBack(text []byte) bool { return mayHoldBack().Match(text) }

// parseOrKeep reads a file as a page. It takes a plain file that is none as it is.
func (pl Planner) parseOrKeep(p ledger.Page, f *File) (*page.Page, error) {
	if page.Supported(f.Path) || !p.IsPlain() {
		parsed, err := pl.Copies.Parse(f.Path, f.Data)
		if err == nil || !p.IsPlain() || mayHoldBack().Match(f.Data) {
			return parsed, err
		}
	}
	if f.Staged().IsStreamed() {
		return page.StandIn(f.Path[1:], f.Hash), nil
	}
	return page.Opaque(f.Path[1:], f.Data), nil
}

// keepOnSite has a page that cannot be read at its adoption go live as it is,
// since the site's generator may well read it. It is still a failure, until it is mended.
func (pp *pagePlanner) keepOnSite() {
	if pp.p.Head != 0 || pp.Unreadable == "" || pp.Was.Live.Current != nil || len(pp.Twins) > 0 {
		return
	}
	f := pp.f.Assets.Read(pp.p.Path) // it may be larger than a page
	if f.Hash == "" || f.Fault != nil || mayHoldBack().Match(f.Data) {
		return
	}
	if _, err := pp.f.Copies.Parse(f.Path, f.Data); err != nil {
		pp.AsItIs = f
	}
}
