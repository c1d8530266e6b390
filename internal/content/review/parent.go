package review

import (
	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// Differences returns where a copy is not as unedited, the copy that a rollout would make of its parent's
// text now. If it is translated from that, only what people worded, added or left out counts.
func Differences(c, unedited merge.Copy, translated bool, s *site.Settings, region string) (found []desk.ParentDifference) {
	for _, row := range Rows(c, Background{}, &unedited, s, region) {
		isTranslation := translated && len(row.Source) > 0 && row.Segment != desk.NoSegment && row.Origin != desk.FromPerson
		if !row.Changed || isTranslation || row.Minor == desk.Own {
			continue
		}
		diff := row.TargetDiff
		if diff == nil { // only an address or markup differs
			diff = worddiff.Text(nil, desk.Text{{Text: row.Editable}})
		}
		if len(diff) > 0 {
			found = append(found, desk.ParentDifference{Line: row.Line, Segment: row.Segment, Diff: diff})
		}
	}
	return found
}

// MarkDifferences shows on the rows of a page's first review where it differs from its parent's.
func MarkDifferences(rows []desk.Row, parent desk.Parent) {
	diffs := map[[2]int]desk.Text{}
	for _, d := range parent.Differences {
		diffs[[2]int{d.Line, d.Segment}] = d.Diff
	}
	for i, row := range rows {
		if row.Line > 0 && row.TargetDiff == nil && !parent.Translated {
			rows[i].TargetDiff = diffs[[2]int{row.Line, row.Segment}]
		}
	}
}
