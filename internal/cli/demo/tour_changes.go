package demo

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/sampledata"
	"github.com/signoff/signoff/tui"
)

// The French of a sentence that three pages share, and what the visitor puts in place of its full stop.
const sharedWording, correction = "La livraison est offerte", " TTC."

// lacksCorrection reports whether a row has the shared sentence as the memory first gave it.
func lacksCorrection(row desk.Row) bool {
	return strings.HasPrefix(row.Editable, sharedWording) && !strings.HasSuffix(row.Editable, correction)
}

// canCorrect reports whether a page is the one on which to correct the shared sentence.
func (t *tour) canCorrect(page desk.Review) bool {
	return !t.corrected && !page.Compared && len(page.Rows) > 0 && lacksCorrection(page.Rows[len(page.Rows)-1])
}

// correctOnce corrects the shared sentence on one page.
func (t *tour) correctOnce() {
	t.corrected = true
	t.say("This price should say that it includes tax. You correct it here, once.")
	t.press("G", "e", "end", "backspace")
	t.write(correction)
	t.press("a")
}

// awaitsCorrection reports whether the corrected sentence has yet to reach a page.
func (t *tour) awaitsCorrection(page desk.Review) bool {
	return t.corrected && slices.ContainsFunc(page.Rows, lacksCorrection)
}

// watchCorrection stays on a page until the corrected sentence arrives.
func (t *tour) watchCorrection(page desk.Review) {
	t.pilot.Say("This page has the same sentence. Watch it, as your approval takes effect.")
	t.press("G")
	t.await(func(s tui.Sight) bool { return s.Page.Item.Page != page.Item.Page || !t.awaitsCorrection(s.Page) })
	t.say("Your fix has travelled here by itself.")
	t.press("G")
}

// approveGroup has marketing add a sentence to the pages that lack it, and approves them as one.
func (t *tour) approveGroup() {
	pages := len(sampledata.MastersWithoutDelivery(t.Dir))
	if pages < 2 {
		return
	}
	t.pilot.Say("Now marketing adds that sentence on delivery to the other pages.")
	t.press("M")
	t.await(func(s tui.Sight) bool { return s.Pages >= pages })
	t.press("=")
	t.say("It is one change, already in your wording. = lists its pages.")
	t.press("esc")
	t.say("You read it once, and a approves them all.")
	t.press("a")
	t.clearInbox()
}
