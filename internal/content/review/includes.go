package review

import (
	"slices"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// IncludedRows returns the rows of a file that a page includes: those that differ from
// before or, if that is nil, those with its words. They are read with the page, and cannot be edited there.
func IncludedRows(file, before *page.Page, s *site.Settings) []desk.Row {
	var earlier *merge.Copy
	if before != nil {
		earlier = &merge.Copy{Page: before}
	}
	rows := slices.DeleteFunc(Rows(merge.Copy{Page: file}, Background{}, earlier, s, ""), func(r desk.Row) bool {
		return !r.Changed && (before != nil || r.Segment == desk.NoSegment && !file.IsOpaque())
	})
	for i, r := range rows {
		rows[i] = emptyRow(r.Kind, r.Label, r.Depth)
		rows[i].Included, rows[i].Number, rows[i].SetAs = "/"+file.Name, r.Number, r.SetAs
		rows[i].Target, rows[i].Changed, rows[i].TargetDiff = r.Target, r.Changed, r.TargetDiff
	}
	return rows
}

// findUntranslatedIncludes names the files with words that the copy includes just as its master does.
func (pc *pairedCopy) findUntranslatedIncludes(files []*page.Page, s *site.Settings, language string) {
	for _, file := range files {
		hasWords := slices.ContainsFunc(piecesOf(file), func(p *piece) bool { return p.isProse() })
		if hasWords && !site.RelatedLanguages(s.Language, language) {
			pc.whole.add(checkProse, desk.Warn, "it includes %s, which is in the master's language; include a translation, which the layout in %s can provide", file.Name, site.File)
		}
	}
}
