package links

import "github.com/signoff/signoff/internal/ledger"

// findOutlookOfMaster has only what would fail the build, since a master is otherwise live as its author saved it.
// What it includes goes live with it.
func (v *View) findOutlookOfMaster(master ledger.Page, rev ledger.Revision) (o Outlook) {
	if !v.PublishMaster { // the others are then built from their files
		return o
	}
	own := v.read(master, rev.ID)
	for _, p := range own.pointers() {
		if !v.isFatal(p) || p.IsInclude() {
			continue
		}
		switch to, found := v.follow(v, own.entry, p); {
		case !found:
			o.Stranded = append(o.Stranded, p.Line)
		case to.Region == "" && to.ID != own.ID && ledger.LiveAt(v.tx, to.Path) != to.ID:
			o.need(ledger.Need{Path: to.Path, Line: p.Line, Fatal: true})
		}
	}
	return o
}
