package intake

import (
	"maps"
	"slices"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/ledger"
)

// plainWork is what a pass has to do about the files that are no pages.
type plainWork struct {
	// suspects may have become plain files, or have changed, or have stopped being plain.
	suspects map[string]bool
	// touched are the suspects to plan even if their bytes are the same.
	touched map[string]bool
	// pinned has the regions whose planned pages show each file, which a dry run cannot learn from the ledger.
	pinned map[string][]string
	// inherited are the regions' files that were there before an upgrade, and wait for an adoption.
	inherited map[string]bool
	// tracking has each file that is planned, and quiet those of them that are no news to the launchers.
	tracking map[string]ledger.Tracking
	quiet    map[string]bool

	returning []ledger.Page // had left the layout, and are plain files now
	yielding  []ledger.Page // were plain files, and now belong to a page
}

func newPlainWork() plainWork {
	return plainWork{
		suspects: map[string]bool{}, touched: map[string]bool{}, pinned: map[string][]string{}, inherited: map[string]bool{},
		tracking: map[string]ledger.Tracking{}, quiet: map[string]bool{},
	}
}

// notePlan has the files that a page starts or stops showing looked at.
func (w *plainWork) notePlan(p plan.Page, isDryRun bool) {
	if p.Revises() {
		for _, name := range slices.Concat(p.Was.Page.Wants, p.Page.Wants) {
			w.suspects[name] = true
		}
	}
	for _, d := range p.Drafts {
		for _, a := range d.Revision.Assets {
			if isDryRun && !slices.Contains(w.pinned[a.Path], p.Page.Region) {
				w.pinned[a.Path] = append(w.pinned[a.Path], p.Page.Region)
			}
		}
	}
}

// takePlainFiles takes in the content that no page takes live. Only the pages'
// plans show which that is, so it follows them. It reports whether it applied its own.
func (ps *pass) takePlainFiles() (applied bool, err error) {
	// Ignored pages come first, since they too may show files.
	applied, err = ps.takePlain(page.Supported, nil)
	if err != nil || ps.report.Held != "" {
		return applied, err
	}
	return ps.takePlain(ledger.IsOwnAsset, ledger.PlainFamilies)
}

func (ps *pass) takePlain(wanted func(name string) bool, all familyList) (applied bool, err error) {
	ps.touched, ps.moves, ps.replaced = map[string]map[string][]*plan.File{}, nil, nil
	ps.plain.returning, ps.plain.yielding = nil, nil
	for _, f := range ps.disk.pages { // they are taken in, so git is not asked about them again
		f.Data = nil
	}
	if err := ps.in.DB.View(func(tx *store.Tx) error { ps.surveyPlainFiles(tx, wanted); return nil }); err != nil {
		return false, err
	}
	if len(ps.touched) > 0 {
		if err := ps.in.checkContentFolder(); err != nil {
			return false, err
		}
	}
	if err := ps.changeOwners(); err != nil {
		return false, err
	}
	if err := ps.dropFormerCopies(); err != nil {
		return false, err
	}
	if len(ps.touched) > 0 {
		ps.askGit()
	}
	pageReviews := ps.report.Reviews // a burst of files is measured by itself
	ps.report.Reviews = 0
	applied, err = ps.planAndApply(all)
	ps.report.Reviews += pageReviews
	return applied, err
}

