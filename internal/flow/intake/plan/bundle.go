package plan

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
	"github.com/signoff/signoff/internal/text/lazy"
)

// A bundle is the files that belong to a page for lying in its folder. They are
// its assets though it does not name them, so they share its draft, dates and review.
type bundle int

const (
	noBundle bundle = iota
	// covers is for a section's page, whose folder also has the files of other pages.
	covers
	wholeFolder
	// nodeParts is for an AEM page, whose folder also has its child pages.
	nodeParts
)

// coverName fits the pictures that Hugo's own templates, and most themes, look for.
var coverName = lazy.Regexp(`(?i)feature|cover|thumbnail`)

// key is what a page with this bundle in dir has among its Wants.
func (b bundle) key(dir string) string {
	if b == covers {
		return path.Join(dir, "*")
	}
	return path.Join(dir, "**")
}

func isCover(name string) bool {
	return site.IsDisplayed(name) && coverName().MatchString(path.Base(name))
}

// BundleKeys returns what a page has among its Wants if its bundle may hold a file.
func BundleKeys(name string) (keys []string) {
	if isCover(name) {
		keys = append(keys, covers.key(path.Dir(name)))
	}
	for dir := path.Dir(name); len(dir) > 1; dir = path.Dir(dir) {
		keys = append(keys, wholeFolder.key(dir))
	}
	return keys
}

// IsIndex reports whether a page is named as the page of its folder.
func IsIndex(s *site.Settings, name string) bool {
	place, family := ledger.Locate(s, name)
	return family != "" && page.FormatOf(name).Class != page.Data && (isIndexName(place) || path.Base(place.Page) == path.Base(path.Dir(name)))
}

func isIndexName(p site.Place) bool {
	return path.Base(p.Page) == "index" || path.Base(p.Page) == "_index"
}

// bundleKind goes by the master's folder, which has all the pages that a region's has yet to get.
func (pp *pagePlanner) bundleKind() bundle {
	settings, name := pp.f.Settings, cmp.Or(pp.f.master.Page.Path, pp.p.Path)
	if settings.IsNodePage(pp.p.Path) {
		return nodeParts
	}
	if !IsIndex(settings, pp.p.Path) {
		return noBundle
	}
	if !pp.p.IsMaster() && pp.f.master.Page.Gone && pp.Was.Page.Head != 0 {
		for _, b := range []bundle{covers, wholeFolder} {
			if slices.Contains(pp.Was.Page.Wants, b.key(path.Dir(pp.p.Path))) {
				return b
			}
		}
		return noBundle
	}
	place, _ := ledger.Locate(settings, pp.p.Path)
	base := path.Base(place.Page)
	isOtherPage := func(file string) bool {
		_, family := ledger.Locate(settings, file)
		return family != "" && family != pp.p.Family && page.FormatOf(file).Class != page.Data
	}
	switch isInner := settings.IsInnerPage(place); {
	case isInner && base == "index" && settings.Generator.Bundles.Shared:
		return wholeFolder
	case isInner && !pp.f.anyFile(path.Dir(name), true, isOtherPage):
		return wholeFolder
	case base == "_index":
		return covers
	}
	return noBundle
}

// anyFile calls test with each plain file in a folder and, if deep, in those below it, until one passes.
func (f *family) anyFile(dir string, deep bool, test func(name string) bool) bool {
	entries := f.Assets.List(dir)
	passes := func(e fs.DirEntry) bool { return e.Type().IsRegular() && test(path.Join(dir, e.Name())) }
	hasOne := func(e fs.DirEntry) bool {
		return e.IsDir() && !strings.HasPrefix(e.Name(), ".") && e.Name() != "node_modules" && f.anyFile(path.Join(dir, e.Name()), true, test)
	}
	return slices.ContainsFunc(entries, passes) || deep && slices.ContainsFunc(entries, hasOne)
}

// bundleFiles returns the files of a bundle in dir that are a region's or, for "", the master's.
func (f *family) bundleFiles(b bundle, dir, region string) (names []string) {
	f.anyFile(dir, b == wholeFolder, func(name string) bool {
		if b == covers && !isCover(name) {
			return false
		}
		place, family := ledger.LocateFile(f.Settings, name)
		if ledger.IsPlainFamily(family) && place.Region == region && !f.Settings.Classify(name).Foreign && f.mayBeAsset(name) {
			names = append(names, name)
		}
		return false
	})
	return names
}

