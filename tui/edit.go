package tui

import (
	"cmp"
	"context"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (r *review) edit()         { r.compose(desk.EditSegment) }
func (r *review) addParagraph() { r.compose(desk.AddParagraph) }

// compose asks for the text of the cursor's segment, or of a new paragraph below it.
func (r *review) compose(kind desk.EditKind) {
	it := r.item()
	if r.open() && r.form != prose {
		r.toggle(r.form)
	}
	switch {
	case !r.open():
		r.ui.refuse("Nothing to edit", r.closed())
		return
	case !editable(r.block()):
		advice := "Move the cursor to a piece of text"
		if r.editor != nil {
			advice += ", or press " + keyEditor.label + " to edit the whole file"
		}
		r.ui.refuse("This cannot be edited here", advice+".")
		return
	}
	row := r.block().row
	was, doing := row.Editable, "Edit line "
	if kind == desk.AddParagraph {
		was, doing = "", "Add a paragraph below line "
	}
	f := newField(was, "")
	if at := doubted(was, row.Checks); len(at) > 0 {
		f.input.SetCursor(utf8.RuneCountInString(was[:at[0][1]]))
	}
	d := &dialog{title: put(normal, doing+itoa(row.Line)+" of "+mention(it.Title, it.Page)), field: f}
	submit := func() {
		text := f.text()
		if text == was {
			r.ui.closeDialog()
			return
		}
		r.drafts.segment = draft{it.Page, text}
		r.save(it, desk.Edit{Kind: kind, Segment: row.Segment, Text: text}, "Saved your edit.", func(err error) {
			if err != nil {
				d.fault = "Not saved: " + err.Error() + ". Your text is kept for your next edit of this page."
				return
			}
			r.drafts.segment = draft{}
			if kind == desk.AddParagraph {
				r.addedTo = it.ID
			}
			r.ui.closeDialog()
		})
	}
	d.bindings = []binding{
		keyAccept.to(submit).as("save"), keyCancel.to(r.ui.closeDialog),
		keyAbove.to(func() { f.climb(-1) }), keyBelow.to(func() { f.climb(1) }),
	}
	if kept := r.drafts.segment; kept.page == it.Page {
		d.bindings = append(d.bindings, keyRestore.to(func() { f.set(kept.text) }))
	}
	r.ui.dialog, r.chase = d, true
}

// save makes an edit, and moves on to the item that it returns, or to
// the next page if the edit has finished the person's part.
func (r *review) save(it desk.Item, e desk.Edit, done string, then func(error)) {
	e.Item = it.ID
	everyone, mine := r.items.everyone, false
	write(r.ui, "Saving your edit",
		func(ctx context.Context, d Desk) (desk.Item, error) {
			next, err := d.Edit(ctx, e)
			if err == nil && next.ID != "" {
				listed, unknown := lists(ctx, d, next.ID, everyone)
				mine = listed || unknown != nil // the edit is saved either way
			}
			return next, err
		},
		func(next desk.Item, err error) {
			if err != nil {
				r.ui.send(dropKeys{}) // an approval typed ahead was meant for the edited page
				then(err)
				return
			}
			if !mine {
				r.ui.send(dropKeys{}) // nor was it meant for the next page
				r.advance(it)
				r.ui.tell(done + " " + mention(it.Title, it.Page) + " " + cmp.Or(labelled("is now with ", next.Assignee), "has moved on in its workflow") + ".")
				then(nil)
				return
			}
			if b := r.items; b.marks.has(it.ID) {
				b.marks.remove(it)
				b.marks.add(next)
			}
			if r.inList || r.items.id == it.ID {
				r.items.follow(it.ID, next.ID)
			}
			r.enter(desk.Ref(next.ID))
			r.pinned = true // the edit may have taken it out of a filtered list
			if n := blocking(next.Checks); n > 0 {
				r.ui.warn(done + " The page still has " + plural.Count(n, "blocking check") + ".")
			} else {
				r.ui.tell(done + " It goes live once the page is approved.")
			}
			then(nil)
		})
}
