package plan

import (
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/flow/rollout"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/watcher"
)

// followRecut revises a copy that the settings or the release now in force cut into other segments, if
// that leaves prose in the master's words, or code in a machine's. Any other copy is left alone.
func (pp *pagePlanner) followRecut() error {
	head := pp.head()
	if pp.p.Gone || pp.p.Detached || head.Master == 0 || head.ID >= rollout.FirstDraftID {
		return nil
	}
	loaded, err := pp.f.Copies.Load(pp.f.Records, head)
	if err != nil {
		return err
	}
	next, changed := merge.Untranslate(loaded, pp.f.Copies.Target(*pp.p))
	if !changed && !loaded.Recut {
		return nil
	}
	next = pp.settled(next, head)
	if pp.parent.Region != "" && pp.f.regionFollowedBy(head) == pp.parent.Region {
		if next, err = pp.inherit(next); err != nil {
			return err
		}
	}
	next.Recut = false
	pp.interrupt("other parts of the page are now translated")
	pp.Rolled = &next
	return pp.revise(pp.f.Suggest(pp.f.Records, *pp.p, next), ledger.Revision{Master: head.Master, Cause: ledger.RolledOut}, watcher.Changed)
}
