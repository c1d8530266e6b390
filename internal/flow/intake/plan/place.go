package plan

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// findFile finds the page's file among those at its place. former is the page that its master may have brought along.
func (pp *pagePlanner) findFile(former State) {
	files := pp.f.withoutLeft(pp.f.Files[pp.p.Region])
	if pp.p.ID == 0 {
		pp.p.Path = pp.newPath(files)
	}
	if pp.f.Files == nil {
		return
	}
	pp.takeOver(former, files)
	if pp.file != nil {
		return
	}
	if len(files) > 1 {
		pp.refuseTwins(files)
		return
	}
	if pp.Unreadable != "" && !pp.p.IsPlain() {
		pp.NotTwins = slices.DeleteFunc(Addresses(pp.f.Settings, pp.p.Path), func(name string) bool {
			place, _ := ledger.Locate(pp.f.Settings, name)
			record, known := ledger.GetFile(pp.f.Records, name)
			return !known || record.Page != 0 || place.Region != pp.p.Region
		})
	}
	pp.file = &File{Path: pp.p.Path}
	if len(files) == 1 {
		pp.file = files[0]
	}
	if pp.file.Path != pp.p.Path { // it has another extension now, or the layout has moved it
		pp.movedFrom, pp.p.Path = pp.p.Path, pp.file.Path
	}
}

// Addresses returns every path at which a member of a page's family could lie.
func Addresses(s *site.Settings, member string) (paths []string) {
	place, _ := ledger.Locate(s, member)
	others := slices.DeleteFunc(slices.Clone(page.FormatOf("."+place.Ext).Extensions), func(ext string) bool { return ext == place.Ext })
	for _, place.Ext = range append([]string{place.Ext}, others...) {
		paths = append(paths, s.MasterPath(place))
		for _, region := range s.Regions {
			paths = append(paths, s.CopyPath(place, region.Name))
		}
	}
	return paths
}

// newPath returns the address of a page that the ledger lacks, or "" if it has no file, master or parent.
func (pp *pagePlanner) newPath(files []*File) string {
	if len(files) > 0 {
		return files[0].Path
	}
	source := pp.f.master.Page.Path
	if source == "" && pp.parent.Approved.ID != 0 {
		source = pp.parent.State.Page.Path
	}
	if place, family := ledger.Locate(pp.f.Settings, source); family != "" {
		return pp.f.Settings.CopyPath(place, pp.p.Region)
	}
	return ""
}

// refuseTwins stops a page that has several files, and has the others recorded so that their going is noticed.
func (pp *pagePlanner) refuseTwins(files []*File) {
	pp.file = Unreadable(pp.p.Path, fmt.Errorf("%s:1: %s is the same page; keep one of them", files[0].Path[1:], files[1].Path[1:]))
	for _, twin := range files {
		if twin.Path != pp.p.Path {
			pp.Twins = append(pp.Twins, twin.Path)
		}
	}
}

// takeOver makes the plan that of a page which followed its master here, unless
// this place is taken or that page's file cannot be carried.
func (pp *pagePlanner) takeOver(former State, here []*File) {
	old, to := former.Page, *pp.p
	there := pp.f.withoutLeft(pp.f.FormerFiles[old.Region])
	if old.ID == 0 || !to.Gone && to.ID != 0 || len(there) > 1 || len(there) == 1 && (len(here) > 0 || there[0].Fault != nil) {
		return
	}
	pp.startFrom(former)
	pp.Evicts, pp.p.Family, pp.movedFrom = to.ID, to.Family, old.Path
	if len(here) > 0 {
		pp.p.Path = here[0].Path
		return
	}
	if ext := path.Ext(old.Path); ext != path.Ext(pp.f.followed.Page.Path) {
		to.Path = strings.TrimSuffix(to.Path, path.Ext(to.Path)) + ext
	}
	pp.file, pp.carryTo = &File{Path: old.Path}, to.Path
	if len(there) == 1 {
		pp.file = there[0]
	}
}

// carry moves the page to its new address. The file at the old one goes once the new one is written.
// A file that is no page goes along as it is, to be mended there.
func (pp *pagePlanner) carry() {
	p := pp.p
	if pp.Unreadable != "" {
		pp.Unreadable = strings.ReplaceAll(pp.Unreadable, p.Path[1:], pp.carryTo[1:])
		if pp.file.Hash != "" { // else it is on its way already
			pp.Carried = pp.file.Data
			p.Unwritten = []ledger.Intent{{Revision: p.Base, Hash: pp.file.Hash}}
		}
	}
	p.Left = slices.Clone(p.Left)
	if p.Disk != "" {
		p.Left = append(p.Left, ledger.Left{Path: p.Path, Hash: p.Disk})
	}
	p.Path, p.Disk = pp.carryTo, ""
	if i := slices.IndexFunc(p.Left, func(l ledger.Left) bool { return l.Path == p.Path }); i >= 0 {
		p.Disk, p.Left = p.Left[i].Hash, slices.Delete(p.Left, i, i+1)
	}
}

// withoutLeft drops the files that moved pages have left, and that are about to be removed.
func (f *family) withoutLeft(files []*File) []*File {
	return slices.DeleteFunc(slices.Clone(files), func(file *File) bool {
		p, _ := ledger.PageAt(f.Records, file.Path)
		return slices.Contains(p.Left, ledger.Left{Path: file.Path, Hash: file.Hash})
	})
}
