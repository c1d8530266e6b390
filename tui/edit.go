package tui

import (
	"context"
	"unicode/utf8"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

func (r *review) edit()         { r.compose(desk.EditSegment) }
func (r *review) addParagraph() { r.compose(desk.AddParagraph) }

// compose asks for the text of the cursor's segment, or of a new paragraph below it.
func (r *review) compose(kind desk.EditKind) {
	m, it := r.m, r.item()
	if r.open() && r.form != prose {
		r.toggle(r.form)
	}
	switch {
	case !r.open():
		m.refuse("Nothing to edit", r.closed())
		return
	case !editable(r.block()):
		m.refuse("This cannot be edited here", "Move the cursor to a piece of text"+
			either(m.opts.Editor != nil, ", or press "+keyEditor.label+" to edit the whole file.", "."))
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
			m.closeDialog()
			return
		}
		m.drafts.segment = draft{it.Page, text}
		r.save(it, desk.Edit{Kind: kind, Segment: row.Segment, Text: text}, "Saved your edit.", func(err error) {
			if err != nil {
				d.fault = "Not saved: " + err.Error() + ". Your text is kept for your next edit of this page."
				return
			}
			m.drafts.segment = draft{}
			if kind == desk.AddParagraph {
				r.addedTo = it.ID
			}
			m.closeDialog()
		})
	}
	d.bindings = []binding{
		keyAccept.to(submit).as("save"), keyCancel.to(m.closeDialog),
		keyAbove.to(func() { f.climb(-1) }), keyBelow.to(func() { f.climb(1) }),
	}
	if kept := m.drafts.segment; kept.page == it.Page {
		d.bindings = append(d.bindings, keyRestore.to(func() { f.set(kept.text) }))
	}
	m.dialog, r.chase = d, true
}

// save makes an edit, and moves on to the item that it returns, or to
// the next page if the edit has finished the person's part.
func (r *review) save(it desk.Item, e desk.Edit, done string, then func(error)) {
	m := r.m
	e.Item = it.ID
	everyone, mine := m.inbox.everyone, false
	write(m, "Saving your edit",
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
				m.queue = nil // an approval typed ahead was meant for the edited page
				then(err)
				return
			}
			if !mine {
				m.queue = nil // nor was it meant for the next page
				m.advance(map[desk.ItemID]bool{it.ID: true})
				m.tell(done + " " + mention(it.Title, it.Page) + either(next.ID == "", " has moved on in its workflow.", " is now with "+next.Assignee+"."))
				then(nil)
				return
			}
			if b := m.inbox; b.marks.has(it.ID) {
				b.marks.remove(map[desk.ItemID]bool{it.ID: true})
				b.marks.add(next)
			}
			if r.inList() || m.inbox.id == it.ID {
				m.inbox.follow(it.ID, next.ID)
			}
			r.enter(desk.Ref(next.ID))
			r.pinned = true // the edit may have taken it out of a filtered list
			if n := blocking(next.Checks); n > 0 {
				m.warn(done + " The page still has " + plural.Count(n, "blocking check") + ".")
			} else {
				m.tell(done + " It goes live once the page is approved.")
			}
			then(nil)
		})
}
