package tui

// inbox is the screen that lists the open items beside the cursor's page.
type inbox struct {
	*itemList
	page      *review
	decisions *decisions
}

func (b *inbox) load() { b.page.loadPreview() }

func (b *inbox) move(by int) { b.page.moveCursor(by) }

func (b *inbox) ready() bool { return b.listed() && b.page.settled() }

// narrow shows another list, in which the cursor keeps its item if it can.
func (b *inbox) narrow(filter string, everyone bool) {
	b.page.forgetLoss()
	b.filter, b.everyone, b.index, b.top, b.aim = filter, everyone, 0, 0, narrowing
	b.edited = bookmark{}
	b.generation++
}

func (b *inbox) askFilter() {
	ui := b.ui
	f := newField(b.filter, "words from a title, path, region or campaign")
	ui.dialog = &dialog{
		title: put(normal, "Filter"),
		field: f,
		below: func(int) []line {
			return []line{put(muted, "  region:fr  campaign:w4  is:flagged  is:clean  is:overdue  is:escalated")}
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
	keys := []binding{keyOpen.to(r.enterCurrent).as("read").onlyIf(some && !marked)}
	if marked {
		n := itoa(len(b.marks.items))
		keys = append(keys, keyApprove.to(b.approveMarked).as("approve "+n), keyReject.to(b.rejectMarked).as("reject "+n),
			keyMark.to(r.toggleMark), keyMarkAll.to(b.markAll).as("all"), keyBack.to(b.marks.clear).as("unmark"), keyMore.to(r.more).quiet())
	} else {
		keys = append(keys, r.decisionKeys()...)
		keys = append(keys, keyEdit.to(inFull(r.edit)).onlyIf(r.showsDecisionKeys()))
	}
	if b.filter != "" {
		keys = append(keys, keyBack.to(func() { b.narrow("", b.everyone) }).as("clear filter").onlyIf(!marked))
	}
	everyone := keyEveryone.to(b.toggleEveryone).asWhile(b.everyone, "only mine").onlyIf(ui.seesAll())
	keys = append(append(keys, r.remedies()...),
		keyEdit.to(inFull(r.edit)).quiet(), keyAdd.to(inFull(r.addParagraph)).quiet(),
		keyMark.to(r.toggleMark).onlyIf(some && acts && !marked), keyMarkAll.to(b.markAll).onlyIf(some && acts && !marked && b.filter != ""),
		keyFilter.to(b.askFilter).onlyIf(some || b.filter != ""), everyone,
		keyEditor.to(r.editFile).irreversible(), keyHistory.to(r.history).onlyIf(some),
		keyNextCheck.to(inFull(r.firstCheck)).quiet(), keyNextChange.to(inFull(r.firstChange)).quiet(),
		keyWhole.to(r.toggleWhole).quiet(), keyRaw.to(inFull(func() { r.toggle(rawPage) })).quiet(),
		keyPreviewDown.to(func() { r.scroll(ui.height / 3) }), keyPreviewUp.to(func() { r.scroll(-ui.height / 3) }),
	)
	return append(append(keys, r.handoverKeys()...), keyAway.to(ui.away).asWhile(ui.overview.Absence != nil, "I am back").onlyIf(acts && ui.overview.Known))
}

func (b *inbox) toggleEveryone() {
	if b.ui.overview.Version != "" && !b.ui.seesAll() {
		b.ui.warn("Only admins and auditors can see everyone's items.")
		b.ui.send(ignoreKeys{})
		return
	}
	b.narrow(b.filter, !b.everyone)
}
