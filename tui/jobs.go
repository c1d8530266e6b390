package tui

import (
	"cmp"
	"context"
	"path"
	"time"

	"github.com/signoff/signoff/internal/desk"
	"github.com/signoff/signoff/internal/text/plural"
)

// jobs lists long work under the state of its runner, beside the cursor's report.
type jobs struct {
	ui      *session
	list    listing[desk.JobQuery, desk.JobID, desk.Job]
	status  feed[struct{}, desk.SiteStatus]
	preview jobReport
}

func newJobs(ui *session) *jobs {
	s := &jobs{ui: ui, preview: jobReport{ui: ui}}
	s.list.id = func(j desk.Job) desk.JobID { return j.ID }
	return s
}

func (s *jobs) load() {
	q := desk.JobQuery{Limit: s.list.limit()}
	s.list.load(s.ui, q, func(ctx context.Context, d Desk) ([]desk.Job, error) { return d.Jobs(ctx, q) })
	s.status.want(s.ui, struct{}{}, func(ctx context.Context, d Desk) (desk.SiteStatus, error) { return d.Status(ctx) }, nil)
	s.preview.show(s.list.at.id)
	s.preview.load()
}

func (s *jobs) ready() bool { return s.list.settled() && s.status.settled() }

func (s *jobs) move(by int) { s.list.move(by, s.ui.height) }

func (s *jobs) bindings() []binding {
	ui, job := s.ui, s.list.selected()
	keys := []binding{keyOpen.to(func() {
		if job.ID != "" {
			ui.send(openScreen{&jobReport{ui: ui, id: job.ID, full: true}})
		}
	}).as("report").onlyIf(job.ID != "")}
	keys = append(keys, ui.jobControls(job, s.list.replace)...)
	if ui.overview.Admin {
		keys = append(keys, keyRunner.to(s.askRunner).asWhile(s.status.value.Runner.Paused, "resume all"))
	}
	return keys
}

// jobControls are an admin's keys for a job. changed gets the job as they leave it.
func (ui *session) jobControls(job desk.Job, changed func(desk.Job)) []binding {
	if !ui.overview.Admin {
		return nil
	}
	request := func(what desk.Control) func(context.Context, Desk) (desk.Job, error) {
		return func(ctx context.Context, d Desk) (desk.Job, error) {
			return d.ControlJob(ctx, desk.JobControl{Job: job.ID, Control: what})
		}
	}
	done := func(what desk.Control, j desk.Job) {
		changed(j)
		ui.tell(controlled[what] + " job " + string(j.ID) + ".")
	}
	toggle := pauseOrResume(job.State == desk.JobPaused)
	pause := func() { attempt(ui, "Saving", "", request(toggle), func(j desk.Job) { done(toggle, j) }) }
	halt := func() {
		ui.askToConfirm("Halt job "+string(job.ID)+" for good?", "What it has done stays done, and its other rows are skipped.", "halt it", func(d *dialog) {
			submit(ui, d, "Halting", request(desk.Halt), func(j desk.Job) { done(desk.Halt, j) })
		})
	}
	live := !job.State.Ended()
	if !live {
		pause = func() { ui.warn("No job is going on here.") }
		halt = pause
	}
	return []binding{keyPause.to(pause).irreversible().as(string(toggle)).onlyIf(live), keyAbort.to(halt).as("halt").onlyIf(live)}
}

func (s *jobs) askRunner() {
	ui := s.ui
	control := func(what desk.Control) {
		attempt(ui, "Saving", "", func(ctx context.Context, d Desk) (desk.Runner, error) { return d.ControlRunner(ctx, what) }, func(r desk.Runner) {
			s.status.drop()
			s.status.value.Runner = r
			ui.tell(controlled[what] + " all bulk work.")
		})
	}
	if s.status.value.Runner.Paused {
		control(desk.Resume)
		return
	}
	controls := []desk.Control{desk.Pause, desk.Halt}
	choices := []line{put(normal, "Pause: let what is under way finish"), put(normal, "Halt: interrupt it too")}
	ui.choose("Stop all bulk work until it is resumed", choices, 0, func(i int) { control(controls[i]) })
}

func (s *jobs) draw(w, h int) []line {
	lines := atMost(flow(s.runner(), w), 2, w)
	h -= len(lines)
	switch {
	case !s.list.answered && len(s.list.value) == 0:
		return append(lines, loadingPane(w, h, "the jobs", s.list.err)...)
	case len(s.list.value) == 0:
		return append(lines, emptyPane(w, h, put(bold, "No job has run yet"),
			put(muted, "Publishing or deleting a list of pages, and installing a package, appear here with a report of every row."))...)
	}
	return append(lines, panes(w, h, w >= 150, w*9/20, clamp(h/3, 1, len(s.list.value)), s.drawList, s.preview.draw)...)
}

func (s *jobs) runner() []line {
	switch {
	case !s.status.settled():
		return []line{put(muted, "Loading the runner…")}
	case !s.status.answered:
		return []line{put(muted, "The runner's state could not be loaded.")}
	}
	r, due := s.status.value.Runner, 0
	for _, lane := range s.status.value.Lanes {
		due += lane.Due
	}
	state := put(good, "✓ The runner is ready")
	switch {
	case r.Paused:
		state = put(caution|bold, pausedMark+" All bulk work is paused")
	case r.Throttled:
		state = put(caution|bold, "! Throttled: "+r.Cause)
	case due > 0:
		state = put(accent, "… The runner is at work")
	}
	parts := []line{state, put(muted, plural.Count(r.Workers, "worker")), put(muted, plural.Count(due, "task")+" due")}
	if dead := s.status.value.DeadLinks; len(dead) > 0 {
		parts = append(parts, say(caution, "! "+plural.Count(len(dead), "dead link")+" on the live site, as in "+dead[0].Page))
	}
	return parts
}

func (s *jobs) drawList(w, h int) []line {
	return s.list.draw(w, h, s.move, func(j desk.Job) line {
		progress := cat(meter(j.Done, j.Total, 12).shownIf(w >= 64), put(normal, itoa(j.Done)+"/"+itoa(j.Total)).right(12), put(muted, s.ui.jobTime(j)).right(10))
		return spread(cat(gap(1), jobLook(j.State).spelled().fit(10), put(normal, jobTitle(j))), progress, w-1)
	})
}

func jobLook(state desk.JobState) look {
	l := map[desk.JobState]look{
		desk.JobRunning: {mark: "…", hue: accent}, desk.JobPaused: {mark: pausedMark, hue: caution}, desk.JobDone: {mark: "✓", hue: good},
		desk.JobFailed: {mark: "!", hue: bad | bold}, desk.JobHalted: {mark: "✗", hue: muted},
	}[state]
	return look{cmp.Or(l.mark, "?"), string(state), l.hue}
}

func jobTitle(j desk.Job) string {
	if j.Source == "" {
		return string(j.Kind) + " " + plural.Count(j.Total, "path")
	}
	return string(j.Kind) + " " + path.Base(j.Source)
}

// jobTime is how long a job has left, or how long ago it ended.
func (ui *session) jobTime(j desk.Job) string {
	switch {
	case j.Ended != nil:
		return ui.ago(*j.Ended)
	case j.SecondsLeft == nil:
		return ""
	case *j.SecondsLeft < 60:
		return itoa(*j.SecondsLeft) + "s left"
	}
	return shortDuration(time.Duration(*j.SecondsLeft)*time.Second) + " left"
}
