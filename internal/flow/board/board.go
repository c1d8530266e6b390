package board

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
)

const (
	listedFlat = 30  // up to so many masters are listed one by one, whatever their folders
	maxRows    = 500 // of one window
	maxHoldups = 100
)

// Board returns a window of the grid. Its figures may be of a part of the site, if it says so.
func (c *Census) Board(from Source, q desk.BoardQuery) (b desk.Board, err error) {
	err = c.look(from, byRecords, func(v status.View, uncounted int) {
		sel := newSelector(v.Settings, from.Reader(v.Tx), q.Selection)
		b = desk.Board{Uncounted: uncounted, Scopes: c.scopes(sel), Regions: []desk.BoardRegion{}, Rows: []desk.BoardRow{}}
		t := newTotals(sel)
		var shown []*family
		for _, f := range c.families {
			if sel.takesFamily(f) && t.add(f) {
				shown = append(shown, f)
			}
		}
		columns := t.fill(&b, v.Settings.RegionNames())
		b.Folder = cmp.Or(commonFolder(shown), q.Folder)
		rows := group(shown, b.Folder, len(shown) <= listedFlat)
		limit := min(cmp.Or(max(q.Limit, 0), maxRows), maxRows)
		b.Total, b.Offset = len(rows), max(min(q.Offset, len(rows)-limit), 0)
		for _, r := range rows[b.Offset:min(b.Offset+limit, len(rows))] {
			b.Rows = append(b.Rows, r.describe(v, sel, columns, len(b.Regions)))
		}
	})
	return b, err
}

func count(t *desk.Tally, live bool) {
	t.Pages++
	if live {
		t.Live++
	}
}

// isLive goes by a campaign's own measure within a campaign, so that the two agree.
func (s *selector) isLive(c *cell) bool {
	if s.Campaign != "" {
		return c.current
	}
	return c.Status == desk.Live
}

func (c *Census) scopes(sel *selector) []desk.BoardScope {
	campaigns := map[string]*desk.BoardScope{}
	whole, outside := desk.BoardScope{}, desk.BoardScope{NoCampaign: true}
	last := &desk.BoardScope{} // neighbours mostly share their campaign
	for _, f := range c.families {
		for i := range f.cells {
			one := &f.cells[i]
			if !sel.mayRead(one) {
				continue
			}
			count(&whole.Tally, one.Status == desk.Live)
			if one.campaign == "" {
				count(&outside.Tally, one.Status == desk.Live)
				continue
			}
			if last.Campaign != one.campaign {
				last = cmp.Or(campaigns[one.campaign], &desk.BoardScope{Campaign: one.campaign})
				campaigns[one.campaign] = last
			}
			count(&last.Tally, one.current)
		}
	}
	var scopes []desk.BoardScope
	for _, id := range slices.Sorted(maps.Keys(campaigns)) {
		scopes = append(scopes, *campaigns[id])
	}
	if scopes != nil && outside.Pages > 0 {
		scopes = append(scopes, outside)
	}
	return append(scopes, whole)
}

// totals adds up the selected pages.
type totals struct {
	sel     *selector
	regions []desk.Tally
	held    [][]desk.Holdup // by region, each of which has few
}

func newTotals(sel *selector) *totals {
	return &totals{sel, make([]desk.Tally, len(sel.columns)), make([][]desk.Holdup, len(sel.columns))}
}

// add reports whether the family has a selected page.
func (t *totals) add(f *family) (some bool) {
	for i := range f.cells {
		if c := &f.cells[i]; t.sel.takes(f, c) {
			some = true
			count(&t.regions[c.column], t.sel.isLive(c))
			if c.Status != desk.Live {
				addHoldup(&t.held[c.column], desk.Holdup{Status: c.Status, Holder: c.Holder, Pages: 1, Since: c.Since})
			}
		}
	}
	return some
}

func addHoldup(all *[]desk.Holdup, h desk.Holdup) {
	for i := range *all {
		if same := &(*all)[i]; same.Status == h.Status && same.Holder == h.Holder {
			same.Pages, same.Regions = same.Pages+h.Pages, append(same.Regions, h.Regions...)
			if isEarlier(h.Since, same.Since) {
				same.Since = h.Since
			}
			return
		}
	}
	*all = append(*all, h)
}

func isEarlier(a, b *time.Time) bool { return a != nil && (b == nil || a.Before(*b)) }