// findBundle adds the files of the page's bundle that it does not name.
//
// A copy that signoff made in a folder of its own gets its master's too, where a template may look for them. Any other
// copy stays as its team had it, but pins those of the master's that the generator shows on it, so that they change only with its approval.
func (pp *pagePlanner) findBundle(b bundle, found *shown) error {
	if b == noBundle {
		return nil
	}
	dir, masterDir := path.Dir(pp.p.Path), path.Dir(pp.f.master.Page.Path)
	isFurnished := pp.p.Furnished
	if b == nodeParts { // they are nodes of the page, which a copy inherits unless it has its own
		b, dir, masterDir, isFurnished = wholeFolder, path.Join(dir, site.PartsFolder), path.Join(masterDir, site.PartsFolder), true
	}
	found.wants = append(found.wants, b.key(dir))
	var places []assetPlace
	for _, name := range pp.f.bundleFiles(b, dir, pp.p.Region) {
		if pp.p.IsMaster() || !pp.isReviewedAlone(name) {
			places = append(places, assetPlace{name, name})
		}
	}
	for _, lent := range pp.lentFiles() {
		if (isFurnished || pp.hasPinned(lent.Path)) && strings.HasPrefix(lent.Path, dir+"/") && !pp.f.Assets.Exists(lent.Path) {
			found.assets = append(found.assets, lent)
		}
	}
	if rules := pp.f.Settings.Generator.Bundles; !pp.p.IsMaster() && pp.f.master.Page.Path != "" && rules.Searched {
		for _, name := range pp.f.bundleFiles(b, masterDir, "") {
			switch to := path.Join(dir, name[len(masterDir):]); {
			case to != name && pp.f.Assets.Exists(to):
			case to != name && (isFurnished || pp.hasPinned(to)):
				places = append(places, assetPlace{name, to})
			case rules.Shared:
				places = append(places, assetPlace{name, name})
			}
		}
	}
	named := map[string]bool{}
	for _, a := range found.assets {
		named[a.Path] = true
	}
	for _, place := range places {
		if named[place.to] || !pp.hasPinned(place.to) && pp.f.Assets.Refusal(place.from) != "" {
			continue
		}
		pp.p.Furnished = pp.p.Furnished || place.from != place.to && pp.p.Head == 0 // as the record shows
		if err := pp.findAsset([]assetPlace{place}, found); err != nil {
			return err
		}
	}
	return nil
}

// isReviewedAlone reports whether a region's file became a plain file before it had a bundle. It stays one.
func (pp *pagePlanner) isReviewedAlone(name string) bool {
	record, _ := ledger.GetFile(pp.f.Records, name)
	return record.Page != 0 && record.Present || pp.f.Recorded[name].Live != nil
}

// hasPinned reports whether the page has had an asset at an address, in its head or else in the repository's record.
func (pp *pagePlanner) hasPinned(address string) bool {
	if pp.pins == nil {
		pp.pins = map[string]bool{}
		for _, a := range pp.head().Assets {
			pp.pins[a.Path] = true
		}
		if entry := pp.f.Recorded[pp.p.Path]; pp.p.Head == 0 && cmp.Or(entry.Next, entry.Live) != nil {
			for name, hash := range cmp.Or(entry.Next, entry.Live).Files {
				pp.pins[name] = hash != ""
			}
		}
	}
	return pp.pins[address]
}

// findUnseen returns the files that the master's bundle has gained since the live copy was approved, and that the
// generator would show on that copy. One that the master names is shown where its text says, unless it may be a cover.
func (pp *pagePlanner) findUnseen() (unseen []ledger.Asset) {
	live, master := pp.Was.Live, pp.f.masterHead()
	if pp.p.IsMaster() || !live.IsLive() || len(master.Assets) == 0 || !pp.f.Settings.Generator.Bundles.Shared {
		return nil
	}
	kind, approved := pp.bundleKind(), pp.f.revision(live.Current.Revision)
	parsed, err := pp.f.parsed(master)
	if kind == noBundle || approved.NamedOnly || err != nil || path.Dir(approved.Path) != path.Dir(pp.p.Path) {
		return nil
	}
	masterDir, then := path.Dir(master.Path), pp.f.root(approved)
	isPinned := func(name string) bool {
		return slices.ContainsFunc(live.Current.Pins, func(pin ledger.Asset) bool { return pin.Path == name })
	}
	for _, name := range pp.f.bundleFiles(kind, masterDir, "") {
		isNamed := slices.ContainsFunc(parsed.References(), func(r page.Reference) bool { return path.Join(masterDir, filePath(r.URL)) == name })
		isNew := pinnedAt(master, name) != "" && pinnedAt(then, name) == "" && !isPinned(name)
		own := path.Join(path.Dir(pp.p.Path), name[len(masterDir):])
		if isNew && pinnedAt(approved, own) == "" && (!isNamed || isCover(name)) && !slices.Equal(pp.head().Assets, approved.Assets) {
			unseen = append(unseen, ledger.Asset{Path: name})
		}
	}
	return unseen
}
