package links

import (
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/text/lists"
)

// findOutlookOfMaster has only what would fail the build, since a master is otherwise live as its author saved it.
// What it includes goes live with it.
func (v *View) findOutlookOfMaster(master ledger.Page, rev ledger.Revision) (o Outlook) {
	if !v.PublishMaster { // masters are then built from their working files, and none waits
		return o
	}
	own := v.read(master, rev.ID)
	fatal := lists.Filter(own.pointers(), func(p page.Pointer) bool { return v.isFatal(p) && !p.IsInclude() })
	if len(fatal) == 0 {
		return o
	}
	was, seen := v.live(master), map[pointerKey]bool{}
	for _, p := range was.pointers() {
		seen[keyOf(p)] = was.Path == own.Path
	}
	for _, p := range fatal {
		if seen[keyOf(p)] {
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
