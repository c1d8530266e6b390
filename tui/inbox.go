package tui

import (
	"context"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
)

// inbox is the list of open items, of which it holds a window around the cursor.
type inbox struct {
	m        *model
	filter   string
	everyone bool
	turn     int // grows when the window must move
	list     feed[listQuestion, desk.Inbox]
	window   desk.Inbox

	index int         // the cursor's place in the whole list
	id    desk.ItemID // its item; empty while that place is not loaded
	aim   aim
	top   int
	marks marks
	// edited is the item that the person's edit made, and the place that its page had before.
	edited bookmark
}

type bookmark struct {
	id    desk.ItemID
	index int
}

// An aim says what it means if the next window lacks the cursor's item.
type aim int

const (
	resting   aim = iota // it has ended, which is news
	seeking              // it is not for this list, and the person expects it
	narrowing            // it does not match the new filter, as the person knows
)

type listQuestion struct {
	filter   string
	everyone bool
	turn     int
}

func (b *inbox) load() {
	b.loadList()
	b.m.review.show(desk.Ref(b.id))
	b.m.review.loadPage()
}

func (b *inbox) loadList() {
	limit := 4*b.m.height + 40
	q := desk.InboxQuery{All: b.everyone, Filter: b.filter, Around: b.id, Offset: max(b.index-limit/2, 0), Limit: limit}
	b.list.want(b.m, listQuestion{b.filter, b.everyone, b.turn},
		func(ctx context.Context, d Desk) (desk.Inbox, error) { return d.Inbox(ctx, q) },
		func(window desk.Inbox) { b.got(q, window) })
}

// listed reports whether the cursor is where the last key meant it to be.
func (b *inbox) listed() bool { return b.list.settled() || b.id != "" && b.aim == resting }

func (b *inbox) ready() bool { return b.listed() && b.m.review.settled() }

func (b *inbox) got(q desk.InboxQuery, window desk.Inbox) {
	i := slices.IndexFunc(window.Items, func(it desk.Item) bool { return it.ID == b.id })
	if i < 0 && b.id != q.Around {
		b.turn++ // the cursor has moved since, perhaps beyond this window
		return
	}
	was, had := b.current()
	aim, r := b.aim, b.m.review
	lost := had && aim == resting
	b.window, b.aim = window, resting
	if i >= 0 {
		b.top += window.Offset + i - b.index // the cursor keeps its line on screen
		b.index = window.Offset + i
		return
	}
	if lost {
		r.lose(was)
		if i := slices.IndexFunc(window.Items, func(it desk.Item) bool { return it.Page == was.Page }); i >= 0 {
			b.index = window.Offset + i
		}
	}
	b.place(b.index)
	if it, ok := b.current(); ok {
		samePage := r.lost != nil && r.lost.Page == it.Page
		if samePage || aim == seeking || lost || r.lost != nil && time.Since(r.lostAt) < reactionTime {
			r.guard(it.ID, samePage)
		}
	}
}

func (b *inbox) current() (desk.Item, bool) {
	it := nth(b.window.Items, b.index-b.window.Offset)
	return it, it.ID != "" && it.ID == b.id
}

// place puts the cursor on the list's nth item.
func (b *inbox) place(index int) {
	b.index = clamp(index, 0, b.window.Total-1)
	b.id = nth(b.window.Items, b.index-b.window.Offset).ID
	start, end := b.window.Offset, b.window.Offset+len(b.window.Items)
	nearEdge := start > 0 && b.index-start < b.m.height || end < b.window.Total && end-b.index <= b.m.height
	if b.window.Total > 0 && b.id == "" || nearEdge && b.list.answered {
		b.turn++
	}
}

func (b *inbox) move(by int) {
	b.m.review.moveOn()
	b.place(b.index + by)
}

// seek sends the cursor to an item wherever it is, if the list has it.
func (b *inbox) seek(id desk.ItemID) {
	b.id, b.aim = id, seeking
	b.turn++
}

// follow goes to the item that an edit has made of another, whose later deadline may put it far down the list.
func (b *inbox) follow(was, now desk.ItemID) {
	b.edited = bookmark{now, either(b.edited.id == was, b.edited.index, b.index)}
	b.seek(now)
}

