package intake

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/ledger"
)

// seat finds the page's file among those at its place.
func (t *turn) seat(family, region string, former ledger.Page) {
	slots := t.touched[family]
	files := t.present(slots[region])
	if t.p.ID == 0 {
		t.p = ledger.Page{Family: family, Region: region, Gone: true, Path: t.newPath(region, files)}
	}
	if slots == nil {
		if t.editing {
			t.file = asRecorded(t.p)
		}
		return
	}
	t.inherit(former, files)
	if t.file != nil {
		return
	}
	if len(files) > 1 {
		t.seatTwins(files)
		return
	}
	t.forgetTwins()
	t.file = (&file{path: t.p.Path})
	if len(files) == 1 {
		t.file = files[0]
	}
	if t.file.path != t.p.Path { // it has another extension now, or the layout has moved it
		t.movedFrom, t.p.Path = t.p.Path, t.file.path
	}
}

// newPath returns the address of a page that the ledger lacks, or "" if it has neither file nor master.
func (t *turn) newPath(region string, files []*file) string {
	if len(files) > 0 {
		return files[0].path
	}
	if place, family := ledger.Locate(t.settings, t.master.Path); family != "" {
		return t.settings.CopyPath(place, region)
	}
	return ""
}

// seatTwins stops a page that has several files, and records the others so that their going is noticed.
func (t *turn) seatTwins(files []*file) {
	t.file = unreadable(t.p.Path, fmt.Errorf("%s:1: %s is the same page; keep one of them", files[0].path[1:], files[1].path[1:]))
	for _, twin := range files {
		if twin.path != t.p.Path {
			ledger.PutFile(t.tx, twin.path, ledger.File{Present: true})
		}
	}
}

// forgetTwins undoes seatTwins.
func (t *turn) forgetTwins() {
	if ledger.Unreadable(t.tx, t.p.ID) == "" {
		return
	}
	for _, name := range t.places(t.p.Path) {
		place, _ := ledger.Locate(t.settings, name)
		if record, ok := ledger.GetFile(t.tx, name); ok && record.Page == 0 && place.Region == t.p.Region {
			ledger.DeleteFile(t.tx, name)
		}
	}
}

// inherit makes the turn that of old, which followed its master here, unless
// this place is taken or old's file cannot be carried.
func (t *turn) inherit(old ledger.Page, here []*file) {
	there := t.present(t.touched[old.Family][old.Region])
	if old.ID == 0 || !t.p.Gone && t.p.ID != 0 || len(there) > 1 || len(there) == 1 && (len(here) > 0 || there[0].fault != nil) {
		return
	}
	if t.p.ID != 0 { // a page that was once here keeps its history, and gives up the place
		ledger.EditPage(t.tx, t.p.ID, func(p *ledger.Page) { p.Family = "" })
	}
	to := t.p
	t.p = old
	t.p.Family, t.movedFrom = to.Family, old.Path
	switch ext := path.Ext(old.Path); {
	case len(here) > 0:
		t.p.Path = here[0].path
		return
	case ext != path.Ext(t.formerMaster):
		to.Path = strings.TrimSuffix(to.Path, path.Ext(to.Path)) + ext
	}
	t.file = (&file{path: old.Path})
	if len(there) == 1 {
		t.file = there[0]
	}
	t.carryTo = to.Path
}

// carry moves the page to its new address. The file at the old one goes once the new one is written.
func (t *turn) carry() {
	p := &t.p
	if p.Disk != "" {
		p.Left = append(p.Left, ledger.Left{Path: p.Path, Hash: p.Disk})
	}
	p.Path, p.Disk = t.carryTo, ""
	if i := slices.IndexFunc(p.Left, func(l ledger.Left) bool { return l.Path == p.Path }); i >= 0 {
		p.Disk, p.Left = p.Left[i].Hash, slices.Delete(p.Left, i, i+1)
	}
}

// present drops the files that moved pages have left, and that are about to be removed.
func (t *turn) present(files []*file) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		p, _ := ledger.PageAt(t.tx, f.path)
		return slices.Contains(p.Left, ledger.Left{Path: f.path, Hash: f.hash})
	})
}
