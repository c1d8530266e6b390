package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/desk"
)

// campaigns shows a campaign, or the whole site, as a grid of masters by regions.
type campaigns struct {
	ui        *session
	board     feed[gridQuestion, desk.Board]
	one       feed[string, []desk.Campaign]
	scheduled feed[struct{}, []desk.Appointment]

	chosen bool // the scope has been, by the person or for them
	scope  scope
	filter string
	trail  []gridPlace // the folders that are open, outermost first
	offset int         // of the window of rows that is asked for
	row    cursor[string]
	region cursor[string]
}

// A scope is a campaign, the pages outside all campaigns or, if zero, the whole site.
type scope struct {
	campaign string
	outside  bool
}

func scopeOf(s desk.BoardScope) scope { return scope{s.Campaign, s.NoCampaign} }

// A gridPlace is an open folder, with the cursor to go back to.
type gridPlace struct {
	folder string
	from   cursor[string]
}

type gridQuestion struct {
	scope
	folder, filter string
	offset         int
}

// gridWindow is how many rows are asked for at once.
const gridWindow = 240

func (c *campaigns) folder() string { return nth(c.trail, len(c.trail)-1).folder }

// selection is the pages that the grid shows.
func (c *campaigns) selection() desk.Selection {
	return desk.Selection{Campaign: c.scope.campaign, NoCampaign: c.scope.outside, Folder: c.folder(), Filter: c.filter}
}

func (c *campaigns) load() {
	if c.row.index < c.offset+gridWindow/4 && c.offset > 0 || c.row.index >= c.offset+gridWindow*3/4 {
		c.offset = max(c.row.index-gridWindow/2, 0)
	}
	q := desk.BoardQuery{Selection: c.selection(), Offset: c.offset, Limit: gridWindow}
	c.board.want(c.ui, gridQuestion{c.scope, q.Folder, q.Filter, q.Offset}, func(ctx context.Context, d Desk) (desk.Board, error) { return d.Board(ctx, q) }, c.got)
	c.scheduled.want(c.ui, struct{}{}, func(ctx context.Context, d Desk) ([]desk.Appointment, error) { return d.Scheduled(ctx) }, nil)
	if id := c.scope.campaign; id != "" {
		c.one.want(c.ui, id, func(ctx context.Context, d Desk) ([]desk.Campaign, error) {
			return d.Campaigns(ctx, desk.CampaignQuery{ID: id})
		}, nil)
	}
}

// got keeps the cursor on its row and its region.
func (c *campaigns) got(b desk.Board) {
	if b.Uncounted > 0 {
		c.board.drop() // so that it is asked again
	}
	known := slices.ContainsFunc(b.Scopes, func(s desk.BoardScope) bool { return scopeOf(s) == c.scope })
	if first := firstScope(b.Scopes); b.Uncounted == 0 && (!c.chosen || !known) && first != c.scope {
		c.show(first)
		return
	}
	if i := slices.IndexFunc(b.Rows, func(r desk.BoardRow) bool { return r.Name == c.row.id }); i >= 0 {
		c.row.index = b.Offset + i
	}
	c.row.index = clamp(c.row.index, 0, b.Total-1)
	c.row.id = c.current().Name
	if len(b.Regions) > 0 {
		c.region.find(c.regions())
	}
}

// firstScope is the first campaign that is unfinished, else the whole site if other pages wait, else the last campaign.
func firstScope(all []desk.BoardScope) (last scope) {
	for _, s := range all {
		switch {
		case s.Live < s.Pages && s.Campaign != "":
			return scopeOf(s)
		case s.Live < s.Pages && s.NoCampaign:
			return scope{}
		case s.Campaign != "":
			last = scopeOf(s)
		}
	}
	return last
}

func (c *campaigns) show(s scope) {
	c.chosen, c.scope, c.trail, c.row = true, s, nil, cursor[string]{}
}

func (c *campaigns) ready() bool { return c.board.settled() && c.scheduled.settled() }

// campaign is the zero value outside a campaign, and until the desk has answered.
func (c *campaigns) campaign() desk.Campaign {
	if one := nth(c.one.value, 0); one.ID == c.scope.campaign {
		return one
	}
	return desk.Campaign{}
}

func (c *campaigns) regions() []string {
	return mapped(c.board.value.Regions, func(r desk.BoardRegion) string { return r.Name })
}

func (c *campaigns) rowAt(i int) desk.BoardRow {
	return nth(c.board.value.Rows, i-c.board.value.Offset)
}

