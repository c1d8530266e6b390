package tui

import (
	"context"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
)

// displayDelay is how long a frame takes to reach the terminal: two of Bubble Tea's.
const displayDelay = 34 * time.Millisecond

// keepPageTime is how long the last page stays while the next loads, to avoid a flicker.
const keepPageTime = 150 * time.Millisecond

// review is one page beside its master: the inbox's preview, and a screen of its own.
type review struct {
	ui        *session
	items     *itemList
	decisions *decisions
	editor    []string // the command that edits a whole file

	fileDraft     fileDraft
	heldComments  []*heldComment // of every page, oldest first
	commentsShown int            // on this page, the unsent ones included
	commentRead   desk.NoticeID  // the last notice of a comment that was marked as read
	reasonGiven   *heldComment   // the one that is being sent as a rejection's reason

	onTop  bool // it has the whole screen; the model sets it
	inList bool // its page is the inbox's current one; the model sets it

	ref  desk.Ref
	page feed[desk.Ref, reading]
	succession

	// drawn is the item that was last put on screen, and drawnAt when it first was.
	drawn   desk.ItemID
	drawnAt time.Time

	reporter  shownReporter
	attendant attendant

	arranged    desk.Review // the page that the blocks were made from
	rows        []desk.Row  // its rows, with what changed since the person opened it
	shownPage   desk.Review // the page with those rows as view has them
	usual       readable.Wording
	rightToLeft bool
	form        form
	view        readable.Options
	whole       bool
	opened      int // the place of a row that was taken out of its fold
	blocks      []block
	at          int         // the cursor's block
	pointed     bool        // the person put the cursor there
	moved       bool        // the person has moved or scrolled in this page
	needsScroll bool        // the next frame scrolls to the cursor
	addedTo     desk.ItemID // the item to which the person has just added a paragraph
	pager       pager
	search      finder
	left        []leftPage

	layout      rowLayout
	stale       bool // layout and the pager's lines are out of date
	drawnWidth  int
	drawnCursor int // the block that a table's lines mark
}

// A reading is a page, with whether this person may decide it.
type reading struct {
	desk.Review
	theirs bool // its item is open, and somebody else's to decide
}

// isListed reports whether an item is in the person's inbox, or with everyone in anyone's.
func isListed(ctx context.Context, d Desk, id desk.ItemID, everyone bool) (bool, error) {
	window, err := d.Inbox(ctx, desk.InboxQuery{All: everyone, WithSnoozed: true, Around: id, Limit: 1})
	return id != "" && nth(window.Items, 0).ID == id, err
}

// A form is a way to show the page.
type form int

const (
	prose form = iota
	rawPage
	rawMaster
)

func (r *review) show(ref desk.Ref) {
	if ref != r.ref {
		r.ref, r.drawn, r.drawnAt = ref, "", time.Time{}
		r.page.ask(ref)
		r.ui.after(keepPageTime, func() {})
	}
}

// enter opens a page on a screen of its own.
func (r *review) enter(ref desk.Ref) {
	r.show(ref)
	r.forgetLoss()
	r.needsScroll = true
	r.ui.send(raiseReview{})
}

// enterCurrent opens the page under the list's cursor, if it is not open.
func (r *review) enterCurrent() {
	switch {
	case r.onTop:
	case r.inList && r.items.id != "":
		r.enter(desk.Ref(r.items.id))
	case !r.inList && r.ref != "":
		r.enter(r.ref)
	}
}

func (r *review) leave() {
	if !r.inList {
		r.show("")
	}
	r.ui.send(closeReview{})
	if r.form != prose {
		r.toggle(r.form)
	}
}

func (r *review) load() {
	if r.inList {
		r.items.load(r.cursorDisplaced)
		if !r.pinned {
			r.show(desk.Ref(r.items.id))
		}
		if r.ref == "" && r.items.listed() {
			r.leave()
		}
	}
	r.loadPage()
	r.markCommentsRead()
}

// dropRequests keeps the person's own change from being taken for somebody else's.
func (r *review) dropRequests() {
	r.items.list.drop()
	r.page.drop()
	r.lostItem.drop()
}

func (r *review) loadPage() {
	if ref := r.ref; ref != "" {
		own := r.inList || r.ui.overview.Admin
		r.page.want(r.ui, ref, func(ctx context.Context, d Desk) (reading, error) {
			page, err := d.Review(ctx, ref)
			if err != nil || own || page.Item.ID == "" || page.Ended != nil {
				return reading{Review: page}, err
			}
			mine, err := isListed(ctx, d, page.Item.ID, false)
			return reading{page, !mine}, err
		}, r.got)
	}
	r.loadLostItem()
}