// remove takes decided items out of the window, so that the next opens at
// once. After an edited page, that is the one that was next before the edit.
func (b *inbox) remove(gone map[desk.ItemID]bool) {
	index := b.index
	var kept []desk.Item
	for i, it := range b.window.Items {
		if !gone[it.ID] {
			kept = append(kept, it)
		} else if b.window.Offset+i < b.index {
			index--
		}
	}
	b.window.Total -= len(b.window.Items) - len(kept)
	b.window.Items = kept
	if len(gone) == 1 && gone[b.id] && b.id == b.edited.id {
		index = b.edited.index
	}
	b.place(index)
}

// narrow shows another list, in which the cursor keeps its item if it can.
func (b *inbox) narrow(filter string, everyone bool) {
	b.m.review.moveOn()
	b.filter, b.everyone, b.index, b.top, b.aim = filter, everyone, 0, 0, narrowing
	b.edited = bookmark{}
	b.turn++
}

func (b *inbox) askFilter() {
	m := b.m
	f := newField(b.filter, "words from a title, path, region or campaign")
	m.dialog = &dialog{
		title: put(normal, "Filter"),
		field: f,
		below: func(int) []line {
			return []line{put(muted, "  region:fr  campaign:w4  is:flagged  is:clean  is:overdue  is:escalated")}
		},
		changed: func() { b.narrow(f.text(), b.everyone) },
		bindings: []binding{
			keyAccept.to(m.closeDialog).as("keep the filter"),
			keyCancel.to(m.closing(func() { b.narrow("", b.everyone) })).as("clear it"),
			keyBelow.to(func() { b.move(1) }).pair("↑↓", "move"), keyAbove.to(func() { b.move(-1) }),
		},
	}
}

// read opens the cursor's page in full.
func (b *inbox) read() {
	if b.id != "" {
		b.m.review.enter(desk.Ref(b.id))
	}
}

func (b *inbox) bindings() []binding {
	m, r := b.m, b.m.review
	some, marked, acts := b.id != "", len(b.marks.items) > 0, !m.overview.Auditor
	// A key that acts on a segment opens the page, to show which.
	inFull := func(run func()) func() {
		return func() {
			b.read()
			run()
		}
	}
	keys := []binding{keyOpen.to(b.read).as("read").onlyIf(some && !marked)}
	if marked {
		n := itoa(len(b.marks.items))
		keys = append(keys, keyApprove.to(m.approveMarked).as("approve "+n), keyReject.to(m.rejectMarked).as("reject "+n),
			keyMark.to(b.mark), keyMarkAll.to(b.markAll).as("all"), keyBack.to(b.marks.clear).as("unmark"), keyMore.to(r.more).quiet())
	} else {
		keys = append(keys, r.verdicts()...)
		keys = append(keys, keyEdit.to(inFull(r.edit)).onlyIf(r.offered()))
	}
	if b.filter != "" {
		keys = append(keys, keyBack.to(func() { b.narrow("", b.everyone) }).as("clear filter").onlyIf(!marked))
	}
	everyone := keyEveryone.to(b.toggleEveryone).as(either(b.everyone, "only mine", "everyone's")).onlyIf(m.seesAll())
	keys = append(append(keys, r.remedies()...),
		keyEdit.to(inFull(r.edit)).quiet(), keyAdd.to(inFull(r.addParagraph)).quiet(),
		keyMark.to(b.mark).onlyIf(some && acts && !marked), keyMarkAll.to(b.markAll).onlyIf(some && acts && !marked && b.filter != ""),
		keyFilter.to(b.askFilter).onlyIf(some || b.filter != ""), everyone,
		keyEditor.to(r.editFile).irreversible(), keyHistory.to(r.history).onlyIf(some),
		keyNextCheck.to(inFull(r.firstCheck)).quiet(), keyNextChange.to(inFull(r.firstChange)).quiet(),
		keyWhole.to(r.toggleWhole).quiet(), keyRaw.to(inFull(func() { r.toggle(rawPage) })).quiet(),
		keyPreviewDown.to(func() { r.scroll(m.height / 3) }), keyPreviewUp.to(func() { r.scroll(-m.height / 3) }),
	)
	return append(append(keys, r.handovers()...), keyAway.to(m.away).as(either(m.overview.Absence != nil, "I am back", keyAway.hint)).onlyIf(acts && m.overview.Known))
}

func (b *inbox) toggleEveryone() {
	if b.m.overview.Version != "" && !b.m.seesAll() {
		b.m.warn("Only admins and auditors can see everyone's items.")
		b.m.ignoreWhatFollows()
		return
	}
	b.narrow(b.filter, !b.everyone)
}