// urgency orders the statuses: trouble first, then what somebody holds, and last what needs nobody.
func urgency(s desk.Status) int {
	switch s {
	case desk.Failed:
		return -3
	case desk.Rejected:
		return -2
	case desk.InReview:
		return -1
	case desk.Scheduled:
		return 1
	case desk.Unpublished:
		return 2
	case desk.Live:
		return 3
	}
	return 0
}

// fill gives the board its figures, and returns the board's column for each region that has a page.
func (t *totals) fill(b *desk.Board, names []string) (columns []int) {
	b.Statuses, b.Holdups = map[desk.Status]int{}, []desk.Holdup{}
	for i, region := range t.regions {
		columns = append(columns, len(b.Regions))
		if region.Pages > 0 {
			b.Regions = append(b.Regions, desk.BoardRegion{Name: names[i], Tally: region})
			b.Pages, b.Live = b.Pages+region.Pages, b.Live+region.Live
		}
		for _, h := range t.held[i] {
			h.Regions = []string{names[i]}
			b.Statuses[h.Status] += h.Pages
			addHoldup(&b.Holdups, h)
		}
	}
	now := time.Now()
	minute := func(h desk.Holdup) int64 { return cmp.Or(h.Since, &now).Unix() / 60 } // within one, the regions' order stands
	slices.SortStableFunc(b.Holdups, func(x, y desk.Holdup) int {
		return cmp.Or(urgency(x.Status)-urgency(y.Status), cmp.Compare(minute(x), minute(y)))
	})
	b.Holdups = b.Holdups[:min(len(b.Holdups), maxHoldups)]
	return columns
}

// commonFolder returns the deepest folder that has all of the sorted families.
func commonFolder(families []*family) string {
	if len(families) == 0 {
		return ""
	}
	folder, _ := path.Split(families[0].place)
	for !strings.HasPrefix(families[len(families)-1].place, folder) {
		folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
	}
	return folder
}

// A row is one family, or all those of a folder.
type row struct {
	folder   string
	families []*family
}

// group makes a row of each folder directly inside another, and then of each family that is.
// A folder with one family is not worth opening, so that family is listed in its place.
func group(families []*family, folder string, flat bool) []row {
	var folders, single []row
	for len(families) > 0 {
		name, _, nested := strings.Cut(families[0].place[len(folder):], "/")
		r := row{families: families[:1]}
		if nested && !flat {
			r.folder = folder + name + "/"
			for n := 1; n < len(families) && strings.HasPrefix(families[n].place, r.folder); n++ {
				r.families = families[:n+1]
			}
		}
		if len(r.families) > 1 {
			folders = append(folders, r)
		} else {
			single = append(single, row{families: r.families})
		}
		families = families[len(r.families):]
	}
	return append(folders, single...)
}

func (r row) describe(v status.View, sel *selector, columns []int, width int) desk.BoardRow {
	first := r.families[0]
	out := desk.BoardRow{Name: first.place, Title: first.title, Master: first.master}
	if r.folder != "" {
		out = desk.BoardRow{Name: r.folder, Title: path.Base(r.folder) + "/", Masters: len(r.families)}
	}
	out.Cells = make([]desk.BoardCell, width)
	gravest := make([]*cell, width)
	for _, f := range r.families {
		for i := range f.cells {
			c := &f.cells[i]
			if !sel.takes(f, c) {
				continue
			}
			x := columns[c.column]
			count(&out.Cells[x].Tally, c.Status == desk.Live)
			if was := gravest[x]; was == nil || urgency(c.Status) < urgency(was.Status) || c.Status == was.Status && isEarlier(c.Since, was.Since) {
				gravest[x] = c
			}
		}
	}
	for x, c := range gravest {
		if c != nil {
			out.Cells[x].Page, out.Cells[x].Nudged = c.Page, lastNudge(v, c)
		}
	}
	return out
}

// lastNudge returns when somebody was last nudged about a page in its present wait, if anybody was.
func lastNudge(v status.View, c *cell) *time.Time {
	if c.Holder == "" {
		return nil
	}
	var last *time.Time
	for _, at := range ledger.GetNudges(v.Tx, c.id) {
		if !isEarlier(&at, cmp.Or(last, c.Since, &at)) {
			last = &at
		}
	}
	return last
}
