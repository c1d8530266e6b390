package tui

import (
	"cmp"
	"context"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// askText asks for the text of a row, or of a new paragraph below it.
func (r *review) askText(kind desk.EditKind, row *desk.Row) { r.askTextOf(r.itemToEdit(), kind, row) }

// askTextOf is askText for any page. With no id, it is edited as by its author.
func (r *review) askTextOf(it desk.Item, kind desk.EditKind, row *desk.Row) *dialog {
	before, was, after := row.SplitEditable()
	edit, doing := desk.Edit{Kind: kind, Segment: row.Segment, Start: row.Start}, "Edit line "+itoa(row.Line)
	switch {
	case kind == desk.AddParagraph:
		before, was, after, doing = "", "", "", "Add a paragraph below line "+itoa(row.Line)
	case kind == desk.AddForm:
		edit.Segment, edit.Form, doing = row.Lack.Segment, row.Lack.Category, "Add the form "+row.Form+" to a message"
	case row.Form != "":
		doing = "Edit the form " + row.Form + " on line " + itoa(row.Line)
	}
	f := newField(was, "")
	if at := flaggedFigures(was, row.Checks); len(at) > 0 {
		f.input.SetCursor(utf8.RuneCountInString(was[:at[0][1]]))
	}
	d := &dialog{title: put(normal, doing+" of "+mention(it.Title, it.Page)), field: f, edits: true}
	key := draftKey{it.Page, editDraft, doing + " " + was}
	kept := r.ui.keepDraft(d, key)
	submit := func() {
		text := f.text()
		if text == was {
			r.ui.closeDialog()
			return
		}
		edit.Text = before + text + after
		r.save(it, edit, "Saved your edit.", func(err error) {
			if err != nil {
				d.fault = "Not saved: " + err.Error() + ". Your text is kept for your next edit of this page."
				return
			}
			maps.DeleteFunc(r.ui.drafts, func(other draftKey, typed string) bool { return other.page == it.Page && typed == text })
			if kind == desk.AddParagraph {
				r.addedTo = it.ID
			}
			r.ui.dropDraft(d, key)
		})
	}
	d.bindings = []binding{keyAccept.to(submit).as("save"), keyCancel.to(r.ui.closeDialog)}
	if kept != "" {
		d.below = func(w int) []line {
			return put(caution, "  This is your edit that was not saved.").shownIf(f.text() == kept).wrap(w)
		}
		d.bindings = append(d.bindings, keyRevert.to(func() { f.set(was) }))
	}
	if earlier := cmp.Or(kept, r.ui.drafts.otherDraft(key)); earlier != "" {
		d.bindings = append(d.bindings, keyRestore.to(func() { f.set(earlier) }).onlyIf(kept == ""))
	}
	d.bindings = append(d.bindings, d.takeLines()...)
	if kind == desk.EditSegment {
		r.ui.addHints(d, it.Page, row, was)
	}
	r.ui.dialog, r.needsScroll = d, true
	return d
}

// save makes an edit, and moves on to the item that it returns, or to
// the next page if the edit has finished the person's part.
func (r *review) save(it desk.Item, e desk.Edit, done string, then func(error)) {
	if it.ID == "" {
		r.revise(it, e, then)
		return
	}
	it = r.withGroup(it)
	e.Item, e.Same = it.ID, it.Same
	everyone, mine := r.items.everyone, false
	write(r.ui, "Saving your edit",
		func(ctx context.Context, d Desk) (desk.Item, error) {
			next, err := d.Edit(ctx, e)
			if err == nil && next.ID != "" {
				listed, unknown := isListed(ctx, d, next.ID, everyone)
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
			done += describeReach(it, next)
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
				r.items.seekEdited(it.ID, next.ID)
			}
			r.enter(desk.Ref(next.ID))
			r.pinned = true // the edit may have taken it out of a filtered list
			if n := blocking(next.Checks); n > 0 {
				r.ui.warn(done + " The page still has " + plural.Count(n, "blocking check") + ".")
			} else if len(next.Same) > 0 {
				r.ui.tell(done + " They go live once they are approved.")
			} else {
				r.ui.tell(done + " It goes live once the page is approved.")
			}
			then(nil)
		})
}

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
		return y.key.to(func() { r.apply(y) }).irreversible().onlyIf(r.decidable() && r.onTop && y.suits(r.block()))
	})
}

