package tui

import (
	"slices"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
)

// pressingKeys are the reading keys that the cursor's row, or the way in which the page is shown, calls for just now.
func (r *review) pressingKeys() (keys []binding) {
	if r.search.query != "" {
		keys = append(keys, keyNextMatch.to(r.nextMatch), keyLastMatch.to(r.previousMatch), keyBack.to(r.endSearch).as("end search"))
	} else if r.view.AsRead && r.form == prose {
		keys = append(keys, keyBack.to(func() { r.flip(&r.view.AsRead) }).as("back to the review"))
	}
	b := r.block()
	if b.table != nil {
		keys = append(keys, keyNextCell.to(func() { r.point(r.at + 1) }), keyLastCell.to(func() { r.point(r.at - 1) }))
	}
	if r.suggestsClean() {
		keys = append(keys, r.cleanKey())
	}
	return keys
}

// suggestsClean reports whether the cursor is on a heavy change, or the changes are hidden.
func (r *review) suggestsClean() bool {
	isHeavy := func(diff desk.Text) bool {
		before, _ := readable.SplitHeavy(diff)
		return before != nil
	}
	row := r.block().row
	return r.view.Clean || row != nil && (isHeavy(row.SourceDiff) || isHeavy(row.TargetDiff))
}

// cleanKey, like the key for the reader's view, waits for the rest of a word: in "danke" every letter is a key.
func (r *review) cleanKey() binding {
	return keyClean.to(r.toggleClean).irreversible().asWhile(r.view.Clean, "show changes")
}

func (r *review) readingKeys() []binding {
	compared := r.form == prose && !r.view.AsRead
	return []binding{
		keyAsRead.to(func() { r.flip(&r.view.AsRead) }).irreversible().onlyIf(compared),
		r.cleanKey().onlyIf(compared && !r.suggestsClean() && slices.ContainsFunc(r.blocks, changed)),
		keyAddresses.to(r.toggleAddresses).asWhile(r.view.Addresses, "fold addresses").onlyIf(compared && (r.view.Addresses || r.foldsAddress(r.block()))),
		keySearch.to(r.askSearch).quiet(), keyOutline.to(r.withHeadings(r.outline)).quiet(),
		keyNextHeading.to(r.withHeadings(r.nextHeading)), keyLastHeading.to(r.withHeadings(r.previousHeading)),
	}
}

func (r *review) toggleClean() {
	r.flipIfUseful(&r.view.Clean, changed, "No change is marked on this page.")
}

func (r *review) toggleAddresses() {
	r.flipIfUseful(&r.view.Addresses, r.foldsAddress, "No address is folded on this page.")
}

// flipIfUseful switches a setting on only if it bears on a block. Otherwise its key may have been text.
func (r *review) flipIfUseful(setting *bool, bearsOn func(block) bool, none string) {
	if *setting || slices.ContainsFunc(r.blocks, bearsOn) {
		r.flip(setting)
		return
	}
	r.ui.tell(none)
	r.ui.send(ignoreKeys{})
}

// foldsAddress reports whether a block has an address that is folded.
func (r *review) foldsAddress(b block) bool {
	row := b.row
	if row == nil {
		return false
	}
	_, folded := r.view.Sides(&r.shownPage, row)
	_, full := readable.Options{Clean: r.view.Clean, Addresses: true}.Sides(&r.shownPage, row)
	return !slices.Equal(folded, full)
}
