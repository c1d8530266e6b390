package tui

import (
	"context"

	"github.com/signoff/signoff/internal/desk"
)

// jobReport is what became of each row of a job, of which it holds a window
// around the cursor: the list's preview, and a screen of its own.
type jobReport struct {
	ui     *session
	id     desk.JobID
	full   bool
	only   desk.Result // of the rows that are listed; empty for all
	report feed[desk.RowQuery, desk.JobReport]
	shown  desk.RowQuery // the question that report.value answers
	at     cursor[int]
}

func (s *jobReport) show(id desk.JobID) {
	if id != s.id {
		s.report.drop()
		*s = jobReport{ui: s.ui, id: id}
	}
}

func (s *jobReport) load() {
	if s.id == "" {
		return
	}
	step := max(s.ui.height, pageSize/2)
	q := desk.RowQuery{Job: s.id, Result: s.only, Offset: max(s.at.index/step-1, 0) * step, Limit: 3 * step}
	s.report.want(s.ui, q, func(ctx context.Context, d Desk) (desk.JobReport, error) { return d.JobReport(ctx, q) }, func(desk.JobReport) { s.shown = q })
}

func (s *jobReport) ready() bool { return s.shown.Job != "" || s.report.settled() }

func (s *jobReport) rows() int {
	if s.only != "" {
		return s.report.value.Failed
	}
	return s.report.value.Total
}

func (s *jobReport) move(by int) { s.at.index = clamp(s.at.index+by, 0, s.rows()-1) }

func (s *jobReport) row(i int) (desk.JobRow, bool) {
	row := nth(s.report.value.Rows, i-s.shown.Offset)
	return row, row.Result != "" && s.only == s.shown.Result
}

func (s *jobReport) toggleFailures() {
	s.at = cursor[int]{}
	if s.only == "" {
		s.only = desk.RowFailed
	} else {
		s.only = ""
	}
}

func (s *jobReport) bindings() []binding {
	ui, job := s.ui, s.report.value.Job
	row, _ := s.row(s.at.index)
	keys := []binding{
		keyBack.sends(goBack{}),
		keyFailures.to(s.toggleFailures).asWhile(s.only != "", "all rows").onlyIf(job.Failed > 0 || s.only != ""),
	}
	keys = append(keys, ui.jobControls(job, func(changed desk.Job) {
		s.report.drop()
		s.report.value.Job = changed
	})...)
	return append(keys, keyHistory.sends(openHistory{row.Page}).as("page's history").onlyIf(row.Page != ""))
}

func (s *jobReport) draw(w, h int) []line {
	if s.shown.Job == "" {
		return loadingPane(w, h, "the report", s.report.err)
	}
	j := s.report.value.Job
	lines := flow([]line{put(bold, jobTitle(j)), put(muted, "job "+string(j.ID)), jobLook(j.State).spelled(),
		put(muted, labelled("to ", j.Agent)), put(muted, "started "+s.ui.ago(j.Started)+" by "+j.By)}, w)
	tally := dotted(put(normal, itoa(j.Done)+" of "+itoa(j.Total)), put(bad|bold, nonZero("%d failed", j.Failed)),
		put(muted, s.ui.jobTime(j)).shownIf(j.Ended == nil))
	lines = append(lines, join(gap(2), meter(j.Done, j.Total, clamp(w-tally.width()-2, 0, 30)), tally))
	lines = append(lines, atMost(hang(put(caution|bold, "! "), put(caution, j.Waiting), w), 2, w)...)
	place := put(muted, itoa(s.at.index+1)+" of "+itoa(s.rows())).shownIf(s.full && s.rows() > 0)
	lines = append(lines, titled(put(bold, "Rows"+labelled(" that ", string(s.only))), place, w))

	// A row's detail may not fit on its line, so the cursor's is repeated in full.
	var detail []line
	if row, ok := s.row(s.at.index); ok && s.full && h > 8 {
		where := join(put(muted, ", "), put(muted, row.Sheet), put(muted, "row "+itoa(row.Row)))
		detail = box(append([]line{titled(where, nil, w)}, atMost(dotted(say(bold, row.Page), put(normal, row.Detail)).wrap(w), 3, w)...), w, 4)
	}
	room := max(h-len(lines)-len(detail), 1)
	var rows []line
	for i, to := s.at.window(s.rows(), room); i < to; i++ {
		rows = append(rows, s.drawRow(i, w))
	}
	return append(append(lines, box(rows, w, room)...), detail...)
}

func (s *jobReport) drawRow(i, w int) line {
	l := put(muted, " …")
	if row, ok := s.row(i); ok {
		result := map[desk.Result]look{
			desk.RowPending: {mark: "○", hue: muted}, desk.RowDone: {mark: "✓", hue: good},
			desk.RowSkipped: {mark: "–", hue: muted}, desk.RowFailed: {mark: "✗", hue: bad},
		}[row.Result]
		result.word = string(row.Result)
		page := clamp(w*2/5, 12, 60)
		hue := muted
		if row.Result == desk.RowFailed {
			hue = bad
		}
		l = cat(put(muted, itoa(row.Row)).right(5), gap(1), result.spelled().fit(10), shortPath(row.Page, page).fit(page), gap(1), put(hue, row.Detail))
	}
	if !s.full {
		return cat(gap(1), l)
	}
	return entry(l, i == s.at.index, w, func() { s.move(i - s.at.index) })
}