// apply acts only on a segment that the cursor is seen to be on. Otherwise it puts the cursor on one.
func (r *review) apply(y remedy) {
	switch {
	case !r.decidable():
		r.ui.warn(r.whyNotDecidable())
	case !r.onTop || !y.suits(r.block()):
		if !r.onTop {
			r.enter(r.ref)
		}
		r.ui.warn("Press " + y.key.label + " again for the segment that the cursor is now on.")
		r.jump(r.at, y.suits, "No segment here needs that.")
	case r.unnoticed():
		r.ui.warn("Nothing was changed: this is a new version of the page.")
	default:
		r.save(r.item(), desk.Edit{Kind: y.kind, Segment: r.block().row.Segment}, y.done, func(err error) {
			if err != nil {
				r.ui.warn("Nothing was changed: " + err.Error())
			}
		})
	}
}

// A fileDraft is a copy of a page that holds an edit not yet taken.
type fileDraft struct {
	page, revision string
	path           string
}

// editFile hands the person's editor a copy of the page, under the page's own
// name. The copy is removed only once nothing in it would be lost.
func (r *review) editFile() {
	it, raw := r.itemToEdit(), r.page.value.Raw
	switch {
	case r.page.value.Opaque:
		r.refuseOpaque()
		return
	case len(r.editor) == 0:
		r.ui.refuse("There is no editor here", "Press "+keyEdit.label+" on any row to edit it in place, or "+keyAdd.label+" to add a paragraph below it. A whole file needs $EDITOR to be set, and cannot be edited over SSH.")
		return
	case !r.decidable() && !r.revisable():
		r.ui.refuse("Nothing to edit", r.whyNotDecidable())
		return
	}
	if r.fileDraft.page != it.Page || r.fileDraft.revision != it.Revision {
		copied, err := copyOf(it.Page, raw)
		if err != nil {
			r.ui.refuse("Could not copy the page", err.Error())
			return
		}
		r.fileDraft = fileDraft{it.Page, it.Revision, copied}
	}
	file := r.fileDraft.path
	editor := exec.Command(r.editor[0], append(slices.Clone(r.editor[1:]), file)...)
	r.ui.writing = waitingForEditor
	r.ui.cmds = append(r.ui.cmds, tea.ExecProcess(editor, func(failure error) tea.Msg {
		return news(func() {
			r.ui.writing = ""
			r.ui.send(dropKeys{})
			r.ui.cmds = append(r.ui.cmds, tea.EnableMouseCellMotion) // Bubble Tea does not restore it
			r.edited(it, raw, file, failure)
		})
	}))
}

const waitingForEditor = "Waiting for your editor"

func copyOf(page, text string) (string, error) {
	dir, err := os.MkdirTemp("", "signoff-edit-")
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, path.Base(page))
	return file, os.WriteFile(file, []byte(text), 0o600)
}

func (r *review) edited(it desk.Item, raw, file string, failure error) {
	discard := func() {
		r.fileDraft = fileDraft{}
		_ = os.RemoveAll(filepath.Dir(file))
	}
	keep := func(cause error) {
		r.ui.refuse("Your edit was not saved", cause.Error()+"\nYour text is kept in "+file)
		r.ui.dialog.bindings = append(r.ui.dialog.bindings, keyEditor.to(r.ui.closing(r.editFile)).as("edit again"))
	}
	text, err := os.ReadFile(file)
	switch {
	case err != nil:
		discard()
		r.ui.refuse("Your edit was not saved", err.Error())
	case string(text) == raw && failure != nil:
		discard()
		r.ui.warn("Your editor failed: " + failure.Error())
	case string(text) == raw:
		discard()
		r.ui.tell("Nothing was changed.")
	case failure != nil:
		keep(failure)
	default:
		r.save(it, desk.Edit{Kind: desk.EditPage, Text: string(text)}, "Saved your edit.", func(err error) {
			if err != nil {
				keep(err)
			} else {
				discard()
			}
		})
	}
}
