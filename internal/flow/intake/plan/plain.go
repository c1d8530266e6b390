package plan

import (
	"regexp"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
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
	if pp.p.IsMaster() { // launchers that are written for masters mean pages
		pp.Launch.Events = 0
	}
	if pp.exists() {
		plans = append(plans, pp.Page)
	}
	return plans
}

func (pp *pagePlanner) takeInPlain() error {
	switch {
	case pp.file == nil:
		return nil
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
	if saved := pp.readFile(); saved != nil {
		pp.p.Awaited = false
		if err := pp.takeSave(saved); err != nil {
			return err
		}
	}
	return pp.reviseIfMovedOrRepinned()
}

// mayHoldBack finds what may be a page's wish not to be live yet, in text that cannot be parsed.
var mayHoldBack = regexp.MustCompile(`(?im)^\W*(draft\W+(true|yes)|published\W+(false|no)|(un)?publish_?(at|date)\W|pubdate\W|expirydate\W|(except)?regions["']?\s*[:=])`)

// MayHoldBack reports whether text that cannot be parsed may be a draft, or have dates or regions.
func MayHoldBack(text []byte) bool { return mayHoldBack.Match(text) }

// parseOrKeep reads a file as a page. It takes a plain file that is none as it is.
func (pl Planner) parseOrKeep(p ledger.Page, f *File) (*page.Page, error) {
	if page.Supported(f.Path) || !p.IsPlain() {
		parsed, err := pl.Copies.Parse(f.Path, f.Data)
		if err == nil || !p.IsPlain() || mayHoldBack.Match(f.Data) {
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
	if f.Hash == "" || f.Fault != nil || mayHoldBack.Match(f.Data) {
		return
	}
	if _, err := pp.f.Copies.Parse(f.Path, f.Data); err != nil {
		pp.AsItIs = f
	}
}
