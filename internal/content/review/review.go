// Package review lays a revision of a page out as the desk's data: its checks,
// and its rows beside the master's, against what was last approved.
//
// It is pure, and knows nothing of the store, of work items or of screens.
package review

import (
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// Checks returns what deserves a look in a copy of the region, at the levels
// that the settings give: first what is about the whole page, then the rest in
// the page's order. It never returns nil.
func Checks(c merge.Copy, b Background, s *site.Settings, region string) []desk.Check {
	// On an unaligned page no check rests on the pairs, so none are guessed.
	sh := newSheet(c, false)
	sh.inspect(b, s, region)
	checks := append([]desk.Check{}, sh.whole.checks...)
	for _, p := range sh.pairs {
		checks = append(checks, p.checks...)
	}
	return checks
}

// Rows returns everything in the copy's file, in order, beside its source, with
// each of Checks on one row. Pieces that only the master has, or that only
// approved had, stand where they would be. approved may be nil.
//
// Whatever is about the whole page is on a first row, of kind Property, with no
// line and no segment.
func Rows(c merge.Copy, b Background, approved *merge.Copy, s *site.Settings, region string) []desk.Row {
	sh := newSheet(c, true)
	sh.inspect(b, s, region)
	rows := make([]desk.Row, len(sh.pairs))
	for i, p := range sh.pairs {
		rows[i] = sh.row(p)
	}
	if before := sh.baseline(approved, s); before != nil {
		rows = sh.compare(rows, before, approved != nil)
	}
	if len(sh.whole.checks) > 0 {
		rows = append([]desk.Row{sh.wholeRow()}, rows...)
	}
	return rows
}
