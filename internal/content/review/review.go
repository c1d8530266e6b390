// Package review turns a revision of a page into the desk's data: its checks,
// and its rows beside the master's, against what was last approved.
//
// It is pure, and knows nothing of the store, of work items or of screens.
package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// Checks returns what deserves a look in a copy of the region, at the levels
// that the settings give: first what is about the whole page, then the rest in
// the page's order. It never returns nil.
func Checks(c merge.Copy, b Background, s *site.Settings, region string) []desk.Check {
	return Inspect(c, s, region).Finish(b)
}

// An Inspection is the slow part of [Checks], which needs no background.
type Inspection struct {
	paired   *pairedCopy
	settings *site.Settings
	region   string
}

// Inspect checks a copy's wording.
func Inspect(c merge.Copy, s *site.Settings, region string) Inspection {
	pc := pairCopy(c, false) // on an unaligned page no check rests on the pairs, so none are guessed
	pc.inspectWording(s, region)
	return Inspection{pc, s, region}
}

// IsOf reports whether it is what [Inspect] would return.
func (in Inspection) IsOf(c merge.Copy, s *site.Settings, region string) bool {
	return in.settings == s && in.region == region && isSameCopy(in.paired.Copy, c)
}

// Finish returns what [Checks] does. It may be called only once.
func (in Inspection) Finish(b Background) []desk.Check {
	pc := in.paired
	pc.finishInspection(b, in.settings, in.region)
	checks := append([]desk.Check{}, pc.whole.checks...)
	for _, p := range pc.pairs {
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
	pc := inspectForShowing(c, s, region)
	pc.finishInspection(b, s, region)
	rows := make([]desk.Row, len(pc.pairs))
	for i, p := range pc.pairs {
		rows[i] = pc.row(p)
	}
	pc.showOwnSettings(rows)
	if before := pc.baseline(approved); before != nil {
		rows = pc.compare(rows, before, approved != nil)
	}
	rows = pc.withFormRows(rows)
	if len(pc.whole.checks) > 0 {
		rows = append([]desk.Row{pc.wholeRow()}, rows...)
	}
	return rows
}

// originOf relies on the desk and the merge using the same words, except for the master's own text.
func originOf(w merge.Wording) desk.Origin {
	if w == merge.Pending || w == merge.Copied {
		return desk.FromSource
	}
	return desk.Origin(w)
}

// emptyRow is a row with no text, whose lists are empty and not nil.
func emptyRow(kind desk.RowKind, label string, depth int) desk.Row {
	return desk.Row{Kind: kind, Label: label, Depth: depth, Segment: desk.NoSegment, Source: desk.Text{}, Target: desk.Text{}, Checks: []desk.Check{}}
}

func (p *piece) emptyRow() desk.Row {
	row := emptyRow(desk.RowKind(p.Kind), cmp.Or(p.Label, p.Key), p.depth())
	if p.Kind == page.Prop {
		row.Kind, row.Depth = desk.Field, 0
		if strings.Trim(p.Key, "0123456789") == "" {
			row.Label = "parameter " + p.Key
		}
	}
	if s, ok := p.page.Setting(p.Block); ok && (s.Kind == page.Heading || s.Kind == page.ListItem || s.Kind == page.Quote) {
		row.Depth, row.Number, row.Continued = s.Depth, s.Number, s.Continued
		if !p.isProse() {
			row.SetAs = desk.RowKind(s.Kind)
		}
	}
	if place, ok := p.page.PlaceOf(p.Block); ok {
		row.Place = new(desk.Place(place))
	}
	if p.page.Nodes() != nil {
		p.setForNodes(&row)
	}
	return row
}

func (pc *pairedCopy) row(p *pair) desk.Row {
	row := cmp.Or(p.target, p.source).emptyRow()
	row.Source, row.Target = append(row.Source, p.source.text()...), append(row.Target, p.target.text()...)
	row.Checks, row.CanKeep = append(row.Checks, p.checks...), len(p.flags) > 0
	row.Inherited = p.inherited
	if p.target != nil {
		row.Line = p.target.Line
		if asRead := deskText(pc.Page.AsRead(p.target.Block)); !slices.Equal(asRead, row.Target) {
			row.AsRead, row.Unseen = asRead, len(asRead) == 0
		}
	}
	if !p.target.isProse() {
		if p.target != nil {
			row.Start, row.Editable = p.target.Start, pc.Page.RawBlock(p.target.Block)
		}
		return row
	}
	i, o := p.target.Segment, pc.origin(p)
	row.Segment, row.Editable, row.Origin, row.By = i, pc.Page.Raw(i), originOf(o.Wording), o.By
	if share, ok := pc.NewShare(i); ok { // the reviewer must not take a machine's new sentence for a person's
		row.Origin, row.By = originOf(share.Wording), share.By
	}
	if n := len(o.Swaps); n > 0 { // its author did not write all of it
		row.By = strings.TrimPrefix(row.By+", with “"+o.Swaps[n-1].New+"” put in", ", ")
	}
	if previous, ok := pc.Previous(i); ok {
		row.Previous = styled(previous)
	}
	if proposal, ok := pc.Proposal(i); ok {
		row.Proposal = styled(proposal)
	}
	switch was, ok := pc.OldSource(i); {
	case o.Claimed:
		row.SourceDiff = worddiff.Text(nil, row.Source)
	case ok && (o.Conflict != nil || o.Outdated != nil):
		// Where only an address behind a reference changed, the diff has no marks.
		row.SourceDiff = worddiff.Text(styled(was), row.Source)
		if row.SourceDiff == nil {
			row.SourceDiff = slices.Clone(row.Source)
		}
		if o.From == merge.Local { // the source has gone, so the proposal is to go too
			row.Proposal = worddiff.Text(row.Target, nil)
		}
	}
	return row
}

// wholeRow holds the checks of the whole page, and the changes of the master
// that no piece of the page could take.
func (pc *pairedCopy) wholeRow() desk.Row {
	row := emptyRow(desk.Property, "whole page", 0)
	row.Checks, row.CanKeep = pc.whole.checks, len(pc.whole.flags) > 0
	for i, n := range pc.Lineage.Notes {
		if i > 0 {
			row.SourceDiff = append(row.SourceDiff, desk.Span{Text: "\n"})
		}
		change := worddiff.Text(desk.Text{{Text: n.Was}}, desk.Text{{Text: n.Now}})
		if change == nil {
			change = desk.Text{{Text: n.Now}}
		}
		row.SourceDiff = append(row.SourceDiff, change...)
	}
	return row
}
