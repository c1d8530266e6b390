package tui

import "github.com/signoff/signoff/internal/desk"

// A remedy settles a segment at one key, with no typing.
type remedy struct {
	key     key
	kind    desk.EditKind
	applies func(*desk.Row) bool
	done    string
}

var remedies = []remedy{
	{keyKeep, desk.KeepWording, func(row *desk.Row) bool { return row.CanKeep }, "Kept the wording."},
	{keyProposal, desk.TakeProposal, func(row *desk.Row) bool { return len(row.Proposal) > 0 }, "Took the proposal."},
	{keyPrevious, desk.TakePrevious, func(row *desk.Row) bool { return len(row.Previous) > 0 }, "Put back the previous wording."},
}

func (y remedy) suits(b block) bool { return b.row != nil && y.applies(b.row) }

func (r *review) remedies() []binding {
	return mapped(remedies, func(y remedy) binding {
		return y.key.to(func() { r.apply(y) }).irreversible().onlyIf(r.open() && r.onTop && y.suits(r.block()))
	})
}

// apply acts only on a segment that the cursor is seen to be on. Otherwise it puts the cursor on one.
func (r *review) apply(y remedy) {
	switch {
	case !r.open():
		r.ui.warn(r.closed())
	case !r.onTop || !y.suits(r.block()):
		if !r.onTop {
			r.enter(r.ref)
		}
		r.ui.warn("Press " + y.key.label + " again for the segment that the cursor is now on.")
		r.jump(r.at, y.suits, "No segment here needs that.")
	case r.intrudes():
		r.ui.warn("Nothing was changed: this is a new version of the page.")
	default:
		r.save(r.item(), desk.Edit{Kind: y.kind, Segment: r.block().row.Segment}, y.done, func(err error) {
			if err != nil {
				r.ui.warn("Nothing was changed: " + err.Error())
			}
		})
	}
}
