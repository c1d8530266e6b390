package worddiff

import (
	"slices"

	"github.com/signoff/signoff/internal/desk"
)

// Rows returns after with diffs against before, and a row for each that has
// gone. A diff that a row already has is kept, and no row becomes Changed.
func Rows(before, after []desk.Row) []desk.Row {
	var out []desk.Row
	done := 0
	for _, e := range Edits(wordings(before), wordings(after)) {
		out = append(append(out, after[done:e.ReplStart]...), replaced(before[e.Start:e.End], after[e.ReplStart:e.ReplEnd])...)
		done = e.ReplEnd
	}
	return append(out, after[done:]...)
}

type wording struct{ label, source, target string }

func wordings(rows []desk.Row) []wording {
	all := make([]wording, len(rows))
	for i, row := range rows {
		all[i] = wording{row.Label, row.Source.String(), row.Target.String()}
	}
	return all
}

// replaced compares each new row with the old one that has a side in common
// with it, or failing that with the first that is left of its kind.
func replaced(old, rows []desk.Row) []desk.Row {
	old, rows = slices.Clone(old), slices.Clone(rows)
	same := func(a, b desk.Text) bool { return len(a) > 0 && slices.Equal(a, b) }
	was := map[int]desk.Row{}
	for _, loosely := range []bool{false, true} {
		for i, row := range rows {
			if _, paired := was[i]; paired {
				continue
			}
			if j := slices.IndexFunc(old, func(o desk.Row) bool {
				return o.Kind == row.Kind && o.Label == row.Label && (loosely || same(o.Source, row.Source) || same(o.Target, row.Target))
			}); j >= 0 {
				was[i] = old[j]
				old = slices.Delete(old, j, j+1)
			}
		}
	}
	for i := range rows {
		row := &rows[i]
		if row.SourceDiff == nil {
			row.SourceDiff = Text(was[i].Source, row.Source)
		}
		if row.TargetDiff == nil {
			row.TargetDiff = Text(was[i].Target, row.Target)
		}
	}
	for _, o := range old {
		if len(o.Source)+len(o.Target) > 0 {
			rows = append(rows, desk.Row{
				Kind: o.Kind, Label: o.Label, Depth: o.Depth, Segment: desk.NoSegment, Checks: []desk.Check{},
				Source: desk.Text{}, Target: desk.Text{}, SourceDiff: Text(o.Source, nil), TargetDiff: Text(o.Target, nil),
			})
		}
	}
	return rows
}
