package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// revisable reports whether the person may edit the page on screen as its author, having no item on it.
func (r *review) revisable() bool { return r.loaded() && !r.decidable() && r.page.value.CanRevise }

// itemToEdit returns the page's item, without its id if an edit is not made through it.
func (r *review) itemToEdit() desk.Item {
	it := r.item()
	if !r.decidable() {
		it.ID = ""
	}
	return it
}

// revise makes an author's edit of the page on screen, or of its master.
func (r *review) revise(it desk.Item, e desk.Edit, then func(error)) {
	request := desk.Revising{Page: it.Page, Base: it.Revision, Edit: e}
	write(r.ui, "Saving your edit", func(ctx context.Context, d Desk) (desk.Page, error) { return d.Revise(ctx, request) }, func(now desk.Page, err error) {
		switch {
		case err != nil:
			r.ui.send(dropKeys{})
			then(err)
			return
		case now.Region == "":
			r.ui.tell("Saved the master. Each copy that this changes goes to review by itself.")
		case now.Status == desk.Rejected:
			r.ui.tell("Saved. When you have fixed all of it, " + keyResubmit.label + " sends it to review again.")
		default:
			r.ui.tell("Saved. The page is " + describeStanding(now) + ".")
		}
		if !r.inList {
			r.reopen()
		}
		then(nil)
	})
}

// reopen loads the page anew by its path, so that the person's own change is not reported as somebody else's.
func (r *review) reopen() {
	ref := desk.Ref(r.item().Page)
	r.show("")
	r.show(ref)
}

func describeStanding(p desk.Page) string {
	return strings.ReplaceAll(string(p.Status), "-", " ") + labelled(" with ", p.Holder)
}

// editMaster asks for the new text of the master's side of the cursor's row.
func (r *review) editMaster() {
	const title = "The master cannot be edited here"
	if r.form != prose {
		r.toggle(r.form)
	}
	page, b := r.page.value, r.block()
	switch {
	case !r.loaded() || page.Master == "":
		r.ui.refuse(title, "This page has no master.")
		return
	case !page.CanReviseMaster:
		r.ui.refuse(title, "Only its author or an admin may edit it. Press "+keyComment.label+" to tell the author what is wrong.")
		return
	case b.row == nil || len(r.rows[b.place].Source) == 0:
		r.ui.refuse(title, "Move the cursor to a row that the master has.")
		return
	}
	source := r.rows[b.place].Source.String()
	twinsBefore := len(filter(r.rows[:b.place], func(row desk.Row) bool { return row.Source.String() == source }))
	attempt(r.ui, "Opening the master", "Could not open the master: ",
		func(ctx context.Context, d Desk) (desk.Review, error) { return d.Review(ctx, desk.Ref(page.Master)) },
		func(master desk.Review) {
			twins := filter(master.Rows, func(row desk.Row) bool { return row.Target.String() == source && row.Editable != "" })
			if twinsBefore >= len(twins) {
				r.ui.refuse(title, "The master has changed here since this copy was made from it.")
				return
			}
			row, kind := twins[twinsBefore], desk.EditSegment
			if row.Segment == desk.NoSegment {
				kind = desk.EditRow
			}
			master.Item.ID = ""
			d := r.askTextOf(master.Item, kind, &row)
			d.title = put(normal, "Edit line "+itoa(row.Line)+" of the master, for every region")
		})
}

// resubmit asks for a note, and sends a rejected page to review again.
func (r *review) resubmit() {
	it := r.item()
	if r.loaded() && !r.page.value.CanResubmit && it.Returned != "" && r.page.value.Ended == nil {
		r.ui.refuse("Nothing to send again", "It is in review again already, with "+it.Assignee+".")
		return
	}
	if !r.loaded() || !r.page.value.CanResubmit {
		r.ui.refuse("Nothing to send again", "Only a page that was rejected can be sent to review again.")
		return
	}
	name, key, unsent := mention(it.Title, it.Page), draftKey{page: it.Page, kind: noteDraft}, r.unsentOn(it.Page)
	d := &dialog{title: put(normal, "Send "+name+" to review again"), field: newField("", "a note for its reviewers (optional)")}
	d.body = func(w, _ int) []line {
		return append(drawUnsentCount(unsent, w), notes(filter(it.Checks, isBlocking), w)...)
	}
	r.ui.keepDraft(d, key)
	send := func() {
		posting := desk.Posting{Page: desk.Ref(it.Page), Remarks: remarksOf(unsent)}
		if note := strings.TrimSpace(d.field.text()); note != "" {
			posting.Remarks = append(posting.Remarks, desk.Remark{Text: note})
		}
		submit(r.ui, d, "Sending the page", func(ctx context.Context, at Desk) (desk.Page, error) { return at.Resubmit(ctx, posting) }, func(now desk.Page) {
			delete(r.ui.drafts, key)
			r.dropComments(unsent...)
			r.ui.send(dropKeys{})
			r.leave()
			r.ui.tell("Sent " + name + " again. It is " + describeStanding(now) + ".")
		})
	}
	d.bindings = slices.Concat([]binding{keyAccept.to(send).as("send to review"), keyCancel.to(r.ui.closeDialog)}, d.takeLines())
	r.ui.dialog = d
}
