package tui

import (
	"context"
	"maps"
	"slices"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

// inbox is the screen that lists the open items beside the cursor's page.
type inbox struct {
	*itemList
	page      *review
	decisions *decisions
}

func (b *inbox) load() {
	b.itemList.load(b.page.cursorDisplaced)
	b.page.show(desk.Ref(b.id))
	b.page.loadPage()
}

func (b *inbox) move(by int) { b.page.moveCursor(by) }

func (b *inbox) ready() bool { return b.listed() && b.page.settled() }

// narrow shows another list, in which the cursor keeps its item if it can.
func (b *inbox) narrow(filter string, everyone bool) {
	b.page.forgetLoss()
	b.filter, b.everyone, b.index, b.top, b.aim = filter, everyone, 0, 0, narrowing
	b.edited, b.looked = bookmark{}, desk.Item{}
	b.generation++
}

func (b *inbox) askFilter() {
	ui := b.ui
	f := newField(b.filter, "words from a title, text, path, region or campaign")
	ui.dialog = &dialog{
		title: put(normal, "Filter"),
		field: f,
		below: func(int) []line {
			return []line{put(muted, "  region:fr  campaign:w4  is:blocked  is:returned  is:overdue  is:snoozed"), put(muted, "  is:flagged  is:clean  is:escalated")}
		},
		changed: func() { b.narrow(f.text(), b.everyone) },
		bindings: []binding{
			keyAccept.to(ui.closeDialog).as("keep the filter"),
			keyCancel.to(ui.closing(func() { b.narrow("", b.everyone) })).as("clear it"),
			keyBelow.to(func() { b.move(1) }).pair("↑↓", "move"), keyAbove.to(func() { b.move(-1) }),
		},
	}
}

func (b *inbox) bindings() []binding {
	ui, r := b.ui, b.page
	some, marked, acts := b.id != "", len(b.marks.items) > 0, !ui.overview.Auditor
	// A key that acts on a segment opens the page, to show which.
	inFull := func(run func()) func() {
		return func() {
			r.enterCurrent()
			run()
		}
	}
	keys := append(r.wakeKeys(), keyOpen.to(r.enterCurrent).as("read").onlyIf(some && !marked))
	if marked {
		n := itoa(len(b.marks.ids))
		keys = append(keys, keyApprove.to(b.approveMarked).as("approve "+n), keyReject.to(b.rejectMarked).as("reject "+n),
			keyMark.to(r.toggleMark), keyMarkAll.to(b.markAll).as("all"), keyBack.to(b.marks.clear).as("unmark"), keyMore.to(r.more).quiet(),
			keyStartSet.to(b.startOnMarked).onlyIf(len(b.marks.items) > 1))
	} else {
		keys = append(keys, r.decisionKeys()...)
		keys = append(keys, keyEdit.to(inFull(r.edit)).onlyIf(r.showsDecisionKeys()))
	}
	keys = append(keys, r.groupKeys()...)
	if !marked {
		keys = append(keys, r.talkKeys()...)
	}
	if b.filter != "" {
		keys = append(keys, keyBack.to(func() { b.narrow("", b.everyone) }).as("clear filter").onlyIf(!marked && !b.isOpened()))
	}
	everyone := keyEveryone.to(b.toggleEveryone).asWhile(b.everyone, "only mine").onlyIf(ui.seesAll())
	keys = append(append(keys, r.remedies()...),
		keyEdit.to(inFull(r.edit)).quiet(), keyAdd.to(inFull(r.addParagraph)).quiet(),
		keyMark.to(r.toggleMark).onlyIf(some && acts && !marked), keyMarkAll.to(b.markAll).onlyIf(some && acts && !marked && b.filter != ""),
		keyFilter.to(b.askFilter).onlyIf(some || b.filter != ""), everyone,
		keyReturns.sends(switchHome{}),
		keyEditor.to(r.editFile).irreversible(), keyHistory.to(r.history).onlyIf(some),
		keyNextCheck.to(inFull(r.firstCheck)).quiet(), keyNextChange.to(inFull(r.firstChange)).quiet(),
		keyWhole.to(r.toggleWhole).quiet(), keyRaw.to(inFull(func() { r.toggle(rawPage) })).quiet(),
		keyPreviewDown.to(func() { r.scroll(ui.height / 3) }), keyPreviewUp.to(func() { r.scroll(-ui.height / 3) }),
	)
	return append(slices.Concat(keys, r.handoverKeys(), r.wordingKeys(), b.triageKeys()), keyAway.to(ui.away).asWhile(ui.overview.Absence != nil, "I am back").onlyIf(acts && ui.overview.Known))
}

func (b *inbox) toggleEveryone() {
	if b.ui.overview.Version != "" && !b.ui.seesAll() {
		b.ui.warn("Only admins and auditors can see everyone's items.")
		b.ui.send(ignoreKeys{})
		return
	}
	b.narrow(b.filter, !b.everyone)
}

// markAll marks the whole list, or unmarks it if it was.
func (b *inbox) markAll() {
	if b.ui.overview.Auditor {
		b.ui.warn(readOnly)
		return
	}
	if r := b.page; r.decidable() && r.unnoticed() {
		b.ui.warn("Not marked: the list changed a moment ago.")
		return
	}
	q := b.query()
	write(b.ui, "Marking",
		func(ctx context.Context, d Desk) (desk.Inbox, error) { return d.Inbox(ctx, q) },
		func(all desk.Inbox, err error) {
			if err != nil {
				b.ui.send(dropKeys{})
				b.ui.warn("Could not mark the list: " + err.Error())
				return
			}
			before := len(b.marks.items)
			b.marks.add(all.Items...)
			if len(b.marks.items) == before {
				b.marks.clear()
			}
		})
}

// startOnMarked shows the models, to start one on the marked pages as a set.
func (b *inbox) startOnMarked() {
	marked, q := maps.Clone(b.marks.ids), desk.InboxQuery{All: b.everyone, WithSnoozed: true}
	write(b.ui, "Listing the pages", // a row may stand for a group, whose other pages the list lacks
		func(ctx context.Context, d Desk) (desk.Inbox, error) { return d.Inbox(ctx, q) },
		func(all desk.Inbox, err error) {
			m := newModels(b.ui, false)
			for _, it := range filter(all.Items, func(it desk.Item) bool { return marked[it.ID] && it.Page != "" }) {
				if len(it.Members) == 0 {
					it.Members = []string{it.Page}
				}
				m.marked = lists.Distinct(append(m.marked, it.Members...))
			}
			switch {
			case err != nil:
				b.ui.warn("Could not list the pages: " + err.Error())
			case len(m.marked) == 0:
				b.ui.warn("The marked items have ended, or are about no page.")
			default:
				b.marks.clear()
				b.ui.send(openScreen{m})
			}
		})
}

// approveMarked asks first if there are pages that the person may not have meant.
func (b *inbox) approveMarked() {
	all := b.marks.items
	var plain []desk.Item // those that need no asking; the desk will name the blocked ones
	var doubts []line
	unseen, blocked := 0, 0
	for _, it := range all {
		switch {
		case blocking(it.Checks) > 0:
			plain, blocked = append(plain, it), blocked+pagesIn(it)
		case it.TakeDown:
			doubts = append(doubts, doubt(it, "would be taken off the live site"))
		case it.Kind == desk.FailureItem:
			doubts = append(doubts, doubt(it, "has failed: "+it.Note))
		case it.Kind == desk.WorkItem:
			doubts = append(doubts, doubt(it, "is work to do: "+it.Step))
		case it.Note != "":
			doubts = append(doubts, doubt(it, it.Note))
		case len(it.Checks) > 0:
			doubts = append(doubts, doubt(it, it.Checks[0].Check+": "+it.Checks[0].Message))
		default:
			plain = append(plain, it)
			if !b.marks.seen[it.ID] {
				unseen += pagesIn(it)
			}
		}
	}
	approve := func(items []desk.Item) func() {
		return b.ui.closing(func() { b.decideMarked(items, desk.Decision{Route: desk.RouteApprove}) })
	}
	if len(doubts) == 0 && unseen == 0 {
		approve(all)()
		return
	}
	title, yes := "Approve "+plural.Count(pagesIn(all...)-blocked, "page")+"?", "approve "
	if len(doubts) > 0 {
		title, yes = "Include "+plural.Count(pagesIn(all...)-pagesIn(plain...), "page")+" with warnings?", "approve all "
	}
	keys := []binding{keyYes.to(approve(all)).as(yes + itoa(pagesIn(all...)-blocked))}
	if clean := pagesIn(plain...) - blocked; len(doubts) > 0 && clean > 0 {
		keys = append(keys, keyNo.to(approve(plain)).as("only the "+itoa(clean)+" clean"))
	}
	b.ui.dialog = &dialog{
		title: put(caution, title),
		body: func(w, h int) []line {
			facts := slices.Concat(
				put(normal, nonZero("You have not looked at %d of the clean pages.", unseen)).wrap(w),
				put(normal, plural.Count(blocked, "page")+" with a blocking check will be skipped.").shownIf(blocked > 0).wrap(w))
			return append(firstThatFit(len(doubts), h-len(facts), func(i int) []line { return []line{doubts[i].cut(w)} }), facts...)
		},
		bindings: append(keys, keyCancel.to(b.ui.closeDialog), keyNo.to(b.ui.closeDialog).quiet()),
	}
}

func doubt(it desk.Item, why string) line {
	return cat(put(caution|bold, "! "), put(bold, nameRow(it)), put(muted, " "+it.Region+" "), put(caution, why))
}

func (b *inbox) decideMarked(items []desk.Item, d desk.Decision) {
	b.page.decide(items, d, func(refused []desk.Outcome) {
		b.marks.clear()
		b.decisions.reportRefusals(pastTense[d.Route]+itoa(pagesIn(items...)-len(refused))+", skipped "+itoa(len(refused)), refused)
	})
}

func (b *inbox) rejectMarked() {
	items := b.marks.items
	toTranslator := false
	d := b.page.askReason("Reject "+plural.Count(pagesIn(items...), "page")+": tell their authors why", items[0].Page, nil, false, func(reason string) {
		b.decideMarked(items, desk.Decision{Route: desk.RouteReject, Comment: reason, ToTranslator: toTranslator})
	})
	if b.page.page.value.Translator != "" {
		offerTranslator(d, plural.Count(pagesIn(items...), "page"), "their translators", &toTranslator)
	}
}
