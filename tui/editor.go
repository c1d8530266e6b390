package tui

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/signoff/signoff/internal/desk"
)

// A fileDraft is a copy of an item's page that holds an edit not yet taken.
type fileDraft struct {
	item desk.ItemID
	path string
}

// editFile hands the person's editor a copy of the page, under the page's own
// name. The copy is removed only once nothing in it would be lost.
func (r *review) editFile() {
	it, raw := r.item(), r.page.value.Raw
	switch {
	case len(r.editor) == 0:
		r.ui.refuse("There is no editor here", "Press "+keyEdit.label+" on a segment to edit it in place, or "+keyAdd.label+" to add a paragraph below it. A whole file needs $EDITOR to be set, and cannot be edited over SSH.")
		return
	case !r.decidable():
		r.ui.refuse("Nothing to edit", r.whyNotDecidable())
		return
	}
	if r.drafts.file.item != it.ID {
		copied, err := copyOf(it.Page, raw)
		if err != nil {
			r.ui.refuse("Could not copy the page", err.Error())
			return
		}
		r.drafts.file = fileDraft{it.ID, copied}
	}
	file := r.drafts.file.path
	editor := exec.Command(r.editor[0], append(slices.Clone(r.editor[1:]), file)...)
	r.ui.writing = "Waiting for your editor"
	r.ui.cmds = append(r.ui.cmds, tea.ExecProcess(editor, func(failure error) tea.Msg {
		return news(func() {
			r.ui.writing = ""
			r.ui.send(dropKeys{})
			r.ui.cmds = append(r.ui.cmds, tea.EnableMouseCellMotion) // Bubble Tea does not restore it
			r.edited(it, raw, file, failure)
		})
	}))
}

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
		r.drafts.file = fileDraft{}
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
