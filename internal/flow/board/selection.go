package board

import (
	"slices"
	"strings"

	"github.com/signoff/signoff/engine/store"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/flow/notify"
	"github.com/signoff/signoff/internal/flow/status"
	"github.com/signoff/signoff/internal/ledger"
	"github.com/signoff/signoff/internal/site"
)

// A Source is the site as one person may see it.
type Source struct {
	DB     *store.DB
	View   func(*store.Tx) status.View
	Reader func(*store.Tx) notify.Reader
}

// A selector tests pages against a selection.
type selector struct {
	desk.Selection
	reader   notify.Reader
	words    []string
	columns  []bool
	statuses []desk.Status // nil for any
	holders  []string      // nil for any
}

func newSelector(settings *site.Settings, reader notify.Reader, s desk.Selection) *selector {
	sel := &selector{Selection: s, reader: reader}
	var regions []string
	for term := range strings.FieldsSeq(ledger.Fold(s.Filter)) {
		key, value, isTerm := strings.Cut(term, ":")
		values := strings.Split(strings.Trim(value, ","), ",")
		switch {
		case isTerm && key == "region":
			regions = append(regions, matching(settings.RegionNames(), values)...)
			regions = append(regions, "") // so that a term which names none selects none
		case isTerm && key == "is":
			sel.statuses = append(sel.statuses, statusesNamed(values)...)
		case isTerm && key == "with":
			sel.holders = append(sel.holders, holdersNamed(settings, values)...)
		default:
			sel.words = append(sel.words, term)
		}
	}
	for _, r := range settings.Regions {
		sel.columns = append(sel.columns, (regions == nil || slices.Contains(regions, r.Name)) && (s.Region == "" || s.Region == r.Name))
	}
	return sel
}

// matching returns the names that the values are or, for a value that is none, start with.
func matching(names, values []string) (found []string) {
	for _, value := range values {
		exact := slices.ContainsFunc(names, func(name string) bool { return ledger.Fold(name) == value })
		for _, name := range names {
			if folded := ledger.Fold(name); folded == value || !exact && strings.HasPrefix(folded, value) {
				found = append(found, name)
			}
		}
	}
	return found
}

// statusesNamed takes a status by its name or by the grid's word for it. The result is never nil.
func statusesNamed(values []string) []desk.Status {
	found := []desk.Status{""}
	others := map[desk.Status]string{desk.InReview: "review", desk.Scheduled: "approved", desk.Outdated: "stale"}
	for _, s := range desk.Statuses() {
		names := []string{string(s), others[s]}
		if isWaiting(s) {
			names = append(names, "waiting")
		}
		if matching(names, values) != nil {
			found = append(found, s)
		}
	}
	return found
}

func isWaiting(s desk.Status) bool { return s != desk.Live && s != desk.Unpublished }

// holdersNamed returns the names that the values stand for: a person holds what their groups hold. The result is never nil.
func holdersNamed(settings *site.Settings, values []string) []string {
	var known []string
	for name := range settings.People {
		known = append(known, name)
	}
	for name := range settings.Groups {
		known = append(known, name)
	}
	for _, r := range settings.Regions {
		known = append(known, r.Translator)
	}
	found := []string{"\x00"}
	for _, name := range matching(known, values) {
		found = append(found, settings.Names(name)...)
	}
	return found
}

func (s *selector) mayRead(c *cell) bool { return s.reader.Reads(c.Region, c.assignees, c.author) }

func (s *selector) takesFamily(f *family) bool {
	return strings.HasPrefix(f.place, s.Folder) && !slices.ContainsFunc(s.words, func(word string) bool { return !strings.Contains(f.words, word) })
}

func (s *selector) takes(f *family, c *cell) bool {
	switch {
	case !s.columns[c.column], s.Campaign != "" && c.campaign != s.Campaign, s.NoCampaign && c.campaign != "":
		return false
	case s.statuses != nil && !slices.Contains(s.statuses, c.Status):
		return false
	case s.holders != nil && (c.Holder == "" || !slices.ContainsFunc(holdersOf(c.Page), func(name string) bool { return slices.Contains(s.holders, name) })):
		return false
	}
	return s.mayRead(c) && (s.Pages == nil || slices.ContainsFunc(s.Pages, func(path string) bool { return covers(path, c.Page.Page) || covers(path, f.master) }))
}

func holdersOf(p desk.Page) []string { return strings.Split(p.Holder, ", ") }

// covers reports whether a path is a page's, or that of a folder which has it.
func covers(path, page string) bool {
	rest, ok := strings.CutPrefix(page, strings.TrimSuffix(path, "/"))
	return ok && page != "" && (rest == "" || rest[0] == '/')
}

// A Member is a selected page.
type Member struct {
	ID ledger.PageID // 0 for a copy that was never made
	desk.Page
}

// Select returns every selected page as it stands now, by master and then by region.
func (c *Census) Select(from Source, s desk.Selection) (members []Member, err error) {
	err = c.look(from, inFull, func(v status.View, _ int) {
		sel := newSelector(v.Settings, from.Reader(v.Tx), s)
		for _, f := range c.families {
			if !sel.takesFamily(f) {
				continue
			}
			for i := range f.cells {
				if one := &f.cells[i]; sel.takes(f, one) {
					members = append(members, Member{one.id, one.Page})
				}
			}
		}
	})
	return members, err
}