func (c *campaigns) current() desk.BoardRow { return c.rowAt(c.row.index) }

func isFolder(row desk.BoardRow) bool { return row.Masters > 0 }

func (c *campaigns) cell() desk.BoardCell { return nth(c.current().Cells, c.region.index) }

// page is the cursor's, and the zero value on a folder.
func (c *campaigns) page() desk.Page {
	if isFolder(c.current()) {
		return desk.Page{}
	}
	return c.cell().Page
}

func (c *campaigns) subject() (page, said string) {
	p := c.cell().Page
	switch {
	case p.Status != desk.Failed && isFolder(c.current()):
		return "", ""
	case p.Status == desk.Failed, p.Status == desk.Missing:
		return p.Page, needsRemedy
	}
	return p.Page, p.Detail
}

func (c *campaigns) move(by int) {
	c.chosen, c.row.index = true, clamp(c.row.index+by, 0, c.board.value.Total-1)
	c.row.id = c.current().Name
}

func (c *campaigns) scopeIndex() int {
	return max(slices.IndexFunc(c.board.value.Scopes, func(s desk.BoardScope) bool { return scopeOf(s) == c.scope }), 0)
}

func (c *campaigns) step(by int) {
	if scopes := c.board.value.Scopes; len(scopes) > 1 {
		c.show(scopeOf(scopes[(c.scopeIndex()+by+len(scopes))%len(scopes)]))
	}
}

// open enters a folder, or shows the cell's review if it has one, and else its history.
func (c *campaigns) open() {
	switch row, page := c.current(), c.page(); {
	case isFolder(row):
		c.chosen, c.trail, c.row = true, append(c.trail, gridPlace{row.Name, c.row}), cursor[string]{}
	case page.Item != "":
		c.ui.send(openPage{desk.Ref(page.Item)})
	default:
		c.ui.send(openHistory{page.Page})
	}
}

// back leaves the folder, then the filter, then the screen.
func (c *campaigns) back() binding {
	switch last := len(c.trail) - 1; {
	case last >= 0:
		return keyBack.to(func() { c.row, c.trail = c.trail[last].from, c.trail[:last] }).as("up")
	case c.filter != "":
		return keyBack.to(func() { c.filter = "" }).as("clear filter")
	}
	return keyBack.sends(goToInbox{}).as("inbox")
}

func (c *campaigns) askFilter() {
	ui, f := c.ui, newField(c.filter, "words from a title or path")
	narrow := func(filter string) { c.chosen, c.filter, c.row = true, strings.TrimSpace(filter), cursor[string]{} }
	ui.dialog = &dialog{
		title: put(normal, "Filter"),
		field: f,
		below: func(int) []line {
			return []line{put(muted, "  region:fr,de  with:anne  is:waiting  is:review  is:missing  is:stale")}
		},
		changed: func() { narrow(f.text()) },
		bindings: []binding{
			keyAccept.to(ui.closeDialog).as("keep the filter"), keyCancel.to(ui.closing(func() { narrow("") })).as("clear it"),
			keyBelow.to(func() { c.move(1) }).pair("↑↓", "move"), keyAbove.to(func() { c.move(-1) }),
		},
	}
}

func (c *campaigns) bindings() []binding {
	b, page := c.board.value, c.page()
	across := func(by int) func() { return func() { c.region.set(c.regions(), c.region.index+by) } }
	back := c.back()
	inside := len(c.trail) > 0 || c.filter != ""
	return slices.Concat([]binding{
		keyRight.to(across(1)).pair("←↑↓→", "move").onlyIf(b.Total > 0 && !c.ui.overview.Lead), keyLeft.to(across(-1)),
		keyOpen.to(c.open).as("history").asWhile(page.Item != "", "review").asWhile(isFolder(c.current()), "open").onlyIf(page.Page != "" || isFolder(c.current())),
		back.onlyIf(inside),
	}, c.leadKeys(), []binding{
		keyGridFilter.to(c.askFilter).onlyIf(c.scope.campaign == "" && b.Total > 0),
	}, c.controls(), []binding{
		keyCampaign.to(func() { c.step(1) }).onlyIf(len(b.Scopes) > 1), keyCampaignBack.to(func() { c.step(-1) }),
		keyHistory.sends(openHistory{page.Page}).onlyIf(page.Item != ""),
		back.onlyIf(!inside), keyReport.sends(openScreen{&regionReport{ui: c.ui}}),
		keyOwed.sends(openScreen{&owedList{ui: c.ui}}).quiet(),
	})
}
