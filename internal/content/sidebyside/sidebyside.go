// Package sidebyside writes a review for reading outside the inbox: as a page
// for a browser, or as plain text. Whatever a page, title or reason holds stays
// text in both. It knows only the desk's data, and decides nothing.
package sidebyside

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/readable"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/lists"
	"github.com/signoff/signoff/internal/text/plural"
)

const timeLayout = "Mon 2 Jan 2006 15:04 MST"

func title(r desk.Review) string { return cmp.Or(r.Item.Title, r.Item.Page) }

// prepare returns the review with its rows as a view shows them, and with an origin only on
// those whose wording is not the page's usual one. The note says which that is.
func prepare(r desk.Review, view readable.Options) (prepared desk.Review, note string) {
	usual := readable.UsualWording(r.Rows)
	if view.AsRead {
		r.Rows, r.Master, usual = readable.AsRead(r.Rows), "", readable.Wording{}
	}
	prepared = r
	prepared.Rows = nil
	for _, row := range r.Rows {
		gone := len(row.Source)+len(row.Target)+len(row.Checks)+len(row.Threads) == 0 && row.Line == 0 && row.Asset == nil
		if view.Hides(&r, &row) || view.Clean && gone {
			continue
		}
		if usual.Unusual(&row).Origin == "" {
			row.Origin, row.By = "", ""
		}
		source, target := view.Sides(&r, &row)
		row.Source, row.SourceDiff = replaceSide(row.Source, source)
		row.Target, row.TargetDiff = replaceSide(row.Target, target)
		if view.AsRead {
			row.Source, row.SourceDiff = nil, nil
		}
		prepared.Rows = append(prepared.Rows, row)
	}
	if usual.Origin != "" {
		note = "Wording: " + origin(desk.Row{Origin: usual.Origin, By: usual.By}) + ", unless a row says otherwise."
	}
	return prepared, note
}

// replaceSide returns a side's text and its diff, of which the diff is what is to be shown if that has marks.
func replaceSide(text, shown desk.Text) (_, diff desk.Text) {
	if slices.ContainsFunc(shown, func(s desk.Span) bool { return s.Change == desk.Added || s.Change == desk.Removed }) {
		return text, shown
	}
	return shown, nil
}

// facts are the short things to know of a review, in the order to know them.
func facts(r desk.Review) []string {
	item := r.Item
	all := []string{item.Region, item.Campaign, item.Step}
	if item.ID != "" {
		all = append(all, "item "+string(item.ID))
	}
	if item.Assignee != "" {
		all = append(all, "for "+item.Assignee)
	}
	if r.Round > 1 && r.Item.ID != "" {
		all = append(all, fmt.Sprintf("round %d", r.Round))
	}
	if item.Due != nil {
		all = append(all, "due "+item.Due.Format(timeLayout))
	}
	if item.Escalated {
		all = append(all, "escalated")
	}
	return slices.DeleteFunc(all, func(s string) bool { return s == "" })
}

// notes say what changes how the rows are to be read.
func notes(r desk.Review) (notes []string) {
	if r.Ended != nil {
		notes = append(notes, "This can no longer be decided: "+r.Ended.Message)
	}
	if r.Item.TakeDown {
		notes = append(notes, "Approving takes "+r.Item.Subject()+" off the live site.")
	}
	if r.Plain {
		notes = append(notes, "This file is not a translation.")
	} else if r.Master == "" && len(r.Item.Members) == 0 {
		notes = append(notes, "This page has no master.")
	} else if r.Unaligned {
		notes = append(notes, "This page does not match its master piece for piece, so the pairs are a guess.")
	}
	if r.Parent != nil {
		notes = append(notes, r.Parent.Summary())
	}
	if r.Waits != "" {
		notes = append(notes, r.Waits)
	}
	if r.MovedFrom != "" {
		notes = append(notes, "This address is new. The page takes its wording from "+r.MovedFrom+", and what the region wrote there is marked as inherited.")
	}
	if r.Familiar != nil {
		notes = append(notes, "Marked with ✓: "+r.Familiar.Summary()+", on other pages of this region.")
	}
	if r.Compared {
		changed := lists.Count(r.Rows, func(row desk.Row) bool { return row.Changed })
		idle := lists.Count(r.Rows, func(row desk.Row) bool { return readable.IsIdleSetting(&row) })
		notes = append(notes, fmt.Sprintf("Changed since the last approval: %d of %d rows.", changed, len(r.Rows)-idle))
	}
	return notes
}

// pageChecks returns the item's checks that no row shows.
func pageChecks(r desk.Review) []desk.Check {
	shown := map[desk.Check]bool{}
	for _, row := range r.Rows {
		for _, c := range row.Checks {
			shown[c] = true
		}
	}
	return lists.Filter(r.Item.Checks, func(c desk.Check) bool { return !shown[c] })
}

// tally says how many checks block and warn, and returns the gravest level.
func tally(r desk.Review) (summary string, gravest desk.Level) {
	count := map[desk.Level]int{}
	for _, c := range pageChecks(r) {
		count[c.Level]++
	}
	for _, row := range r.Rows {
		for _, c := range row.Checks {
			count[c.Level]++
		}
	}
	var parts []string
	for _, l := range []struct {
		level desk.Level
		noun  string
	}{{desk.Block, "blocking check"}, {desk.Warn, "warning"}} {
		if n := count[l.level]; n > 0 {
			parts, gravest = append(parts, plural.Count(n, l.noun)), cmp.Or(gravest, l.level)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "No check found anything"), gravest
}

func levelWord(l desk.Level) string {
	if l == desk.Block {
		return "blocks"
	}
	return "warning"
}

// origin says where a row's wording came from, or "" if it is not prose.
func origin(row desk.Row) string {
	word := string(row.Origin)
	if word == "" || row.By == "" || row.By == word {
		return word
	}
	return word + " (" + row.By + ")"
}

// shown is a side's diff if it has one, which holds all of its text as well.
func shown(text, diff desk.Text) desk.Text {
	if len(diff) > 0 {
		return diff
	}
	return text
}
