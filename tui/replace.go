package tui

import (
	"context"
	"slices"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// rewording shows what a replacement would do to each page, and lets pages be left out.
type rewording struct {
	ui      *session
	request desk.Replacement
	pages   []desk.Reworded
	leftOut map[string]bool
	done    bool // pages are those that it did not change in full
	at      cursor[int]
	detail  pager
}

func replace(r desk.Replacement) func(context.Context, Desk) ([]desk.Reworded, error) {
	return func(ctx context.Context, d Desk) ([]desk.Reworded, error) { return d.Replace(ctx, r) }
}

// preview shows a replacement that a dialog has asked about. If it would change nothing, the dialog stays.
func (ui *session) preview(d *dialog, r desk.Replacement) {
	r.DryRun = true
	write(ui, "Searching", replace(r), func(pages []desk.Reworded, err error) {
		ui.send(dropKeys{})
		switch {
		case err != nil:
			d.fault = err.Error()
		case len(pages) == 0:
			d.fault = "No page has “" + r.Old + "” as whole words, with these accents and capitals."
		default:
			ui.closeDialog()
			ui.send(openScreen{&rewording{ui: ui, request: r, pages: pages, leftOut: map[string]bool{}}})
		}
	})
}

// offerFix shows the pages that could take the wording which was corrected on a page.
func (ui *session) offerFix(page string) {
	if page == "" {
		ui.warn("Once a page that you corrected is approved, this offers its wording to the region's other pages.")
		return
	}
	r := desk.Replacement{From: page, DryRun: true}
	attempt(ui, "Searching", "Could not look for other pages: ", replace(r), func(pages []desk.Reworded) {
		ui.send(dropKeys{})
		if len(pages) == 0 {
			ui.tell("No other page has machine wording for what was corrected on " + page + ".")
			return
		}
		ui.send(openScreen{&rewording{ui: ui, request: r, pages: pages, leftOut: map[string]bool{}}})
	})
}

func (s *rewording) load() {}

func (s *rewording) ready() bool { return true }

func (s *rewording) move(by int) {
	s.at.index, s.detail = clamp(s.at.index+by, 0, len(s.pages)-1), pager{}
}

func (s *rewording) takes(p desk.Reworded) bool {
	return !s.done && p.Skipped == "" && !s.leftOut[p.Page]
}

func (s *rewording) toggle() {
	page := s.pages[s.at.index].Page
	s.leftOut[page] = !s.leftOut[page]
	s.move(1)
}

func (s *rewording) toggleAll() {
	out := slices.ContainsFunc(s.pages, s.takes)
	for _, p := range s.pages {
		s.leftOut[p.Page] = out
	}
}

func (s *rewording) confirm() {
	r := s.request
	r.DryRun, r.Previewed = false, map[string]string{}
	for _, p := range filter(s.pages, s.takes) {
		r.Previewed[p.Page] = p.Revision
	}
	if len(r.Previewed) == 0 {
		s.ui.warn("No page is left to change.")
		return
	}
	s.ui.askToConfirm("Reword "+plural.Count(len(r.Previewed), "page")+"?", "They go to review. What is live stays until they are approved.", "reword", func(d *dialog) {
		submit(s.ui, d, "Rewording", replace(r), s.finish)
	})
}

// finish goes to the inbox, unless there are pages that the person must know were not changed.
func (s *rewording) finish(pages []desk.Reworded) {
	changed := len(filter(pages, func(p desk.Reworded) bool { return p.Skipped == "" }))
	said := "Reworded " + plural.Count(changed, "page") + ", which " + plural.Word(changed, "goes", "go") + " to review."
	s.ui.send(dropKeys{})
	s.ui.send(pagesReworded{})
	rest := filter(pages, func(p desk.Reworded) bool { return p.Skipped != "" || len(p.Left) > 0 })
	if len(rest) == 0 {
		s.ui.send(goToInbox{})
		s.ui.tell(said)
		return
	}
	s.pages, s.done, s.at, s.detail = rest, true, cursor[int]{}, pager{}
	s.ui.warn(said + " The old words are still on these.")
}

func (s *rewording) bindings() []binding {
	scroll := []binding{keyPreviewDown.to(func() { s.detail.scroll(s.ui.height / 3) }).as("more").onlyIf(s.detail.more), keyPreviewUp.to(func() { s.detail.scroll(-s.ui.height / 3) })}
	if s.done {
		return append(scroll, keyOpen.sends(openPage{desk.Ref(s.pages[s.at.index].Page)}).as("read the page"), keyBack.sends(goToInbox{}).as("inbox"))
	}
	return append([]binding{
		keyOpen.to(s.confirm).as("reword " + itoa(len(filter(s.pages, s.takes)))),
		keyMark.to(s.toggle).as("leave out").asWhile(s.leftOut[s.pages[s.at.index].Page], "put back"), keyMarkAll.to(s.toggleAll).as("all or none"),
		keyBack.sends(goBack{}).as("cancel"),
	}, scroll...)
}

func (s *rewording) draw(w, h int) []line {
	what := "Replace “" + s.request.Old + "” with “" + s.request.New + "” in " + s.request.Region
	if s.request.From != "" {
		what = "Use the wording of " + s.request.From
	}
	title := dotted(put(bold, what), put(muted, itoa(len(filter(s.pages, s.takes)))+" of "+plural.Count(len(s.pages), "page")).shownIf(!s.done))
	rows := min(len(s.pages), max((h-1)/2, 1))
	return append([]line{title.cut(w)}, panes(w, h-1, false, 0, rows, s.drawList, s.drawDetail)...)
}

func (s *rewording) drawList(w, h int) (lines []line) {
	for i, to := s.at.window(len(s.pages), h); i < to; i++ {
		p := s.pages[i]
		mark, note := put(good|bold, "✓ "), put(muted, plural.Count(len(p.Changes), "change"))
		switch {
		case p.Skipped != "":
			mark, note = put(bad|bold, "✗ "), put(bad, "skipped")
		case s.leftOut[p.Page]:
			mark, note = put(muted, "– "), put(muted, "left out")
		case len(p.Left) > 0:
			mark, note = put(caution|bold, "! "), put(caution, "only in part")
		}
		row := cat(mark, put(normal, p.Title).fit(clamp(w/3, 12, 48)), gap(1), note.fit(13), lookOf(p.Status).spelled().shownIf(p.Status != "").fit(14), shortPath(p.Page, w-clamp(w/3, 12, 48)-33))
		lines = append(lines, entry(row, i == s.at.index, w, func() { s.move(i - s.at.index) }))
	}
	return lines
}

func (s *rewording) drawDetail(w, h int) []line {
	p, width := s.pages[s.at.index], min(w, 120)
	lines := put(bad, labelled("Skipped: ", p.Skipped)).shownIf(p.Skipped != "").wrap(width)
	for _, at := range p.Left {
		lines = append(lines, hang(put(muted, itoa(at)).right(4).fit(5), put(caution, "The words cannot be replaced here without touching markup. Edit the page."), width)...)
	}
	for _, c := range p.Changes {
		lines = append(lines, hang(put(muted, itoa(c.Line)).right(4).fit(5), styled(c.Diff, normal), width)...)
	}
	return s.detail.page(w, h, len(lines), func(i int) []line { return lines[i : i+1] })
}

// showSpread says how far the corrections of an approved page went, if anywhere.
func (s *decisions) showSpread(it desk.Item, o desk.Outcome) {
	if o.Spread == (desk.Spread{}) {
		return
	}
	text := cat(put(accent|bold, "» "), put(normal, mention(it.Title, it.Page)+": "+o.Spread.Describe()))
	if o.Spread.Offered > 0 {
		s.corrected, text = o.Page, cat(text, gap(2), keySpread.shown())
	}
	s.results = slices.Insert(s.results, 0, flash{text, time.Now()})
}
