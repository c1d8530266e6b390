package branch

import (
	"fmt"
	"maps"
	"slices"

	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/sys/git"
	"github.com/signoff/signoff/internal/text/termsafe"
)

// planEditedMasters puts on the branch what people have changed in masters through signoff.
// Those edits lie uncommitted in the checkout, and have no other way to the authors' branch.
func (p *plan) planEditedMasters() {
	for page := range ledger.Pages(p.tx) {
		name := p.repo.Name(page.Path)
		editor := ledger.UncommittedEditor(p.tx, page)
		if editor == "" || !p.head[name].IsFile() {
			continue
		}
		want := ledger.GetRevision(p.tx, page.Head).Hash
		_, isUnpulled := p.unpulled[name]
		switch {
		case p.holds(page.Path, want), p.isVersionOf(p.head[name], want):
		case p.mayReplaceFile(page.Path, want):
			p.changes[page.Path], p.editors[page.Path] = want, editor
		case isUnpulled || p.pulling:
			p.note(page.Path, fmt.Sprintf(`%s's edit is not on %s, since %s has changed the page; "signoff sync --pull" merges the two`, editor, p.agent.Branch, p.next.Base))
		}
	}
}

// describeEdits has a line for each edited master that a commit with these files lacks.
func (p *plan) describeEdits(files git.Tree) (lines []string) {
	for _, path := range slices.Sorted(maps.Keys(p.editors)) {
		if name := p.repo.Name(path); !p.isVersionOf(files[name], p.changes[path]) {
			lines = append(lines, termsafe.Line(fmt.Sprintf("Update %s, edited by %s", name, p.editors[path])))
		}
	}
	return lines
}