func (ps *pass) surveyPlainFiles(tx *store.Tx, wanted func(name string) bool) {
	judge := ps.newAdmission(tx)
	waiting := leftOut{} // for reasons that somebody should act on
	for _, name := range slices.Sorted(maps.Keys(ps.plain.suspects)) {
		if !wanted(name) {
			continue
		}
		record, _ := ledger.GetFile(tx, name)
		p, known := ledger.GetPage(tx, record.Page)
		place, family := ps.placeFile(p, name)
		if !ledger.IsPlainFamily(family) {
			continue
		}
		tracking := ps.trackingOf(tx, judge, p, name, place.Region)
		if tracking == "" && p.Tracking != "" && ps.settings.Classify(name).Refusal != "" { // it has grown too large, which its plan says
			tracking = p.Tracking
		}
		switch {
		case !known && tracking != "":
			if ps.disk.readPlain(name).Hash == "" {
				continue
			}
		case !known:
			if !ps.disk.Exists(name) || ps.isShown(tx, name, place.Region) {
				continue
			}
			if why, urgent := judge.refusal(name); why != "" {
				if urgent {
					waiting.add(name, why)
				}
				continue
			}
			ps.plain.inherited[name] = ps.site.Upgraded && !ledger.HasBytes(tx, ps.disk.readPlain(name).Hash)
		case p.Region != place.Region: // a copy never becomes the master's
			continue
		case p.Family != family:
			// A copy that is ignored now rests, with what its region approved, until its file changes.
			if !p.IsMaster() && (ps.adopt != nil || p.Expects(ps.disk.readPlain(name).Hash)) {
				continue
			}
			p.Family = family
			ps.plain.returning = append(ps.plain.returning, p)
		case p.Tracking != "" && tracking == "": // it is a plain file like any other from now on
		case tracking == "" && ps.mustYield(tx, p):
			ps.plain.yielding = append(ps.plain.yielding, p)
			continue
		case p.Expects(ps.disk.readPlain(name).Hash) && !ps.plain.touched[name] && (p.Tracking != "" || !ps.mustYield(tx, p)):
			continue
		}
		ps.touched[family] = map[string][]*plan.File{}
		ps.plain.tracking[name], ps.plain.quiet[name] = tracking, (tracking != "" || place.Region == "") && ps.isInherited(p, name)
		if f := ps.disk.readPlain(name); f.Hash != "" {
			ps.touched[family][place.Region] = []*plan.File{f}
		}
		if ps.plain.inherited[name] && place.Region != "" && ps.adopt == nil {
			waiting.add(name, awaitsAdoption)
		}
	}
	ps.report.Skipped = append(ps.report.Skipped, waiting.list().Lines()...)
}

// isShown reports whether a file goes live with a page. A region's own file counts only with a page of that region.
func (ps *pass) isShown(tx *store.Tx, name, region string) bool {
	if regions := ps.plain.pinned[name]; ps.DryRun && (slices.Contains(regions, region) || region == "" && regions != nil) {
		return true
	}
	return pageShowing(tx, name, region).ID != 0
}

// pageShowing returns a page whose newest revision has a file at its own address, or the zero one.
func pageShowing(tx *store.Tx, name, region string) ledger.Page {
	for p := range ledger.Wanting(tx, name) {
		if p.Gone || p.Family == "" || region != "" && p.Region != region {
			continue
		}
		if slices.ContainsFunc(ledger.GetRevision(tx, p.Head).Assets, func(a ledger.Asset) bool { return a.Path == name }) {
			return p
		}
	}
	return ledger.Page{}
}

// mustYield reports whether a plain file is a page's from now on, as when a picture is saved just before its page.
// One that is live stays as it is, since a template may show it too, unless a master's bundle has it.
func (ps *pass) mustYield(tx *store.Tx, p ledger.Page) bool {
	if !ledger.IsOwnAsset(p.Path) || pageShowing(tx, p.Path, p.Region).ID == 0 {
		return false
	}
	return !ledger.GetLive(tx, p.ID).IsUp() ||
		p.IsMaster() && slices.ContainsFunc(plan.BundleKeys(p.Path), func(key string) bool { return ledger.IsWanted(tx, key) })
}

// changeOwners records which files have become plain, and which have stopped being so.
func (ps *pass) changeOwners() error {
	if ps.DryRun || len(ps.plain.returning)+len(ps.plain.yielding) == 0 {
		return nil
	}
	return ps.in.DB.Update(func(tx *store.Tx) error {
		for _, planned := range ps.plain.returning {
			p, _ := ledger.GetPage(tx, planned.ID)
			p.Family, p.Retired = planned.Family, ""
			ps.in.Copies.Store(tx, p)
		}
		for _, planned := range ps.plain.yielding {
			if err := ps.in.Launcher.Interrupt(tx, planned.ID, "a page shows the file now, and it is reviewed with that page"); err != nil {
				return err
			}
			p, _ := ledger.GetPage(tx, planned.ID)
			if p.IsMaster() {
				ps.in.Publisher.RetireMaster(tx, p)
			} else if ledger.GetLive(tx, p.ID).IsUp() { // its approval has just been confirmed
				continue
			}
			p.Family, p.Disk, p.Gone, p.Awaited = "", "", true, false
			ps.in.Copies.Store(tx, p)
			ledger.PutFile(tx, p.Path, ledger.File{Present: true})
			ps.topics = append(ps.topics, p.ID.Key())
		}
		return nil
	})
}
