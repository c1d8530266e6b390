package branch

import (
	"maps"
	"slices"
)

func (p *plan) hold(o order, why string) {
	p.next.Held = append(p.next.Held, o.page.ID)
	p.note(o.path, "its release is not on "+p.agent.Branch+", since "+why)
}

// maxNotes keeps the status of a site readable.
const maxNotes = 50

func (p *plan) note(path, text string) {
	switch {
	case len(p.next.Notes) < maxNotes:
		p.next.Notes = append(p.next.Notes, path[1:]+": "+text)
	case len(p.next.Notes) == maxNotes:
		p.next.Notes = append(p.next.Notes, `more files are in such a state; "signoff pages --status scheduled" lists the pages that wait`)
	}
}

// noteUnapprovedChanges names the regional files that others have pushed to the agent's branch, and that stay there.
func (p *plan) noteUnapprovedChanges() {
	shown := pinsOf(p.final)
	for _, name := range slices.Sorted(maps.Keys(p.kept)) {
		path, by := p.repo.SitePath(name), p.kept[name]
		_, replaced := p.changes[path]
		if replaced || !p.isRegional(path) || slices.Contains(p.next.Held, p.orders[path].page.ID) {
			continue
		}
		hashes := p.hashesAt(path)
		if live := p.final[path].Live; !live.IsOneOf(hashes) && !overlap(shown[path], hashes) && (live != nil || hashes != nil) {
			p.note(path, p.describePush(path, by))
		}
	}
}
