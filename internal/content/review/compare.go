package review

import (
	"bytes"
	"cmp"

	"github.com/signoff/signoff/internal/content/merge"
	"github.com/signoff/signoff/internal/content/page"
	"github.com/signoff/signoff/internal/content/worddiff"
	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/site"
)

// baseline returns what the rows' diffs are against, or nil. That is the approved
// revision. If the page is outdated and that revision would show no change of the
// master, its master is replaced by the one that the page was written for.
func (pc *pairedCopy) baseline(approved *merge.Copy, s *site.Settings) *pairedCopy {
	if pc.Master != nil && pc.Lineage.Outdated && pc.Lineage.Since != "" &&
		(approved == nil || approved.Master == nil || bytes.Equal(approved.Master.Source, pc.Master.Source)) {
		if since, err := page.Parse(pc.Master.Name, []byte(pc.Lineage.Since), page.Options{Keys: s.Keys}); err == nil {
			before := pc.Page
			if approved != nil {
				before = approved.Page
			}
			return pairCopy(merge.Unaligned(since, before), true)
		}
	}
	if approved == nil {
		return nil
	}
	return pairCopy(*approved, true)
}

// compare gives the rows their diffs against before, and adds rows for
// what has gone. Rows are Changed only if before was approved.
func (pc *pairedCopy) compare(rows []desk.Row, before *pairedCopy, approved bool) []desk.Row {
	sources, targets := matchRevisions(before.sources, pc.sources), matchRevisions(before.targets, pc.targets)
	rowOf := map[*piece]int{}
	for i, p := range pc.pairs {
		row := &rows[i]
		if p.source != nil {
			rowOf[p.source] = i
			row.Changed = sources.changed[p.source]
			if row.SourceDiff == nil {
				row.SourceDiff = worddiff.Text(sources.was[p.source].text(), row.Source)
			}
		}
		if p.target != nil {
			rowOf[p.target] = i
			row.Changed = row.Changed || targets.changed[p.target]
			row.TargetDiff = worddiff.Text(targets.was[p.target].text(), row.Target)
		}
	}

	// A piece that has gone is shown beside its counterpart, if that now stands
	// alone, and otherwise in a row of its own after the last row that is left.
	gone, last := map[int][]desk.Row{}, -1
	shown := map[*piece]bool{}
	for _, p := range before.pairs {
		source, target := sources.now[p.source], targets.now[p.target]
		if left := cmp.Or(target, source); left != nil {
			last = rowOf[left]
		}
		lostSource, lostTarget := p.source != nil && source == nil && !shown[p.source], p.target != nil && target == nil
		if !lostSource && !lostTarget {
			continue
		}
		shown[p.source] = true
		var row *desk.Row
		if lostSource && target != nil && pc.pairs[last].source == nil || lostTarget && source != nil && pc.pairs[last].target == nil {
			row = &rows[last]
		} else {
			gone[last] = append(gone[last], cmp.Or(p.target, p.source).emptyRow())
			row = &gone[last][len(gone[last])-1]
		}
		row.Changed = true
		if lostSource && row.SourceDiff == nil {
			row.SourceDiff = worddiff.Text(p.source.text(), nil)
		}
		if lostTarget {
			row.TargetDiff = append(row.TargetDiff, worddiff.Text(p.target.text(), nil)...)
		}
	}

	all := gone[-1]
	for i, row := range rows {
		all = append(append(all, row), gone[i]...)
	}
	for i := range all {
		all[i].Changed = all[i].Changed && approved
	}
	if all == nil {
		return rows
	}
	return all
}
