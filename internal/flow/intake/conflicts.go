package intake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/intake/plan"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/ledger"
)

// tellOfConflicts tells each person whose wording a rollout has just put in conflict, once for the page.
func (a applier) tellOfConflicts(p plan.Page, stored ledger.Page) {
	if len(p.Drafts) == 0 {
		return
	}
	head := p.Drafts[len(p.Drafts)-1]
	conflicts := slices.Collect(merge.ConflictsOfPeople(head.Copy.Lineage.Segments))
	if len(conflicts) == 0 {
		return
	}
	known, told := slices.Collect(merge.ConflictsOfPeople(a.Copies.Origins(a.tx, p.Was.Page.Head))), map[string]bool{}
	for _, c := range conflicts {
		person, found := a.pass.settings.FindPerson(c.By)
		if !found || told[person] || slices.Contains(known, c) {
			continue
		}
		told[person] = true
		text := fmt.Sprintf(`the source of your wording in "%s" has changed; your wording stays, as a conflict for the review to settle`, cmp.Or(head.Revision.Title, stored.Path))
		a.Notifier.TellOfGroup(a.tx, []string{person}, notify.Topic{Group: c.Source}, desk.Notice{Kind: desk.NoticeConflict, Page: stored.Path, Text: text})
	}
}