func (r *review) got(page reading) {
	it := page.Item
	if it.ID != "" && it.ID != r.drawn && !r.drawnAt.IsZero() {
		r.keepForComparison(r.drawn)
		r.noteNewcomer(it.ID, true) // the page was opened by its path, and has a new item
	}
	r.rightToLeft = page.RightToLeft || slices.ContainsFunc(page.Rows, func(row desk.Row) bool {
		return row.Kind == desk.Field && rightToLeft(row.Source.String()+row.Target.String())
	})
	if r.arranged.Item.Page == it.Page {
		r.arrange()
		if r.newcomers[it.ID].unread && r.drawn != it.ID && !r.moved {
			r.start() // what deserves a look in the new version may be elsewhere
		}
	} else {
		r.turnPage()
	}
	if page.Ended != nil && it.ID != "" && r.drawn == it.ID && (r.lost == nil || r.lost.ID != it.ID) {
		r.noteLoss(it)
	}
}

func (r *review) loaded() bool { return r.ref != "" && r.page.answered }

func (r *review) settled() bool { return r.ref == "" || r.page.settled() }

func (r *review) ready() bool { return r.settled() && (!r.inList || r.items.listed()) }

func (r *review) item() desk.Item { return r.page.value.Item }

// decidable reports whether the page on screen can be decided.
func (r *review) decidable() bool { return r.loaded() && r.own() && r.page.value.Ended == nil }

// own reports whether the page has an item that the person may act on.
func (r *review) own() bool {
	return r.item().ID != "" && !r.page.value.theirs && !r.ui.overview.Auditor
}

// showsDecisionKeys is decidable, except that it holds while the next page loads, to keep the footer still.
func (r *review) showsDecisionKeys() bool { return r.decidable() || !r.settled() && r.own() }

// whyNotDecidable is what the person is told when decidable is false.
func (r *review) whyNotDecidable() string {
	switch {
	case r.ref == "":
		return "No page is waiting here."
	case !r.loaded():
		return "The page could not be loaded."
	case r.page.value.Ended != nil && r.item().ID != "":
		return "This review has ended: " + r.page.value.Ended.Message
	case r.page.value.Ended != nil:
		return "Nothing to decide: " + r.page.value.Ended.Message
	case r.ui.overview.Auditor:
		return readOnly
	case r.page.value.theirs:
		return "This page is for " + r.item().Assignee + " to decide."
	}
	return "This page is not waiting for your review."
}

// shown reports whether the page has reached the terminal.
func (r *review) shown() bool {
	return !r.drawnAt.IsZero() && r.drawn == r.item().ID && time.Since(r.drawnAt) >= displayDelay
}

func (r *review) history() {
	if r.loaded() {
		r.ui.send(openHistory{r.item().Page})
	}
}

// moveInList goes to the list's next or previous page.
func (r *review) moveInList(by int) {
	if r.inList {
		// If the list lacks this page, the next one has already slid under the list's cursor.
		if r.ref != desk.Ref(r.items.id) {
			by = min(by, 0)
		}
		r.moveCursor(by)
	}
}

func (r *review) moveCursor(by int) {
	r.forgetLoss()
	r.items.place(r.items.index + by)
}

func (r *review) bindings() []binding {
	page := r.page.value
	keys := slices.Concat(r.wakeKeys(), r.decisionKeys(), r.remedies(), r.wordingKeys(), []binding{r.withdrawKey()})
	keys = append(keys, keyEdit.to(r.edit).onlyIf((r.showsDecisionKeys() || r.revisable()) && r.form == prose), keyAdd.to(r.addParagraph).quiet())
	keys = slices.Concat(keys, r.pressingKeys(), r.groupKeys())
	if r.form != prose {
		keys = append(keys, keyBack.to(func() { r.toggle(r.form) }).as("back to the review"))
	}
	if r.inList {
		keys = append(keys, keyMark.to(r.toggleMark).quiet())
	}
	keys = append(keys, keyBack.to(r.leave).onlyIf(r.form == prose && r.search.query == "" && !r.view.AsRead))
	keys = append(append(keys, r.talkKeys()...),
		keyNextCheck.to(r.nextCheck).onlyIf(len(page.Item.Checks) > 0 && r.search.query == ""),
		keyWhole.to(r.toggleWhole).asWhile(r.whole, "changes only").onlyIf(r.canFold()),
		keyNextChange.to(r.nextChange).onlyIf((page.Familiar != nil || slices.ContainsFunc(r.blocks, changed)) && r.form == prose),
		keyRight.to(func() { r.moveInList(1) }).pair("→", "next page").onlyIf(r.inList), keyLeft.to(func() { r.moveInList(-1) }),
		keyRaw.to(func() { r.toggle(rawPage) }).onlyIf(r.form != rawPage),
		keyRawMaster.to(func() { r.toggle(rawMaster) }).as("master's file").onlyIf(r.form == rawPage && page.Master != ""),
		keyEditor.to(r.editFile).irreversible().as("edit file").onlyIf(r.decidable() && r.editor != nil), keyHistory.to(r.history),
		keyPreviewDown.to(func() { r.scroll(r.ui.height / 3) }), keyPreviewUp.to(func() { r.scroll(-r.ui.height / 3) }),
	)
	return slices.Concat(keys, r.readingKeys(), r.handoverKeys(), []binding{r.snoozeKey().quiet(), keyDecided.to(r.ui.openDecided).quiet()})
}
