package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/text/termsafe"
)

// A draftKey says which question some typed text answers.
type draftKey struct {
	page string // empty for a question that is about no page's words
	kind string
	of   string // tells the drafts of one kind apart
}

// The kinds of draft that a page has.
const (
	reasonDraft  = "reason"
	commentDraft = "comment"
	noteDraft    = "note"
	editDraft    = "edit"
)

// drafts are typed texts that the desk has not taken, kept for the next try.
type drafts map[draftKey]string

// keepDraft fills a dialog's field with what was last typed for its question, and has it keep
// what is there when it closes. It returns that earlier text, or "".
func (ui *session) keepDraft(d *dialog, key draftKey) (kept string) {
	untouched, kept := d.field.text(), ui.drafts[key]
	if kept != "" {
		d.field.set(kept)
	}
	d.shelve = func() {
		delete(ui.drafts, key)
		if text := d.field.text(); text != untouched && strings.TrimSpace(text) != "" {
			ui.drafts[key] = text
		}
	}
	return kept
}

// dropDraft closes the dialog whose text has been taken.
func (ui *session) dropDraft(d *dialog, key draftKey) {
	d.shelve = nil
	delete(ui.drafts, key)
	ui.closeDialog()
}

// otherDraft returns a draft of the same page and kind, for a row that has changed since it was typed.
func (all drafts) otherDraft(key draftKey) string {
	for _, other := range all.sorted() {
		if other.page == key.page && other.kind == key.kind {
			return all[other]
		}
	}
	return ""
}

func (all drafts) sorted() []draftKey {
	return slices.SortedFunc(maps.Keys(all), func(a, b draftKey) int {
		return cmp.Or(cmp.Compare(a.page, b.page), cmp.Compare(a.kind, b.kind), cmp.Compare(a.of, b.of))
	})
}

// unsentWork is what one person has typed and not sent.
type unsentWork struct {
	drafts   drafts
	comments []*heldComment
	file     fileDraft
}

func (m *model) unsentWork() unsentWork {
	m.closeDialog()
	return unsentWork{m.drafts, m.review.unsent(), m.review.fileDraft}
}

// unsentText returns all that was typed about pages and never sent, for the terminal that the inbox leaves behind.
func (m *model) unsentText() string {
	var text strings.Builder
	add := func(kind, page, typed string) {
		text.WriteString("Your " + kind + " on " + termsafe.Line(page) + " was not sent:\r\n    " + strings.ReplaceAll(termsafe.Text(typed), "\n", "\r\n    ") + "\r\n")
	}
	all := []unsentWork{m.unsentWork()}
	for _, person := range slices.Sorted(maps.Keys(m.setAside)) {
		all = append(all, m.setAside[person])
	}
	for _, work := range all {
		for _, key := range work.drafts.sorted() {
			if key.page != "" {
				add(key.kind, key.page, work.drafts[key])
			}
		}
		for _, c := range work.comments {
			add(commentDraft, c.page, c.Text)
		}
	}
	return text.String()
}
