package review

import (
	"cmp"
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
)

var origins = map[merge.Wording]desk.Origin{
	merge.Pending: desk.FromSource,
	merge.Copied:  desk.FromSource,
	merge.Memory:  desk.FromMemory,
	merge.Machine: desk.FromMachine,
	merge.Pseudo:  desk.FromPseudo,
	merge.Person:  desk.FromPerson,
	merge.Adopted: desk.FromAdopted,
}

// emptyRow is a row for a piece's kind, with no text.
func emptyRow(p *piece) desk.Row {
	return desk.Row{
		Kind: desk.RowKind(p.Kind), Label: p.Key, Depth: p.depth(), Segment: desk.NoSegment,
		Source: desk.Text{}, Target: desk.Text{}, Checks: []desk.Check{},
	}
}

func (sh *sheet) row(p *pair) desk.Row {
	row := emptyRow(cmp.Or(p.target, p.source))
	row.Source, row.Target = append(row.Source, p.source.text()...), append(row.Target, p.target.text()...)
	row.Checks, row.CanKeep = append(row.Checks, p.checks...), len(p.flags) > 0
	row.Inherited = p.inherited
	if p.target != nil {
		row.Line = p.target.Line
	}
	if !p.target.prose() {
		return row
	}
	i, o := p.target.Segment, sh.origin(p)
	row.Segment, row.Editable, row.Origin, row.By = i, sh.Page.Raw(i), origins[o.Wording], o.By
	if previous, ok := sh.Previous(i); ok {
		row.Previous = styled(previous)
	}
	if proposal, ok := sh.Proposal(i); ok {
		row.Proposal = styled(proposal)
	}
	switch was, ok := sh.OldSource(i); {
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
func (sh *sheet) wholeRow() desk.Row {
	row := desk.Row{
		Kind: desk.Property, Label: "whole page", Segment: desk.NoSegment,
		Source: desk.Text{}, Target: desk.Text{}, Checks: sh.whole.checks, CanKeep: len(sh.whole.flags) > 0,
	}
	for i, n := range sh.Lineage.Notes {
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
