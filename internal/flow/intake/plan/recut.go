package plan

import (
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// translateNewProse sends a copy to be translated if it has text in the master's words that
// was no prose when it was made, and is under the settings or the release now in force.
func (pp *pagePlanner) translateNewProse() error {
	head := pp.head()
	if pp.p.Gone || pp.p.Detached || head.Master == 0 || head.ID >= rollout.FirstDraftID {
		return nil
	}
	loaded, err := pp.f.Copies.Load(pp.f.Records, head)
	if err != nil || !loaded.Recut {
		return err
	}
	next, err := pp.base(head)
	if err != nil {
		return err
	}
	next.Recut = false
	pp.interrupt("more of the page is now translated")
	pp.Rolled = &next
	return pp.revise(pp.f.Suggest(pp.f.Records, *pp.p, next), ledger.Revision{Master: head.Master, Cause: ledger.RolledOut}, watcher.Changed)
}
