package tui

import (
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

func isSegment(b block) bool { return b.row != nil && b.row.Segment != desk.NoSegment }

// mayType reports whether the page can be edited, and says why if it cannot.
func (r *review) mayType() bool {
	if !r.decidable() && !r.revisable() {
		r.ui.refuse("Nothing to edit", r.whyNotDecidable())
		return false
	}
	if r.form != prose {
		r.toggle(r.form)
	}
	return true
}

// edit asks for the new text of the cursor's row. Of several properties on one line, it first asks which.
func (r *review) edit() {
	if !r.mayType() {
		return
	}
	switch b := r.block(); {
	case r.page.value.Opaque:
		r.refuseOpaque()
	case isSegment(b):
		r.askText(desk.EditSegment, b.row)
	case b.row != nil && b.row.Lack != nil:
		r.askText(desk.AddForm, b.row)
	case b.folded > 0:
		r.ui.refuse("These rows are folded", "Press "+keyWhole.label+" to show the whole page, and move to the row.")
	case b.row == nil || b.row.Editable == "":
		r.ui.refuse("This cannot be edited", "The page's file has nothing here. Move the cursor to a row that it has.")
	case len(b.also) == 0:
		r.askText(desk.EditRow, b.row)
	default:
		rows, it := slices.Concat([]*desk.Row{b.row}, b.also), r.item()
		choices := mapped(rows, func(row *desk.Row) line { return cat(put(muted, row.Label+": "), put(normal, row.Target.String())) })
		r.ui.choose("Edit which property?", choices, 0, func(i int) {
			if r.item().ID != it.ID {
				r.ui.refuse("Nothing to edit", "The page has changed meanwhile; look at it again.")
				return
			}
			r.askText(desk.EditRow, rows[i])
		})
	}
}

func (r *review) refuseOpaque() {
	if len(r.item().Members) > 0 {
		r.ui.refuse("A set is not edited as a whole", "Edit the page in its own review or its file. The set is then asked about again.")
		return
	}
	r.ui.refuse("This cannot be edited here", "The file is no page, and is decided as a whole. Reject it, and say what has to change.")
}

func (r *review) addParagraph() {
	switch {
	case !r.mayType():
	case isSegment(r.block()):
		r.askText(desk.AddParagraph, r.block().row)
	default:
		r.ui.refuse("A paragraph cannot go here", "Move the cursor to the text that it is to follow.")
	}
}
